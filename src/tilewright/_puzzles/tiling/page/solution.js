// Solving a tiling puzzle, and stepping through its solutions.

import { isUnfinished, Task, timed } from "../js/api.js";
import { byId, html, listen, message, plural, sentence, setError } from "../js/dom.js";
import { drawing } from "../js/drawing.js";
import { downloadButtons } from "../js/files.js";
import { layerName } from "../js/grids.js";
import { player } from "./player.js";

const LAYER_SCALE = 0.7;

export function solutionCard({ store }) {
  const searching = new Task(byId("solve-activity"), timed("Searching"));
  const drawingTask = new Task();
  const stage = byId("solution");
  const showError = (text) => setError(byId("solve-error"), text);
  let nearby = new Map(); // from a solution's number, for those that came with the last one
  let search = null; // the number on its way, and a promise of its end
  let checked = null; // what the last check has found

  /** The number of solutions as text, if a search or a count has come to its end. */
  const totalText = () => store.state.total?.toLocaleString("en-US") ?? store.state.counted?.count;
  const total = () => Number(totalText()?.replaceAll(",", "") ?? Infinity);

  function showPosition() {
    const { shown } = store.state;
    byId("stepper").hidden = byId("picture-downloads").hidden = !shown;
    if (!shown) return;
    byId("solution-number").value = shown.number;
    byId("solution-total").textContent = totalText() ? `of ${totalText()}` : "";
    byId("previous").ariaDisabled = shown.number === 1;
    byId("next").ariaDisabled = shown.number >= total();
  }

  function layerFigure(layer) {
    const name = layerName(layer.layer);
    const picture = drawing(layer, name);
    picture.style.width = `${LAYER_SCALE * layer.width}px`;
    return html("figure", {}, picture, html("figcaption", {}, name));
  }

  function showPicture() {
    const { number, tiling } = store.state.shown;
    const drawn = ({ whole, colors, layers }) => {
      const description = `Solution ${number}, with ${plural(tiling.pieces.length, "piece")}`;
      if (!whole || tiling.moves) stage.replaceChildren(...player(tiling, colors, description));
      else stage.replaceChildren(drawing(whole, description));
      if (layers.length) stage.append(html("div", { class: "layers" }, layers.map(layerFigure)));
    };
    drawingTask.run("tiling/draw", { tiling }, drawn, (failure) =>
      showError(sentence(failure.message)),
    );
  }

  function show(number) {
    store.remember({ shown: { number, tiling: nearby.get(number) } });
    showPosition();
    showPicture();
  }

  /** Say what the check has found, until a search has more to say. */
  function showWaiting() {
    const { problem, obstacle } = checked ?? {};
    let words = ["Not solved yet", checked ? "Press Solve." : []];
    if (obstacle) words = ["No solution as it stands", sentence(obstacle.message)];
    else if (problem) words = ["Not ready to solve", sentence(problem.message)];
    stage.replaceChildren(message(...words));
    stage.firstChild.classList.add("waiting");
  }

  function showReasons() {
    stage.replaceChildren(message("No solution exists", store.state.reasons.map(sentence)));
  }

  function failed({ kind, message: text }) {
    if (kind !== "offline") store.remember({ isAsked: false });
    if (store.state.shown) {
      showPosition();
      if (kind !== "canceled") showError(sentence(text));
    } else if (isUnfinished(kind)) {
      const cause = kind === "canceled" ? [] : [sentence(text)];
      stage.replaceChildren(message("Stopped", cause, "There may still be a solution."));
    } else {
      stage.replaceChildren(message("Not solved", sentence(text)));
    }
  }

  function go(number) {
    showError("");
    searching.drop();
    search = null;
    if (nearby.has(number)) return show(number);
    const { puzzle, upTo, apart, shown } = store.state;
    store.remember({ isAsked: true });
    if (!shown) stage.replaceChildren(message("Solving…"));
    const found = ({ first, tilings, total, reasons }) => {
      nearby = new Map(tilings.map((tiling, k) => [first + k, tiling]));
      if (total !== null) store.remember({ total });
      if (tilings.length) return show(Math.min(number, first + tilings.length - 1));
      store.remember({ reasons });
      showReasons();
    };
    const ended = searching.run("tiling/solve", { puzzle, upTo, apart, number }, found, failed);
    const ours = (search = { number, ended });
    ended.then(() => search === ours && (search = null));
  }

  function step(by) {
    const number = (search?.number ?? store.state.shown.number) + by;
    if (number >= 1 && number <= total()) go(number);
  }

  listen("solve", "click", () => go(1));
  listen("previous", "click", () => step(-1));
  listen("next", "click", () => step(1));
  listen("solution-number", "change", ({ target }) => {
    const text = target.value.replaceAll(",", "").trim();
    go(/^\d+$/.test(text) ? Math.min(Number(text), total()) : text);
  });
  /** A number that was just typed is waited for. If it does not come, there is no file. */
  async function describeFile() {
    const awaited = search;
    await awaited?.ended;
    const { name, shown } = store.state;
    const isItsEnd = shown?.number === Math.min(awaited?.number, total());
    if (!shown || (awaited && !isItsEnd)) return null;
    return { title: `${name} ${shown.number}`, tiling: shown.tiling, paper: byId("make-paper").value };
  }
  const [place, formats] = [byId("picture-downloads"), ["svg", "png", "pdf"]];
  downloadButtons(place, formats, "tiling/picture", describeFile, byId("solve-error"));

  return {
    showPosition,
    solve: () => go(1),
    render(isNew) {
      searching.drop();
      drawingTask.drop();
      [nearby, search] = [new Map(), null];
      if (isNew) checked = null;
      showError("");
      showPosition();
      if (store.state.shown) showPicture();
      else if (store.state.reasons) showReasons();
      // A search that was cut short, by a reload or by another step, starts again.
      else if (store.state.isAsked) go(1);
      else showWaiting();
    },
    showCheck(found) {
      checked = found;
      if (stage.querySelector(".waiting")) showWaiting();
    },
  };
}
