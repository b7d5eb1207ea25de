// The winner, the ranked scores, and what would make a loser win.
import { showCandidate } from "./actions.js";
import { call, latestOnly } from "./api.js";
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
import { edit, given, isBusy, on, setNamed, state, touched } from "./store.js";

const MOST_BARS = 40;
const SETTLE_MILLISECONDS = 150;

/** @type {string | undefined} The action about which "why not?" was asked. */
let asked;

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
  const why = button("why not?", () => ask(asked === first.action ? undefined : first.action), {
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

/** An input is named as on the command line: "health", "wave.rested" or "attack.2.distance".
 * @param {Remedy} remedy */
function apply({ path, input = "", to, value, with: held }) {
  if (path) return edit({ [path]: to });
  Object.assign(state.situation.values, held);
  setNamed(input, typeof value === "string" ? value : to);
  touched();
}

/** @param {WhyNot} answer */
function explanation(answer) {
  const name = html("b", {}, answer.action);
  const plans =
    answer.plan_lines.length > 0
      ? [html("p", { class: "plan" }, answer.plan_lines.join("\n"))]
      : [];
  const isStep = answer.winner?.action !== answer.action;
  if (answer.wins)
    return [html("p", {}, name, isStep ? " is the first step here." : " wins here."), ...plans];
  const { changes, joint_changes, weight, rank, cost } = answer;
  const remedies = [...changes, ...joint_changes, weight, rank, cost].filter(
    (remedy) => remedy !== undefined,
  );
  const by = answer.vetoes.length > 0 ? ` by ${answer.vetoes.join(", ")}` : "";
  const aim = answer.is_means ? "the first step" : "win";
  const lead =
    remedies.length > 0
      ? `Any one of these would make it ${aim}:`
      : `No single change would make it ${aim}.`;
  const status = `: ${STATUS_TEXT[answer.status] ?? answer.status}${by}. `;
  return [
    ...(plans[0]
      ? [html("p", {}, name, status), ...plans, html("p", {}, lead)]
      : [html("p", {}, name, status + lead)]),
    ...remedies.map((remedy) => {
      const from = typeof remedy.value === "boolean" ? !remedy.value : shortNumber(remedy.from);
      const change = `${from} → ${remedy.value ?? shortNumber(remedy.to, 5)}`;
      const title = remedy.path ? "Make this edit" : "Go to this situation";
      const node = button("", () => apply(remedy), { class: "remedy", title });
      node.append(
        html("span", {}, remedy.path ?? remedy.input),
        " ",
        html("span", { class: "figure" }, change),
      );
      return node;
    }),
  ];
}

/** @param {string} action */
async function search(action) {
  const question = structuredClone({ action, situation: given() });
  for (;;) {
    const answer = await call("why_not", question);
    if (!answer.pending) return answer;
  }
}

const answerWhyNot = latestOnly(async () => {
  const [action, place] = [asked, byId("why-not")];
  const nodes = action && (await search(action).then(explanation, (problem) => [problem.message]));
  place.hidden = !asked;
  if (!nodes || action !== asked) return;
  const hadFocus = place.contains(document.activeElement);
  place.replaceChildren(
    button("×", () => ask(undefined), { class: "plain close", "aria-label": "Close" }),
    ...nodes,
  );
  if (hadFocus) place.querySelector("button")?.focus();
});

/** @param {string | undefined} action */
function ask(action) {
  asked = action;
  answerWhyNot();
}

export function startDecision() {
  const showBars = keyedList(byId("ranking"), (each) => `${each.index} ${each.action}`, bar);
  const [name, score] = [html("span", { class: "key" }), html("span", { class: "figure quiet" })];
  let timer = 0;
  byId("winner").append(name, score);
  on("outline", () => ask(state.outline.actions.find((action) => action.name === asked)?.name));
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
    clearTimeout(timer);
    timer = window.setTimeout(() => asked && !isBusy() && answerWhyNot(), SETTLE_MILLISECONDS);
  });
}
