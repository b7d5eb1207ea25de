// What dragging does to each kind of handle. This only turns movements into numbers: the line that
// is drawn always comes from the core.
import { clamp, roundTo } from "./format.js";

/** @typedef {Record<string, number>} Numbers By key, such as "m" or "y2". */
/**
 * Movements are in the curve's own units, with up as it would be without `invert`.
 * @typedef {object} Handle
 * @property {string} hint
 * @property {(now: Numbers) => number} x
 * @property {(now: Numbers) => number | undefined} [y] Where the line does not tell, as in a jump.
 * @property {(from: Numbers, dx: number, dy: number) => Numbers} move
 * @property {boolean} [minor]
 */

const LEAST_GAP = 0.005;

/** A number that has not moved stays exactly as it was. @param {number} from @param {number} by */
const shifted = (from, by) => (by === 0 ? from : roundTo(from + by, 0.001));

/** @param {number} value */
const threeDigits = (value) => Number(value.toPrecision(3));

/** Moves the whole curve. @type {Handle["move"]} */
export function slide(from, dx, dy) {
  return Object.fromEntries(
    Object.entries(from).flatMap(([key, value]) => {
      if (key === "c" || /^x\d/.test(key)) return [[key, shifted(value, dx)]];
      return key === "b" || key.startsWith("y") ? [[key, shifted(value, dy)]] : [];
    }),
  );
}

/** The two points of a jump go sideways together. @param {HandleData} data @returns {Handle} */
function pointHandle({ place = 1 }) {
  const [x, y] = [`x${place}`, `y${place}`];
  const together = (/** @type {Numbers} */ now) =>
    [place - 1, place, place + 1].filter((each) => now[`x${each}`] === now[x]);
  return {
    hint: `Point ${place}`,
    x: (now) => now[x],
    y: (now) => (together(now).length > 1 ? now[y] : undefined),
    move(from, dx, dy) {
      const places = together(from);
      const [before, after] = [places[0] - 1, places[0] + places.length];
      const lo = Math.min(from[x], (from[`x${before}`] ?? -LEAST_GAP) + LEAST_GAP);
      const hi = Math.max(from[x], (from[`x${after}`] ?? 1 + LEAST_GAP) - LEAST_GAP);
      const moved = Number(clamp(shifted(from[x], dx), lo, hi).toPrecision(12));
      return {
        ...Object.fromEntries(places.map((each) => [`x${each}`, moved])),
        [y]: dy === 0 ? from[y] : clamp(shifted(from[y], dy), 0, 1),
      };
    },
  };
}

/** @param {HandleData} data @returns {Handle} */
function widthHandle({ times = 1, inverse }) {
  const offset = (/** @type {Numbers} */ { m }) => (inverse ? times / m : times * m);
  return {
    hint: "Drag sideways for steepness",
    minor: true,
    x: (now) => now.c + offset(now),
    move(from, dx) {
      const wanted = clamp(from.c + offset(from), 0, 1) + dx - from.c;
      const side = Math.sign(offset(from));
      const width = side * Math.max(side * wanted, 2 * LEAST_GAP);
      return { m: dx === 0 ? from.m : threeDigits(inverse ? times / width : width / times) };
    },
  };
}

/** For lines and powers, which tilt about `c`. @type {Handle} */
const TILT = {
  hint: "Drag up or down for slope",
  minor: true,
  x: (now) => (now.c <= 0.5 ? 0.85 : 0.15),
  move(from, _, dy) {
    const lever = (TILT.x(from) - from.c) ** (from.k ?? 1) || 1;
    return { m: dy === 0 ? from.m : threeDigits(from.m + dy / lever) };
  },
};

/** @param {HandleData} data @returns {Handle} */
const moveHandle = ({ offset = 0 }) => ({
  hint: "Drag to move the curve",
  x: (now) => (now.c ?? 0.5) + offset,
  move: slide,
});

/** @type {Record<HandleData["kind"], (data: HandleData) => Handle>} */
const MAKERS = { move: moveHandle, point: pointHandle, tilt: () => TILT, width: widthHandle };

/** @param {Curve} curve */
export const handlesOf = (curve) => curve.handles.map((data) => MAKERS[data.kind](data));
