// What is made from a tiling puzzle, to print or to cut.

import { Task, timed } from "../js/api.js";
import { byId, listen, onSubmit, say } from "../js/dom.js";
import { offerFile, USUAL_PAPER } from "../js/files.js";

export function makingCard({ store }) {
  const task = new Task(byId("make-activity"), timed("Searching"));
  const number = (id) => byId(id).valueAsNumber;

  function make(action, settings, what, suffix) {
    const { puzzle, name } = store.state;
    const made = (file) => {
      offerFile(file, `${name} ${what}`, suffix);
      say("make", file.notes);
    };
    say("make", []);
    const request = { puzzle, paper: byId("make-paper").value, ...settings };
    task.run(action, request, made, ({ message }) => say("make", [], message));
  }

  byId("make-paper").value = USUAL_PAPER;
  onSubmit(byId("cards-form"), () => {
    const settings = { copies: number("cards-copies"), seed: number("cards-seed") };
    make("tiling/challenges", settings, "cards", "pdf");
  });
  const isSized = () => "sized" in byId("export-format").selectedOptions[0].dataset;
  listen("export-format", "change", () => {
    byId("export-cell").disabled = byId("export-gap").disabled = !isSized();
  });
  onSubmit(byId("export-form"), () => {
    const format = byId("export-format").value;
    const sizes = isSized() && { cell: number("export-cell"), gap: number("export-gap") };
    make("tiling/export", { format, ...sizes }, sizes ? "pieces" : "", format);
  });

  return {
    render(isEdited) {
      if (!isEdited) return;
      task.drop();
      say("make", []);
    },
  };
}
