// The map's picture, with its cells to paint on. Cells are numbered row by row.

import { html, svg } from "../js/dom.js";

const MOST_ZOOM = 16;
const LARGEST_CELL = 64; // pixels, before any zoom
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class Board {
  #map;
  #zoom = 1;
  #cursor = 0;
  #last = null; // where the pointer was, during a stroke
  #reach;
  #paint;
  #canvas = html("canvas");
  #marks = svg("svg", { "aria-hidden": true }); // apart, so that a stroke need not redraw them
  #trail = svg("g");
  #outline = svg("path", { class: "cursor" });
  #surface = svg("svg", { tabindex: 0, role: "application", "aria-label": "The map’s cells" });
  #sheet = html("div", {}, this.#canvas, this.#marks, this.#surface);
  #window = html("div", { class: "map-window" }, this.#sheet);
  #place = html("span", { class: "hint grow", "aria-live": "polite" });

  /** `paint` gets the cells under the brush as it moves, and `finish` is called as it lifts. */
  constructor(place, { reach, paint, finish }) {
    [this.#reach, this.#paint] = [reach, paint];
    const zoom = (text, name, factor) => {
      const onclick = () => this.#zoomBy(factor);
      return html("button", { class: "quiet square", "aria-label": name, onclick }, text);
    };
    const buttons = [zoom("−", "Zoom out", 1 / 2), zoom("+", "Zoom in", 2)];
    place.append(this.#window, html("div", { class: "row" }, this.#place, buttons));
    this.#surface.append(this.#trail, this.#outline);
    new ResizeObserver(() => this.#fit()).observe(place);

    this.#surface.addEventListener("pointerdown", (event) => {
      if (event.button || !event.isPrimary) return;
      this.#surface.setPointerCapture(event.pointerId);
      this.#last = this.#point(event);
      this.#moveTo(this.#last);
    });
    this.#surface.addEventListener("pointermove", (event) => {
      if (event.isPrimary) this.#moveTo(this.#point(event));
    });
    this.#surface.addEventListener("lostpointercapture", () => {
      this.#last = null;
      finish();
    });
    this.#surface.addEventListener("keydown", (event) => {
      if (event.key === " ") {
        paint(this.around(this.#cursor, reach()));
        finish();
      } else if (event.key in ARROWS) {
        this.#step(...ARROWS[event.key]);
      } else {
        return;
      }
      event.preventDefault();
    });
  }

  /** Take the server's description of a map. */
  show(map) {
    if (String(map.size) !== String(this.#map?.size)) this.#zoom = 1;
    this.#map = map;
    this.#canvas.width = 1; // This clears the last map's picture.
    this.#sheet.style.aspectRatio = this.#canvas.style.aspectRatio = map.size.join("/");
    for (const layer of [this.#marks, this.#surface]) {
      layer.setAttribute("viewBox", `0 0 ${map.size.join(" ")}`);
    }
    this.#setCursor(0);
    this.#fit();
  }

  showPicture(bitmap) {
    [this.#canvas.width, this.#canvas.height] = [bitmap.width, bitmap.height];
    this.#canvas.getContext("2d").drawImage(bitmap, 0, 0);
    this.#fit();
  }

  /** Each group has `cells`, and the attributes to draw them with. */
  mark(groups) {
    this.#marks.replaceChildren(...this.#drawn(groups));
    this.#trail.replaceChildren();
  }

  /** Draw over the marks, until they are next replaced. */
  add(groups) {
    this.#trail.append(...this.#drawn(groups));
  }

  /** List the cells within some steps of one, whatever the map's orientation. */
  around(cell, reach) {
    const [row, col] = this.#map.squares[cell];
    const cells = [];
    for (let down = -reach; down <= reach; down++) {
      for (let right = -reach; right <= reach; right++) {
        cells.push(this.#map.cellAt.get(`${row + down},${col + right}`));
      }
    }
    return cells.filter((each) => each !== undefined);
  }

  #drawn(groups) {
    const path = ({ cells, ...attributes }) => svg("path", { ...attributes, d: this.#path(cells) });
    return groups.filter(({ cells }) => cells.length).map(path);
  }

  #path(cells) {
    const [first, ...rest] = this.#map.outline;
    const ring = (cell) => {
      const [x, y] = this.#map.centers[cell];
      const at = ([right, down]) => `${x + right},${y + down}`;
      return `M${at(first)} ${rest.map(at).join(" ")}Z`;
    };
    return cells.map(ring).join("");
  }

  #point({ clientX, clientY }) {
    const point = new DOMPoint(clientX, clientY);
    const { x, y } = point.matrixTransform(this.#surface.getScreenCTM().inverse());
    return [x, y];
  }

  /** Find the cell with the nearest center, or null for a point beside the map. */
  #cellAt([x, y]) {
    const [width, height] = this.#map.cell;
    let [nearest, least] = [null, 0.51];
    this.#map.centers.forEach(([across, down], cell) => {
      const distance = ((across - x) / width) ** 2 + ((down - y) / height) ** 2;
      if (distance < least) [nearest, least] = [cell, distance];
    });
    return nearest;
  }

  /** A fast stroke skips cells, so the line to the pointer is followed in short steps. */
  #moveTo(point) {
    this.#setCursor(this.#cellAt(point) ?? this.#cursor);
    if (!this.#last) return;
    const from = this.#last;
    const spans = point.map((to, axis) => Math.abs(to - from[axis]) / this.#map.cell[axis]);
    const steps = Math.ceil(3 * Math.max(...spans)) || 1;
    const between = (_, k) => from.map((at, axis) => at + ((point[axis] - at) * (k + 1)) / steps);
    const cells = new Set(Array.from({ length: steps }, between).map((at) => this.#cellAt(at)));
    cells.delete(null);
    this.#last = point;
    this.#paint([...cells].flatMap((cell) => this.around(cell, this.#reach())));
  }

  #step(down, right) {
    const { rows, cols } = this.#map.box;
    const [row, col] = [Math.floor(this.#cursor / cols) + down, (this.#cursor % cols) + right];
    if (row >= 0 && row < rows && col >= 0 && col < cols) this.#setCursor(row * cols + col);
    this.#outline.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #setCursor(cell) {
    const { top, left, cols } = this.#map.box;
    this.#cursor = cell;
    this.#outline.setAttribute("d", this.#path(this.around(cell, this.#reach())));
    const text = `Cell [${top + Math.floor(cell / cols)}, ${left + (cell % cols)}]`;
    if (this.#place.textContent !== text) this.#place.textContent = text;
  }

  /** Zoom about the middle of what is shown. */
  #zoomBy(factor) {
    const view = this.#window;
    const across = (view.scrollLeft + view.clientWidth / 2) / view.scrollWidth;
    const down = (view.scrollTop + view.clientHeight / 2) / view.scrollHeight;
    this.#zoom = Math.min(MOST_ZOOM, Math.max(1, this.#zoom * factor));
    this.#fit();
    view.scrollLeft = across * view.scrollWidth - view.clientWidth / 2;
    view.scrollTop = down * view.scrollHeight - view.clientHeight / 2;
  }

  #fit() {
    if (!this.#map) return;
    const { size, cell } = this.#map;
    const fits = ["100%", `69vh * ${size[0] / size[1]}`, `${(LARGEST_CELL * size[0]) / cell[0]}px`];
    this.#sheet.style.width = `calc(${this.#zoom} * min(${fits}))`;
    this.#canvas.classList.toggle("sharp", this.#sheet.clientWidth > this.#canvas.width);
  }
}
