// The text: its evidence marks, and the passage that the user selects. The server counts characters,
// where JavaScript counts halves of emoji, so offsets go through `Array.from`.

import { byId, el } from "./dom.js";
import { request, state, watch } from "./server.js";

const article = byId("text");
const TAGS = { heading: "h3" };
let version = null;
let blocks = []; // each with its document, start, end, text and element
let marked = [];
let shown = null; // the question whose evidence is marked
let passage = null;

const lengthOf = (text) => Array.from(text).length;

export const selectedPassage = () => passage && { ...passage, texts: version };

export const wordsOf = (document, [start, end]) =>
  touched(document, start, end)
    .map((block) => Array.from(block.text).slice(Math.max(start - block.start, 0), end - block.start).join(""))
    .join(" ");

const touched = (document, start, end) =>
  blocks.filter((block) => block.document === document && block.start < end && start < block.end);

export function showEvidence(question) {
  shown = question;
  for (const block of marked) block.element.textContent = block.text;
  const spans = question ? [...question.evidence, ...(question.span ? [question.span] : [])] : [];
  marked = [...new Set(spans.flatMap((span) => touched(question.document, ...span)))];
  for (const block of marked) block.element.replaceChildren(...pieces(block, question, spans));
  const first = article.querySelector("mark");
  if (first && !isInView(first)) first.scrollIntoView({ block: "center" });
}

function isInView(element) {
  const [own, pane] = [element, article].map((each) => each.getBoundingClientRect());
  return own.top >= Math.max(pane.top, 0) && own.bottom <= Math.min(pane.bottom, innerHeight) - 80;
}

function pieces(block, question, spans) {
  const inside = spans.flat().filter((edge) => block.start < edge && edge < block.end);
  const edges = [...new Set([block.start, ...inside, block.end])].sort((a, b) => a - b);
  const characters = Array.from(block.text);
  return edges.slice(1).map((end, place) => {
    const start = edges[place];
    const covers = (span) => span && span[0] <= start && end <= span[1];
    const text = characters.slice(start - block.start, end - block.start).join("");
    return spans.some(covers) ? el("mark", { class: covers(question.span) && "answer" }, text) : text;
  });
}

async function load() {
  const texts = await (await request("texts")).json();
  blocks = [];
  const sections = texts.documents.map((own, document) => {
    const elements = own.blocks.map(({ kind, start, text }) => {
      const element = el(TAGS[kind] ?? "p", { class: kind, dir: "auto" }, text);
      blocks.push({ document, start, end: start + lengthOf(text), text, element });
      return element;
    });
    const isNamed = texts.documents.length > 1 && elements.length > 0;
    return el("div", {}, isNamed && el("h2", {}, own.name), elements);
  });
  const absent = "This set was saved without its text. You can still edit and download its questions.";
  article.replaceChildren(el("div", {}, blocks.length ? sections : el("p", { class: "note" }, absent)));
  byId("ask-more").disabled = !blocks.length;
  setPassage(null);
  showEvidence(shown);
  article.dispatchEvent(new Event("loaded"));
}

function setPassage(own) {
  passage = own;
  byId("passage").hidden = !own;
  byId("passage-words").textContent = own ? `“${wordsOf(own.document, [own.start, own.end]).slice(0, 200)}”` : "";
}

/** The part of a block that a range holds. */
function partOf(block, range) {
  const before = (node, offset) => {
    const own = new Range();
    own.setStart(block.element, 0);
    own.setEnd(node, offset);
    return block.start + lengthOf(own.toString());
  };
  const holds = (node) => block.element.contains(node);
  const start = holds(range.startContainer) ? before(range.startContainer, range.startOffset) : block.start;
  const end = holds(range.endContainer) ? before(range.endContainer, range.endOffset) : block.end;
  return { document: block.document, start, end };
}

function onSelection() {
  const selection = getSelection();
  if (!selection.rangeCount || !article.contains(selection.anchorNode)) return; // the passage waits for its button
  const range = selection.getRangeAt(0);
  const parts = blocks
    .filter((block) => range.intersectsNode(block.element))
    .map((block) => partOf(block, range))
    .filter((part) => part.start < part.end);
  const own = parts.filter((part) => part.document === parts[0].document);
  setPassage(own.length ? { ...own[0], end: own.at(-1).end } : null);
}

export function clearPassage() {
  getSelection().removeAllRanges();
  setPassage(null);
}

function onKey(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") clearPassage();
  if (!step || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const prose = blocks.filter((block) => block.element.tagName === "P");
  const now = passage && prose.findIndex((each) => each.document === passage.document && each.end > passage.start);
  const next = (passage ? prose[now + step] : prose.find((block) => isInView(block.element))) ?? prose[now ?? 0];
  if (!next) return;
  getSelection().selectAllChildren(next.element);
  onSelection();
  next.element.scrollIntoView({ block: "nearest" });
}

document.addEventListener("selectionchange", onSelection);
article.addEventListener("keydown", onKey);
watch(() => {
  if (state.quiz && state.quiz.texts !== version) {
    version = state.quiz.texts;
    load().catch(() => (version = null));
  }
});
