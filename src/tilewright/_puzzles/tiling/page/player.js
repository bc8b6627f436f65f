// A solid or flat assembly that can be turned, and that plays the moves which take it apart.

import { html, svg } from "../js/dom.js";

const MOVE_MILLISECONDS = 600;
const RADIANS_A_PIXEL = 0.01;
const TURNS = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] };
const AXES = [0, 1, 2];
const RING = [[0, 0], [1, 0], [1, 1], [0, 1]];

const solid = (cell) => AXES.map((axis) => cell[axis] ?? 0);
const dot = (one, other) => one[0] * other[0] + one[1] * other[1] + one[2] * other[2];
const plus = (one, other, times = 1) => AXES.map((axis) => one[axis] + times * other[axis]);
const unit = (axis) => AXES.map((other) => +(other === axis % 3));

/** List the faces on a piece's surface, each with the middle of its cube. */
function facesOf(cells) {
  const taken = new Set(cells.map(String));
  const face = (cell, axis, side) => {
    const [base, normal] = [plus(cell, unit(axis), side), plus([0, 0, 0], unit(axis), 2 * side - 1)];
    if (taken.has(String(plus(cell, normal)))) return [];
    const corners = RING.map(([u, v]) => plus(plus(base, unit(axis + 1), u), unit(axis + 2), v));
    return { normal, corners, middle: plus(cell, [0.5, 0.5, 0.5]) };
  };
  return cells.flatMap((cell) => AXES.flatMap((axis) => [0, 1].flatMap((s) => face(cell, axis, s))));
}

function shaded(color, brightness) {
  const channels = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
  return `rgb(${channels.map((value) => Math.round(value * brightness))})`;
}

/** Give the directions to the right, down the screen, and toward the viewer. */
function camera(yaw, pitch) {
  const [c, s] = [Math.cos(yaw), Math.sin(yaw)];
  const [level, high] = [Math.cos(pitch), Math.sin(pitch)];
  return [
    [-s, c, 0],
    [c * high, s * high, -level],
    [c * level, s * level, high],
  ];
}

/** Give the elements of a view of `tiling`, whose pieces have the `colors`. */
export function player({ grid, pieces, moves = [], level }, colors, description) {
  const faces = pieces.map((piece) => facesOf(piece.cells.map(solid)));
  let [yaw, pitch] = grid === "cube" ? [0.56, 0.5] : [0, Math.PI / 2];
  let [time, isPlaying, grip] = [0, false, null]; // `time` counts moves, and parts of one

  /** Give each piece's offset at this time. */
  function offsets() {
    const all = pieces.map(() => [0, 0, 0]);
    moves.slice(0, Math.ceil(time)).forEach(({ pieces: moved, by }, number) => {
      for (const k of moved) all[k] = plus(all[k], solid(by), Math.min(1, time - number));
    });
    return all;
  }

  function draw() {
    const [right, down, toward] = camera(yaw, pitch);
    const light = plus(plus(toward, down, -0.7), right, -0.35);
    const [low, high] = [Infinity, -Infinity].map((end) => [end, end, end]);
    const seen = offsets().flatMap((offset, k) =>
      faces[k].flatMap(({ normal, corners, middle }) => {
        const at = plus(middle, offset);
        for (const axis of AXES) {
          [low[axis], high[axis]] = [Math.min(low[axis], at[axis]), Math.max(high[axis], at[axis])];
        }
        if (dot(normal, toward) < 1e-6) return [];
        const placed = corners.map((corner) => plus(corner, offset));
        const points = placed.map((p) => [right, down].map((way) => dot(p, way).toFixed(3)));
        const fill = shaded(colors[k], Math.min(1, 0.7 + 0.3 * dot(normal, light)));
        return { depth: dot(at, toward), points: points.join(" "), fill };
      }),
    );
    seen.sort((one, other) => one.depth - other.depth);
    picture.replaceChildren(...seen.map(({ points, fill }) => svg("polygon", { points, fill })));
    // The frame holds a ball around all the pieces, so that it stays still while they turn.
    const side = Math.hypot(...plus(high, low, -1).map((length) => length + 1));
    const corner = [right, down].map((way) => (dot(plus(low, high), way) - side) / 2);
    picture.setAttribute("viewBox", [...corner, side, side].join(" "));
    slider.value = Math.ceil(time);
    counter.textContent = `Move ${Math.ceil(time)} of ${moves.length}`;
    button.textContent = isPlaying ? "Pause" : "Play";
  }

  function turn(across, downward) {
    yaw -= RADIANS_A_PIXEL * across;
    pitch = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, pitch + RADIANS_A_PIXEL * downward));
    draw();
  }

  function play() {
    if (time === moves.length) time = 0;
    const [began, from] = [performance.now(), time];
    const run = (isPlaying = !isPlaying && {});
    const frame = () => {
      if (isPlaying !== run || !picture.isConnected) return;
      time = Math.min(moves.length, from + (performance.now() - began) / MOVE_MILLISECONDS);
      if (time === moves.length) isPlaying = false;
      draw();
      if (isPlaying) requestAnimationFrame(frame);
    };
    frame();
  }

  const picture = svg("svg", {
    class: "drawing turning",
    role: "img",
    tabindex: 0,
    "aria-label": `${description}. Drag or use the arrow keys to turn it.`,
    onpointerdown: (event) => picture.setPointerCapture((grip = event).pointerId),
    onlostpointercapture: () => (grip = null),
    onpointermove(event) {
      if (!grip) return;
      turn(event.clientX - grip.clientX, event.clientY - grip.clientY);
      grip = event;
    },
    onkeydown(event) {
      if (!(event.key in TURNS) || event.altKey) return;
      event.preventDefault();
      turn(...TURNS[event.key]);
    },
  });
  const button = html("button", { onclick: play });
  const counter = html("span", { class: "aside" });
  const slider = html("input", { type: "range", max: moves.length, "aria-label": "Moves made" });
  slider.addEventListener("input", () => {
    [time, isPlaying] = [slider.valueAsNumber, false];
    draw();
  });
  draw();
  const words = [level && `Level ${level.join(".") || 0}.`, "Drag to turn it."];
  const controls = moves.length ? [html("div", { class: "row moves" }, button, slider, counter)] : [];
  return [picture, html("p", { class: "hint" }, words.filter(Boolean).join(" ")), ...controls];
}
