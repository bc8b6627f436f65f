// The library's drawings, as SVG.

import { svg } from "./dom.js";

const ANCHORS = { left: "start", center: "middle", right: "end" };

function markElement(mark) {
  if (mark.d) return svg("path", mark);
  const { x, y, size, color, bold, align, text } = mark;
  const font = { "font-size": size, "font-weight": bold ? 700 : 400 };
  return svg("text", { x, y, fill: color, "text-anchor": ANCHORS[align], ...font }, text);
}

/** Without a `description`, the drawing only decorates the text beside it. */
export function drawing({ width, height, marks }, description = null) {
  const role = description ? { role: "img", "aria-label": description } : { "aria-hidden": true };
  const size = { width, height, viewBox: `0 0 ${width} ${height}` };
  return svg("svg", { class: "drawing", ...size, ...role }, marks.map(markElement));
}
