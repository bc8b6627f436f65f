// A frame is the stretch of a grid that a painter shows: its least and its greatest place.

const LARGEST_SIDE = 160; // in cells, which a slanting board of the greatest size needs

function bounds(places) {
  const along = (pick) => [0, 1, 2].map((axis) => pick(...places.map((place) => place[axis])));
  return { low: along(Math.min), high: along(Math.max) };
}

/** Frame some places with a margin, showing at least `rows` by `cols` cells. */
export function frameAround(grid, places, [rows, cols]) {
  const { low, high } = bounds(places.length ? places : [[0, 1, grid.stride]]);
  for (const [axis, margin, least] of [
    [1, 1, rows],
    [2, grid.stride, cols * grid.stride],
  ]) {
    const spare = Math.max(2 * margin, least - (high[axis] - low[axis] + 1));
    low[axis] -= Math.floor(spare / 2);
    high[axis] += Math.ceil(spare / 2);
  }
  return withSpareLayer(grid, { low, high }, places);
}

/** A box always has an empty layer on top, to build on. */
export function withSpareLayer(grid, { low, high }, places) {
  if (!grid.layered) return { low, high };
  const top = Math.max(low[0], ...places.map((place) => place[0])) + 1;
  return { low, high: [top, high[1], high[2]] };
}

export const holds = ({ low, high }, place) =>
  place.every((value, axis) => low[axis] <= value && value <= high[axis]);

/** Add a ring of cells, or for -1 take one away from each side that can spare it. */
export function resized(grid, frame, places, rings) {
  const { low, high } = structuredClone(frame);
  const needed = bounds(places);
  for (const [axis, step] of [
    [1, 1],
    [2, grid.stride],
  ]) {
    const side = (high[axis] - low[axis] + 1) / step + 2 * rings;
    if (side < 2 || side > LARGEST_SIDE) continue;
    low[axis] = Math.min(low[axis] - rings * step, needed.low[axis]);
    high[axis] = Math.max(high[axis] + rings * step, needed.high[axis]);
  }
  return { low, high };
}

/** List a layer's places that hold a cell. */
export function placesIn(grid, { low, high }, layer) {
  const places = [];
  for (let line = low[1]; line <= high[1]; line++) {
    for (let column = low[2]; column <= high[2]; column++) places.push([layer, line, column]);
  }
  return places.filter(grid.cell);
}
