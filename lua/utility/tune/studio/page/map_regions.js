// The regions of a map as shapes, with their borders and the places for their names.
import { actionText, clamp } from "./format.js";

export const PIN = 5; // Its radius.
const MOST_TRIES = 200; // Of places for a name.

/** Where an axis's cells lie between two coordinates. Named steps are equally wide, and otherwise
 * the cells at the ends are halves, so that each value is in the middle of its cell. */
export class Ruler {
  /** @param {Axis | undefined} axis Without one, there is one cell. @param {number} from @param {number} to */
  constructor(axis, from, to) {
    this.count = axis?.values.length ?? 1;
    this.inset = axis?.names || this.count === 1 ? 0 : 0.5;
    this.from = from;
    this.to = to;
    this.step = (to - from) / (this.count - 2 * this.inset);
  }

  /** Where a cell begins. @param {number} place */
  edge(place) {
    return this.from + this.step * clamp(place - this.inset, 0, this.count - 2 * this.inset);
  }

  /** @param {number} place */
  middle(place) {
    return this.from + this.step * (place + 0.5 - this.inset);
  }

  /** The cell that is nearest. @param {number} at */
  place(at) {
    return clamp(Math.floor((at - this.from) / this.step + this.inset), 0, this.count - 1);
  }

  /** @param {number} at */
  has(at) {
    return (at - this.from) * (at - this.to) <= 0;
  }

  /** How much of the whole a cell is. @param {number} place */
  share(place) {
    return (this.edge(place + 1) - this.edge(place)) / (this.to - this.from);
  }
}

/**
 * @typedef {object} Shape
 * @property {Region} region
 * @property {string} name
 * @property {string} path
 * @property {number} share Of the map.
 * @property {number[]} centre Of its area, which may lie outside it.
 * @property {Cell[]} cells The nearest to the centre first.
 */

/** @param {Region} region */
const nameOf = ({ action, chain, is_refused }) =>
  is_refused ? "cannot be scored" : (chain?.join(" → ") ?? actionText(action));

export class Regions {
  /** @param {DecisionMap} map @param {Ruler} across @param {Ruler} up
   * @param {Cell} [pinned] Names keep clear of it. */
  constructor(map, across, up, pinned) {
    this.pin = pinned && [across.middle(pinned[0]), up.middle(pinned[1])];
    this.across = across;
    this.up = up;
    this.rows = map.rows.map((row) => row.split(" ").map(Number));
    /** @type {Shape[]} In the order of the map's regions. */
    this.shapes = map.regions.map((region) => {
      return { region, name: nameOf(region), path: "", share: 0, centre: [0, 0], cells: [] };
    });
    this.borders = "";
    this.rows.forEach((row, j) => this.#addRow(row, j));
    for (const shape of this.shapes) {
      const [x, y] = (shape.centre = shape.centre.map((sum) => sum / shape.share));
      const gap = (/** @type {Cell} */ cell) =>
        (across.middle(cell[0]) - x) ** 2 + (up.middle(cell[1]) - y) ** 2;
      shape.cells.sort((a, b) => gap(a) - gap(b));
    }
  }

  /** @param {number[]} row @param {number} j */
  #addRow(row, j) {
    const { across, up } = this;
    const [bottom, top] = [up.edge(j), up.edge(j + 1)];
    let start = 0;
    row.forEach((place, i) => {
      const [shape, share] = [this.shapes[place], across.share(i) * up.share(j)];
      const right = across.edge(i + 1);
      shape.cells.push([i, j]);
      shape.share += share;
      shape.centre[0] += share * across.middle(i);
      shape.centre[1] += share * up.middle(j);
      if ((this.rows[j + 1]?.[i] ?? place) !== place)
        this.borders += `M${across.edge(i)},${top}H${right}`;
      if (row[i + 1] === place) return;
      shape.path += `M${across.edge(start)},${bottom}H${right}V${top}H${across.edge(start)}Z`;
      if (i + 1 < row.length) this.borders += `M${right},${bottom}V${top}`;
      start = i + 1;
    });
  }

  /** @param {Cell} cell */
  at([i, j]) {
    return this.shapes[this.rows[j][i]];
  }

  /** The middle of a box of that size that lies wholly in a shape, if one is found.
   * @param {Shape} shape @param {number} width @param {number} height */
  roomIn(shape, width, height) {
    const { across, up } = this;
    const fits = (/** @type {number[]} */ [x, y]) => {
      const [xs, ys] = [
        [x - width / 2, x + width / 2],
        [y + height / 2, y - height / 2],
      ];
      if (!xs.every((at) => across.has(at)) || !ys.every((at) => up.has(at))) return false;
      for (let j = up.place(ys[0]); j <= up.place(ys[1]); j++)
        for (let i = across.place(xs[0]); i <= across.place(xs[1]); i++)
          if (this.shapes[this.rows[j][i]] !== shape) return false;
      return true;
    };
    const stride = Math.ceil(shape.cells.length / MOST_TRIES);
    const tries = shape.cells.filter((_, place) => place % stride === 0);
    const places = [shape.centre, ...tries.map(([i, j]) => [across.middle(i), up.middle(j)])];
    const isClear = (/** @type {number[]} */ place) =>
      [width, height].some(
        (size, i) => Math.abs(place[i] - (this.pin?.[i] ?? Infinity)) > size / 2 + PIN,
      );
    const above = [shape.centre[0], (this.pin?.[1] ?? 0) - height / 2 - PIN - 1];
    return [shape.centre, above, ...places].filter(isClear).find(fits) ?? places.find(fits);
  }
}
