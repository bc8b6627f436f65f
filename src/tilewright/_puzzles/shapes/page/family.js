// Browsing a family of shapes, and sending it to the tiling view.

import { Task } from "../js/api.js";
import { byId, html, listen, plural, sentence, setError } from "../js/dom.js";
import { drawing } from "../js/drawing.js";
import { downloadButtons } from "../js/files.js";

const FIELDS = { family: "family", size: "family-size", kind: "family-kind" };

export function familyCard(store, choose, goTo) {
  const [listing, sending] = [new Task(byId("family-activity")), new Task()];
  const request = ({ family, size, kind } = store.state) => ({ family, size, kind });
  let pointedAt = {};
  let title = "";

  /** Mark the member that the painted shape is, given that shape's labels. */
  function point(labels) {
    pointedAt = labels;
    for (const button of byId("gallery").querySelectorAll("button")) {
      button.ariaPressed = button.dataset.label === labels[store.state.kind];
    }
  }

  function tile(grid, { label, name, number, cells, picture }) {
    const short = [number, name?.replace(/ (tetromino|pentomino|hexiamond)$/, "")];
    const heading = short.filter(Boolean).join(" · ");
    const button = html(
      "button",
      { onclick: () => choose({ grid, cells }), "data-label": label, title: name ?? label },
      drawing(picture),
      heading && html("span", { class: "title" }, heading),
      html("span", { class: "code" }, label),
    );
    return html("li", {}, button);
  }

  function show({ grid, members = [], ...answer }, error) {
    title = answer.title;
    byId("gallery").replaceChildren(...members.map((member) => tile(grid, member)));
    byId("gallery").classList.remove("stale");
    byId("family-count").textContent = error ? "" : plural(members.length, "shape");
    byId("family-send").hidden = byId("sheet-downloads").hidden = Boolean(error);
    setError(byId("family-error"), error && sentence(error.message));
    byId("family-size").ariaInvalid = error?.field === "size";
    point(pointedAt);
  }

  for (const [name, id] of Object.entries(FIELDS)) {
    listen(id, "change", ({ target }) => {
      store.change({ [name]: name === "size" ? Number(target.value) : target.value });
    });
  }
  listen("family-send", "click", () => {
    const failed = ({ message }) => setError(byId("sheet-error"), sentence(message));
    const made = ({ puzzle, name }) => goTo("tiling").receive(puzzle, name);
    sending.run("shapes/puzzle", request(), made, failed);
  });
  const formats = ["svg", "png", "pdf"];
  downloadButtons(byId("sheet-downloads"), formats, "shapes/sheet", request, byId("sheet-error"));

  return {
    point,
    render(before) {
      if (before && JSON.stringify(request(before)) === JSON.stringify(request())) return;
      for (const [name, id] of Object.entries(FIELDS)) byId(id).value = store.state[name];
      setError(byId("sheet-error"), "");
      byId("gallery").classList.add("stale");
      byId("family-send").hidden = byId("sheet-downloads").hidden = !title;
      listing.run("shapes/family", request(), show, (failure) => show({}, failure));
    },
  };
}
