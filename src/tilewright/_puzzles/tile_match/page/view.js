// The tile edges view.

import { Task } from "../js/api.js";
import { byId, html, listen, plural, sentence, setError, setValue } from "../js/dom.js";
import { drawing } from "../js/drawing.js";
import { downloadButtons } from "../js/files.js";
import { Painter } from "../js/painter.js";
import { Store } from "../js/store.js";

const FIRST = {
  rows: [
    "X--XX-X-",
    "X--XX-X-",
    "--XXXXX-",
    "XXX--XXX",
    "XXX--XXX",
    "--XXXX--",
    "---XX--X",
    "-X-XX-XX",
  ],
  outside: [], // colored cells that a smaller side has cut off, kept for when it grows again
  flip: false,
  seed: 0,
  scale: 32,
};
const SCALES = [1, 2, 4, 8, 16, 32, 64]; // pixels along a cell
const POSITIONS = { left: "on the left", right: "on the right" };

const cellsOf = (rows) =>
  rows.flatMap((line, row) => [...line].flatMap((mark, col) => (mark === "X" ? [[row, col]] : [])));

function rowsOf(cells, side) {
  const colored = new Set(cells.map(String));
  const line = (row) =>
    Array.from({ length: side }, (_, col) => (colored.has(`${row},${col}`) ? "X" : "-"));
  return Array.from({ length: side }, (_, row) => line(row).join(""));
}

function lying({ position, degrees, mirrored }) {
  const turn = degrees ? `turned ${degrees}° clockwise` : "not turned";
  return `the copy ${POSITIONS[position] ?? position} is ${mirrored ? "mirrored and " : ""}${turn}`;
}

function explanation({ cell: [row, col], round, neighbors }) {
  const when = round > 1 ? "Once the cells of earlier rounds (in tan) are gone, it" : "It";
  const how = new Intl.ListFormat("en-US").format(neighbors.map(lying));
  return [
    html("h3", {}, `Row ${row + 1}, column ${col + 1}`),
    html("p", {}, `${when} touches no color of another tile if ${how}.`),
  ];
}

export default function edgesView() {
  const store = new Store("edges", FIRST, render, ({ rows }) =>
    plural(cellsOf(rows).length, "colored cell"),
  );
  const task = new Task();
  const side = () => store.state.rows.length;
  const painter = new Painter(byId("tile-painter"), {
    name: "The tile",
    fixed: true,
    cellPixels: 64,
    onChange: ({ on }) => store.change({ rows: rowsOf(on, side()) }),
  });
  let repaired = null;
  let asked = null; // the cell to explain, for as long as it is stranded

  function chip({ cell, round }) {
    const [row, col] = cell.map((number) => number + 1);
    const onclick = () => {
      asked = cell;
      task.run("edges/judge", { ...store.state, explain: asked }, explain, failed);
    };
    const swatch = html("i", { class: `swatch ${round === 1 ? "stranded" : "later"}` });
    const attributes = { onclick, "data-cell": cell, "aria-label": `Row ${row}, column ${col}` };
    return html("li", {}, html("button", attributes, swatch, `${row}, ${col}`));
  }

  function explain({ explained }) {
    byId("why").hidden = !explained;
    if (!explained) return;
    const picture = drawing(explained.picture, "The tile, beside the copies that strand the cell");
    byId("why-picture").replaceChildren(picture);
    byId("why-text").replaceChildren(...explanation(explained));
    for (const button of byId("stranded").querySelectorAll("button")) {
      button.ariaPressed = button.dataset.cell === String(explained.cell);
    }
  }

  function showVerdict(stranded) {
    const isBlank = !cellsOf(store.state.rows).length;
    byId("verdict").className = stranded ? "warning" : isBlank ? "note" : "good";
    byId("verdict").textContent = stranded
      ? `Uncolor ${plural(stranded, "cell")} to hide the seams. No fewer will do.`
      : isBlank
        ? "Paint some cells. Those on the border are the ones that matter."
        : "No cell is stranded, however the tiles are turned.";
  }

  function judged(answer) {
    const { removals } = answer;
    const cells = (isWanted) => removals.filter(isWanted).map((removal) => removal.cell);
    painter.mark({
      stranded: cells(({ round }) => round === 1),
      later: cells(({ round }) => round > 1),
    });
    repaired = removals.length ? answer.repaired : null;
    byId("repair").ariaDisabled = !repaired;
    showVerdict(removals.length);
    byId("floor").replaceChildren(drawing(answer.floor, "The floor, before and after the repair"));
    byId("stranded").replaceChildren(...removals.map(chip));
    explain(answer);
  }

  function failed({ message }) {
    setError(byId("tile-error"), sentence(message));
  }

  function render() {
    const { rows, outside, flip, scale } = store.state;
    repaired = null;
    painter.show("square", { on: cellsOf(rows) }, { least: [side(), side()] });
    setValue(byId("tile-side"), side());
    setError(byId("tile-error"), "", byId("tile-side"));
    byId("tile-flip").checked = flip;
    byId("tile-outside").textContent = outside.length
      ? `This size leaves out ${plural(outside.length, "colored cell")}. ` +
        `A side of ${Math.max(...outside.flat()) + 1} brings everything back.`
      : "";
    const size = (value) => html("option", { value }, `${value * side()} × ${value * side()}`);
    byId("tile-scale").replaceChildren(...SCALES.map(size));
    byId("tile-scale").value = scale;
    task.run("edges/judge", { ...store.state, explain: asked }, judged, failed);
  }

  listen("tile-side", "change", ({ target }) => {
    if (target.checkValidity()) {
      const cells = [...cellsOf(store.state.rows), ...store.state.outside];
      const outside = cells.filter((cell) => Math.max(...cell) >= target.valueAsNumber);
      store.change({ rows: rowsOf(cells, target.valueAsNumber), outside });
    } else {
      setError(byId("tile-error"), `A side has ${target.min} to ${target.max} cells.`, target);
    }
  });
  listen("tile-flip", "change", ({ target }) => store.change({ flip: target.checked }));
  listen("tile-scale", "change", ({ target }) => store.change({ scale: Number(target.value) }));
  listen("tile-clear", "click", () => store.change({ rows: rowsOf([], side()), outside: [] }));
  listen("repair", "click", () => repaired && store.change({ rows: repaired }));
  listen("floor-shuffle", "click", () => store.change({ seed: store.state.seed + 1 }));
  for (const [show, title, formats, errorId] of [
    ["tile", "repaired tile", ["png", "txt"], "tile-file-error"],
    ["floor", "floor", ["svg", "png", "pdf"], "floor-error"],
  ]) {
    const describe = () => ({ ...store.state, show, title });
    downloadButtons(byId(`${show}-downloads`), formats, "edges/file", describe, byId(errorId));
  }
  render();
  return { store };
}
