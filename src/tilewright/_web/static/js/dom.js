// Building and binding elements. Strings always become text nodes, never markup.

const MENU_MARGIN = 8; // pixels

export const byId = (id) => document.getElementById(id);
export const listen = (id, type, handle) => byId(id).addEventListener(type, handle);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const plural = (number, noun) =>
  `${number.toLocaleString("en-US")} ${noun}${number === 1 ? "" : "s"}`;

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Finish one of the library's messages as a sentence. */
export const sentence = (text) => capitalized(text) + (/[.?]$/.test(text) ? "" : ".");

/** A headline with some lines or buttons under it, to stand where a picture would. */
export const message = (headline, ...rest) =>
  html(
    "div",
    { class: "message", role: "status" },
    html("strong", {}, headline),
    rest.flat().map((part) => (typeof part === "string" ? html("p", {}, part) : part)),
  );

/** Leave a field alone if it has the value already, so that its caret stays put. */
export function setValue(field, value) {
  if (field.value !== String(value)) field.value = value;
}

export function setRadio(group, value) {
  for (const radio of group.querySelectorAll("input")) radio.checked = radio.value === value;
}

/** Show or clear an error, and mark the field that it is about. */
export function setError(place, text, field = null) {
  place.textContent = text ?? "";
  if (!field) return;
  field.setAttribute("aria-invalid", Boolean(text));
  field.setAttribute("aria-describedby", place.id);
}

/** Fill the places `<name>-note` and `<name>-error` with the library's messages. */
export function say(name, notes, error) {
  byId(`${name}-note`).textContent = notes.map(sentence).join(" ");
  setError(byId(`${name}-error`), error && sentence(error));
}

export function onSubmit(form, handle) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    handle();
  });
}

/** Put a call off until the calls to it pause. */
export function debounced(call, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(call, milliseconds);
  };
}

/** Slide an open menu's list sideways, as far as it takes to be on the screen. */
function keepOnScreen(menu) {
  const list = menu.lastElementChild;
  list.style.translate = "";
  const { left, right } = list.getBoundingClientRect();
  const spare = document.documentElement.clientWidth - MENU_MARGIN - right;
  list.style.translate = `${Math.max(MENU_MARGIN - left, Math.min(0, spare))}px`;
}

/** Have each menu close on a choice, on Escape, and when the pointer or the focus leaves it. */
export function manageMenus() {
  const forOpenMenus = (type, handle) => {
    const each = (event) => document.querySelectorAll(".menu[open]").forEach((m) => handle(m, event));
    addEventListener(type, each, { capture: true });
  };
  const close = (menu) => {
    menu.open = false;
    menu.querySelector("summary").focus();
  };
  forOpenMenus("click", (menu, { target }) => target.closest("button") && close(menu));
  forOpenMenus("keydown", (menu, { key }) => key === "Escape" && close(menu));
  for (const type of ["pointerdown", "focusin"]) {
    forOpenMenus(type, (menu, { target }) => (menu.open = menu.contains(target)));
  }
  for (const type of ["toggle", "resize"]) forOpenMenus(type, keepOnScreen);
}
