// Taking a word list, or a grid's outline, from a file.

import { Task } from "../js/api.js";
import { byId, capitalized, listen, sentence, setError } from "../js/dom.js";
import { encodedFile, onFile } from "../js/files.js";

const MOST_BYTES = 1 << 20;
const IMAGE_PIXELS = 400; // a side

/** A photograph is larger than a request may be, and than an outline needs. */
async function shrunk(file) {
  const image = await createImageBitmap(file);
  const scale = Math.min(1, IMAGE_PIXELS / Math.max(image.width, image.height));
  const sides = [image.width, image.height].map((side) => Math.ceil(side * scale));
  const canvas = new OffscreenCanvas(...sides);
  canvas.getContext("2d").drawImage(image, 0, 0, ...sides);
  return canvas.convertToBlob();
}

export function uploads(store) {
  const [opening, outlining] = [new Task(), new Task()];
  let last = null; // the list's file, to read again in another encoding

  function say(notes, error) {
    byId("words-file-note").textContent = notes.join(" ");
    setError(byId("words-file-error"), error);
    // Only a file that is not Unicode has an encoding to choose.
    const isDoubtful = /Unicode|UTF-8/.test(`${notes} ${error}`) || byId("words-encoding").value;
    byId("words-encoding-field").hidden = !isDoubtful;
  }

  function read() {
    const opened = ({ text, title, notes }) => {
      const stem = last.name.replace(/\.[^.]*$/, "").replaceAll("_", " ");
      store.change({ words: text, title: title || capitalized(stem) });
      say([`Opened ${last.name}.`, ...notes.map((note) => (note.startsWith(last.name) ? `${note}.` : sentence(note)))]);
    };
    const request = { ...last, encoding: byId("words-encoding").value };
    opening.run("words/open", request, opened, ({ message }) => say([], message));
  }

  onFile("words-open", "words-file", async (file) => {
    byId("words-encoding").value = "";
    if (file.size > MOST_BYTES) return say([], `${file.name}: the page’s limit is 1 MiB`);
    const data = await encodedFile(file).catch(() => null);
    if (data === null) return say([], `${file.name}: it cannot be read`);
    last = { name: file.name, data };
    read();
  });
  listen("words-encoding", "change", read);

  onFile("words-image", "words-image-file", async (file) => {
    const refuse = ({ message }) => setError(byId("words-image-error"), `${file.name}: ${message}`);
    setError(byId("words-image-error"), "");
    const data = await shrunk(file).then(encodedFile, () => null);
    if (data === null) return refuse({ message: "it is not an image that this browser can read" });
    const done = ({ outline }) => store.change({ shape: "image", outline });
    outlining.run("words/outline", { data }, done, refuse);
  });

  return {
    /** The words are no longer the file's. */
    forget() {
      opening.drop();
      byId("words-encoding").value = "";
      say([]);
    },
  };
}
