// Where each grid's cells lie on the screen.
//
// A *place* is [layer, line, column], as in the library's text pictures. `stride` is the number
// of columns that make one cell's width, and `corners` outlines the cell at a place.

const SINE = Math.sqrt(3) / 2;
const TURN = Math.PI / 12;
const isOdd = (number) => number % 2 !== 0;

/** A layer goes by its coordinate, as in files and downloads. */
export const layerName = (layer) => `Layer ${layer}`;

const square = {
  noun: "square",
  stride: 1,
  place: ([row, col]) => [0, row, col],
  cell: ([, line, column]) => [line, column],
  corners: ([, y, x]) => [
    [x, y],
    [x + 1, y],
    [x + 1, y + 1],
    [x, y + 1],
  ],
};

const triangle = {
  noun: "triangle",
  stride: 2,
  place: ([q, r, h]) => [0, r, 2 * q + r + h],
  cell: ([, line, column]) => [Math.floor((column - line) / 2), line, +isOdd(column - line)],
  corners: ([, line, column]) => {
    const [base, tip] = isOdd(column - line) ? [line + 1, line] : [line, line + 1];
    const corners = [
      [column, base],
      [column + 2, base],
      [column + 1, tip],
    ];
    return corners.map(([x, y]) => [0.6 * x, 1.2 * SINE * y]);
  },
};

const stacked = (flat, noun) => ({
  ...flat,
  noun,
  layered: true,
  place: (cell) => flat.place(cell.toSpliced(2, 1)).with(0, cell[2]),
  cell: (place) => flat.cell(place).toSpliced(2, 0, place[0]),
});

const CIRCLE = Array.from({ length: 24 }, (_, k) => [Math.cos, Math.sin].map((f) => f(k * TURN)));

export const GRIDS = {
  square,
  hex: {
    noun: "hexagon",
    stride: 2,
    place: ([q, r]) => [0, r, 2 * q + r],
    cell: ([, line, column]) => (isOdd(column - line) ? null : [(column - line) / 2, line]),
    corners: ([, line, column]) =>
      [
        [0, -2],
        [1, -1],
        [1, 1],
        [0, 2],
        [-1, 1],
        [-1, -1],
      ].map(([x, y]) => [(column + x) / 2, (line + y / 3) * SINE]),
  },
  triangle,
  cube: stacked(square, "cube"),
  sphere: {
    ...stacked(square, "sphere"),
    corners: ([, y, x]) => CIRCLE.map(([a, b]) => [x + a / 2, y + b / 2]),
    hint: "A ball rests on the one at its own place in the layer below, and on the three to the right of and below that.",
  },
  prism: stacked(triangle, "prism"),
};
