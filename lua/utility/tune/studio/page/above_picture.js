// The picture of a moment from above. Points of a `u.around` are squares, which make a heat map.
import { setAttributes, svg } from "./dom.js";
import { clamp, shortNumber } from "./format.js";

/** @typedef {{ x: number, y: number, isUp: boolean }} Plane Places among a position's coordinates. */
/**
 * @typedef {object} Ground
 * @property {Plane} plane
 * @property {number[] | undefined} agent
 * @property {Placed[]} all They set the scale, so that it holds still as others are chosen.
 * @property {Placed[]} candidates Those to draw, best first.
 * @property {(each: Placed) => number} shareOf From 0 to 1, or NaN for no value.
 * @property {(each: Placed) => string} labelOf
 * @property {Placed[]} winners
 * @property {Placed[]} recorded The game's winner, if that is another.
 * @property {Placed | undefined} picked
 * @property {(each: Placed) => void} onPick
 */

const [WIDTH, HEIGHT, MARGIN, RADIUS] = [320, 214, 16, 5.5];

/** From dark blue to yellow, growing lighter all the way, so that it reads without colour too.
 * @param {number} share */
export function heat(share) {
  const at = clamp(share, 0, 1);
  return `oklch(${(0.32 + 0.6 * at).toFixed(3)} ${(0.09 + 0.08 * at).toFixed(3)} ${Math.round(285 - 185 * at)})`;
}

/** The gap between neighbouring points. @param {number[][]} points */
function cellOf(points) {
  const gaps = [0, 1].flatMap((axis) => {
    const along = [...new Set(points.map((point) => point[axis]))].sort((a, b) => a - b);
    return along.slice(1).map((at, i) => at - along[i]);
  });
  return gaps.length > 0 ? Math.min(...gaps) : 1;
}

/** Both axes have one scale. @param {Ground} ground */
function projection({ plane, agent, all }) {
  const flat = (/** @type {number[]} */ at) => [at[plane.x], at[plane.y] ?? 0];
  const points = all.filter((each) => each.is_point).map(({ at }) => flat(at));
  const cell = points.length > 0 ? cellOf(points) : 0;
  const spots = [...all.map(({ at }) => at), ...(agent ? [agent] : [])].map(flat);
  const [lo, hi] = [Math.min, Math.max].map((end) =>
    [0, 1].map((axis) => end(...spots.map((spot) => spot[axis]))),
  );
  const fit = (/** @type {number} */ axis, /** @type {number} */ room) =>
    (room - 2 * MARGIN) / (hi[axis] - lo[axis] + cell);
  const fitted = Math.min(fit(0, WIDTH), fit(1, HEIGHT));
  const scale = Number.isFinite(fitted) ? fitted : 1;
  const place = (/** @type {number[]} */ at) => {
    const [x, y] = flat(at).map((each, axis) => (each - (lo[axis] + hi[axis]) / 2) * scale);
    return [WIDTH / 2 + x, HEIGHT / 2 + (plane.isUp ? -y : y)];
  };
  return { place, scale, side: cell * scale };
}

/** A bar of a round length. @param {number} scale */
function ruler(scale) {
  const length = 10 ** Math.floor(Math.log10(80 / scale));
  const steps = [5, 2, 1].find((times) => times * length * scale <= 80) ?? 1;
  return [
    svg("path", { class: "ruler", d: `M6,${HEIGHT - 9}v3h${steps * length * scale}v-3` }),
    svg("text", { x: 10 + steps * length * scale, y: HEIGHT - 5 }, shortNumber(steps * length)),
  ];
}

/** @param {Ground} ground */
function shapes(ground) {
  const { place, scale, side } = projection(ground);
  /** @param {Placed} each @param {string} kind @param {number} [grown] */
  const shape = (each, kind, grown = 0) => {
    const [[x, y], half] = [place(each.at), side / 2 + grown / 3];
    return each.is_point
      ? svg("rect", { class: kind, x: x - half, y: y - half, width: 2 * half, height: 2 * half })
      : svg("circle", { class: kind, cx: x, cy: y, r: RADIUS + grown });
  };
  const worstFirst = [...ground.candidates].reverse();
  const spots = [true, undefined]
    .flatMap((isPoint) => worstFirst.filter((each) => each.is_point === isPoint))
    .map((each) => {
      const [node, share] = [shape(each, "spot"), ground.shareOf(each)];
      setAttributes(node, Number.isNaN(share) ? { class: "spot unscored" } : { fill: heat(share) });
      node.append(svg("title", {}, ground.labelOf(each)));
      node.onpointerdown = () => ground.onPick(each);
      return node;
    });
  const agent = ground.agent && place(ground.agent);
  const way = (/** @type {Placed} */ each) =>
    svg("path", { class: "way", d: `M${agent}L${place(each.at)}` });
  return [
    ...spots,
    ...(agent ? ground.winners.map(way) : []),
    ...ground.recorded.map((each) => shape(each, "ring recorded", 3.5)),
    ...ground.winners.flatMap((each) => [
      shape(each, "ring halo", 3.5),
      shape(each, "ring winner", 3.5),
    ]),
    ...(ground.picked ? [shape(ground.picked, "ring picked", 1)] : []),
    ...(agent ? [svg("path", { class: "agent", d: `M${agent}m0,-7l6,7l-6,7l-6,-7z` })] : []),
    ...ruler(scale),
  ];
}

/** @param {HTMLElement} container @param {Ground} ground */
export function drawGround(container, ground) {
  container.replaceChildren(svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}` }, ...shapes(ground)));
  container.onkeydown = (event) => {
    const step =
      Number(/^Arrow(Right|Down)$/.test(event.key)) - Number(/^Arrow(Left|Up)$/.test(event.key));
    const { candidates, picked } = ground;
    if (step === 0) return;
    event.preventDefault();
    ground.picked =
      candidates[
        clamp(candidates.findIndex((each) => each === picked) + step, 0, candidates.length - 1)
      ];
    ground.onPick(ground.picked);
  };
}
