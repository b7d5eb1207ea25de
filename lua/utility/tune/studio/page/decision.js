// The winner and the ranked scores.
import { showCandidate } from "./actions.js";
import { tint } from "./colours.js";
import { button, byId, html, keyedList, setAttributes, setText, showText } from "./dom.js";
import {
  actionText,
  scoreText,
  shortNumber,
  STATUS_TEXT,
  statusText,
  targetText,
} from "./format.js";
import { on, state } from "./store.js";
import { toggleWhyNot } from "./why_not.js";

const MOST_BARS = 40;

/** A target is named only where there is a list of them. @param {{ action?: string, target?: string | number }} candidate */
function nameOf({ action, target }) {
  const isListed = action && target !== undefined && action in state.situation.targets;
  return isListed ? `${action} ${targetText(target)}` : actionText(action);
}

/** A means' score competes with no other. @param {Candidate} candidate */
const lengthOf = ({ status, score }) => (status === "means" ? 0 : score);

/** @param {Candidate} first @returns {Part<Candidate>} */
function bar(first) {
  let candidate = first;
  const name = button("", () => showCandidate(candidate), {
    class: "name",
    title: "Show its curves",
  });
  const why = button("why not?", () => toggleWhyNot(first.action), {
    class: "plain",
    "aria-label": `Why not ${first.action}?`,
  });
  const [fill, score, note] = [
    html("i"),
    html("span", { class: "figure" }),
    html("span", { class: "quiet" }),
  ];
  const plan = html("p", { class: "plan quiet" });
  const node = html("li", {}, name, note, why, score, html("div", { class: "bar" }, fill), plan);
  return {
    node,
    update(next) {
      candidate = next;
      const report = state.scores?.report;
      const status = statusText(next, report);
      const usual = status === STATUS_TEXT.chosen || status === STATUS_TEXT.lost;
      const chance = next.chance !== undefined && `${Math.round(100 * next.chance)}% chance`;
      const momentum = next.momentum && `+${shortNumber(next.momentum, 2)} momentum`;
      setText(name, nameOf(next));
      setText(note, chance || (usual ? momentum || "" : status));
      showText(plan, next.plan_lines?.join("\n"));
      setText(score, scoreText(next.score));
      setAttributes(tint(node, next.action), { "data-status": next.status });
      why.hidden = next.action === report?.action || next.action === report?.purpose;
      fill.style.width = `${(100 * lengthOf(next)) / Math.max(1, ...(report?.candidates ?? []).map(lengthOf))}%`;
    },
  };
}

export function startDecision() {
  const showBars = keyedList(byId("ranking"), (each) => `${each.index} ${each.action}`, bar);
  const [name, score] = [html("span", { class: "key" }), html("span", { class: "figure quiet" })];
  byId("winner").append(name, score);
  on("view", () => {
    const report = state.scores?.report;
    if (!report) return;
    const hasSteps = report.purpose !== undefined && report.purpose !== report.action;
    const purpose = hasSteps ? `, for ${nameOf(report.candidates[0])}` : "";
    setText(tint(name, report.purpose ?? report.action), nameOf(report) + purpose);
    setText(score, scoreText(report.score));
    showText(
      byId("selector-note"),
      report.selector !== "best" &&
        `This is the best. In the game, the ${report.selector} selector chooses.`,
    );
    showBars(report.candidates.slice(0, MOST_BARS));
  });
}
