// Moving between the views.

import { byId, manageMenus } from "./dom.js";
import * as makers from "./views.js"; // The server writes this one, from the table of kinds.

const links = [...document.querySelectorAll("nav a")];
const views = {};
let current;

/** A view is made when it is first shown, so that the others ask the server for nothing. */
function showView() {
  const asked = location.hash.slice(1);
  current = Object.hasOwn(makers, asked) ? asked : links[0].hash.slice(1);
  for (const link of links) {
    const isCurrent = link.hash === `#${current}`;
    byId(`${link.hash.slice(1)}-view`).hidden = !isCurrent;
    link.ariaCurrent = isCurrent ? "page" : null;
    if (isCurrent) document.title = `${link.textContent} · tilewright`;
  }
  views[current] ??= makers[current](goTo);
}

/** Let one view show another, and return that one. */
function goTo(name) {
  location.hash = name;
  showView();
  scrollTo(0, 0);
  return views[name];
}

// Text that is typed but not yet in the work, such as a size, is left to the field's own undo.
let beforeTyping = null;
addEventListener("input", () => (beforeTyping = views[current].store.state), { capture: true });
for (const type of ["change", "focusout"]) addEventListener(type, () => (beforeTyping = null));

addEventListener("keydown", (event) => {
  const { store } = views[current];
  const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  if ((key !== "z" && key !== "y") || store.state === beforeTyping) return;
  event.preventDefault();
  beforeTyping = null;
  if (key === "y" || event.shiftKey) store.redo();
  else store.undo();
});
addEventListener("hashchange", showView);
// After Back, a browser would put old values into the controls, without telling the views.
for (const control of document.querySelectorAll("input, select, textarea")) {
  control.autocomplete = "off";
}
manageMenus();
showView();
