// Counting the solutions of a tiling puzzle. Counts stay text, so that no digit is rounded.

import { clock, isUnfinished, Task } from "../js/api.js";
import { byId, html, listen, sentence, setError } from "../js/dom.js";

const MEANINGS = {
  "": "A turned or mirrored copy of a solution counts as another.",
  rotation: "Solutions that differ only by a turn of the board count once.",
  symmetry: "Solutions that differ only by a turn or a mirror image count once.",
};

// Rounding down keeps 100% for the end.
const describe = ({ fraction, seconds, count }) =>
  `${Math.floor(100 * fraction)}% · ${clock(seconds)} · at least ${count} so far`;

export function countCard(view) {
  const { store } = view;
  const task = new Task(byId("count-activity"), describe);

  function show(...first) {
    const meaning = html("p", { class: "hint" }, MEANINGS[store.state.upTo ?? ""]);
    byId("count-result").replaceChildren(...(first.length ? first : [meaning]));
    setError(byId("count-error"), "");
  }

  function showCounted() {
    if (!store.state.counted) return show();
    const { count, reasons } = store.state.counted;
    const remarks = reasons.length ? reasons.map(sentence) : [MEANINGS[store.state.upTo ?? ""]];
    show(html("p", { class: "number" }, count), html("p", { class: "hint" }, remarks.join(" ")));
  }

  function failed({ kind, message, count }) {
    if (!isUnfinished(kind)) return setError(byId("count-error"), sentence(message));
    const hasSome = kind === "canceled" && count && count !== "0";
    const cause = hasSome ? `canceled, with at least ${count} found` : message;
    show(html("p", { class: "warning" }, `${sentence(cause)} The total is not known.`));
  }

  listen("up-to", "change", ({ target }) => view.setUpTo(target.value || null));
  listen("apart", "change", ({ target }) => view.setApart(target.checked));
  listen("count", "click", () => {
    const { puzzle, upTo, apart } = store.state;
    const done = (counted) => {
      store.remember({ counted });
      showCounted();
      view.onCounted();
    };
    show();
    task.run("tiling/count", { puzzle, upTo, apart }, done, failed);
  });

  return {
    render() {
      task.drop();
      byId("up-to").value = store.state.upTo ?? "";
      byId("apart").checked = store.state.apart;
      showCounted();
    },
  };
}
