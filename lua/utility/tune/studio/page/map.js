// Which action wins over two inputs, or every score along one.
import { latestOnly } from "./api.js";
import { byId, showText } from "./dom.js";
import { clamp } from "./format.js";
import { axisChoosers, placeOn, situationUnder, sparedNote } from "./map_axes.js";
import { Drawing } from "./map_drawing.js";
import { Picture } from "./map_picture.js";
import { isBare, isBusy, isEditing, on, state } from "./store.js";
import { Suggestion } from "./suggestion.js";

const SETTLE_MILLISECONDS = 60; // The map waits for a pause, so that it never holds up an edit.
const MOMENT_NOTE = "The map leaves out this moment's timers, claims and draws.";

/** @typedef {import("./map_axes.js").Source} Source */

/** @type {Source[]} What is chosen for the axes. */
let sources = [];
/** @type {{ sources: Source[], suggestion: Suggestion, map?: DecisionMap, problem?: string } | undefined} */
let shown;
/** @type {Cell | undefined} The cell that was clicked, until the situation has gone there. */
let picked;
/** Presses of the arrow keys, which wait for a map that holds. */
let steps = [0, 0];
let timer = 0;

const isVisible = () => !byId("map").hidden;

/** @param {Source[]} axes */
const areChosen = (axes) =>
  axes.length === sources.length && axes.every(({ name }, i) => name === sources[i].name);

const holds = () => shown !== undefined && shown.suggestion.holds && areChosen(shown.sources);

/** @param {DecisionMap} map */
const axesOf = ({ x, y }) => (y ? [x, y] : [x]);

/** Where the situation is along each axis; -1 if it is on no step. @param {DecisionMap} map */
const placesOn = (map) => axesOf(map).map((axis, i) => placeOn(axis, sources[i]));

const move = latestOnly(async () => {
  const { map, suggestion } = shown ?? {};
  const [cell, by] = [picked, steps];
  picked = undefined;
  if (!map || !suggestion || !holds()) return;
  steps = [0, 0];
  const axes = axesOf(map);
  if (!cell && axes.every((_, i) => by[i] === 0)) return;
  const places = cell ?? placesOn(map).map((place, i) => place + by[i]);
  const changes = axes.map(({ input, values }, i) => {
    return { input, value: values[clamp(places[i], 0, values.length - 1)] };
  });
  await suggestion.follow(changes.reverse());
});

const picture = new Picture(
  byId("map-picture"),
  byId("map-legend"),
  (cell) => {
    picked = cell;
    move();
  },
  (by) => {
    steps = steps.map((sum, i) => sum + by[i]);
    move();
  },
);

/** @returns {Cell | undefined} */
function pinnedCell() {
  const [i = -1, j = 0] = shown?.map && areChosen(shown.sources) ? placesOn(shown.map) : [];
  return i >= 0 && j >= 0 ? [i, j] : undefined;
}

function mark() {
  const notes = isBare()
    ? ["This moment has no values to map."]
    : [shown?.problem, state.moment && MOMENT_NOTE, ...sources.map(sparedNote)];
  picture.mark(state.moment && !shown?.suggestion.isFresh ? undefined : pinnedCell());
  for (const id of ["map-picture", "map-legend"]) shown?.suggestion.mark(byId(id), !holds());
  byId("map").classList.toggle("bare", isBare());
  showText(
    byId("map-note"),
    sources.length > 0 ? notes.filter(Boolean).join(" ") : "This brain has no inputs to map.",
  );
}

const draw = latestOnly(async () => {
  const isOpening = state.outline.name !== state.brain;
  if (isOpening || sources.length === 0 || (holds() && shown?.suggestion.isFresh)) return;
  const asked = { sources, suggestion: new Suggestion(situationUnder(sources)) };
  const [x, y] = sources.map(({ name }) => name);
  const answer = await asked.suggestion
    .ask("map", { x, y }, () => isVisible() && areChosen(asked.sources))
    .then(
      (map) => map && { map },
      (problem) => ({ map: undefined, problem: problem.message }),
    );
  if (!answer || !asked.suggestion.holds) return;
  shown = { ...asked, ...answer };
  picture.show(answer.map && new Drawing(answer.map, pinnedCell()));
  mark();
  if (answer.map) move();
  else steps = [0, 0];
});

const chosenAxes = axisChoosers(update);

/** Draws it anew after a pause, unless it is hidden. */
function update() {
  clearTimeout(timer);
  if (!isVisible() || !state.view) return;
  sources = chosenAxes();
  mark();
  timer = window.setTimeout(
    () => (isBusy() || isEditing() ? update() : draw()),
    SETTLE_MILLISECONDS,
  );
}

export function startMap() {
  let wasVisible = false;
  new ResizeObserver(() => {
    if (isVisible() && !wasVisible) setTimeout(update);
    wasVisible = isVisible();
  }).observe(byId("map"));
  on("outline", () => {
    [shown, sources, steps] = [undefined, [], [0, 0]];
    picture.show(undefined);
  });
  on("touch", mark);
  on("view", update);
}
