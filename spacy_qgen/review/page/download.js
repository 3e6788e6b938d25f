// The dialog with a button for each format.

import { button, byId, count, el, say } from "./dom.js";
import { isEditing } from "./questions.js";
import { request, state } from "./server.js";

const note = byId("download-note");

async function download(own, place) {
  const version = (own.has_versions && byId("download-version").value) || null;
  const category = byId("download-category").value.trim() || null;
  const accepted = byId("download-which").selectedIndex === 1;
  const ending = own.ending.replace(".", version ? `-${version}.` : ".");
  const name = (state.quiz.title.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60).replace(/^-|-$/g, "") || "quiz") + ending;
  note.className = "note";
  say(note, "Preparing the file…");
  try {
    const response = await request(`downloads/${place}`, { version, category, accepted });
    const href = URL.createObjectURL(await response.blob());
    el("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
    say(note, `Downloaded ${name}`);
  } catch (error) {
    note.className = "note danger";
    say(note, error.message);
  }
  note.scrollIntoView({ block: "nearest" });
}

export async function openDownloads() {
  const { questions, title } = state.quiz;
  const accepted = questions.filter((each) => each.accepted).length;
  const [all, some] = byId("download-which").options;
  all.textContent = `All ${count(questions.length, "question")}`;
  Object.assign(some, { textContent: `Only the ${accepted} accepted`, disabled: !accepted });
  all.selected ||= !accepted;
  byId("download-category").placeholder = title;
  note.className = "note warning";
  say(note, isEditing() ? "An edit is still open. Save it first, or the file will not have it." : "");
  const downloads = await (await request("downloads")).json();
  const groups = [...new Set(downloads.map((each) => each.group))].map((group) =>
    el(
      "section",
      {},
      el("h3", {}, group),
      downloads.map((own, place) => own.group === group && button(own.label, () => download(own, place))),
    ),
  );
  byId("downloads").replaceChildren(...groups);
  byId("download").showModal();
}
