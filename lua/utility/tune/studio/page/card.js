// The card of a group or an action, with its tree of terms.
import { tint } from "./colours.js";
import { curvePicture } from "./curve.js";
import { html, setAttributes, setText, showText, wrapping } from "./dom.js";
import { scoreText, shortNumber, statusText, targetText } from "./format.js";
import { paramField, paramSlider, varyingNote } from "./number.js";
import { isListed, state } from "./store.js";

/** An advert of the game may have other terms than its namesake here.
 * @param {Term[]} terms @returns {Part<TermScore[] | undefined>} */
function termList(terms) {
  const parts = terms.map(termPart);
  return {
    node: html("div", { class: "terms" }, ...parts.map((part) => part.node)),
    update: (scored) =>
      parts.forEach((part, i) =>
        part.update(scored?.[i]?.name === terms[i].name ? scored[i] : undefined),
      ),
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
      html("b", {}, ...wrapping(term.name)),
      html("span", { class: "quiet" }, kind !== term.name && kind),
      score,
    ),
    picture?.node,
    numbers.length > 0 && html("div", { class: "params" }, ...numbers),
  );
  return {
    node: children ? html("div", { class: "nested" }, own, children.node) : own,
    update(scored) {
      const isUnrecorded = state.scores?.recorded && scored?.error !== undefined;
      setText(score, isUnrecorded ? "not recorded" : scoreText(scored?.score));
      score.classList.toggle("warn", Boolean(isUnrecorded));
      score.classList.toggle("bad", scored?.score === 0 && !isUnrecorded);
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
  const target = candidate && isListed(candidate) ? targetText(candidate.target) : "";
  const parts = isAction(card)
    ? [target, card.advert !== undefined && "advert", card.means && "means", methodOf(card)]
    : ["group", candidate && `as in ${candidate.action} ${target}`.trim()];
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

/** @typedef {Part<Candidate | undefined> & { fill(): void, fold?: HTMLElement }} CardPart */

/** What became of a candidate. A moment has no candidate for an advert that was not on offer.
 * @param {Card} card @param {Candidate | undefined} candidate */
function verdictOf(card, candidate) {
  if (candidate) return statusText(candidate, state.scores?.report);
  const isDecision = state.moment?.is_known && !state.moment.is_forced;
  return isDecision && isAction(card) && card.advert !== undefined && "not on offer";
}

/** It has only its heading until it is filled. @param {Card} card @returns {CardPart} */
export function cardPart(card) {
  const sliders = card.numbers
    .filter((param) => param.is_slider)
    .flatMap((param) => [paramField(param), paramSlider(param)]);
  const [status, score, about] = [
    html("span", { class: "pill" }),
    html("b", { class: "figure score" }),
    html("span", { class: "quiet about" }),
  ];
  const fold = isAction(card)
    ? undefined
    : html("button", { class: "plain fold", "aria-label": `Actions of ${card.name}` });
  const header = html(
    "header",
    {},
    fold,
    html("h3", { class: isAction(card) && "key" }, ...wrapping(card.name)),
    about,
    ...sliders.map((part) => part.node),
    status,
    score,
  );
  const node = html("article", { class: "card", "aria-label": card.name, tabindex: -1 }, header);
  if (isAction(card)) tint(node, card.name);
  else node.classList.add("group");
  node.style.setProperty("--depth", String(card.groups.length));
  /** @type {Part<Candidate | undefined> | undefined} */
  let body;
  /** @type {Candidate | undefined} */
  let shown;
  return {
    node,
    fold,
    fill() {
      if (body) return;
      node.append((body = cardBody(card)).node);
      body.update(shown);
    },
    update(candidate) {
      const isSummed = isAction(card) || fold?.getAttribute("aria-expanded") === "false";
      shown = candidate;
      setText(about, summaryOf(card, candidate));
      showText(status, isSummed && verdictOf(card, candidate));
      showText(score, isSummed && scoreText(candidate?.score));
      setAttributes(node, { "data-status": isSummed && candidate?.status });
      for (const part of sliders) part.update();
      body?.update(candidate);
    },
  };
}
