// Building elements. Strings become text nodes, so a document's text is never read as markup.

export const KINDS = {
  short: "Short answer",
  choice: "Multiple choice",
  cloze: "Fill in the blank",
  true_false: "True or false",
  deep: "Why or how",
};

export const byId = (id) => document.getElementById(id);

/** An element with its attributes, listeners such as `onclick`, and those children that are not empty. */
export function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const button = (label, onclick, attributes = {}) =>
  el("button", { type: "button", onclick, ...attributes }, label);

export const kindOptions = () => Object.entries(KINDS).map(([value, label]) => el("option", { value }, label));

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** Shows the element only while it has something to say. */
export function say(element, text) {
  if (element.textContent !== (text ?? "")) element.textContent = text ?? "";
  element.hidden = !text;
}

/** Gives the element new children, and the focus back to the one with the same `data-focus`. */
export function refill(element, children) {
  const focused = element.contains(document.activeElement) && document.activeElement;
  element.replaceChildren(...children.flat().filter(Boolean));
  if (focused && focused !== element) {
    const all = [...element.querySelectorAll("[data-focus]:enabled")];
    const same = all.find((each) => each.dataset.focus === focused.dataset.focus);
    (same ?? (element.hasAttribute("tabindex") ? element : all[0]))?.focus({ preventScroll: true });
  }
}

let timer;

export function toast(text, isError = false) {
  byId("toast").replaceChildren(el("p", { class: isError && "danger" }, text));
  clearTimeout(timer);
  timer = setTimeout(() => byId("toast").replaceChildren(), isError ? 12000 : 4000);
}
