// The pieces of a tiling puzzle: named sets, drawn pieces, and the rules for all of them.

import { byId, capitalized, html, listen, plural, sentence, setError, setValue } from "../js/dom.js";
import { drawing } from "../js/drawing.js";
import { GRIDS } from "../js/grids.js";
import { pieceEditor } from "./piece-editor.js";

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** A member with no usual name goes by its label, which is too long to stand under it. */
const caption = (name) => html("span", /^[a-z]\d+x\d/.test(name) ? { class: "unseen" } : {}, name);

export function piecesCard(view) {
  const puzzle = () => view.store.state.puzzle;
  const editor = pieceEditor(view, showTiles);
  let offered = {};
  let members = new Map(); // from a set's name to its pieces, as last checked
  let shownSets = null;

  function freeName() {
    const inSets = [...members.values()].flat().map((member) => member.piece);
    const taken = new Set([...inSets, ...puzzle().drawn].map((piece) => piece.name));
    const numbers = Array.from({ length: taken.size + 1 }, (_, k) => String(k + 1));
    return [...LETTERS, ...numbers].find((name) => !taken.has(name));
  }

  function setBlock(name, number) {
    const leave = (pieces) => {
      view.edit({
        sets: puzzle().sets.toSpliced(number, 1),
        drawn: [...pieces, ...puzzle().drawn],
      });
      editor.close();
      byId("piece-add").focus();
    };
    const listed = members.get(name) ?? [];
    const unpack = () => leave(listed.map((member) => member.piece));
    const tile = ({ piece, picture }) =>
      html("li", { title: piece.name }, drawing(picture), caption(piece.name));
    const heading = html(
      "div",
      { class: "row" },
      html("h3", { class: "grow" }, capitalized(name)),
      listed.length > 0 && html("button", { class: "quiet", onclick: unpack }, "Edit pieces"),
      html("button", { class: "quiet", onclick: () => leave([]) }, "Remove"),
    );
    const tiles = html("ul", { class: "tiles members" }, listed.map(tile));
    return html("div", { class: "set", role: "group", "aria-label": name }, heading, tiles);
  }

  function showOffers() {
    const offers = (offered[puzzle().grid] ?? []).filter((name) => !puzzle().sets.includes(name));
    const add = (name) => view.edit({ sets: [...puzzle().sets, name] });
    byId("set-choices").replaceChildren(
      ...offers.map((name) => html("button", { onclick: () => add(name) }, capitalized(name))),
    );
  }

  /** Sets are built again only if they have changed, so that their buttons keep the focus. */
  function showSets() {
    const content = JSON.stringify([puzzle().sets, [...members], puzzle().drawn.length > 0]);
    if (content === shownSets) return;
    shownSets = content;
    byId("sets").replaceChildren(...puzzle().sets.map(setBlock));
    if (!puzzle().sets.length && !puzzle().drawn.length) {
      byId("sets").append(html("p", { class: "aside" }, "No pieces yet. Add a set, or draw one."));
    }
  }

  function newTile(number) {
    const onclick = () => (editor.chosen() === number ? editor.close() : editor.open(number));
    const oninput = ({ target }) => editor.change(number, { count: target.value }, "count");
    const button = html("button", { onclick }, html("div", { class: "blank" }), html("span"));
    return html("li", {}, button, html("input", { oninput, autocomplete: "off" }));
  }

  /** Tiles are changed in place, so that a count keeps the focus while it is typed. */
  function showTiles() {
    const { drawn, count } = puzzle();
    const list = byId("drawn");
    while (list.children.length > drawn.length) list.lastChild.remove();
    while (list.children.length < drawn.length) list.append(newTile(list.children.length));
    drawn.forEach((piece, number) => {
      const [button, input] = list.children[number].children;
      button.lastChild.textContent = button.title = piece.name;
      button.ariaLabel = `Edit piece ${piece.name}`;
      button.ariaPressed = editor.chosen() === number;
      input.ariaLabel = `Copies of ${piece.name}`;
      input.placeholder = count || "1";
      setValue(input, piece.count);
    });
  }

  function showProblem(problem) {
    const text = (isOurs) => (isOurs ? sentence(problem.message) : "");
    const { sets, drawn } = puzzle();
    const blamed = Number(problem?.field?.match(/^piece (\d+)$/)?.[1] ?? -1);
    setError(byId("pieces-error"), text(problem?.field === "pieces" && sets.length + drawn.length));
    setError(byId("all-count-error"), text(problem?.field === "count"), byId("all-count"));
    // A piece that is about to be painted is no mistake.
    const isFresh = blamed >= 0 && blamed === editor.chosen() && !drawn[blamed].cells.length;
    setError(byId("piece-error"), text(blamed >= 0 && !isFresh));
    [...byId("drawn").children].forEach((tile, number) => {
      for (const part of tile.children) part.ariaInvalid = number === blamed && !isFresh;
    });
  }

  listen("piece-add", "click", () => {
    const piece = { name: freeName(), cells: [], count: "", rotate: null, flip: null };
    view.edit({ drawn: [...puzzle().drawn, piece] });
    editor.open(puzzle().drawn.length - 1);
  });
  listen("all-count", "input", ({ target }) => view.edit({ count: target.value }, "count"));
  for (const rule of ["rotate", "flip"]) {
    listen(`all-${rule}`, "change", ({ target }) => view.edit({ [rule]: target.checked }));
  }

  return {
    offerSets(sets) {
      offered = sets;
      showOffers();
    },
    render(isNew) {
      const { grid, count, rotate, flip } = puzzle();
      if (isNew) {
        members = new Map();
        byId("drawn").replaceChildren();
        byId("pieces-area").textContent = "";
      }
      editor.render(isNew);
      showOffers();
      showSets();
      showTiles();
      setValue(byId("all-count"), count);
      byId("all-rotate").checked = rotate ?? true;
      byId("all-flip").checked = flip ?? !GRIDS[grid].layered;
    },
    showCheck({ sets, drawn, paints, problem }) {
      showProblem(problem);
      if (!sets) return;
      editor.showPaints(paints);
      members = new Map(sets.map((listed, number) => [puzzle().sets[number], listed]));
      showSets();
      drawn.forEach((picture, number) => {
        const shown = picture ? drawing(picture) : html("div", { class: "blank" });
        byId("drawn").children[number].firstChild.firstChild.replaceWith(shown);
      });
      const shapes = sets.flat().length + drawn.length;
      byId("pieces-area").textContent = shapes ? plural(shapes, "shape") : "";
    },
  };
}
