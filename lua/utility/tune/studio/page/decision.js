// The winner and the ranked scores. At a moment, the game's stand beside them wherever they differ.
import { showCandidate } from "./actions.js";
import { chainPart } from "./chain.js";
import { tint } from "./colours.js";
import {
  button,
  byId,
  html,
  keyedList,
  lineList,
  setAttributes,
  setText,
  showText,
} from "./dom.js";
import {
  actionText,
  counted,
  outcomeText,
  scoreText,
  shortNumber,
  STATUS_TEXT,
  statusText,
  candidateText,
} from "./format.js";
import { isBare, isListed, on, state } from "./store.js";
import { toggleWhyNot } from "./why_not.js";

/** @param {Partial<Step>} step */
const nameOf = ({ action, target }) =>
  action && isListed({ action, target }) ? candidateText({ action, target }) : actionText(action);

/** A means' score competes with no other. @param {Outcome | undefined} outcome */
const lengthOf = (outcome) => (outcome?.status === "means" ? 0 : (outcome?.score ?? 0));

/** The score that fills a bar. */
let full = 1;

/** @param {Candidate} candidate */
function noteOf(candidate) {
  const status = statusText(candidate, state.scores?.report);
  const usual = status === STATUS_TEXT.chosen || status === STATUS_TEXT.lost;
  const chance = candidate.chance !== undefined && `${Math.round(100 * candidate.chance)}% chance`;
  const momentum = candidate.momentum && `+${shortNumber(candidate.momentum, 2)} momentum`;
  return chance || (usual ? momentum || "" : status);
}

/** @param {Candidate} candidate @returns {Part<Candidate>} */
function bar(candidate) {
  const name = button("", () => showCandidate(candidate), { class: "name" });
  const why = button("why not?", () => toggleWhyNot(candidate.action), {
    class: "plain",
    "aria-label": `Why not ${candidate.action}?`,
  });
  const [fill, tick, chain] = [html("i"), html("b"), chainPart()];
  const [note, was, score] = ["quiet", "was figure", "now figure"].map((kind) =>
    html("span", { class: kind }),
  );
  const node = html(
    "li",
    {},
    name,
    note,
    why,
    was,
    score,
    html("div", { class: "bar" }, fill, tick),
    chain.node,
  );
  return {
    node,
    update(next) {
      candidate = next;
      const { report, recorded } = /** @type {Scores} */ (state.scores);
      setText(name, nameOf(next));
      setAttributes(name, {
        title: `Show the curves of ${nameOf(next)}`,
        disabled: next.has_no_card,
      });
      setText(note, noteOf(next));
      setAttributes(note, { title: noteOf(next) });
      showText(was, next.differs && `${next.was ? outcomeText(next.was) : "new"} →`);
      setAttributes(was, { title: "In the game" });
      setText(score, scoreText(next.score ?? (next.differs ? undefined : next.was?.score)));
      setAttributes(tint(node, next.action), {
        "data-status": next.status,
        "data-was-chosen": next.key === recorded?.key,
        "aria-current": next.key === state.picked && "true",
      });
      chain.update(next);
      why.hidden =
        next.action === report.action ||
        next.action === report.purpose ||
        Boolean(next.has_no_card);
      fill.style.width = `${(100 * lengthOf(next)) / full}%`;
      tick.hidden = !next.differs || next.was?.score === undefined;
      tick.style.left = `${(100 * lengthOf(next.was)) / full}%`;
    },
  };
}

/** @param {string} id @param {string} label Of the line, when there are two. */
function choiceLine(id, label) {
  const [name, score] = [html("span", { class: "key" }), html("span", { class: "figure quiet" })];
  byId(id).append(name, score);
  return (/** @type {Choice} */ choice, /** @type {boolean} */ isOneOfTwo) => {
    const purpose =
      choice.plan && choice.plan.length > 1
        ? `, for ${nameOf(choice.plan[choice.plan.length - 1])}`
        : "";
    setText(tint(name, choice.purpose ?? choice.action), nameOf(choice) + purpose);
    setText(score, scoreText(choice.score));
    setAttributes(byId(id), { "data-label": isOneOfTwo && label });
  };
}

/** @param {Scores} scores @returns {string[]} */
function notesOf({ report, recorded }) {
  if (state.moment?.is_forced) return ["The game forced this action, so nothing was scored."];
  if (!recorded)
    return report.selector === "best"
      ? []
      : [`This is the best. In the game, the ${report.selector} selector chooses.`];
  const how =
    recorded.selector === "custom"
      ? "Its own selector chose."
      : `Its ${recorded.selector} selector drew this.`;
  return [
    ...(recorded.carries_on
      ? ["It was committed, and carried on with the score that it began with."]
      : []),
    ...(recorded.selector === "best" || recorded.carries_on ? [] : [how]),
    ...recorded.notes,
  ];
}

export function startDecision() {
  const showBars = keyedList(
    byId("ranking"),
    (/** @type {Candidate} */ each) => `${each.key} ${each.action}`,
    bar,
  );
  const [showRecorded, showWinner] = [
    choiceLine("recorded", "In the game"),
    choiceLine("winner", "Now"),
  ];
  const [showNotes, chain] = [lineList(byId("decision-notes")), chainPart()];
  byId("recorded").after(chain.node);
  on("view", () => {
    setAttributes(document.body, { "data-unscored": state.view?.problem !== undefined });
    if (!state.scores) return;
    const { report, recorded } = state.scores;
    const isDouble = Boolean(recorded?.differs);
    const isAsRecorded = recorded && (!isDouble || (recorded.carries_on && !recorded.changed));
    byId("recorded").hidden = !isDouble;
    if (recorded) showRecorded(recorded, true);
    chain.update(recorded?.changed ? recorded : undefined);
    showWinner(isAsRecorded ? recorded : report, isDouble);
    showNotes(notesOf(state.scores));
    full = Math.max(
      1,
      ...report.candidates.flatMap((each) => [lengthOf(each), lengthOf(each.was)]),
    );
    showBars(report.candidates);
    showText(
      byId("omitted"),
      report.omitted > 0 && `${counted(report.omitted, "more target")} not listed.`,
    );
    setAttributes(byId("pin-scenario"), {
      disabled: isBare(),
    });
  });
}
