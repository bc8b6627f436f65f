// Files to and from the server, which travel as Base64.

import { Task } from "./api.js";
import { byId, html, listen, sentence, setError } from "./dom.js";

export const USUAL_PAPER = /^en-(US|CA)$/.test(navigator.language) ? "letter" : "a4";

export async function encodedFile(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** Have a button ask for a file. */
export function onFile(buttonId, inputId, handle) {
  listen(buttonId, "click", () => byId(inputId).click());
  listen(inputId, "change", async ({ target }) => {
    if (target.files.length) await handle(target.files[0]);
    target.value = ""; // or the same file could not be opened twice
  });
}

/** Hand a file to the user, under a name made of the letters and digits of `title`. */
export function offerFile({ data }, title, suffix) {
  const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  const words = title.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? ["puzzle"];
  const stem = [...words.join("-")].slice(0, 60).join("");
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  html("a", { href, download: `${stem}.${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Fill a place with a button for each format. `describe` gives the title and request, or null. */
export function downloadButtons(place, formats, action, describe, errorPlace) {
  const buttons = formats.map((format) => {
    const task = new Task();
    const onclick = async () => {
      const described = await describe();
      if (!described) return;
      const { title, ...request } = described;
      setError(errorPlace, "");
      place.firstChild.textContent = "Drawing…";
      await task.run(
        action,
        { ...request, format },
        (file) => offerFile(file, file.title ?? title, format),
        (failure) => setError(errorPlace, sentence(failure.message)),
      );
      place.firstChild.textContent = "Download";
    };
    return html("button", { class: "quiet", onclick }, format.toUpperCase());
  });
  place.replaceChildren(html("span", {}, "Download"), ...buttons);
}
