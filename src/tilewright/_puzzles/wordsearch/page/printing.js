// Downloading the puzzle, and gathering several into a book.

import { Task, timed } from "../js/api.js";
import { byId, html, listen, plural, say } from "../js/dom.js";
import { offerFile } from "../js/files.js";

const MOST_PUZZLES = 100;
const numberIn = (text) => (text === "" ? null : Number(text));

/** Give the settings of the sheet as the server names them. */
export const sheetOf = (state) => ({
  list: state.list,
  name_line: state.nameLine,
  instructions: state.instructions,
  type_size: numberIn(state.typeSize),
  page_numbers: state.pageNumbers,
  labels: Object.fromEntries(Object.entries(state.labels).filter(([, text]) => text)),
});

/** `shown` gives the puzzle on the page, and the request that made it. */
export function printing(store, shown) {
  const [single, whole] = [new Task(byId("pdf-activity")), new Task(byId("book-activity"))];
  const addingPlace = byId("book-activity").insertAdjacentElement("afterend", html("div"));
  const adding = new Task(addingPlace, timed("Placing the words"));
  const puzzlesInBook = () => store.state.book.flat();

  function download(task, place, title, request) {
    const done = (file) => {
      offerFile(file, /[\p{L}\p{N}]/u.test(title) ? title : "word search", "pdf");
      say(place, file.notes);
    };
    say(place, []);
    const failed = ({ message }) => say(place, [], message);
    task.run("words/pdf", { ...request, paper: store.state.paper }, done, failed);
  }

  listen("words-pdf", "click", () => {
    const { puzzle } = shown();
    download(single, "pdf", puzzle.title, { puzzle, sheet: sheetOf(store.state) });
  });
  listen("book-pdf", "click", () => {
    const { keysPerPage, gutter } = store.state;
    const binding = { keys_per_page: numberIn(keysPerPage), gutter: numberIn(gutter) };
    const book = puzzlesInBook();
    const title = book.every((puzzle) => puzzle.title === book[0].title) && book[0].title;
    const sheet = { ...sheetOf(store.state), ...binding };
    download(whole, "book", `${title || "word search"} book`, { book, sheet });
  });
  listen("book-add", "click", () => {
    const [{ puzzle, request }, copies] = [shown(), byId("book-copies").valueAsNumber];
    const add = ({ puzzles }) => {
      const had = new Set(puzzlesInBook().map((each) => JSON.stringify(each)));
      const part = puzzles.filter((each) => !had.has(JSON.stringify(each)));
      const repeats = plural(puzzles.length - part.length, "puzzle");
      if (part.length) store.change({ book: [...store.state.book, part] });
      say("book", part.length < puzzles.length ? [`${repeats} left out, as in the book already`] : []);
    };
    say("book", []);
    if (puzzlesInBook().length + copies > MOST_PUZZLES) {
      return say("book", [], `the page’s limit is ${MOST_PUZZLES} puzzles in a book`);
    }
    if (copies === 1) return add({ puzzles: [puzzle] });
    // The search for the smallest size is not made again for each copy.
    const side = Math.max(puzzle.grid.length, puzzle.grid[0].length);
    const size = puzzle.proved_smallest === null ? request.size : String(side);
    const failed = ({ message }) => say("book", [], message);
    adding.run("words/copies", { ...request, size, copies }, add, failed);
  });

  function chip(part) {
    const onclick = () => store.change({ book: store.state.book.filter((other) => other !== part) });
    const name = html("bdi", {}, part[0].title || "No title");
    return html("li", {}, html("button", { onclick }, name, `, ${plural(part.length, "puzzle")}: remove`));
  }

  return {
    render() {
      const { book } = store.state;
      byId("words-pdf").disabled = byId("book-add").disabled = !shown()?.puzzle;
      byId("book-parts").replaceChildren(...book.map(chip));
      byId("book-hint").hidden = book.length > 0;
      byId("book-printing").hidden = !book.length;
      say("pdf", []);
    },
  };
}
