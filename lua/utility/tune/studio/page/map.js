// Which action wins over two inputs, or every score along one.
import { latestOnly } from "./api.js";
import { scoreChart } from "./chart.js";
import { colourOf, legend } from "./colours.js";
import { byId, html, onDrag, selectById, setAttributes, svg } from "./dom.js";
import { actionText, clamp, roundTo, shortNumber } from "./format.js";
import { isChoice, leadingRaw } from "./situation.js";
import { setInput } from "./situation_edits.js";
import { askOfBrain, given, on, state } from "./store.js";

const BOX = { left: 34, top: 6, width: 280, height: 190 };
const [WIDTH, HEIGHT] = [320, 214];
const KEY_STEP = 0.02;
const SETTLE_MILLISECONDS = 60; // The map waits for a pause, so that it never holds up an edit.
const ARROWS = new Map([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowDown", [0, -1]],
  ["ArrowUp", [0, 1]],
]);

/** @type {DecisionMap | undefined} */
let shown;

/** @param {number} share */
const across = (share) => BOX.left + share * BOX.width;
/** @param {number} share */
const down = (share) => BOX.top + (1 - share) * BOX.height;

/** @param {Axis} axis */
function valueOn(axis) {
  const input = state.outline.inputs.find(({ name }) => name === axis.input);
  return input && (leadingRaw(input) || 0);
}

/** @param {Axis} axis */
const shareOn = (axis) => clamp(((valueOn(axis) ?? NaN) - axis.lo) / (axis.hi - axis.lo), 0, 1);

/** @param {Axis} axis */
const isSwitch = (axis) =>
  state.outline.inputs.some(({ name, is_switch }) => name === axis.input && is_switch);

/** A boolean is on from half way, and any other switch above 0, as the map shows.
 * @param {Axis} axis @param {number} share */
function goTo(axis, share) {
  const { input, lo, hi } = axis;
  const raw = clamp(roundTo(lo + share * (hi - lo), (hi - lo) / 300), lo, hi);
  setInput(input, axis.is_boolean ? Math.round(raw) : isSwitch(axis) ? Math.ceil(raw) : raw);
}

/** How many cells each is from one of another action, or from the edge. @param {number[][]} rows */
function depths(rows) {
  const depth = rows.map((row) => row.map(() => Infinity));
  const cells = rows.flatMap((row, j) => row.map((_, i) => [i, j]));
  for (const side of [-1, 1]) {
    for (const [i, j] of cells) {
      const beyond = (/** @type {number} */ x, /** @type {number} */ y) =>
        rows[y]?.[x] === rows[j][i] ? depth[y][x] : 0;
      depth[j][i] = Math.min(depth[j][i], 1 + beyond(i, j + side), 0.6 + beyond(i + side, j));
    }
    cells.reverse();
  }
  return depth;
}

/** A shape for each action, with its name where there is room. @param {DecisionMap} map */
function regions(map) {
  const rows = map.winners.map((row) => row.split(" ").map(Number));
  const [last, depth] = [rows.length - 1, depths(rows)];
  const edge = (/** @type {number} */ cell) => clamp((cell - 0.5) / last, 0, 1);
  /** @type {Map<number, { path: string, depth: number, i: number, j: number }>} */
  const found = new Map();
  rows.forEach((row, j) => {
    let start = 0;
    row.forEach((winner, i) => {
      const region = found.get(winner) ?? { path: "", depth: 0, i, j };
      found.set(
        winner,
        depth[j][i] > region.depth ? Object.assign(region, { depth: depth[j][i], i, j }) : region,
      );
      if (row[i + 1] === winner) return;
      region.path += `M${across(edge(start))},${down(edge(j))}H${across(edge(i + 1))}V${down(edge(j + 1))}H${across(edge(start))}Z`;
      start = i + 1;
    });
  });
  const nameOf = (/** @type {number} */ winner) => map.actions[winner - 1];
  const shapes = [...found].map(([winner, { path }]) =>
    svg(
      "path",
      { d: path, fill: colourOf(nameOf(winner)) },
      svg("title", {}, actionText(nameOf(winner))),
    ),
  );
  const labels = [...found]
    .filter(
      ([winner, region]) =>
        (region.depth / last) * BOX.height > 1.3 * actionText(nameOf(winner)).length + 5,
    )
    .map(([winner, { i, j }]) =>
      svg(
        "text",
        { class: "label", x: across(i / last), y: down(j / last) + 4 },
        actionText(nameOf(winner)),
      ),
    );
  return [...shapes, ...labels];
}

/** @param {Axis} x @param {Axis} y */
function axes(x, y) {
  /** @param {string} label @param {number} left @param {number} top @param {string} anchor @param {string} [transform] */
  const text = (label, left, top, anchor, transform) =>
    svg("text", { x: left, y: top, "text-anchor": anchor, transform }, label);
  /** @param {Axis} axis @param {number} raw @param {number} [digits] */
  const tick = (axis, raw, digits) =>
    axis.is_boolean ? String(raw > 0) : shortNumber(raw, digits);
  return [
    text(tick(x, x.lo), across(0), HEIGHT - 4, "start"),
    text(x.input, across(0.5), HEIGHT - 4, "middle"),
    text(tick(x, x.hi), across(1), HEIGHT - 4, "end"),
    text(tick(y, y.lo, 3), BOX.left - 5, down(0), "end"),
    text(y.input, -down(0.5), BOX.left - 8, "middle", "rotate(-90)"),
    text(tick(y, y.hi, 3), BOX.left - 5, down(1) + 9, "end"),
  ];
}

/** With the share of the map that each action wins. @param {DecisionMap} map */
function legendOf({ actions, shares, y }) {
  const percent = (/** @type {Share} */ { share }) => `${Math.round(100 * share) || "<1"}%`;
  const winners = shares.map((each) => {
    const steps = each.steps?.map((step) => `${step.action} ${percent(step)}`).join(", ");
    return { action: each.action, note: percent(each) + (steps ? ` (first ${steps})` : "") };
  });
  const others = y
    ? []
    : actions.filter((action) => !shares.some((each) => each.action === action));
  return [...winners, ...others.map((action) => ({ action }))];
}

function planePicture() {
  const [drawing, pin] = [svg("g"), svg("circle", { class: "pin", r: 5 })];
  const label = "Which action wins. Click, or use the arrow keys, to go to a situation.";
  const node = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, tabindex: 0, role: "application", "aria-label": label },
    drawing,
    pin,
  );
  const pick = (/** @type {PointerEvent} */ event) => {
    const box = node.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top].map(
      (pixels) => (pixels * WIDTH) / box.width,
    );
    if (!shown?.y) return;
    goTo(shown.x, (x - BOX.left) / BOX.width);
    goTo(shown.y, 1 - (y - BOX.top) / BOX.height);
  };
  onDrag(node, (start) => {
    pick(start);
    return (_, __, event) => pick(event);
  });
  node.onkeydown = (event) =>
    ARROWS.get(event.key)?.forEach((step, i) => {
      const axis = i === 0 ? shown?.x : shown?.y;
      event.preventDefault();
      if (axis && step) goTo(axis, (shareOn(axis) || 0) + step * (isSwitch(axis) ? 1 : KEY_STEP));
    });
  return { node, drawing, pin };
}

/** Starts with the two inputs that most actions read. */
function fillChoices() {
  const { inputs } = state.outline;
  const usage = (/** @type {Input} */ input) => (isChoice(input) ? 0 : input.actions.length);
  const names = [...inputs].sort((a, b) => usage(b) - usage(a)).map(({ name }) => name);
  ["map-x", "map-y"].map(selectById).forEach((select, i) => {
    const kept = names.includes(select.value) ? select.value : (names[i] ?? "");
    select.replaceChildren(...inputs.map(({ name }) => html("option", { value: name }, name)));
    if (i === 1) select.append(html("option", { value: "" }, "score"));
    select.value = kept;
  });
  byId("map").hidden = inputs.length === 0;
}

export function startMap() {
  const [plane, showLegend] = [planePicture(), legend(byId("map-legend"))];
  const line = scoreChart(
    byId("map-line"),
    (at) => shown && goTo(shown.x, (at - shown.x.lo) / (shown.x.hi - shown.x.lo)),
  );
  let [drawnFor, timer] = ["", 0];
  const mark = () => {
    const [x, y] = [shown?.x, shown?.y].map((axis) => (axis ? shareOn(axis) : NaN));
    setAttributes(plane.pin, {
      cx: across(x || 0),
      cy: down(y || 0),
      visibility: Number.isNaN(x + y) ? "hidden" : "visible",
    });
    line.mark(shown && valueOn(shown.x));
  };
  const draw = latestOnly(async () => {
    const [x, y] = [selectById("map-x").value, selectById("map-y").value];
    const asked = { x, y: y && y !== x ? y : undefined, situation: given() };
    const key = JSON.stringify([
      state.shape,
      state.outline.name,
      state.status?.revision,
      asked.y,
      { ...asked.situation, [x]: x, [y]: y },
    ]);
    if (key === drawnFor || !x) return;
    const map = (shown = await askOfBrain("map", asked).catch(() => undefined));
    drawnFor = map ? key : "";
    byId("map-plane").hidden = !map?.y;
    byId("map-line").hidden = !map?.scores;
    if (map?.y) plane.drawing.replaceChildren(...regions(map), ...axes(map.x, map.y));
    else if (map)
      line.draw(
        map.x.values,
        map.actions.map((action) => ({ action, scores: map.scores?.[action] ?? [] })),
        map.x.lo,
        map.x.hi,
      );
    showLegend(map ? legendOf(map) : []);
    mark();
  });
  byId("map-plane").append(plane.node);
  byId("map-x").onchange = byId("map-y").onchange = draw;
  on("outline", fillChoices);
  on("touch", mark);
  on("view", () => {
    mark();
    clearTimeout(timer);
    timer = window.setTimeout(draw, SETTLE_MILLISECONDS);
  });
}
