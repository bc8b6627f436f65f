// The word search view.

import { clock, Task } from "../js/api.js";
import { byId, debounced, html, message, sentence, setError, setRadio, setValue } from "../js/dom.js";
import { offerFile, USUAL_PAPER } from "../js/files.js";
import { Store } from "../js/store.js";
import { wordSheets } from "./word-sheet.js";

const TYPING_MILLISECONDS = 250;
const FIELDS = { title: "words-title", words: "words", size: "words-size" };
const LEVELS = {
  easy: "Words read across and down.",
  medium: "Across, down and slanting, never backward.",
  hard: "Words read in all eight directions.",
};
const FIRST = {
  title: "Woodland Animals",
  words: "otter\nred fox\nbadger\nheron\nsquirrel\nhedgehog\nbarn owl\nrabbit\nweasel\nnewt",
  size: "",
  level: "medium",
  seed: 1,
  paper: USUAL_PAPER,
};

export default function wordsView() {
  const store = new Store("words", FIRST, render, ({ title }) => title || "No title");
  const making = new Task(
    byId("words-activity"),
    ({ seconds }) => `Placing the words… ${clock(seconds)}`,
  );
  const printing = new Task(byId("pdf-activity"));
  const makeSoon = debounced(make, TYPING_MILLISECONDS);
  const stage = byId("word-sheets");
  let puzzle = null;

  function showErrors({ field, message: text }) {
    for (const [name, id] of Object.entries(FIELDS)) {
      setError(byId(`${id}-error`), name === field ? sentence(text) : "", byId(id));
    }
  }

  function showOutcome(content, notes = []) {
    stage.replaceChildren(content);
    stage.classList.remove("stale");
    byId("words-pdf").disabled = !puzzle;
    byId("words-notes").replaceChildren(
      ...notes.map((note) => html("li", { class: "note" }, sentence(note))),
    );
  }

  function roomier() {
    if (!store.state.size.trim()) return [];
    return html("button", { onclick: () => store.change({ size: "" }) }, "Choose a size for me");
  }

  function made(answer) {
    puzzle = answer.puzzle;
    showErrors({});
    const impossible = () =>
      message(
        "No such puzzle exists",
        "No grid of this size holds each word exactly once.",
        roomier(),
      );
    showOutcome(puzzle ? wordSheets(answer) : impossible(), answer.notes);
  }

  function failed(failure) {
    showErrors(failure);
    if (failure.kind === "canceled" || failure.kind === "stopped") {
      const lines = [sentence(failure.message), "There may still be a puzzle. More room helps."];
      showOutcome(message("Stopped", lines, roomier()));
    } else {
      const cause = failure.field ? "Mend the marked field." : sentence(failure.message);
      showOutcome(message("No puzzle yet", cause));
    }
  }

  function make() {
    if (store.state.words.trim()) return making.run("words/make", store.state, made, failed);
    showErrors({});
    showOutcome(message("No words yet", "Type or paste some, and the puzzle appears here."));
  }

  function render() {
    const { level, paper } = store.state;
    for (const [name, id] of Object.entries(FIELDS)) setValue(byId(id), store.state[name]);
    setRadio(byId("level"), level);
    byId("level-hint").textContent = LEVELS[level];
    byId("paper").value = paper;
    // What is shown no longer matches the fields, and must not be printed.
    making.drop();
    puzzle = null;
    stage.classList.add("stale");
    byId("words-pdf").disabled = true;
    setError(byId("pdf-error"), "");
    makeSoon();
  }

  for (const [name, id] of Object.entries(FIELDS)) {
    byId(id).addEventListener("input", ({ target }) =>
      store.change({ [name]: target.value }, name),
    );
  }
  byId("level").addEventListener("change", ({ target }) => store.change({ level: target.value }));
  byId("paper").addEventListener("change", ({ target }) => store.change({ paper: target.value }));
  byId("shuffle").addEventListener("click", () => store.change({ seed: store.state.seed + 1 }));
  byId("words-pdf").addEventListener("click", () => {
    const title = puzzle.title || "word search";
    setError(byId("pdf-error"), "");
    printing.run(
      "words/pdf",
      { puzzle, paper: store.state.paper },
      (file) => offerFile(file, title, "pdf"),
      (failure) => setError(byId("pdf-error"), sentence(failure.message)),
    );
  });
  render();
  return { store };
}
