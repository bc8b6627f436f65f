// The tiling view: its state, and the check that follows each edit.

import { Task } from "../js/api.js";
import { byId, plural } from "../js/dom.js";
import { Store } from "../js/store.js";
import { boardCard } from "./board.js";
import { countCard } from "./count.js";
import { makingCard } from "./making.js";
import { piecesCard } from "./pieces.js";
import { solutionCard } from "./solution.js";
import { blankPuzzle, sourceBar } from "./sources.js";

const FIRST_EXAMPLE = "pentominoes-6x10";
const UNANSWERED = { isAsked: false, shown: null, total: null, counted: null, reasons: null };

const title = ({ name, puzzle }) =>
  `${name}, ${plural(puzzle.board.length + puzzle.optional.length, `${puzzle.grid} cell`)}`;

export default function tilingView() {
  // `edition` changes when a whole new puzzle takes the place of the last.
  const initial = { puzzle: blankPuzzle("square"), name: "puzzle", edition: 0, upTo: null };
  const store = new Store("tiling", { ...initial, apart: false, ...UNANSWERED }, render, title);
  const checking = new Task();
  const view = {
    store,
    /** Change the puzzle, whose answers then no longer hold. */
    edit(patch, run = null) {
      sources.stopOpening();
      store.change({ puzzle: { ...store.state.puzzle, ...patch }, ...UNANSWERED }, run);
    },
    /** That there is no solution, and why, holds however solutions are told apart. */
    setUpTo(upTo) {
      const { isAsked, reasons, counted } = store.state;
      const none = counted?.count === "0" ? counted : null;
      store.change({ upTo, ...UNANSWERED, isAsked, reasons, counted: none });
    },
    setApart: (apart) => store.change({ apart, ...UNANSWERED, isAsked: store.state.isAsked }),
    start(puzzle, name) {
      const isFirst = store.state.puzzle === initial.puzzle;
      store.change({ puzzle, name, edition: Date.now(), apart: false, ...UNANSWERED });
      if (isFirst) store.forgetSteps();
      if (puzzle.sets.length + puzzle.drawn.length) solution.solve();
    },
    /** Take a puzzle that another view has made. */
    receive(puzzle, name) {
      view.start(puzzle, name);
      byId("solve").focus({ preventScroll: true });
    },
    onCounted: () => solution.showPosition(),
  };
  const sources = sourceBar(view);
  const [board, pieces] = [boardCard(view), piecesCard(view)];
  const [solution, count, making] = [solutionCard(view), countCard(view), makingCard(view)];

  function render(before) {
    const { puzzle, edition } = store.state;
    const isNew = edition !== before?.edition;
    if (isNew) sources.settle();
    const isEdited = puzzle !== before?.puzzle;
    for (const card of [board, pieces, solution, count]) card.render(isNew, isEdited);
    making.render(isEdited);
    if (!isEdited) return;
    const show = (checked) => {
      for (const card of [board, pieces, solution]) card.showCheck(checked);
    };
    checking.run("tiling/check", { puzzle }, show, (problem) => show({ problem }));
  }

  render();
  sources.loadChoices(pieces.offerSets);
  if (store.state.puzzle === initial.puzzle) sources.openExample(FIRST_EXAMPLE);
  return view;
}
