// Painting and naming one drawn piece.

import { byId, html, listen, setValue } from "../js/dom.js";
import { Painter } from "../js/painter.js";

const RULE_CHOICES = [
  [null, "As the rest"],
  [true, "Yes"],
  [false, "No"],
];
const ALL_COPIES = 1e18;

const numberIn = (input) => (Number.isFinite(input.valueAsNumber) ? input.valueAsNumber : null);

/** A number that is being typed, such as "1.", is left as it is. */
function setNumber(input, number = null) {
  if (numberIn(input) !== number) input.value = number ?? "";
}

/** `onChoose` is called when another piece, or none, is being edited. */
export function pieceEditor(view, onChoose) {
  const puzzle = () => view.store.state.puzzle;
  let chosen = null;
  let paints = []; // of the drawn pieces, as last checked
  const painter = new Painter(byId("piece-painter"), {
    name: "The piece",
    least: [5, 9],
    cellPixels: 30,
    onChange: ({ on }) => change(chosen, { cells: on }),
  });

  function change(number, patch, run = null) {
    const { drawn, placed } = puzzle();
    const [before, after] = [drawn[number], { ...drawn[number], ...patch }];
    // A piece that is placed in advance goes by its name, so it follows a change of name.
    const isAlone = drawn.filter((piece) => piece.name === before.name).length === 1;
    const follow = (each) =>
      isAlone && each.name === before.name ? { ...each, name: after.name } : each;
    const edited = { drawn: drawn.with(number, after), placed: placed.map(follow) };
    view.edit(edited, run && `${run} of piece ${number}`);
  }

  function show(refit) {
    const piece = puzzle().drawn[chosen];
    byId("piece-editor").hidden = !piece;
    if (!piece) {
      chosen = null;
      return;
    }
    painter.show(puzzle().grid, { on: piece.cells }, { refit });
    setValue(byId("piece-name"), piece.name);
    setNumber(byId("piece-cost"), piece.cost);
    setNumber(byId("piece-group"), piece.groups?.[0]?.group);
    showPaint();
    for (const rule of ["rotate", "flip"]) byId(`piece-${rule}`).value = String(piece[rule]);
  }

  function showPaint() {
    const own = puzzle().drawn[chosen]?.paint;
    setValue(byId("piece-paint"), own ?? paints[chosen] ?? "#ffffff");
    byId("piece-unpaint").ariaDisabled = !own;
  }

  function choose(number) {
    chosen = number;
    show(true);
    onChoose();
  }

  listen("piece-name", "input", ({ target }) => change(chosen, { name: target.value }, "name"));
  for (const rule of ["rotate", "flip"]) {
    const select = byId(`piece-${rule}`);
    select.append(...RULE_CHOICES.map(([value, text]) => html("option", { value }, text)));
    select.addEventListener("change", () => change(chosen, { [rule]: JSON.parse(select.value) }));
  }
  listen("piece-cost", "input", ({ target }) => change(chosen, { cost: numberIn(target) }, "cost"));
  listen("piece-group", "input", ({ target }) => {
    const group = numberIn(target);
    change(chosen, { groups: group === null ? [] : [{ group, copies: ALL_COPIES }] }, "group");
  });
  listen("piece-paint", "change", ({ target }) => change(chosen, { paint: target.value }));
  listen("piece-unpaint", "click", () => change(chosen, { paint: null }));
  listen("piece-done", "click", () => {
    byId("drawn").children[chosen].firstChild.focus();
    choose(null);
  });
  listen("piece-remove", "click", () => {
    const drawn = puzzle().drawn.toSpliced(chosen, 1);
    choose(null);
    view.edit({ drawn });
    byId("piece-add").focus();
  });

  return {
    change,
    chosen: () => chosen,
    showPaints(checked) {
      paints = checked;
      showPaint();
    },
    close: () => choose(null),
    open(number) {
      choose(number);
      painter.focus();
    },
    render(isNew) {
      if (isNew) chosen = null;
      show(false);
    },
  };
}
