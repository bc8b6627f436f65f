// A view's work: kept across reloads, and undone step by step.

import { byId } from "./dom.js";

const FORMAT = 1; // Raise this when saved work would no longer fit the views.
const MOST_UNDONE = 100;

// The tab's own copy comes first, so that two tabs do not take each other's work on a reload.
const storages = () => [sessionStorage, localStorage];

function recalled(key) {
  try {
    return JSON.parse(
      storages()
        .map((storage) => storage.getItem(key))
        .find(Boolean) ?? "{}",
    );
  } catch {
    return {};
  }
}

export class Store {
  #key;
  #history = [];
  #lastRun = null;
  #undoButton;

  /** `render` is called after each change, with the state before it. */
  constructor(view, initial, render) {
    this.#key = `tilewright ${FORMAT} ${view}`;
    this.state = { ...initial, ...recalled(this.#key) };
    this.render = render;
    this.#undoButton = byId(`${view}-undo`);
    this.#undoButton.addEventListener("click", () => this.undo());
    this.forgetSteps();
  }

  /** Make a change that can be undone. Changes in a row with the same `run` are one step. */
  change(patch, run = null) {
    if (run === null || run !== this.#lastRun) {
      this.#history = [...this.#history.slice(1 - MOST_UNDONE), this.state];
    }
    this.#lastRun = run;
    this.#become({ ...this.state, ...patch });
  }

  /** Keep something that is no step of its own, such as an answer. */
  remember(patch) {
    this.state = { ...this.state, ...patch };
    this.#save();
  }

  undo() {
    this.#lastRun = null;
    if (this.#history.length) this.#become(this.#history.pop());
  }

  forgetSteps() {
    this.#history = [];
    this.#undoButton.ariaDisabled = true;
  }

  #become(state) {
    const before = this.state;
    this.state = state;
    this.#undoButton.ariaDisabled = !this.#history.length;
    this.#save();
    this.render(before);
  }

  #save() {
    try {
      for (const storage of storages()) storage.setItem(this.#key, JSON.stringify(this.state));
      byId("storage-error").textContent = "";
    } catch {
      byId("storage-error").textContent =
        "This browser will not store your work, so a reload would lose it. Save it as a file.";
    }
  }
}
