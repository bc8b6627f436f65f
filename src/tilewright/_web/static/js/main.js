// The four views, and moving between them.

import { byId, closeMenusWhenDone } from "./dom.js";
import { edgesView } from "./edges.js";
import { shapesView } from "./shapes.js";
import { tilingView } from "./tiling/view.js";
import { wordsView } from "./words.js";

const MAKERS = {
  tiling: tilingView,
  words: wordsView,
  edges: edgesView,
  shapes: () => shapesView(sendToTiling),
};
const views = {};
let current;

/** A view is made when it is first shown, so that the others ask the server for nothing. */
function showView() {
  const asked = location.hash.slice(1);
  current = Object.hasOwn(MAKERS, asked) ? asked : "tiling";
  for (const link of document.querySelectorAll("nav a")) {
    const isCurrent = link.hash === `#${current}`;
    byId(`${link.hash.slice(1)}-view`).hidden = !isCurrent;
    link.ariaCurrent = isCurrent ? "page" : null;
    if (isCurrent) document.title = `${link.textContent} · tilewright`;
  }
  views[current] ??= MAKERS[current]();
}

function sendToTiling(puzzle, name) {
  location.hash = "tiling";
  showView();
  views.tiling.start(puzzle, name);
  scrollTo(0, 0);
  byId("solve").focus({ preventScroll: true });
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
