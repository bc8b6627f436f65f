// Where a tiling puzzle comes from and goes to: examples, empty boards and files.

import { Task } from "../js/api.js";
import { byId, capitalized, html, listen, sentence, setError } from "../js/dom.js";
import { encodedFile, offerFile, onFile } from "../js/files.js";
import { GRIDS } from "../js/grids.js";

export const blankPuzzle = (grid) => ({
  grid,
  board: [],
  optional: [],
  sets: [],
  drawn: [],
  placed: [],
  count: "",
  rotate: null,
  flip: null,
});

export function sourceBar(view) {
  const task = new Task(byId("file-activity"));
  const fail = (failure) => setError(byId("file-error"), sentence(failure.message));
  let fileBytes = Infinity;

  /** Forget whatever was being opened, and what was said about the last file. */
  function settle() {
    task.drop();
    setError(byId("file-error"), "");
    byId("file-note").textContent = "";
  }

  function openExample(name) {
    settle();
    task.run("tiling/example", { name }, ({ puzzle }) => view.start(puzzle, name), fail);
  }

  async function openFile(file) {
    settle();
    // These messages begin with the file's name, so they keep their letter case.
    const refuse = ({ message }) => setError(byId("file-error"), message);
    if (file.size > fileBytes) {
      return refuse({ message: `${file.name}: the page’s limit is ${fileBytes >> 20} MiB` });
    }
    const data = await encodedFile(file).catch(() => null);
    if (data === null) return refuse({ message: `${file.name}: it cannot be read` });
    const opened = ({ puzzle, notes }) => {
      view.start(puzzle, file.name.replace(/\.[^.]*$/, ""));
      byId("file-note").textContent = [`Opened ${file.name}.`, ...notes.map(sentence)].join(" ");
    };
    task.run("tiling/open", { name: file.name, data }, opened, refuse);
  }

  function showChoices(examples) {
    const choice = (text, onclick) => html("button", { onclick }, text);
    byId("start-choices").replaceChildren(
      html("p", {}, "An example"),
      ...examples.map(({ name, summary }) => choice(summary, () => openExample(name))),
      html("p", {}, "An empty board"),
      ...Object.entries(GRIDS).map(([grid, { noun }]) =>
        choice(`${capitalized(noun)}s`, () => view.start(blankPuzzle(grid), "puzzle")),
      ),
    );
  }

  function loadChoices(offerSets) {
    const loaded = (choices) => {
      fileBytes = choices.fileBytes;
      showChoices(choices.examples);
      offerSets(choices.sets);
    };
    new Task().run("tiling/choices", {}, loaded, fail);
  }

  onFile("open", "open-file", openFile);
  listen("save", "click", () => {
    const { puzzle, name } = view.store.state;
    const refuse = ({ message }) => fail({ message: `not saved: ${message}` });
    setError(byId("file-error"), "");
    const saved = (file) => {
      offerFile(file, name, "toml");
      byId("file-note").textContent = file.notes.map(sentence).join(" ");
    };
    new Task().run("tiling/save", { puzzle }, saved, refuse);
  });
  return { settle, stopOpening: () => task.drop(), openExample, loadChoices };
}
