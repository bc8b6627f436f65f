// The shapes view: a painted shape, and what the library knows of it.

import { Task } from "../js/api.js";
import { byId, capitalized, html, listen, onSubmit, plural, sentence, setError, setRadio } from "../js/dom.js";
import { drawing } from "../js/drawing.js";
import { familyCard } from "./family.js";
import { GRIDS } from "../js/grids.js";
import { Painter } from "../js/painter.js";
import { Store } from "../js/store.js";

const FIRST = {
  grid: "square",
  // Each grid has a shape of its own, so that to look at another grid loses nothing.
  painted: {
    square: [
      [0, 0],
      [0, 1],
      [1, 2],
      [1, 3],
    ],
    hex: [],
    triangle: [],
    cube: [],
    sphere: [],
    prism: [],
  },
  edition: 0, // changes when a shape is chosen rather than painted
  family: "hinged",
  size: 4,
  kind: "free",
};

function title({ name, number, cells }) {
  const hinged = number && `hinged tetromino ${number}`;
  const names = [name, hinged].filter(Boolean);
  return capitalized(names.join(" · ") || `A shape of ${plural(cells, "cell")}`);
}

function facts(shape, grid) {
  const { labels, cells, connectedBy, holes, rotations, mirrors } = shape;
  const joint = connectedBy ? `joined at ${connectedBy}` : "not connected";
  const symmetries =
    GRIDS[grid].layered
      ? [
          rotations > 1 && plural(rotations - 1, "rotation"),
          mirrors && plural(mirrors, "reflection"),
        ]
      : [
          rotations > 1 && `Turning by ${360 / rotations}°`,
          mirrors && plural(mirrors, "mirror line"),
        ];
  const pictures = shape.pictures.map((picture) => drawing(picture));
  const rows = [
    ["Label", html("code", {}, labels.free)],
    ["One-sided label", html("code", {}, labels["one-sided"])],
    ["Fixed label", html("code", {}, labels.fixed)],
    [
      "Cells",
      [cells, cells > 1 && joint, holes && plural(holes, "hole")].filter(Boolean).join(", "),
    ],
    ["Symmetries", symmetries.filter(Boolean).join(", and ") || "None"],
    ["Orientations", shape.orientations],
  ];
  const terms = rows.flatMap(([term, value]) => [html("dt", {}, term), html("dd", {}, value)]);
  return [
    html("h2", { role: "status" }, title(shape)),
    html("dl", { class: "facts" }, terms),
    html("div", { class: "orientations" }, pictures),
  ];
}

export default function shapesView(goTo) {
  const store = new Store("shapes", FIRST, render, ({ grid, painted }) =>
    plural(painted[grid]?.length ?? 0, `${grid} cell`),
  );
  const [describing, reading] = [new Task(), new Task()];
  const withCells = (grid, cells) => ({ grid, painted: { ...store.state.painted, [grid]: cells } });
  const paint = (cells) => store.change(withCells(store.state.grid, cells));
  const choose = ({ grid, cells }) =>
    store.change({ ...withCells(grid, cells), edition: Date.now() });
  const painter = new Painter(byId("shape-painter"), {
    name: "The shape",
    least: [6, 10],
    cellPixels: 38,
    onChange: ({ on }) => paint(on),
  });
  const family = familyCard(store, choose, goTo);

  function show(content, labels, error) {
    byId("shape-facts").replaceChildren(...content);
    setError(byId("shape-error"), error);
    family.point(labels);
  }

  function render(before) {
    const { grid, painted, edition } = store.state;
    const cells = painted[grid] ?? FIRST.painted[grid]; // Stored work may lack a grid.
    family.render(before);
    if (grid === before?.grid && cells === before.painted[grid]) return;
    setRadio(byId("shape-grid"), grid);
    setError(byId("label-error"), "", byId("label"));
    painter.show(grid, { on: cells }, { refit: edition !== before?.edition });
    if (cells.length) {
      const failed = ({ message }) => show([], {}, sentence(message));
      const described = (shape) => show(facts(shape, grid), shape.labels);
      describing.run("shapes/describe", { grid, cells }, described, failed);
    } else {
      describing.drop();
      show([html("p", { class: "aside" }, "Paint some cells, or choose a shape of a family.")], {});
    }
  }

  listen("shape-grid", "change", ({ target }) => store.change({ grid: target.value }));
  listen("shape-clear", "click", () => paint([]));
  onSubmit(byId("label-form"), () => {
    const failed = ({ message }) => setError(byId("label-error"), sentence(message), byId("label"));
    reading.run("shapes/from-label", { label: byId("label").value }, choose, failed);
  });
  render();
  return { store };
}
