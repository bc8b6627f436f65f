// The word search view.

import { isUnfinished, Task, timed } from "../js/api.js";
import { byId, capitalized, debounced, html, listen, message, sentence, setError, setRadio, setValue } from "../js/dom.js";
import { USUAL_PAPER } from "../js/files.js";
import { Store } from "../js/store.js";
import { printing, sheetOf } from "./printing.js";
import { uploads } from "./uploads.js";
import { spellings, wordSheets } from "./word-sheet.js";

const TYPING_MILLISECONDS = 250;
const LEVELS = {
  easy: "Words read across and down.",
  medium: "Across, down and slanting, never backward.",
  hard: "Words read in all eight directions.",
};
// A change to one of these needs a new puzzle. The rest of the work is only about its printing.
const PUZZLE = {
  title: "Woodland Animals",
  words: "otter\nred fox\nbadger\nheron\nsquirrel\nhedgehog\nbarn owl\nrabbit\nweasel\nnewt",
  asTyped: false,
  size: "",
  shape: "",
  outline: "",
  level: "medium",
  alphabet: "",
  lowerCase: false,
  stripAccents: false,
  allowRude: false,
  avoid: "",
  seed: 1,
};
const FIRST = {
  ...PUZZLE,
  list: "both",
  instructions: "",
  nameLine: false,
  pageNumbers: false,
  typeSize: "",
  labels: {},
  book: [],
  keysPerPage: "4",
  gutter: "0",
  paper: USUAL_PAPER,
};

function paperName(paper) {
  if (paper.includes("x")) return `${paper.replace("x", " × ")} in`;
  return paper === "letter" ? "US Letter" : paper.toUpperCase();
}

function chosenSize({ grid, proved_smallest: isProved }) {
  const smallest = isProved ? ", the smallest there is" : ", the smallest found in time";
  return `The grid is ${grid.length}x${grid[0].length}${isProved === null ? "" : smallest}.`;
}

export default function wordsView() {
  const store = new Store("words", FIRST, render, ({ title }) => title || "No title");
  const making = new Task(byId("words-activity"), timed("Placing the words"));
  const sizing = new Task();
  const makeSoon = debounced(make, TYPING_MILLISECONDS);
  const stage = byId("word-sheets");
  const all = (selector) => byId("words-view").querySelectorAll(selector);
  const [fields, labelFields] = [all("[data-field]"), all("[data-label]")];
  const requestOf = (state) => Object.fromEntries(Object.keys(PUZZLE).map((key) => [key, state[key]]));
  let [asked, shown, usualLabels] = [null, null, {}];
  const [files, printer] = [uploads(store), printing(store, () => shown)];

  function showErrors({ field, message: text }) {
    for (const control of fields) {
      const place = byId(`${control.id}-error`);
      const isWrong = control.dataset.field === field;
      if (place) setError(place, isWrong ? sentence(text) : "", control);
      if (isWrong) control.closest("details")?.setAttribute("open", "");
    }
  }

  function showOutcome(content, notes = []) {
    stage.replaceChildren(content);
    stage.classList.remove("stale");
    const items = notes.map((note) => html("li", { class: "note" }, sentence(note)));
    byId("words-notes").replaceChildren(...items);
    byId("words-hidden").replaceChildren(...(shown ? spellings(shown.puzzle) : []));
    byId("words-chosen").textContent = shown ? chosenSize(shown.puzzle) : "";
    printer.render();
  }

  function showPuzzle() {
    const label = (name) => store.state.labels[name] || usualLabels[name];
    showOutcome(wordSheets(shown, sheetOf(store.state), label), shown.notes);
  }

  /** Give a place for buttons that lead to another size, and look for one that works. */
  function roomier() {
    if (!store.state.size.trim()) return [];
    const button = (size, text) => html("button", { onclick: () => store.change({ size }) }, text);
    const place = html("div", { class: "row" }, button("", "Choose a size for me"));
    const found = ({ size }) => size && place.prepend(button(size, `${size} works: use it`));
    sizing.run("words/size", requestOf(store.state), found, () => {});
    return place;
  }

  function made(answer) {
    showErrors({});
    shown = answer.puzzle && { ...answer, request: requestOf(store.state) };
    if (shown) return showPuzzle();
    const cause = "No grid of this size holds each word exactly once, and nothing to be avoided.";
    showOutcome(message("No such puzzle exists", cause, roomier()), answer.notes);
  }

  function failed(failure) {
    showErrors(failure);
    if (isUnfinished(failure.kind)) {
      const lines = [sentence(failure.message), "There may still be a puzzle. More room helps."];
      showOutcome(message("Stopped", lines, roomier()));
    } else {
      const cause = failure.field ? "Mend the marked field." : sentence(failure.message);
      showOutcome(message("No puzzle yet", cause));
    }
  }

  function make() {
    if (store.state.words.trim()) return making.run("words/make", requestOf(store.state), made, failed);
    showErrors({});
    showOutcome(message("No words yet", "Type or paste some, and the puzzle appears here."));
  }

  function render() {
    const { state } = store;
    for (const control of fields) {
      if (control.type === "checkbox") control.checked = state[control.dataset.field];
      else setValue(control, state[control.dataset.field]);
    }
    for (const control of labelFields) setValue(control, state.labels[control.dataset.label] ?? "");
    setRadio(byId("level"), state.level);
    byId("level-hint").textContent = LEVELS[state.level];
    byId("paper").value = state.paper;
    byId("words-shape").querySelector("[value=image]").hidden = !state.outline;
    if (asked !== JSON.stringify(requestOf(state))) {
      // What is shown no longer matches the fields, and must not be printed.
      [asked, shown] = [JSON.stringify(requestOf(state)), null];
      making.drop();
      sizing.drop();
      stage.classList.add("stale");
      byId("words-chosen").textContent = "";
      makeSoon();
    }
    if (shown) showPuzzle();
    else printer.render();
  }

  function offer({ shapes, papers, labels }) {
    const option = (name) => (value) => html("option", { value }, name(value));
    byId("words-shape").append(...shapes.map(option(capitalized)));
    byId("paper").replaceChildren(...papers.map(option(paperName)));
    for (const control of labelFields) control.placeholder = labels[control.dataset.label];
    usualLabels = labels;
    render();
  }

  /** The sample's title goes with the last of its words, lest it name the user's sheet. */
  function withWords(words) {
    files.forget();
    const has = (text) => PUZZLE.words.split("\n").filter((word) => text.includes(word)).length > 2;
    const isLeaving = store.state.title === PUZZLE.title && has(store.state.words) && !has(words);
    return isLeaving ? { words, title: "" } : { words };
  }

  for (const control of fields) {
    control.addEventListener("input", () => {
      const { field } = control.dataset;
      const isTyped = control.type !== "checkbox" && control.tagName !== "SELECT";
      const value = control.type === "checkbox" ? control.checked : control.value;
      store.change(field === "words" ? withWords(value) : { [field]: value }, isTyped ? field : null);
    });
  }
  for (const control of labelFields) {
    const { label } = control.dataset;
    control.addEventListener("input", () =>
      store.change({ labels: { ...store.state.labels, [label]: control.value } }, `label ${label}`),
    );
  }
  listen("level", "change", ({ target }) => store.change({ level: target.value }));
  listen("paper", "change", ({ target }) => store.keep({ paper: target.value }));
  listen("shuffle", "click", () => store.change({ seed: store.state.seed + 1 }));
  new Task().run("words/choices", {}, offer, () => {});
  render();
  return { store };
}
