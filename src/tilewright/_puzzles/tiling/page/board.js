// The board of a tiling puzzle.

import { Task } from "../js/api.js";
import { byId, listen, onSubmit, plural, sentence, setError, setValue } from "../js/dom.js";
import { GRIDS } from "../js/grids.js";
import { Painter } from "../js/painter.js";
import { positionBar } from "./position.js";

export function boardCard(view) {
  const puzzle = () => view.store.state.puzzle;
  const repaint = (board, optional) => view.edit({ board, optional, repainted: true });
  const painter = new Painter(byId("board-painter"), {
    name: "The board",
    least: [7, 11],
    cellPixels: 32,
    onChange: ({ on, optional }) => repaint(on, optional),
  });
  const position = positionBar(view, painter);
  const sizing = new Task();
  let isSizeTyped = false; // since the last edit; otherwise the field shows the board's own size
  const showSizeError = (text) => setError(byId("board-size-error"), text, byId("board-size"));

  function paint(refit) {
    const { grid, board, optional } = puzzle();
    painter.show(grid, { on: board, optional }, { refit });
  }

  function mark(stranded) {
    painter.mark({ placed: puzzle().placed.flatMap((piece) => piece.cells), stranded });
  }

  listen("brush", "change", ({ target }) => {
    painter.brush = target.value;
    painter.forgetChosen();
    byId("laying").hidden = target.value !== "choose";
  });
  listen("gaps", "input", ({ target }) => view.edit({ gaps: target.value }, "gaps"));
  listen("wrap", "change", ({ target: { value } }) => {
    view.edit({ wrap: { true: true, false: false }[value] ?? value });
  });
  listen("board-clear", "click", () => repaint([], []));
  listen("board-size", "input", () => (isSizeTyped = true));
  onSubmit(byId("board-form"), () => {
    const size = byId("board-size").value;
    const sized = ({ board }) => {
      repaint(board, []);
      paint(true);
    };
    const failed = ({ message }) => showSizeError(sentence(message));
    sizing.run("tiling/board", { grid: puzzle().grid, size }, sized, failed);
  });

  return {
    render(isNew, isEdited) {
      const { grid, board, optional, gaps = "", wrap = false } = puzzle();
      setValue(byId("gaps"), gaps);
      byId("wrap").value = wrap;
      byId("wrap-field").hidden = Boolean(GRIDS[grid].layered);
      sizing.drop();
      isSizeTyped = false;
      paint(isNew);
      position.render(isEdited);
      if (isEdited) {
        painter.forgetChosen();
        mark([]);
      }
      showSizeError("");
      const size = GRIDS[grid].layered ? "e.g. 3x4x5" : "e.g. 6x10";
      byId("board-size").placeholder = grid === "sphere" ? "pyramid 5" : size;
      byId("board-area").textContent = plural(board.length + optional.length, "cell");
    },
    showCheck({ problem, obstacle, size, placed }) {
      position.showCheck(placed);
      // A board that is not begun yet is no mistake.
      const isBegun = puzzle().board.length + puzzle().optional.length > 0;
      const isOurs = isBegun && problem && (problem.field ?? "board") === "board";
      setError(byId("board-error"), isOurs ? sentence(problem.message) : "");
      if (size !== undefined && !isSizeTyped) byId("board-size").value = size ?? "";
      mark(obstacle?.cells ?? []);
    },
  };
}
