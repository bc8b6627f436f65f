// Asking the server. A job runs for as long as its request is open, so to abort one is to stop it.

import { html } from "./dom.js";
import { RetryOffer } from "./retry.js";

const QUIET_MILLISECONDS = 300; // A job this short shows no progress.
const OFFLINE = {
  kind: "offline",
  message: "the server does not answer. Start “tilewright serve” again; your work is kept",
};
// After these failures the same request may well succeed.
const PASSING = ["offline", "refused", "busy", "internal"];

/** Return `{result}` or `{failure}`, and pass on each status until then. */
async function ask(action, request, signal, onStatus) {
  try {
    const response = await fetch(`api/${action}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(request),
      signal,
    });
    if (!response.ok) return { failure: { kind: "refused", message: await response.text() } };
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    let outcome = { failure: OFFLINE };
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      const lines = (unfinished + part.value).split("\n");
      unfinished = lines.pop();
      for (const line of lines.map((text) => JSON.parse(text))) {
        if (line.status) onStatus(line.status);
        else outcome = line;
      }
    }
    return outcome;
  } catch {
    return { failure: OFFLINE };
  }
}

export function clock(seconds) {
  const whole = Math.floor(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** Describe a job by what it does, and by the time that it has taken. */
export const timed = (doing) => (status) => `${doing}… ${clock(status.seconds)}`;

export const isUnfinished = (kind) => kind === "canceled" || kind === "stopped";

/** One job at a time: a new one takes the place of the last, whose answer is then never heard. */
export class Task {
  #controller = null;
  #display;
  #offer = null;
  #status = {};

  /** With a `place`, a job that lasts shows its progress there, and can be canceled. */
  constructor(place = null, describe = () => "Working…") {
    this.#display = place && new Display(place, describe, () => this.#controller?.abort());
  }

  async run(action, request, done, failed) {
    this.drop();
    const controller = (this.#controller = new AbortController());
    const began = performance.now();
    const offer = (this.#offer ??= RetryOffer.ofShownView());
    offer.began(this);
    this.#status = {};
    const outcome = await ask(action, request, controller.signal, (status) => {
      if (controller !== this.#controller) return;
      this.#status = status;
      const waited = performance.now() - began;
      if (waited > QUIET_MILLISECONDS) this.#display?.show(status);
    });
    if (controller !== this.#controller) return;
    const canceled = controller.signal.aborted;
    this.drop();
    if (canceled) failed({ ...this.#status, kind: "canceled", message: "canceled" });
    else if (outcome.failure) failed(outcome.failure);
    else done(outcome.result);
    if (canceled) return;
    if (!PASSING.includes(outcome.failure?.kind)) return offer.answered();
    offer.failed(this, outcome.failure.message, () => this.run(action, request, done, failed));
  }

  /** Stop the job without a word. */
  drop() {
    this.#controller?.abort();
    this.#controller = null;
    this.#display?.hide();
    this.#offer?.forget(this);
  }
}

class Display {
  #place;
  #describe;
  #text = html("p");
  #bar = html("progress", { "aria-label": "Progress" });
  #focusedBefore = null;

  constructor(place, describe, cancel) {
    this.#place = place;
    this.#describe = describe;
    place.classList.add("activity");
    place.replaceChildren(this.#text, this.#bar, html("button", { onclick: cancel }, "Cancel"));
    place.hidden = true;
  }

  show(status) {
    if (this.#place.hidden) this.#focusedBefore = document.activeElement;
    this.#place.hidden = false;
    this.#text.textContent = this.#words(status);
    if (status.fraction) this.#bar.value = status.fraction;
    else this.#bar.removeAttribute("value");
  }

  hide() {
    if (this.#place.contains(document.activeElement)) this.#focusedBefore?.focus();
    this.#place.hidden = true;
  }

  #words(status) {
    if (status.state === "searching") return this.#describe(status);
    if (status.state === "waiting") return "Waiting for another job to end…";
    return "Getting ready…";
  }
}
