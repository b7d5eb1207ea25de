// A moment from above: the agent and its candidates where they stood, coloured by score or by a term.
import { showCandidate } from "./actions.js";
import { latestOnly } from "./api.js";
import { drawGround, heat } from "./above_picture.js";
import { byId, html, selectById, setOptions, setText, showText } from "./dom.js";
import {
  counted,
  outcomeText,
  scoreText,
  shortNumber,
  statusText,
  candidateText,
} from "./format.js";
import { askOfBrain, on, state } from "./store.js";
import { tabs } from "./tabs.js";

const SETTLE_MILLISECONDS = 60; // It waits for a pause, so that it never holds up an edit.
const [ALL, SCORE, RECORDED] = ["", "score", "recorded"];

/** @type {Above | undefined} */
let shown;
/** The action and the measure that the designer has chosen, which a moment may lack. */
const chosen = { action: /** @type {string | undefined} */ (undefined), measure: SCORE };

/** @param {string} id @param {[value: string, label: string][]} choices @param {string[]} wanted Best first. */
function fillChooser(id, choices, wanted) {
  const select = selectById(id);
  setOptions(select, choices);
  select.value =
    wanted.find((value) => choices.some((choice) => choice[0] === value)) ?? choices[0][0];
  select.hidden = choices.length < 2;
  return select.value;
}

/** Of a target that several actions share, the candidate that stands highest. @param {Above} above */
function candidatesShown({ placed }) {
  const actions = [...new Set(placed.map(({ action }) => action))].sort();
  const named = actions.map((action) => /** @type {[string, string]} */ ([`:${action}`, action]));
  const action = fillChooser(
    "above-action",
    actions.length > 1 ? [[ALL, "all actions"], ...named] : named,
    [chosen.action ?? ALL],
  );
  const own = placed.filter((each) => action === ALL || `:${each.action}` === action);
  return [...new Map(own.reverse().map((each) => [each.place, each])).values()].reverse();
}

/** @param {Placed[]} candidates @returns {{ read: (each: Placed) => number | undefined, most: number }} */
function measureOf(candidates) {
  const terms = [...new Set(candidates.flatMap((each) => each.terms.map(({ name }) => name)))];
  /** @type {[string, string][]} */
  const choices = [
    [SCORE, "score"],
    ...terms.map((name) => /** @type {[string, string]} */ ([`:${name}`, name])),
  ];
  if (state.scores?.recorded?.differs) choices.splice(1, 0, [RECORDED, "score in the game"]);
  const measure = fillChooser("above-measure", choices, [chosen.measure]);
  if (measure.startsWith(":"))
    return {
      read: (each) => each.terms.find(({ name }) => `:${name}` === measure)?.score,
      most: 1,
    };
  const read = (/** @type {Placed} */ each) => (measure === SCORE ? each : each.was)?.score;
  return { read, most: Math.max(0, ...candidates.map((each) => read(each) ?? 0)) || 1 };
}

/** The two coordinates along which things are most spread out, and which way is up.
 * @param {Above} above @returns {import("./above_picture.js").Plane} */
function planeOf({ axes, placed }) {
  const spread = (/** @type {number} */ axis) =>
    Math.max(...placed.map(({ at }) => at[axis])) - Math.min(...placed.map(({ at }) => at[axis]));
  const pairs =
    axes.length < 3
      ? [[0, 1]]
      : [
          [0, 1],
          [0, 2],
          [1, 2],
        ];
  const choices = pairs.flatMap(([x, y]) =>
    ["↓", "↑"].map(
      (arrow) =>
        /** @type {[string, string]} */ ([
          `${x}${y}${arrow}`,
          `${axes[x]} → ${axes[y] ?? ""} ${arrow}`,
        ]),
    ),
  );
  const [x, y] = pairs.reduce((a, b) =>
    spread(b[0]) * spread(b[1]) > spread(a[0]) * spread(a[1]) ? b : a,
  );
  const value = fillChooser("above-plane", choices, [
    selectById("above-plane").dataset.chosen ?? "",
    `${x}${y}↓`,
  ]);
  return { x: Number(value[0]), y: Number(value[1]), isUp: value[2] === "↑" };
}

/** @param {Placed | undefined} candidate */
function listTerms(candidate) {
  /** @param {string} tag @param {string[]} cells */
  const row = (tag, cells) =>
    html("tr", {}, ...cells.map((cell) => html(tag === "th" ? "th" : "td", {}, cell)));
  const rows = candidate && [
    row("th", [
      candidateText(candidate),
      statusText(candidate, state.scores?.report),
      scoreText(candidate.score),
    ]),
    ...candidate.terms.map(({ name, raw, score }) =>
      row("td", [
        name,
        raw !== undefined ? shortNumber(raw) : score === undefined ? "not recorded" : "",
        scoreText(score),
      ]),
    ),
  ];
  byId("above-terms").replaceChildren(...(rows ?? []));
}

/** @param {Above | undefined} above */
function absenceOf(above) {
  if (!state.moment) return "Pick a moment of the game, to see where its candidates stood.";
  if (!above || above.placed.length > 0) return undefined;
  return above.unplaced > 0
    ? "The trace has no positions for these targets. Give the agent and its targets the fields that the brain's position names."
    : "No candidate of this moment has a target.";
}

function draw() {
  const absence = absenceOf(shown);
  showText(byId("above-absence"), absence);
  byId("above-content").hidden = Boolean(absence) || !shown;
  if (absence || !shown) return;
  const candidates = candidatesShown(shown);
  const { read, most } = measureOf(candidates);
  const report = state.scores?.report;
  const isFirstStep = (/** @type {Placed} */ each) =>
    each.action === report?.action && each.target === report.target;
  const winners = shown.placed.filter(
    (each) => each.status === "chosen" || (report?.purpose && isFirstStep(each)),
  );
  const picked = shown.placed.find(({ key }) => key === state.picked);
  drawGround(byId("above-picture"), {
    plane: planeOf(shown),
    agent: shown.agent,
    all: shown.placed,
    candidates,
    shareOf: (each) => (read(each) ?? NaN) / most,
    labelOf: (each) =>
      `${candidateText(each)}: ${outcomeText({ score: read(each), status: each.status })}`,
    winners,
    recorded: shown.placed.filter(
      ({ key }) => state.scores?.recorded?.changed && key === state.scores.recorded.key,
    ),
    picked,
    onPick: showCandidate,
  });
  setText(byId("above-most"), shortNumber(most, 3));
  listTerms(picked ?? winners[0]);
  const notes = [
    report?.action !== undefined &&
      winners.length === 0 &&
      `The winner, ${report.action}, has no target.`,
    !shown.agent && "The agent's position was not recorded.",
    shown.unplaced > 0 && `${counted(shown.unplaced, "candidate")} had no position.`,
    shown.omitted > 0 && `The worst ${counted(shown.omitted, "candidate")} are not drawn.`,
  ];
  showText(byId("above-note"), notes.filter(Boolean).join(" "));
}

let fetchedFor = "";
/** @type {string | undefined} */
let drawnPick;

const numbersNow = () => `${state.shape} ${state.view?.status.revision}`;

/** It comes in parts, which must all be of the same numbers. @param {Line} moment */
async function gather(moment) {
  const numbers = numbersNow();
  const whole = await askOfBrain("above", { moment });
  for (let part = whole; part.done !== undefined && numbers === numbersNow();) {
    part = await askOfBrain("above", { moment, done: part.done });
    whole.placed.push(...part.placed);
    whole.unplaced += part.unplaced;
  }
  return whole;
}

const fetchAbove = latestOnly(async () => {
  const [line, numbers] = [state.moment?.line, numbersNow()];
  const key = JSON.stringify([line, numbers]);
  const found = key === fetchedFor ? shown : line && (await gather(line).catch(() => undefined));
  if (numbers !== numbersNow()) return;
  shown = found;
  if (key !== fetchedFor || state.picked !== drawnPick) draw();
  [fetchedFor, drawnPick] = [key, state.picked];
});

export function startAbove() {
  let [timer, isChosen] = [0, false];
  const show = tabs(["map", "above"], () => {
    isChosen = true;
    fetchAbove();
  });
  show("map");
  byId("above-scale").style.background =
    `linear-gradient(to right, ${[0, 0.25, 0.5, 0.75, 1].map(heat)})`;
  byId("above-action").onchange = () => (
    (chosen.action = selectById("above-action").value),
    draw()
  );
  byId("above-measure").onchange = () => (
    (chosen.measure = selectById("above-measure").value),
    draw()
  );
  byId("above-plane").onchange = () => (
    (byId("above-plane").dataset.chosen = selectById("above-plane").value),
    draw()
  );
  on("view", () => {
    const hasTargets =
      state.moment && state.scores?.report.candidates.some(({ target }) => target !== undefined);
    if (!state.moment) show("map");
    else if (!isChosen && hasTargets) show("above");
    clearTimeout(timer);
    if (!byId("above").hidden) timer = window.setTimeout(fetchAbove, SETTLE_MILLISECONDS);
  });
}
