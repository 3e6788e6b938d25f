// The form that makes a quiz from a file or from pasted text.

import { KINDS, byId, el, say } from "./dom.js";
import { send } from "./server.js";

const form = byId("start-form");

for (const [value, label] of Object.entries(KINDS)) {
  byId("start-kinds").append(el("label", {}, el("input", { type: "checkbox", name: "kind", value, checked: true }), label));
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [data, submit, pasted] = [new FormData(form), form.querySelector("button"), byId("pasted").value];
  if (!form.elements.files.files.length) data.delete("files");
  if (pasted.trim()) data.append("files", new Blob([pasted]), "Pasted text.txt");
  Object.assign(submit, { disabled: true, textContent: "Reading…" });
  say(byId("start-error"), "");
  await send("start", data).catch((error) => say(byId("start-error"), error.message));
  Object.assign(submit, { disabled: false, textContent: "Make the quiz" });
  submit.focus();
});

// A browser would leave the page to show a file that is dropped beside the field.
byId("start").addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
byId("start").addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  form.elements.files.files = event.dataTransfer.files;
});
