// The map view.
//
// The work is `tiles`, with `paint` on them; a fill of those is `filled`. Rolling again replaces
// that fill. Painting on it makes it the new `tiles`.

import { Task } from "../js/api.js";
import { byId, html, message, onSubmit, plural, sentence, setError, setValue } from "../js/dom.js";
import { downloadButtons } from "../js/files.js";
import { Store } from "../js/store.js";
import { Board } from "./board.js";
import { keep, recall, withFiles } from "./folder.js";

const ERASED = 0; // in `paint`, where any other number is a terrain's
const UNTOUCHED = { tiles: null, paint: {}, filled: null, notes: [] };
const UNCHOSEN = { name: null, layer: null, wangset: null, size: "16x24", shares: {} };
const FIRST = { ...UNTOUCHED, ...UNCHOSEN, key: null, patch: "", wrap: "", seed: 0 };

const list = (names) => new Intl.ListFormat("en-US").format(names);
const sourceOf = ({ key, layer, wangset, size }) => JSON.stringify([key, layer, wangset, size]);

function bitmapOf({ data }) {
  const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  return createImageBitmap(new Blob([bytes]));
}

export default function mapView() {
  const store = new Store("map", FIRST, render, ({ name }) => name ?? "No file");
  const [opening, choosing, drawing] = [new Task(), new Task(), new Task()];
  const filling = new Task(byId("map-activity"), () => "Laying the tiles…");
  const board = new Board(byId("map-board"), {
    reach: () => (byId("map-brush-size").value - 1) / 2,
    paint,
    finish: () => stroke && store.change(stroke),
  });
  let source = null; // what `map` is for, or is being asked for
  let map = null; // the server's description, with the `request` that led to it
  let drawn = null; // the tiles in the picture
  let stroke = null; // the work as it will be when the brush lifts
  let conflicts = [];
  let brush = 1;
  let isAdding = false;

  const shownTiles = () => store.state.filled ?? store.state.tiles ?? map.tiles;
  const failedAt = (id) => (failure) => setError(byId(id), sentence(failure.message));

  function paint(cells) {
    if (!cells.length) return;
    const { filled, tiles, paint } = store.state;
    stroke ??= { ...UNTOUCHED, tiles: filled ?? tiles, paint: filled ? {} : { ...paint } };
    const fresh = [...new Set(cells)].filter((cell) => stroke.paint[cell] !== brush);
    for (const cell of fresh) {
      // Two terrains need a cell between them, for the tile that joins them.
      for (const near of brush === ERASED ? [] : board.around(cell, 1)) {
        if (stroke.paint[near] && stroke.paint[near] !== brush) stroke.paint[near] = ERASED;
      }
      stroke.paint[cell] = brush;
    }
    filling.drop();
    board.add([{ ...look(brush), cells: fresh }]);
  }

  function look(number) {
    const fill = map.terrains[number].color;
    return number === ERASED ? { class: "empty" } : { class: "terrain", fill };
  }

  /** Draw the paint and the empty cells, and return how many cells are still to be filled. */
  function showMarks() {
    const { filled, paint } = store.state;
    const groups = map.terrains.map((_, number) => ({ ...look(number), cells: [] }));
    (filled ? [] : shownTiles()).forEach((gid, cell) => {
      if (cell in paint || !gid) groups[paint[cell] ?? ERASED].cells.push(cell);
    });
    board.mark([...groups, { cells: conflicts.flatMap(({ cells }) => cells), class: "conflict" }]);
    return groups.reduce((sum, { cells }) => sum + cells.length, 0);
  }

  function say(className, headline, lines = []) {
    const items = lines.map((line) => html("li", {}, sentence(line)));
    byId("map-verdict").className = className;
    byId("map-verdict").replaceChildren(...(headline ? [headline, html("ul", {}, items)] : []));
  }

  function showWork() {
    const { filled, notes, shares, patch, wrap } = store.state;
    const open = showMarks();
    byId("map-fill").ariaDisabled = !open;
    byId("map-roll").ariaDisabled = !filled;
    for (const field of byId("map-brushes").querySelectorAll(".short")) {
      setValue(field, shares[field.name] ?? "");
    }
    setValue(byId("map-patch"), patch);
    byId("map-wrap").value = wrap;
    if (conflicts.length) {
      const headline = "The map cannot be completed. Erase or repaint among the cells in red.";
      say("warning", headline, conflicts.map(({ text }) => text));
    } else if (filled) {
      // A note may tell of a bad seam that a new tile could not avoid.
      say("good", notes.length ? "Filled." : "Filled. Every new tile fits its neighbors.", notes);
    } else if (open) {
      say("note", `${plural(open, "cell")} to fill.`);
    } else {
      say("note", "No cell is empty. Paint or erase some, and then fill.");
    }
    if (drawn === shownTiles()) return;
    const tiles = (drawn = shownTiles());
    const show = async (picture) => {
      const bitmap = await bitmapOf(picture);
      if (drawn !== tiles) return;
      board.showPicture(bitmap);
      byId("map-board").classList.remove("stale");
      byId("map-board").ariaBusy = false;
    };
    byId("map-board").classList.add("stale");
    byId("map-board").ariaBusy = true;
    const failed = (failure) => {
      if (failure.kind === "input") drawn = null; // The next step then shows the error again.
      failedAt("map-error")(failure);
    };
    drawing.run("map/draw", { ...map.request, tiles }, show, failed);
  }

  function fill() {
    const { tiles, paint, shares, patch, wrap } = store.state;
    const seed = store.state.seed + 1;
    const request = { ...map.request, tiles: tiles ?? map.tiles, paint, shares, patch, wrap, seed };
    const done = (answer) => {
      if (answer.tiles) return store.change({ filled: answer.tiles, notes: answer.notes, seed });
      conflicts = answer.conflicts;
      showWork();
    };
    const failed = ({ kind, message }) => {
      if (kind !== "canceled" && kind !== "stopped") return failedAt("map-error")({ message });
      say("note", "Stopped before the map was filled. It may still be possible.");
    };
    setError(byId("map-error"), "");
    filling.run("map/fill", request, done, failed);
  }

  function brushItem({ name, color }, number) {
    const onchange = () => (brush = number);
    const radio = html("input", { type: "radio", name: "map-brush", onchange });
    const swatch = html("i", { class: "swatch" });
    const oninput = ({ target }) =>
      store.change({ shares: { ...store.state.shares, [number]: target.value } }, target);
    const attributes = { class: "short", name: number, inputmode: "decimal", placeholder: "Any" };
    const share = html("input", { ...attributes, oninput, "aria-label": `Share of ${name}` });
    const isEraser = number === ERASED;
    radio.checked = number === brush;
    swatch.style.background = isEraser ? "#f6f3ec" : color;
    const label = html("label", { class: "check" }, radio, swatch, isEraser ? "Eraser" : name);
    return html("li", {}, label, !isEraser && share);
  }

  /** Show the map's controls, or in their place a message. */
  function showParts(instead = null) {
    for (const id of ["map-tools", "map-buttons", "map-board"]) byId(id).hidden = !map;
    byId("map-message").hidden = !instead;
    byId("map-message").replaceChildren(instead ?? "");
    byId("map-notes").textContent = map?.notes.map(sentence).join(" ") ?? "";
    byId("map-new").hidden = !map?.isNew;
    for (const name of ["layer", "wangset"]) {
      const names = map?.[`${name}s`] ?? [];
      byId(`map-${name}-field`).hidden = names.length < 2;
      const options = names.map((value) => html("option", { value }, value));
      byId(`map-${name}`).replaceChildren(...options);
      byId(`map-${name}`).value = map?.[name];
    }
  }

  function opened(request, answer) {
    if (answer.missing) {
      const add = html("button", { class: "primary", onclick: () => choose(true) }, "Add files…");
      showParts(message("More files are needed", `It uses ${list(answer.missing)}.`, add));
      return;
    }
    const { layer, wangset } = answer;
    const cellAt = new Map(answer.squares.map((square, cell) => [String(square), cell]));
    map = { ...answer, cellAt, request: { ...request, layer, wangset } };
    brush = brush < map.terrains.length ? brush : map.terrains.length - 1;
    const [eraser, ...terrains] = map.terrains.map(brushItem);
    byId("map-brushes").replaceChildren(...terrains, eraser);
    downloadButtons(byId("map-downloads"), map.formats, "map/file", download, byId("map-error"));
    showParts();
    board.show(map);
    showWork();
  }

  function download() {
    const { filled, paint, name } = store.state;
    if (!filled && Object.keys(paint).length) {
      setError(byId("map-error"), "Fill first: a map’s file cannot hold paint that has no tiles.");
      return null;
    }
    return { ...map.request, tiles: shownTiles(), title: name.replace(/\.[^.]*$/, "") };
  }

  async function render() {
    const { key, name, layer, wangset, size } = store.state;
    [stroke, conflicts] = [null, []];
    filling.drop();
    choosing.drop();
    for (const id of ["map-error", "map-open-error"]) setError(byId(id), "");
    if (source === sourceOf(store.state)) return map && showWork();

    const asked = (source = sourceOf(store.state));
    [map, drawn] = [null, null];
    opening.drop();
    drawing.drop();
    say("", "");
    byId("map-name").textContent = name ?? "No file";
    setValue(byId("map-size"), size);
    const files = key && (await recall(key));
    if (asked !== source) return;
    if (!files) {
      const why = key ? "This browser no longer has its files." : "It needs a terrain set.";
      const how = "Choose it together with its tilesets and images, or drop them all here.";
      const headline = key ? `Open ${name} again` : "Open a map or tileset of Tiled";
      showParts(message(headline, `${why} ${how}`));
      return;
    }
    const request = { files, name, layer, wangset, size };
    const failed = (failure) => showParts(message("It cannot be shown", sentence(failure.message)));
    showParts(message("Opening…"));
    opening.run("map/open", request, (answer) => opened(request, answer), failed);
  }

  /** Make a change only once the server has accepted it, so that a mistake costs no work. */
  function change(files, patch) {
    const { name, layer, wangset, size } = { ...store.state, ...patch };
    const accepted = async (answer) => {
      const key = files === map?.request.files ? store.state.key : await keep(files);
      store.change({ ...patch, key, name: answer.name });
    };
    const request = { files, name, layer, wangset, size };
    choosing.run("map/open", request, accepted, refused);
  }

  function refused(failure) {
    if (map) showParts();
    failedAt("map-open-error")(failure);
  }

  function choose(adds) {
    isAdding = adds;
    byId("map-files").click();
  }

  async function open(chosen, adds) {
    if (!chosen.length) return;
    try {
      const files = await withFiles(adds ? await recall(store.state.key) : {}, chosen);
      change(files, adds ? {} : { ...UNTOUCHED, ...UNCHOSEN });
    } catch (error) {
      refused(error);
    }
  }

  /** The layer that is left goes into the map's file, so that its work is kept. */
  function changeLayer(layer) {
    const request = download();
    if (!request) return showParts();
    const { files, name } = map.request;
    const fresh = { ...UNTOUCHED, layer, wangset: null, shares: {} };
    const saved = ({ data }) => change({ ...files, [name]: data }, fresh);
    choosing.run("map/file", { ...request, format: map.formats[0] }, saved, refused);
  }

  function changeTerrains(wangset) {
    const request = download();
    if (!request) return showParts();
    const { files, tiles, layer } = request;
    change(files, { ...UNTOUCHED, tiles, layer, wangset, shares: {} });
  }

  const on = (id, type, handle) => byId(id).addEventListener(type, handle);
  on("map-open", "click", () => choose(false));
  on("map-files", "change", ({ target }) => {
    open([...target.files], isAdding);
    target.value = "";
  });
  on("map-view", "dragover", (event) => event.preventDefault());
  on("map-view", "drop", (event) => {
    event.preventDefault();
    open([...event.dataTransfer.files], Boolean(byId("map-message").querySelector("button")));
  });
  on("map-layer", "change", ({ target }) => changeLayer(target.value));
  on("map-wangset", "change", ({ target }) => changeTerrains(target.value));
  onSubmit(byId("map-new"), () =>
    change(map.request.files, { ...UNTOUCHED, size: byId("map-size").value }),
  );
  on("map-patch", "input", ({ target }) => store.change({ patch: target.value }, target));
  on("map-wrap", "change", ({ target }) => store.change({ wrap: target.value }));
  for (const id of ["map-fill", "map-roll"]) {
    on(id, "click", ({ target }) => target.ariaDisabled !== "true" && fill());
  }
  on("map-reset", "click", () => store.change(UNTOUCHED));
  render();
  return { store };
}
