// Solving a tiling puzzle, and stepping through its solutions.

import { clock, Task } from "../js/api.js";
import { byId, html, message, plural, sentence, setError } from "../js/dom.js";
import { drawing } from "../js/drawing.js";
import { downloadButtons } from "../js/files.js";
import { layerName } from "../js/grids.js";

const LAYER_SCALE = 0.7;

export function solutionCard({ store }) {
  const searching = new Task(
    byId("solve-activity"),
    ({ seconds }) => `Searching… ${clock(seconds)}`,
  );
  const drawingTask = new Task();
  const stage = byId("solution");
  const showError = (text) => setError(byId("solve-error"), text);
  let nearby = new Map(); // from a solution's number, for those that came with the last one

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

  function layerFigure(layer, number) {
    const picture = drawing(layer, layerName(number));
    picture.style.width = `${LAYER_SCALE * layer.width}px`;
    return html("figure", {}, picture, html("figcaption", {}, layerName(number)));
  }

  function showPicture() {
    const { number, tiling } = store.state.shown;
    const drawn = ({ whole, layers }) => {
      const description = `Solution ${number}, with ${plural(tiling.pieces.length, "piece")}`;
      stage.replaceChildren(drawing(whole, description));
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

  function showWaiting(...words) {
    stage.replaceChildren(message(...words));
    stage.firstChild.classList.add("waiting");
  }

  function failed({ kind, message: text }) {
    if (kind !== "offline") store.remember({ isAsked: false });
    const isUnfinished = kind === "canceled" || kind === "stopped";
    if (store.state.shown) {
      showPosition();
      if (kind !== "canceled") showError(sentence(text));
    } else if (isUnfinished) {
      const cause = kind === "canceled" ? [] : [sentence(text)];
      stage.replaceChildren(message("Stopped", cause, "There may still be a solution."));
    } else {
      stage.replaceChildren(message("Not solved", sentence(text)));
    }
  }

  function go(number) {
    showError("");
    searching.drop();
    if (nearby.has(number)) return show(number);
    const { puzzle, upTo, shown } = store.state;
    store.remember({ isAsked: true });
    if (!shown) stage.replaceChildren(message("Solving…"));
    const found = ({ first, tilings, total, reasons }) => {
      nearby = new Map(tilings.map((tiling, k) => [first + k, tiling]));
      if (total !== null) store.remember({ total });
      if (tilings.length) show(Math.min(number, first + tilings.length - 1));
      else stage.replaceChildren(message("No solution exists", reasons.map(sentence)));
    };
    searching.run("tiling/solve", { puzzle, upTo, number }, found, failed);
  }

  function step(by) {
    const number = store.state.shown.number + by;
    if (number >= 1 && number <= total()) go(number);
  }

  byId("solve").addEventListener("click", () => go(1));
  byId("previous").addEventListener("click", () => step(-1));
  byId("next").addEventListener("click", () => step(1));
  byId("solution-number").addEventListener("change", ({ target }) => {
    const text = target.value.replaceAll(",", "").trim();
    go(/^\d+$/.test(text) ? Math.min(Number(text), total()) : text);
  });
  const describeFile = () => {
    const { name, shown } = store.state;
    return { title: `${name} ${shown.number}`, tiling: shown.tiling };
  };
  const place = byId("picture-downloads");
  downloadButtons(
    place,
    ["svg", "png", "pdf"],
    "tiling/picture",
    describeFile,
    byId("solve-error"),
  );

  return {
    showPosition,
    solve: () => go(1),
    render(isNew) {
      searching.drop();
      drawingTask.drop();
      nearby = new Map();
      showError("");
      showPosition();
      if (store.state.shown) showPicture();
      else if (isNew || !stage.querySelector(".waiting")) showWaiting("Not solved yet");
    },
    /** Say what the check has found, unless a search has more to say. */
    showCheck({ problem, obstacle }) {
      if (!stage.querySelector(".waiting")) return;
      if (obstacle) showWaiting("No solution as it stands", sentence(obstacle.message));
      else if (problem) showWaiting("Not ready to solve", sentence(problem.message));
      else showWaiting("Not solved yet", "Press Solve.");
    },
  };
}
