// Where a view's work is stored. Each tab writes to a slot of its own, so none overwrites another's.
//
// The slots are in localStorage. sessionStorage has the tab's work too, and the name of its slot.

const FORMAT = 1; // Raise this when stored work would no longer fit the views.
const MOST_SLOTS = 30;

/** A browser may refuse storage altogether. */
function read(storage, key) {
  try {
    return window[storage].getItem(key);
  } catch {
    return null;
  }
}

function parsed(text) {
  try {
    const { storedAt = 0, ...state } = JSON.parse(text);
    return { storedAt, state };
  } catch {
    return null;
  }
}

export class Shelf {
  #key;
  #slot;
  #text;

  /** `onTaken` is called if a duplicate of this tab writes to the slot that they share. */
  constructor(view, onTaken) {
    this.#key = `tilewright ${FORMAT} ${view}`;
    this.#slot = read("sessionStorage", `${this.#key} slot`);
    this.#text = read("sessionStorage", this.#key) ?? this.#slots()[0]?.text;
    addEventListener("storage", ({ key, newValue }) => key === this.#slot && newValue && onTaken());
  }

  /** The tab's own work, or in a new tab the latest of any. */
  recall() {
    return parsed(this.#text)?.state ?? {};
  }

  /** List the work of other tabs, open or closed, the latest first. */
  others() {
    const seen = new Set([JSON.stringify(this.recall())]);
    const isNew = (text) => !seen.has(text) && seen.add(text);
    return this.#slots().filter(({ state }) => isNew(JSON.stringify(state)));
  }

  /** Go on with one of the `others`. The work so far stays in its slot. */
  take({ slot, text }) {
    [this.#slot, this.#text] = [slot, text];
  }

  /** This throws if the browser will not store it. */
  put(state) {
    if (!this.#slot || localStorage.getItem(this.#slot) !== this.#text) {
      this.#slot = `${this.#key} ${crypto.randomUUID()}`;
      for (const { slot } of this.#slots().slice(MOST_SLOTS - 1)) localStorage.removeItem(slot);
    }
    const text = JSON.stringify({ ...state, storedAt: Date.now() });
    sessionStorage.setItem(this.#key, text);
    sessionStorage.setItem(`${this.#key} slot`, this.#slot);
    localStorage.setItem(this.#slot, text);
    this.#text = text;
  }

  /** The bare key is a slot too: earlier releases had only that one. */
  #slots() {
    try {
      return Object.entries(localStorage)
        .filter(([slot, text]) => `${slot} `.startsWith(`${this.#key} `) && parsed(text))
        .map(([slot, text]) => ({ slot, text, ...parsed(text) }))
        .sort((one, other) => other.storedAt - one.storedAt);
    } catch {
      return [];
    }
  }
}
