// A card for each group and each action, with its tree of terms.
import { tint } from "./colours.js";
import { curvePicture } from "./curve.js";
import { byId, html, inputById, setAttributes, setText, showText } from "./dom.js";
import { scoreText, shortNumber, statusText, targetText } from "./format.js";
import { paramField, paramSlider, varyingNote } from "./number.js";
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

/** @param {Curve | undefined} curve @returns {Varying[]} */
const varyingEnds = (curve) =>
  Object.entries({ min: curve?.lo, max: curve?.hi }).flatMap(([key, input]) =>
    typeof input === "string" ? [{ key, input }] : [],
  );

/** @param {Term} term @returns {Part<TermScore | undefined>} */
function termPart(term) {
  const { curve } = term;
  const fields = term.numbers.map((param) => paramField(param, curve));
  const numbers = [...fields.map((field) => field.node), ...varyingEnds(curve).map(varyingNote)];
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
    numbers.length > 0 && html("div", { class: "params" }, ...numbers),
  );
  return {
    node: children ? html("div", { class: "nested" }, own, children.node) : own,
    update(scored) {
      setText(score, scoreText(scored?.score));
      score.classList.toggle("bad", scored?.score === 0);
      picture?.update(scored);
      children?.update(scored?.terms);
      for (const field of fields) field.update();
    },
  };
}

/** @param {Card} card @returns {card is Action} */
const isAction = (card) => "aggregator" in card;

/** How an action's terms combine, with those of its groups. @param {Action} action */
function methodOf({ fallback, aggregator, terms, terms_before }) {
  const count = terms_before + terms.length;
  return fallback ? "fallback" : count > 1 && `${aggregator} of ${count}`;
}

/** A group's terms may differ from one candidate to the next, so it says whose it shows.
 * @param {Card} card @param {Candidate | undefined} candidate */
function summaryOf(card, candidate) {
  const isListed = candidate?.target !== undefined && candidate.action in state.situation.targets;
  const target = isListed ? targetText(candidate.target ?? "") : "";
  const parts = isAction(card)
    ? [target, card.means && "means", methodOf(card)]
    : ["group", candidate && card.terms.length > 0 && `as in ${candidate.action} ${target}`.trim()];
  const place = card.groups.length > 0 && `in ${card.groups.join(" › ")}`;
  return [...parts, place, ...card.gates].filter(Boolean).join(" · ");
}

/** @param {Card} card @param {Candidate | undefined} candidate */
function inheritedText(card, candidate) {
  if (!isAction(card)) return "";
  const terms = candidate?.terms?.slice(0, card.terms_before) ?? [];
  const scores = terms.map((term) => `${term.name} ${scoreText(term.score)}`.trim());
  return [...scores, ...card.inherited].join(" · ");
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

/** @param {Card} card @returns {Part<Candidate | undefined>} */
function cardBody(card) {
  const shown = card.numbers
    .filter((param) => !param.is_slider && !param.is_folded)
    .map((param) => paramField(param));
  const rest = card.numbers.filter((param) => param.is_folded).map((param) => paramField(param));
  const terms = termList(card.terms);
  const [inherited, goals] = [html("span", { class: "quiet" }), html("span", { class: "quiet" })];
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
    ...card.varying.map(varyingNote),
    rest.length > 0 && more,
    inherited,
    goals,
  );
  return {
    node: html("div", {}, terms.node, footer),
    update(candidate) {
      const [shared, after] = [inheritedText(card, candidate), goalsText(candidate)];
      terms.update(candidate?.terms?.slice(card.terms_before));
      showText(inherited, shared && `From its groups: ${shared}`);
      showText(goals, isAction(card) && after && `Goals after it: ${after}`);
      for (const field of [...shown, ...rest]) field.update();
    },
  };
}

/** @param {Card} card @param {number} place @returns {Part<Candidate | undefined>} */
function cardPart(card, place) {
  const sliders = card.numbers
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
    html("h3", { class: isAction(card) && "key" }, card.name),
    about,
    ...sliders.map((part) => part.node),
    ...(isAction(card) ? [status, score] : []),
  );
  const node = html("article", { class: "card", "aria-label": card.name, tabindex: -1 }, header);
  if (isAction(card)) tint(node, card.name);
  else node.classList.add("group");
  node.style.setProperty("--depth", String(card.groups.length));
  /** @type {Part<Candidate | undefined> | undefined} */
  let body;
  const fill = () => node.append((body ??= cardBody(card)).node);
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
      setText(about, summaryOf(card, candidate));
      setText(status, candidate ? statusText(candidate, state.scores?.report) : "");
      setText(score, scoreText(candidate?.score));
      setAttributes(node, { "data-status": isAction(card) && candidate?.status });
      for (const part of sliders) part.update();
      body?.update(candidate);
    },
  };
}

function update() {
  /** @type {Map<string, Candidate>} */
  const shown = new Map();
  const groupsOf = new Map(state.outline.actions.map(({ name, groups }) => [name, groups]));
  const all = state.scores?.report.candidates ?? [];
  // A means is listed where it is usable only after its targets that are not.
  const usable = new Set(
    all.filter(({ status }) => status === "means").map(({ action }) => action),
  );
  const isIdle = (/** @type {Candidate} */ each) =>
    usable.has(each.action) && each.status !== "means";
  for (const candidate of [...all.filter((each) => !isIdle(each)), ...all.filter(isIdle)]) {
    const isPicked =
      candidate.action === state.picked?.action && candidate.index === state.picked.index;
    for (const name of [candidate.action, ...(groupsOf.get(candidate.action) ?? [])])
      if (isPicked || !shown.has(name)) shown.set(name, candidate);
  }
  for (const [name, part] of cards) part.update(shown.get(name));
  for (const field of brainFields) field.update();
}

/** @param {Term[]} terms @returns {string[]} */
const namesIn = (terms) =>
  terms.flatMap((term) => [term.name, term.curve?.input ?? "", ...namesIn(term.terms)]);

/** A group that matches shows all that is in it, and whatever is shown keeps its groups. */
function filter() {
  const wanted = inputById("action-filter").value.trim().toLowerCase();
  const all = [...state.outline.groups, ...state.outline.actions];
  const matches = (/** @type {Card} */ { name, gates, terms }) =>
    [name, ...gates, ...namesIn(terms)].some((each) => each.toLowerCase().includes(wanted));
  const found = new Set(all.filter(matches).map((card) => card.name));
  const paths = all.map((card) => [...card.groups, card.name]);
  const shown = new Set(paths.filter((path) => path.some((name) => found.has(name))).flat());
  for (const [name, part] of cards) part.node.hidden = !shown.has(name);
}

function build() {
  const { groups, actions, varying } = state.outline;
  const byName = new Map([...groups, ...actions].map((card) => [card.name, card]));
  const inOrder = new Set(actions.flatMap((action) => [...action.groups, action.name]));
  const listed = [...inOrder].flatMap((name) => byName.get(name) ?? []);
  cards = new Map(listed.map((card, place) => [card.name, cardPart(card, place)]));
  brainFields = state.outline.numbers.map((param) => paramField(param));
  const whole = html(
    "article",
    { class: "card" },
    html("header", {}, html("h3", {}, "Whole brain")),
    html(
      "footer",
      { class: "params" },
      ...brainFields.map((field) => field.node),
      ...varying.map(varyingNote),
    ),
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
