// A word search and its key, side by side.

import { html, svg } from "../js/dom.js";

const CELL = 32;
const MARGIN = 8;
const center = (number) => MARGIN + (number + 0.5) * CELL;

function letterGrid({ grid, words }, colors) {
  const [width, height] = [grid[0].length, grid.length].map((cells) => cells * CELL + 2 * MARGIN);
  const used = new Set(words.flatMap((word) => word.cells.map(String)));
  const rings = (colors ? words : []).map(({ cells }, number) => {
    const [[y1, x1], [y2, x2]] = [cells[0].map(center), cells.at(-1).map(center)];
    return svg("line", { x1, y1, x2, y2, stroke: colors[number % colors.length] });
  });
  const letters = grid.flatMap((row, y) =>
    row.map((letter, x) => {
      const isFaint = colors && !used.has(String([y, x]));
      return svg("text", { x: center(x), y: center(y), class: isFaint ? "unused" : "" }, letter);
    }),
  );
  const frame = svg("rect", { x: 1, y: 1, width: width - 2, height: height - 2, rx: 4 });
  const description = `${grid.length} rows of ${grid[0].length} letters`;
  const attributes = { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description };
  return svg("svg", attributes, frame, rings, letters);
}

/** With `colors`, the sheet is the key. */
function sheet(puzzle, name, heading, colors) {
  const entry = ({ word }, number) => {
    const swatch = colors && html("i", { class: "swatch" });
    if (swatch) swatch.style.background = colors[number % colors.length];
    return html("li", { dir: "auto" }, swatch, word);
  };
  return html(
    "article",
    { class: "sheet", "aria-label": name },
    html("h3", { dir: "auto" }, heading),
    letterGrid(puzzle, colors),
    html("ul", {}, puzzle.words.map(entry)),
  );
}

export const wordSheets = ({ puzzle, colors }) =>
  html(
    "div",
    { class: "sheets" },
    sheet(puzzle, "Puzzle", puzzle.title || "Puzzle", null),
    sheet(puzzle, "Answer key", "Answer key", colors),
  );
