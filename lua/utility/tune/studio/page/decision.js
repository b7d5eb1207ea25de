// The winner, the ranked scores, and what would make a loser win.
import { showCandidate } from "./actions.js";
import { call, latestOnly } from "./api.js";
import { tint } from "./colours.js";
import { button, byId, html, keyedList, setAttributes, setText, showText } from "./dom.js";
import { actionText, scoreText, shortNumber, STATUS_TEXT, targetText } from "./format.js";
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
  const node = html("li", {}, name, note, why, score, html("div", { class: "bar" }, fill));
  return {
    node,
    update(next) {
      candidate = next;
      const all = state.scores?.report.candidates ?? [];
      const usual = next.status === "chosen" || next.status === "lost";
      const chance = next.chance !== undefined && `${Math.round(100 * next.chance)}% chance`;
      const momentum = next.momentum && `+${shortNumber(next.momentum, 2)} momentum`;
      setText(name, nameOf(next));
      setText(note, chance || (usual ? momentum || "" : (STATUS_TEXT[next.status] ?? next.status)));
      setText(score, scoreText(next.score));
      setAttributes(tint(node, next.action), { "data-status": next.status });
      why.hidden = next.action === state.scores?.report.action;
      fill.style.width = `${(100 * next.score) / Math.max(1, ...all.map((each) => each.score))}%`;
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
  if (answer.wins) return [html("p", {}, html("b", {}, answer.action), " wins here.")];
  const remedies = [...answer.changes, ...answer.joint_changes, answer.weight, answer.rank].filter(
    (remedy) => remedy !== undefined,
  );
  const by = answer.vetoes.length > 0 ? ` by ${answer.vetoes.join(", ")}` : "";
  const lead =
    remedies.length > 0
      ? "Any one of these would make it win:"
      : "No single change would make it win.";
  return [
    html(
      "p",
      {},
      html("b", {}, answer.action),
      `: ${STATUS_TEXT[answer.status] ?? answer.status}${by}. ${lead}`,
    ),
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
    setText(tint(name, report.action), nameOf(report));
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
