// A position in progress: laying pieces on the board, lifting them, and asking for a hint.

import { isUnfinished, Task, timed } from "../js/api.js";
import { byId, html, listen, sentence } from "../js/dom.js";

export function positionBar(view, painter) {
  const puzzle = () => view.store.state.puzzle;
  const task = new Task(byId("hint-activity"), timed("Searching"));
  const place = (piece) => view.edit({ placed: [...puzzle().placed, piece] });

  function say(text, kind = "note") {
    byId("hint-text").className = kind;
    byId("hint-text").textContent = text;
  }

  function failed({ kind, message }) {
    if (isUnfinished(kind)) say(`${sentence(message)} There may still be a way.`, "warning");
    else say(sentence(message), "error");
  }

  function hinted({ canFinish, piece, isForced }) {
    if (!canFinish) {
      const isBegun = puzzle().placed.length > 0;
      return say(isBegun ? "This can no longer be finished." : "No solution exists.", "warning");
    }
    if (!piece) return say("The puzzle is solved.", "good");
    place(piece);
    say(`Piece ${piece.name} ${isForced ? "must" : "can"} go here.`);
  }

  function chip(piece, color) {
    const onclick = () => {
      view.edit({ placed: puzzle().placed.filter((other) => other !== piece) });
      painter.focus();
    };
    const swatch = html("i", { class: "swatch placed" });
    swatch.style.background = color ?? "";
    return html("li", {}, html("button", { onclick }, swatch, `${piece.name} is placed: lift it`));
  }

  /** `colors` has one for each placed piece, once the check has come. */
  function show(colors = []) {
    const { placed } = puzzle();
    byId("placed").replaceChildren(...placed.map((piece, k) => chip(piece, colors[k])));
    painter.tint(placed.flatMap(({ cells }, k) => cells.map((cell) => [cell, colors[k]])));
  }

  listen("hint", "click", () => {
    say("");
    task.run("tiling/hint", { puzzle: puzzle() }, hinted, failed);
  });
  listen("lay", "click", () => {
    const cells = painter.chosen();
    if (!cells.length) return say("First mark the cells that the piece is to cover.", "error");
    task.run("tiling/lay", { puzzle: puzzle(), cells }, ({ piece }) => place(piece), failed);
  });

  return {
    render(isEdited) {
      if (!isEdited) return;
      task.drop();
      say("");
      show();
    },
    showCheck: show,
  };
}
