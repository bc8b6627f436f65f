// A view's work: kept across reloads, and undone and redone step by step.

import { byId, html } from "./dom.js";
import { Shelf } from "./shelf.js";

const MOST_UNDONE = 1000;
const PAUSE_MILLISECONDS = 2000; // Typing after such a pause is a new step.
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export class Store {
  #shelf;
  #past = [];
  #future = [];
  #run = null;
  #runTimer;
  #undoButton = html("button", { class: "quiet", onclick: () => this.undo() }, "Undo");
  #redoButton = html("button", { class: "quiet", onclick: () => this.redo() }, "Redo");
  #menu = html("details", { class: "menu" }, html("summary", {}, "Other work"), html("div"));

  /** `render` is called after each change, with the state before it. `title` names a state. */
  constructor(view, initial, render, title) {
    this.#shelf = new Shelf(view, () => this.#save());
    this.state = { ...initial, ...this.#shelf.recall() };
    this.render = render;
    byId(`${view}-steps`).append(this.#menu, this.#undoButton, this.#redoButton);
    this.forgetSteps();

    const choice = (work) => {
      const state = { ...initial, ...work.state };
      const onclick = () => {
        this.#shelf.take(work);
        this.forgetSteps();
        this.#become(state);
      };
      const when = work.storedAt > 0 && html("small", {}, WHEN.format(work.storedAt));
      return html("button", { onclick }, title(state), when);
    };
    this.#menu.firstChild.addEventListener("click", () => {
      const others = this.#shelf.others().map(choice);
      const heading = `${others.length ? "From" : "Nothing from"} other tabs and visits`;
      this.#menu.lastChild.replaceChildren(html("p", {}, heading), ...others);
    });

    // A run of typing ends when the field is left, at Enter, and when text is pasted or typed over.
    const endRun = () => (this.#run = null);
    const section = byId(`${view}-view`);
    section.addEventListener("focusout", endRun);
    section.addEventListener("keydown", ({ key }) => key === "Enter" && endRun());
    section.addEventListener("beforeinput", ({ target, inputType }) => {
      const isKey = /^(insert(Composition)?Text|deleteContent)/.test(inputType);
      if (!isKey || target.selectionStart !== target.selectionEnd) endRun();
    });
  }

  /** Make a change that can be undone. Changes in a row with the same `run` are one step. */
  change(patch, run = null) {
    const state = { ...this.state, ...patch };
    const isChange = JSON.stringify(state) !== JSON.stringify(this.state);
    if (isChange && (run === null || run !== this.#run)) {
      this.#past = [...this.#past.slice(1 - MOST_UNDONE), this.state];
      this.#future = [];
    }
    this.#run = isChange ? run : null;
    clearTimeout(this.#runTimer);
    this.#runTimer = setTimeout(() => (this.#run = null), PAUSE_MILLISECONDS);
    this.#become(state);
  }

  /** Keep something that is no step of its own, such as an answer. */
  remember(patch) {
    this.state = { ...this.state, ...patch };
    this.#save();
  }

  /** Keep a setting that no undo takes back, such as the paper. */
  keep(patch) {
    const patched = (state) => ({ ...state, ...patch });
    [this.#past, this.#future] = [this.#past.map(patched), this.#future.map(patched)];
    this.remember(patch);
  }

  undo() {
    this.#step(this.#past, this.#future);
  }

  redo() {
    this.#step(this.#future, this.#past);
  }

  forgetSteps() {
    [this.#past, this.#future, this.#run] = [[], [], null];
    this.#showSteps();
  }

  #step(from, to) {
    this.#run = null;
    if (!from.length) return;
    to.push(this.state);
    this.#become(from.pop());
  }

  #become(state) {
    const before = this.state;
    this.state = state;
    this.#showSteps();
    this.#save();
    this.render(before);
  }

  #showSteps() {
    this.#undoButton.ariaDisabled = !this.#past.length;
    this.#redoButton.ariaDisabled = !this.#future.length;
  }

  #save() {
    try {
      this.#shelf.put(this.state);
      byId("storage-error").textContent = "";
    } catch {
      byId("storage-error").textContent =
        "This browser will not store your work, so a reload would lose it. Save it as a file.";
    }
  }
}
