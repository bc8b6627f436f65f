// A word search and its key, side by side.

import { html, svg } from "../js/dom.js";

const CELL = 32;
const MARGIN = 8;
const corner = (number) => MARGIN + number * CELL;
const center = (number) => corner(number + 0.5);
const GRAPHEMES = new Intl.Segmenter();
const isJoined = (letter) => [...GRAPHEMES.segment(letter)].length > 1;

/** Outline a shaped grid along its cells. */
function outline(grid) {
  const sides = (y, x) => [
    !grid[y - 1]?.[x] && `M${corner(x)} ${corner(y)}h${CELL}`,
    !grid[y + 1]?.[x] && `M${corner(x)} ${corner(y + 1)}h${CELL}`,
    !grid[y][x - 1] && `M${corner(x)} ${corner(y)}v${CELL}`,
    !grid[y][x + 1] && `M${corner(x + 1)} ${corner(y)}v${CELL}`,
  ];
  const all = grid.flatMap((row, y) => row.flatMap((letter, x) => (letter ? sides(y, x) : [])));
  return svg("path", { d: all.filter(Boolean).join("") });
}

function letterGrid({ grid, words }, colors) {
  const [width, height] = [grid[0].length, grid.length].map((cells) => cells * CELL + 2 * MARGIN);
  const used = new Set(words.flatMap((word) => word.cells.map(String)));
  const rings = (colors ? words : []).map(({ cells }, number) => {
    const [[y1, x1], [y2, x2]] = [cells[0].map(center), cells.at(-1).map(center)];
    return svg("line", { x1, y1, x2, y2, stroke: colors[number % colors.length] });
  });
  const letters = grid.flatMap((row, y) =>
    row.map((letter, x) => {
      if (!letter) return null;
      const isFaint = colors && !used.has(String([y, x]));
      const fit = isJoined(letter) && { textLength: 0.75 * CELL, lengthAdjust: "spacingAndGlyphs" };
      return svg("text", { x: center(x), y: center(y), class: isFaint ? "unused" : "", ...fit }, letter);
    }),
  );
  const frame = grid.flat().every(Boolean)
    ? svg("rect", { x: 1, y: 1, width: width - 2, height: height - 2, rx: 4 })
    : outline(grid);
  const description = `${grid.length} rows of ${grid[0].length} letters`;
  const attributes = { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description };
  return svg("svg", attributes, frame, rings, letters);
}

/** With `colors`, it is the key's list. `dir` orders the columns, as on paper. */
function wordList(words, form, dir, colors) {
  if (form === "words" || colors) {
    const entry = ({ word }, number) => {
      const swatch = colors && html("i", { class: "swatch" });
      if (swatch) swatch.style.background = colors[number % colors.length];
      return html("li", {}, swatch, form === "clues" && `${number + 1}. `, html("bdi", {}, word));
    };
    return html("ul", { dir }, words.map(entry));
  }
  const entry = ({ word, clue, cells }, number) => {
    const prompt = clue ? `${clue} (${cells.length})` : word;
    const [head, text] = form === "clues" ? [`${number + 1}.`, prompt] : [word, clue];
    return html("li", {}, html("b", {}, head), html("span", {}, html("bdi", {}, text)));
  };
  return form !== "none" && html("ul", { dir, class: "clues" }, words.map(entry));
}

export function wordSheets({ puzzle, colors, leftward }, sheet, label) {
  const dir = leftward ? "rtl" : "ltr";
  const form = sheet.list === "none" || puzzle.words.some(({ clue }) => clue) ? sheet.list : "words";
  const blanks = ["name", "date"].flatMap((name) => [html("bdi", {}, label(name)), html("i")]);
  const article = (name, ...parts) => html("article", { class: "sheet", "aria-label": name }, parts);
  return html(
    "div",
    { class: "sheets" },
    article(
      "Puzzle",
      sheet.name_line && html("p", { class: "blanks", dir }, blanks),
      html("h3", { dir: "auto" }, puzzle.title || "Puzzle"),
      sheet.instructions && html("p", { dir: "auto" }, sheet.instructions),
      letterGrid(puzzle, null),
      wordList(puzzle.words, form, dir, null),
    ),
    article(
      "Answer key",
      html("h3", { dir: "auto" }, label("key")),
      letterGrid(puzzle, colors),
      wordList(puzzle.words, form, dir, colors),
    ),
  );
}

/** List each word by its cells. A letter of several characters is underlined. */
export const spellings = ({ grid, words }) =>
  words.map(({ cells }) => {
    const letters = cells.map(([row, col]) => grid[row][col]);
    return html("li", { dir: "auto" }, letters.map((its) => (isJoined(its) ? html("u", {}, its) : its)));
  });
