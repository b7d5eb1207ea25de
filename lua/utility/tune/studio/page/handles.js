// What dragging does to each kind of curve. This only turns movements into numbers: the line that
// is drawn always comes from the core.
import { clamp, roundTo } from "./format.js";

/** @typedef {Record<string, number>} Numbers By key, such as "m" or "y2". */
/**
 * Movements are in the curve's own units, with up as it would be without `invert`.
 * @typedef {object} Handle
 * @property {string} hint
 * @property {(now: Numbers) => number} x
 * @property {(from: Numbers, dx: number, dy: number) => Numbers} move
 * @property {boolean} [minor]
 */

const LEAST_GAP = 0.005;

/** How far from `c` the handle for steepness sits: so many times m, or 1/m. */
const REACH = new Map([
  ["logistic", { times: 2, inverse: true }],
  ["exponential", { times: -1, inverse: true }],
  ["sine", { times: 0.25, inverse: true }],
  ["gaussian", { times: 1, inverse: false }],
  ["smoothstep", { times: 0.3, inverse: false }],
  ["reciprocal", { times: 2, inverse: false }],
]);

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

/** @param {number} place From 1. @returns {Handle} */
function pointHandle(place) {
  const [x, y] = [`x${place}`, `y${place}`];
  return {
    hint: `Point ${place}`,
    x: (now) => now[x],
    move(from, dx, dy) {
      const lo = Math.min(from[x], (from[`x${place - 1}`] ?? -LEAST_GAP) + LEAST_GAP);
      const hi = Math.max(from[x], (from[`x${place + 1}`] ?? 1 + LEAST_GAP) - LEAST_GAP);
      const moved = clamp(shifted(from[x], dx), lo, hi);
      return {
        [x]: Number(moved.toPrecision(12)),
        [y]: dy === 0 ? from[y] : clamp(shifted(from[y], dy), 0, 1),
      };
    },
  };
}

/** @param {{ times: number, inverse: boolean }} reach @returns {Handle} */
function widthHandle({ times, inverse }) {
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

/** @param {string} kind @param {string[]} keys Of its numbers. @returns {Handle[]} */
export function handlesOf(kind, keys) {
  if (kind === "points")
    return keys.filter((key) => key.startsWith("x")).map((_, i) => pointHandle(i + 1));
  if (keys.length === 0) return [];
  const centre = {
    hint: "Drag to move the curve",
    x: (/** @type {Numbers} */ now) => (kind === "logit" ? now.c + 0.5 : (now.c ?? 0.5)),
    move: slide,
  };
  const reach = REACH.get(kind);
  if (reach) return [widthHandle(reach), centre];
  return kind === "linear" || kind === "quadratic" ? [TILT, centre] : [centre];
}
