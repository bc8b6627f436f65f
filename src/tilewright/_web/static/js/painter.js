// Painting the cells of any grid, with a pointer or the keyboard. A box goes layer by layer.

import { html, svg } from "./dom.js";
import { frameAround, holds, placesIn, resized, withSpareLayer } from "./frame.js";
import { GRIDS, layerName } from "./grids.js";

const STROKE_PIXELS = 4; // A fast drag is followed in steps of this length.
const MOVES = {
  ArrowLeft: [0, 0, -1],
  ArrowRight: [0, 0, 1],
  ArrowUp: [0, -1, 0],
  ArrowDown: [0, 1, 0],
  PageUp: [1, 0, 0],
  PageDown: [-1, 0, 0],
};
const HINT = "Drag to paint or erase, or use arrows and Space.";
const SPOKEN = { on: "painted", optional: "may stay empty", later: "stranded later" };

const cellOf = (key) => key.split(",").map(Number);

export class Painter {
  brush = "on"; // a kind of paint, or "choose" to pick painted cells out without changing them
  #settings;
  #grid = null;
  #frame = null;
  #paint = new Map(); // from a cell's key to its kind of paint
  #marks = new Map(); // the same, for what the view has to say about painted cells
  #tints = new Map(); // from a painted cell's key to a color of its own
  #chosen = new Set();
  #polygons = new Map();
  #cursor = null;
  #stroke = null;
  #surface;
  #outline = svg("polygon", { class: "cursor" });
  #hint = html("span", { class: "hint" }, HINT);
  #voice = html("span", { class: "unseen", role: "status" });

  /**
   * `onChange` gets the cells of each kind after a stroke. `least` is the rows and columns to
   * show, and `cellPixels` a cell's greatest size. A `fixed` frame shows just those rows and columns.
   */
  constructor(place, settings) {
    this.#settings = settings;
    this.#surface = html("div", {
      class: "layers",
      tabindex: 0,
      role: "application",
      "aria-label": `${settings.name}. Arrow keys move, and Space paints or erases.`,
      onpointerdown: (event) => this.#press(event),
      onpointermove: (event) => this.#drag(event),
      onlostpointercapture: () => this.#release(),
      onkeydown: (event) => this.#key(event),
      onfocus: () => this.#speak(),
    });
    const room = (rings, sign, title) => {
      const onclick = () => this.#reframe(resized(this.#grid, this.#frame, this.#places(), rings));
      return html("button", { class: "quiet square", title, "aria-label": title, onclick }, sign);
    };
    const buttons = settings.fixed ? [] : [room(-1, "−", "Less room"), room(1, "+", "More room")];
    place.classList.add("painter");
    const row = html("div", { class: "row" }, this.#hint, buttons);
    place.replaceChildren(this.#surface, row, this.#voice);
  }

  /** Show cells, given by kind. The frame stays still while they fit, unless told to `refit`. */
  show(gridName, cellsByKind, { refit = false, least = this.#settings.least } = {}) {
    const grid = GRIDS[gridName];
    const isOtherGrid = grid !== this.#grid;
    this.#grid = grid;
    this.#hint.textContent = [HINT, grid.hint].filter(Boolean).join(" ");
    this.#paint = keyed(cellsByKind);
    const places = this.#places();
    if (this.#settings.fixed) {
      this.#reframe({ low: [0, 0, 0], high: [0, least[0] - 1, least[1] - 1] });
    } else if (refit || isOtherGrid || !places.every((place) => holds(this.#frame, place))) {
      this.#frame = null;
      this.#reframe(frameAround(grid, places, grid.layered ? [4, 4] : least));
    } else {
      this.#reframe(withSpareLayer(grid, this.#frame, places));
    }
  }

  mark(cellsByKind) {
    this.#marks = keyed(cellsByKind);
    this.#color();
  }

  /** Give painted cells colors of their own, as pairs. Such cells cannot be chosen. */
  tint(pairs) {
    this.#tints = new Map(pairs.map(([cell, color]) => [String(cell), color]));
    this.#color();
  }

  chosen() {
    return [...this.#chosen].map(cellOf);
  }

  forgetChosen() {
    this.#chosen.clear();
    this.#color();
  }

  focus() {
    this.#surface.focus();
  }

  #places() {
    return [...this.#paint.keys()].map((key) => this.#grid.place(cellOf(key)));
  }

  #reframe(frame) {
    if (JSON.stringify(frame) !== JSON.stringify(this.#frame)) {
      const keepsCursor = this.#frame && holds(frame, this.#cursor);
      this.#frame = frame;
      this.#polygons.clear();
      const count = frame.high[0] - frame.low[0] + 1;
      this.#surface.replaceChildren(
        ...Array.from({ length: count }, (_, k) => this.#layer(frame.low[0] + k)),
      );
      const first = this.#places()[0] ?? placesIn(this.#grid, frame, frame.low[0])[0];
      this.#point(keepsCursor ? this.#cursor : first);
    }
    this.#color();
  }

  #layer(layer) {
    const grid = this.#grid;
    const [low, high] = [
      [Infinity, Infinity],
      [-Infinity, -Infinity],
    ];
    // SVG has few digits, so a board that lies far from the origin is drawn near it.
    const [left, top] = grid.corners(this.#frame.low)[0];
    const polygons = placesIn(grid, this.#frame, layer).map((place) => {
      const corners = grid.corners(place).map(([x, y]) => [x - left, y - top]);
      for (const axis of [0, 1]) {
        low[axis] = Math.min(low[axis], ...corners.map((corner) => corner[axis]));
        high[axis] = Math.max(high[axis], ...corners.map((corner) => corner[axis]));
      }
      const key = String(grid.cell(place));
      this.#polygons.set(key, svg("polygon", { points: corners.join(" "), "data-cell": key }));
      return this.#polygons.get(key);
    });
    const [width, height] = [0, 1].map((axis) => high[axis] - low[axis] + 0.1);
    const viewBox = [low[0] - 0.05, low[1] - 0.05, width, height].join(" ");
    const caption = grid.layered && layerName(layer);
    const picture = svg("svg", { viewBox, "aria-hidden": true }, polygons);
    const figure = html("figure", {}, picture, caption && html("figcaption", {}, caption));
    figure.style.width = `${width * (grid.layered ? 23 : this.#settings.cellPixels)}px`;
    return figure;
  }

  #color() {
    for (const key of this.#polygons.keys()) this.#colorCell(key);
  }

  #colorCell(key) {
    const kinds = this.#paint.has(key) ? [this.#paint.get(key), this.#marks.get(key)] : [];
    if (this.#chosen.has(key)) kinds.push("chosen");
    this.#polygons.get(key).setAttribute("class", kinds.filter(Boolean).join(" "));
    this.#polygons.get(key).style.fill = (kinds.length && this.#tints.get(key)) || "";
  }

  #point(place) {
    this.#cursor = place;
    const polygon = this.#polygons.get(String(this.#grid.cell(place)));
    this.#outline.setAttribute("points", polygon.getAttribute("points"));
    polygon.parentNode.append(this.#outline);
  }

  #speak() {
    const key = String(this.#grid.cell(this.#cursor));
    const kind = this.#paint.has(key) ? (this.#marks.get(key) ?? this.#paint.get(key)) : "empty";
    const [, row, column] = this.#cursor.map((value, axis) => value - this.#frame.low[axis] + 1);
    const start = this.#grid.layered ? `${layerName(this.#cursor[0])}, row` : "Row";
    const where = `${start} ${row}, column ${column}`;
    const said = this.#chosen.has(key) ? "chosen" : (SPOKEN[kind] ?? kind);
    this.#voice.textContent = `${where}: ${said}`;
  }

  /** A stroke erases if it starts on the brush's own paint. */
  #begin(key) {
    const chooses = this.brush === "choose";
    const erases = chooses ? this.#chosen.has(key) : this.#paint.get(key) === this.brush;
    this.#stroke = { chooses, erases };
    this.#point(this.#grid.place(cellOf(key)));
    this.#touch(key);
  }

  #touch(key) {
    if (!this.#polygons.has(key)) return;
    const { chooses, erases } = this.#stroke;
    if (erases) (chooses ? this.#chosen : this.#paint).delete(key);
    else if (!chooses) this.#paint.set(key, this.brush);
    else if (this.#paint.has(key) && !this.#tints.has(key)) this.#chosen.add(key);
    this.#colorCell(key);
  }

  #press(event) {
    const key = event.target.dataset.cell;
    if (!key || event.button !== 0 || this.#stroke) return;
    this.#surface.setPointerCapture(event.pointerId);
    this.#begin(key);
    this.#stroke.last = [event.clientX, event.clientY];
  }

  #drag({ clientX, clientY, isPrimary }) {
    if (!this.#stroke || !isPrimary) return;
    const [x, y] = this.#stroke.last;
    const steps = Math.ceil(Math.hypot(clientX - x, clientY - y) / STROKE_PIXELS);
    for (let step = 1; step <= steps; step++) {
      const share = step / steps;
      const under = document.elementFromPoint(x + share * (clientX - x), y + share * (clientY - y));
      if (this.#surface.contains(under)) this.#touch(under.dataset.cell);
    }
    this.#stroke.last = [clientX, clientY];
  }

  #release() {
    const hasPainted = this.#stroke && !this.#stroke.chooses;
    this.#stroke = null;
    if (!hasPainted) return;
    const cellsByKind = { on: [], optional: [] };
    for (const [key, kind] of this.#paint) cellsByKind[kind].push(cellOf(key));
    this.#settings.onChange(cellsByKind);
  }

  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === " " || event.key === "Enter") {
      this.#begin(String(this.#grid.cell(this.#cursor)));
      this.#release();
    } else if (event.key in MOVES) {
      this.#move(MOVES[event.key]);
    } else {
      return;
    }
    event.preventDefault();
    this.#speak();
  }

  #move(step) {
    const [layer, line, column] = this.#cursor.map((value, axis) => value + step[axis]);
    // Hexagons stand in every other column: go on to the next, and zigzag between lines.
    const aside = step[2] || (line % 2 ? 1 : -1);
    const tries = [column, column + aside, ...(step[2] ? [] : [column - aside])];
    const next = tries
      .map((tried) => [layer, line, tried])
      .find((place) => holds(this.#frame, place) && this.#grid.cell(place));
    if (next) this.#point(next);
  }
}

function keyed(cellsByKind) {
  const entries = Object.entries(cellsByKind);
  return new Map(entries.flatMap(([kind, cells]) => cells.map((cell) => [String(cell), kind])));
}
