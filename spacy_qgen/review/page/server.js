// The page's copy of the server's state. The server owns it: nothing is shown before it is saved.

import { byId, toast } from "./dom.js";

const token = new URLSearchParams(location.search).get("token");
const watchers = [];
let queue = Promise.resolve();

export const state = { serial: -1, quiz: null, jobs: [], file: "", pending: 0 };

export const watch = (watcher) => watchers.push(watcher);

const tell = () => watchers.forEach((watcher) => watcher());

function take(answer) {
  if (!(answer.serial >= state.serial)) return; // it is no state, or a later one has overtaken it
  Object.assign(state, answer, { quiz: (answer.serial > state.serial && answer.quiz) || state.quiz });
  tell();
}

/** With a `body`, it is a POST. A refusal is thrown, with the server's words. */
export async function request(path, body) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const response = await fetch(`api/${path}`, {
    method: body === undefined ? "GET" : "POST",
    headers: { "X-Token": token, ...(isJson && { "Content-Type": "application/json" }) },
    body: isJson ? JSON.stringify(body) : body,
  }).catch(() => null);
  byId("offline").hidden = Boolean(response) && response.status !== 403;
  if (!byId("offline").hidden) throw new Error("Nothing was saved: the page has lost its connection.");
  if (response.ok) return response;
  const isOurs = response.headers.get("Content-Type") === "application/json";
  const answer = isOurs ? await response.json() : { error: await response.text() };
  take(answer);
  throw Object.assign(new Error(answer.error), { isConflict: response.status === 409 });
}

/** One change at a time, in order. A `body` that is a function sees the state that earlier changes left. */
export function send(path, body) {
  state.pending += 1;
  tell();
  const sent = queue
    .then(() => (typeof body === "function" ? body() : body))
    .then(async (own) => own && (take(await (await request(path, own)).json()), true))
    .finally(() => {
      state.pending -= 1;
      tell();
    });
  queue = sent.catch(() => {});
  return sent;
}

/** Whether it was done. If it was refused, the user has been told. */
export const act = (name, body) =>
  send(`do/${name}`, body).catch((error) => (toast(error.message, true), false));

/** For what other tabs, the models and the disk change. */
export async function poll() {
  try {
    take(await (await request(`state?seen=${state.serial}`)).json());
  } catch (error) {
    if (byId("offline").hidden) toast(error.message, true);
  }
  const isBusy = state.jobs.some((job) => job.state === "running" || job.state === "waiting");
  setTimeout(poll, isBusy || state.quiz?.questions.some((each) => each.unchecked) ? 300 : 700);
}
