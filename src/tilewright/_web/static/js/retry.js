// What a view does when a request fails through no fault of its fields: it takes back its
// verdicts, which may be about earlier work, and offers to send the request again.

import { html } from "./dom.js";

const VERDICTS = ".good, .warning, #verdict";
const offers = new Map(); // by a view's section

export class RetryOffer {
  #section;
  #failed = new Map(); // from a task, to its message and a way to send it again
  #running = new Set();
  #takenBack = []; // for each verdict, a way to put it back
  #banner = html(
    "div",
    { class: "error row retry", role: "alert" },
    html("span", { class: "grow" }, "A request failed, so what is shown may be out of date."),
    html("button", { onclick: () => this.#retry() }, "Try again"),
  );

  static ofShownView() {
    const section = document.querySelector("main > section:not([hidden])");
    if (!offers.has(section)) offers.set(section, new RetryOffer(section));
    return offers.get(section);
  }

  constructor(section) {
    this.#section = section;
    Object.assign(this.#banner.style, { position: "sticky", bottom: "0.5rem", zIndex: 3 });
  }

  began(task) {
    this.#running.add(task);
  }

  /** The task's last request no longer matters. */
  forget(task) {
    this.#running.delete(task);
    this.#failed.delete(task);
    if (!this.#failed.size) this.#banner.remove();
  }

  failed(task, message, again) {
    this.#failed.set(task, { message, again });
    this.#section.append(this.#banner);
    for (const verdict of this.#section.querySelectorAll(VERDICTS)) {
      const [className, said] = [verdict.className, [...verdict.childNodes]];
      const blank = new Text(); // It is gone once the view says something new.
      verdict.className = "";
      verdict.replaceChildren(blank);
      this.#takenBack.unshift(() => {
        if (!blank.isConnected) return;
        verdict.className = className;
        verdict.replaceChildren(...said);
      });
    }
  }

  /** Once every request has its answer, a verdict that none of them replaced still holds. */
  answered() {
    if (this.#failed.size || this.#running.size) return;
    for (const putBack of this.#takenBack.splice(0)) putBack();
  }

  #retry() {
    for (const { message, again } of [...this.#failed.values()]) {
      for (const error of this.#section.querySelectorAll("p.error")) {
        if (error.textContent.toLowerCase().includes(message.toLowerCase())) error.textContent = "";
      }
      again();
    }
  }
}
