// Draws a map: regions over two inputs, or a strip of them above every score along one.
import { colourOf } from "./colours.js";
import { svg } from "./dom.js";
import { scoreText, shortNumber } from "./format.js";
import { PIN, Regions, Ruler } from "./map_regions.js";

export const [WIDTH, HEIGHT] = [320, 208];
const [TOP, BOTTOM, RIGHT] = [6, HEIGHT - 16, WIDTH - 6];
const GUTTER = { least: 30, most: 84 };
const STRIP = 22;
const LINE = 11; // The height of a line of text.
const SCORES_IN_TIP = 3;

/** @typedef {import("./map_regions.js").Shape} Shape */

/**
 * What the legend lists: a region, or an action that has only its line.
 * @typedef {object} Entry
 * @property {string} name
 * @property {string[]} fills
 * @property {SVGElement[]} nodes All that is drawn of it.
 * @property {Shape} [shape]
 * @property {number} [number] It stands on a region that has no room for its name.
 */

const pen = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);

/** @param {string} text */
const widthOf = (text) => pen.measureText(text).width;

/** @param {string} text @param {number} room */
function cutTo(text, room) {
  const letters = [...text].slice(0, room);
  if (widthOf(text) <= room) return text;
  while (letters.length > 1 && widthOf(`${letters.join("")}…`) > room) letters.pop();
  return `${letters.join("")}…`;
}

/** @param {string} label @param {number} x @param {number} y @param {string} anchor */
const tick = (label, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, label);

/** @param {Axis} axis @param {number} place */
const valueText = (axis, place) => axis.names?.[place] ?? shortNumber(axis.raws[place]);

/** The cells that get a label: the ends, or as many named steps as have room.
 * @param {Axis} axis @param {Ruler} ruler @param {number} room For one. */
function labelled(axis, ruler, room) {
  const every = Math.ceil(room / Math.abs(ruler.step));
  const places = [...axis.values.keys()];
  const isShown = (/** @type {number} */ place) =>
    axis.names ? place % every === 0 : place === 0 || place === ruler.count - 1;
  return { places: places.filter(isShown), room: every * Math.abs(ruler.step) };
}

/** @param {Axis} axis @param {Ruler} across */
function ticksAcross(axis, across) {
  const { places, room } = labelled(axis, across, 3 * LINE);
  return places.map((place) => {
    const [text, x] = [valueText(axis, place), across.middle(place)];
    if (axis.names) return tick(cutTo(text, room - 2), x, HEIGHT - 3, "middle");
    return tick(text, x, HEIGHT - 3, place === 0 ? "start" : "end");
  });
}

/** @param {Axis} axis @param {Ruler} up @param {number} left */
const ticksUp = (axis, up, left) =>
  labelled(axis, up, LINE).places.map((place) => {
    const y = Math.min(Math.max(up.middle(place), TOP + 4), BOTTOM - 4) + 4;
    return tick(cutTo(valueText(axis, place), left - 4), left - 4, y, "end");
  });

/** Plans for one purpose have its colour, and differ by their stripes. @param {number} variant */
function stripes(variant) {
  const [size, patternTransform] = [6 + 2 * Math.floor(variant / 5), `rotate(${45 * variant})`];
  return svg(
    "pattern",
    {
      id: `stripes-${variant}`,
      width: size,
      height: size,
      patternUnits: "userSpaceOnUse",
      patternTransform,
    },
    svg("rect", { width: 2, height: size, fill: "#fff", "fill-opacity": 0.45 }),
  );
}

/** Writes the first of some wordings that has room on a shape, each a list of lines.
 * @param {Regions} regions @param {Shape} shape @param {string[][]} wordings */
function label(regions, shape, wordings) {
  const ink = shape.region.action ? "label" : "label on-grey";
  for (const isUpright of [true, false]) {
    for (const lines of wordings) {
      const size = [Math.max(...lines.map(widthOf)) + 4, lines.length * LINE];
      const [x, y] = regions.roomIn(shape, size[isUpright ? 0 : 1], size[isUpright ? 1 : 0]) ?? [];
      if (x === undefined) continue;
      const rows = lines.map((line, i) =>
        svg("text", { class: ink, y: (i - (lines.length - 1) / 2) * LINE }, line),
      );
      return svg(
        "g",
        { transform: `translate(${x} ${y}) rotate(${isUpright ? 0 : -90})` },
        ...rows,
      );
    }
  }
}

/** The largest first. @param {Regions} regions @returns {Entry[]} */
function regionEntries(regions) {
  const byLength = [...regions.shapes].sort(
    (a, b) => a.name.length - b.name.length || (a.name < b.name ? -1 : 1),
  );
  let numbered = 0;
  return [...regions.shapes]
    .sort((a, b) => b.share - a.share)
    .map((shape) => {
      const { name, region, path } = shape;
      const variant = byLength
        .filter((other) => other.region.action === region.action)
        .indexOf(shape);
      const fills = [colourOf(region.action), ...(variant ? [`url(#stripes-${variant})`] : [])];
      const steps = region.chain?.map((step, i) => (i > 0 ? `→ ${step}` : step));
      const named = label(regions, shape, steps ? [[name], steps] : [[name]]);
      const number = named ? undefined : label(regions, shape, [[String(numbered + 1)]]);
      const paths = fills.map((fill) => svg("path", { class: "region", d: path, fill }));
      const node = svg("g", {}, variant > 0 && stripes(variant), ...paths, named ?? number);
      return { name, fills, shape, nodes: [node], number: number && ++numbered };
    });
}

/** Adds each action's line to its entries, or as a new one.
 * @param {Entry[]} entries @param {Map<string, number[]>} scores @param {Ruler} across
 * @returns {SVGElement[]} The lines, and their scale. */
function addLines(entries, scores, across) {
  const most = Math.max(1, ...[...scores.values()].map((line) => Math.max(...line)));
  const down = (/** @type {number} */ score) =>
    BOTTOM - (score / most) * (BOTTOM - TOP - STRIP - 10);
  const scale = [0, most / 2, most].flatMap((score) => [
    svg("path", { class: "rule", d: `M${across.from},${down(score)}H${RIGHT}` }),
    tick(shortNumber(score, 2), across.from - 4, down(score) + 3, "end"),
  ]);
  const lines = [...scores].map(([action, line]) => {
    const xs = (/** @type {number} */ i) =>
      across.inset ? [across.middle(i)] : [across.edge(i), across.edge(i + 1)];
    const points = line.flatMap((score, i) => xs(i).map((x) => `${x},${down(score)}`)).join(" ");
    const node = svg("polyline", { class: "score", points, stroke: colourOf(action) });
    const own = entries.filter(({ shape }) => shape?.region.action === action);
    node.classList.toggle("loser", own.length === 0);
    for (const { nodes } of own) nodes.push(node);
    if (own.length === 0) entries.push({ name: action, fills: [colourOf(action)], nodes: [node] });
    return node;
  });
  return [...scale, tick("best", across.from - 4, TOP + STRIP / 2 + 3, "end"), ...lines];
}

export class Drawing {
  /** @param {DecisionMap} map @param {Cell} [pinned] Where the situation is. */
  constructor(map, pinned) {
    pen.font = `700 10px ${getComputedStyle(document.body).fontFamily}`;
    const { x, y } = (this.map = map);
    const names = y?.names ?? (y ? [0, y.values.length - 1].map((end) => valueText(y, end)) : []);
    const widest = Math.ceil(Math.max(0, ...names.map(widthOf))) + 5;
    const left = Math.min(Math.max(widest, GUTTER.least), GUTTER.most);
    this.across = new Ruler(x, left, RIGHT);
    this.up = new Ruler(y, y ? BOTTOM : TOP + STRIP, TOP);
    this.regions = new Regions(map, this.across, this.up, y && pinned);
    this.entries = regionEntries(this.regions);
    this.scores = new Map(
      Object.entries(map.scores ?? {}).map(([action, line]) => [
        action,
        line.split(" ").map(Number),
      ]),
    );
    this.nodes = [
      ...this.entries.flatMap(({ nodes }) => nodes),
      svg("path", { class: "border", d: this.regions.borders }),
      ...ticksAcross(x, this.across),
      ...(y ? ticksUp(y, this.up, left) : addLines(this.entries, this.scores, this.across)),
    ];
  }

  /** What marks a cell. @param {Cell} cell */
  pin([i, j]) {
    const [cx, cy] = [this.across.middle(i), this.up.middle(j)];
    if (this.map.y) return svg("circle", { class: "pin", cx, cy, r: PIN });
    return svg("path", { class: "plumb", d: `M${cx},${TOP + STRIP}V${BOTTOM}` });
  }

  /** All that there is to say of a cell, with every name in full. @param {Cell} cell */
  describe(cell) {
    const { x, y } = this.map;
    const values = (y ? [x, y] : [x]).map(
      (axis, i) => `${axis.input} = ${valueText(axis, cell[i])}`,
    );
    const best = [...this.scores]
      .filter(([, line]) => line[cell[0]] > 0)
      .sort((a, b) => b[1][cell[0]] - a[1][cell[0]])
      .slice(0, SCORES_IN_TIP)
      .map(([action, line]) => `${action} scores ${scoreText(line[cell[0]])}`);
    return [this.regions.at(cell).name, ...values, ...best].join("\n");
  }
}
