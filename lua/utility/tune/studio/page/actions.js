// A card for each action, with its tree of terms.
import { tint } from "./colours.js";
import { curvePicture } from "./curve.js";
import { byId, html, inputById, setAttributes, setText, showText } from "./dom.js";
import { scoreText, shortNumber, STATUS_TEXT, targetText } from "./format.js";
import { paramField, paramSlider } from "./number.js";
import { on, state } from "./store.js";

const EAGER_CARDS = 24; // Later ones are filled in when they are scrolled to.

/** @type {Map<string, Part<Candidate | undefined>>} */
let cards = new Map();
/** @type {Part<void>[]} */
let brainFields = [];

/** @param {Term[]} terms @returns {Part<TermScore[] | undefined>} */
function termList(terms) {
  const parts = terms.map(termPart);
  return {
    node: html("div", { class: "terms" }, ...parts.map((part) => part.node)),
    update: (scored) => parts.forEach((part, i) => part.update(scored?.[i])),
  };
}

/** @param {Term} term @returns {Part<TermScore | undefined>} */
function termPart(term) {
  const { curve } = term;
  const fields = term.numbers.map((param) => paramField(param, curve));
  const picture = curve && curvePicture(curve, term.numbers, term.name);
  const children = term.terms.length > 0 ? termList(term.terms) : undefined;
  const kind = curve ? (curve.invert ? "inverted " : "") + curve.kind : term.aggregator;
  const score = html("span", { class: "figure score" });
  const own = html(
    "div",
    { class: "term" },
    html(
      "div",
      { class: "title", title: `${term.name}: ${kind}` },
      html("b", {}, term.name),
      html("span", { class: "quiet" }, kind !== term.name && kind),
      score,
    ),
    picture?.node,
    fields.length > 0 && html("div", { class: "params" }, ...fields.map((field) => field.node)),
  );
  return {
    node: children ? html("div", { class: "group" }, own, children.node) : own,
    update(scored) {
      setText(score, scoreText(scored?.score));
      score.classList.toggle("bad", scored?.score === 0);
      picture?.update(scored);
      children?.update(scored?.terms);
      for (const field of fields) field.update();
    },
  };
}

/** @param {Action} action */
function summaryOf(action) {
  const how = action.fallback
    ? "fallback"
    : action.terms.length > 1 && `${action.aggregator} of ${action.terms.length}`;
  return [how, ...action.gates].filter(Boolean).join(" · ");
}

/** @param {Candidate | undefined} candidate */
function goalsText(candidate) {
  const goals = candidate?.goals?.filter((goal) => goal.predicted !== undefined) ?? [];
  return goals
    .map(
      (goal) => `${goal.name} ${shortNumber(goal.now, 3)} → ${shortNumber(goal.predicted ?? 0, 3)}`,
    )
    .join(" · ");
}

/** @param {Action} action @returns {Part<Candidate | undefined>} */
function cardBody(action) {
  const shown = action.numbers
    .filter((param) => !param.is_slider && !param.is_folded)
    .map((param) => paramField(param));
  const rest = action.numbers.filter((param) => param.is_folded).map((param) => paramField(param));
  const [terms, goals] = [termList(action.terms), html("span", { class: "quiet" })];
  const more = html(
    "details",
    {},
    html("summary", {}, "More"),
    html("div", { class: "params" }, ...rest.map((field) => field.node)),
  );
  const footer = html(
    "footer",
    { class: "params" },
    ...shown.map((field) => field.node),
    rest.length > 0 && more,
    goals,
  );
  return {
    node: html("div", {}, terms.node, footer),
    update(candidate) {
      terms.update(candidate?.terms);
      showText(goals, goalsText(candidate) && `Goals after it: ${goalsText(candidate)}`);
      for (const field of [...shown, ...rest]) field.update();
    },
  };
}

/** @param {Action} action @param {number} place @returns {Part<Candidate | undefined>} */
function card(action, place) {
  const sliders = action.numbers
    .filter((param) => param.is_slider)
    .flatMap((param) => [paramField(param), paramSlider(param)]);
  const [status, score, about] = [
    html("span", { class: "pill" }),
    html("b", { class: "figure score" }),
    html("span", { class: "quiet grow" }),
  ];
  const header = html(
    "header",
    {},
    html("h3", { class: "key" }, action.name),
    about,
    ...sliders.map((part) => part.node),
    status,
    score,
  );
  const node = tint(
    html("article", { class: "card", "aria-label": action.name, tabindex: -1 }, header),
    action.name,
  );
  /** @type {Part<Candidate | undefined> | undefined} */
  let body;
  const fill = () => node.append((body ??= cardBody(action)).node);
  if (place < EAGER_CARDS) fill();
  else
    new IntersectionObserver((entries, observer) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      fill();
      update();
    }).observe(node);
  return {
    node,
    update(candidate) {
      const isListed = candidate?.target !== undefined && action.name in state.situation.targets;
      setText(
        about,
        [isListed && targetText(candidate.target), summaryOf(action)].filter(Boolean).join(" · "),
      );
      setText(status, STATUS_TEXT[candidate?.status ?? ""] ?? "");
      setText(score, scoreText(candidate?.score));
      setAttributes(node, { "data-status": candidate?.status });
      for (const part of sliders) part.update();
      body?.update(candidate);
    },
  };
}

function update() {
  /** @type {Map<string, Candidate>} */
  const shown = new Map();
  for (const candidate of state.scores?.report.candidates ?? []) {
    const isPicked =
      candidate.action === state.picked?.action && candidate.index === state.picked.index;
    if (isPicked || !shown.has(candidate.action)) shown.set(candidate.action, candidate);
  }
  for (const [name, part] of cards) part.update(shown.get(name));
  for (const field of brainFields) field.update();
}

/** @param {Term[]} terms @returns {string[]} */
const namesIn = (terms) =>
  terms.flatMap((term) => [term.name, term.curve?.input ?? "", ...namesIn(term.terms)]);

function filter() {
  const wanted = inputById("action-filter").value.trim().toLowerCase();
  for (const action of state.outline.actions) {
    const names = [action.name, ...action.gates, ...namesIn(action.terms)];
    const part = cards.get(action.name);
    if (part) part.node.hidden = !names.some((name) => name.toLowerCase().includes(wanted));
  }
}

function build() {
  cards = new Map(state.outline.actions.map((action, place) => [action.name, card(action, place)]));
  brainFields = state.outline.numbers.map((param) => paramField(param));
  const whole = html(
    "article",
    { class: "card" },
    html("header", {}, html("h3", {}, "Whole brain")),
    html("footer", { class: "params" }, ...brainFields.map((field) => field.node)),
  );
  byId("cards").replaceChildren(...[...cards.values()].map((part) => part.node), whole);
  filter();
}

/** Scrolls to a candidate's action, and marks its curves at that candidate's inputs. @param {Candidate} candidate */
export function showCandidate(candidate) {
  state.picked = candidate;
  inputById("action-filter").value = "";
  filter();
  update();
  cards.get(candidate.action)?.node.scrollIntoView({ block: "nearest" });
}

export function startActions() {
  inputById("action-filter").oninput = filter;
  on("outline", build);
  on("view", update);
}
