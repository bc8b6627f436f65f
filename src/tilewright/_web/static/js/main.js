// Moving between the views.

import { byId, closeMenusWhenDone } from "./dom.js";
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

document.addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z";
  // A text field has an undo of its own.
  if (!isUndo || event.target.matches("textarea, input:not([type=radio], [type=checkbox])")) return;
  event.preventDefault();
  views[current].store.undo();
});
addEventListener("hashchange", showView);
closeMenusWhenDone();
showView();
