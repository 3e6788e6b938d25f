// The slow work: its progress, and its failures.

import { button, byId, el } from "./dom.js";
import { act, state, watch } from "./server.js";

const list = byId("jobs");
const rows = new Map(); // by the job's number

export const isAtWork = (about) =>
  state.jobs.some((job) => job.about === about && (job.state === "waiting" || job.state === "running"));

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

function newRow({ number, label }) {
  const row = {
    time: el("span", { class: "soft" }),
    bar: el("progress", { "aria-label": label }),
    note: el("p", { class: "soft" }),
    retry: button("Try again", () => act("retry", { number })),
    stop: button("Stop", () => act("stop", { number })),
  };
  const heading = el("div", { class: "heading" }, el("strong", { dir: "auto" }, label), row.time, row.retry, row.stop);
  row.element = list.appendChild(el("li", {}, heading, row.bar, row.note));
  rows.set(number, row);
  return row;
}

function draw(row, job) {
  const hasFailed = job.state === "failed";
  const note = job.state === "waiting" ? "Waiting for its turn" : job.note;
  row.element.className = hasFailed ? "note danger" : "note";
  row.note.role = hasFailed ? "alert" : null;
  if (row.note.textContent !== note) row.note.textContent = note;
  row.time.textContent = job.state === "running" ? clock(job.seconds) : "";
  row.retry.hidden = !hasFailed;
  row.stop.textContent = hasFailed ? "Dismiss" : "Stop";
  row.bar.hidden = job.state !== "running";
  // An empty bar would look stuck, so it sweeps until there is something to count.
  if (job.total && job.done) row.bar.value = job.done / job.total;
  else row.bar.removeAttribute("value");
}

watch(() => {
  const open = state.jobs.filter((job) => job.state !== "done" && !(job.is_chore && job.seconds < 2));
  for (const [number, row] of rows) {
    if (open.some((job) => job.number === number)) continue;
    if (row.element.contains(document.activeElement)) document.querySelector("[aria-selected=true]").focus();
    row.element.remove();
    rows.delete(number);
  }
  for (const job of open) draw(rows.get(job.number) ?? newRow(job), job);
});
