// What would make a loser win.
import { latestOnly } from "./api.js";
import { button, byId, html, wrapping } from "./dom.js";
import { shortNumber, statusText } from "./format.js";
import { isFound, LONG_LIST } from "./search.js";
import { announce, edit, isBare, isBusy, on, state } from "./store.js";
import { Suggestion } from "./suggestion.js";
import { showMoment } from "./viewpoint.js";

const SETTLE_MILLISECONDS = 150;

/** @type {string | undefined} The action about which "why not?" was asked. */
let asked;
/** @type {{ action: string, suggestion: Suggestion } | undefined} What the answer on the page is about. */
let shown;

const answerPlace = html("div");

/** @param {Remedy} remedy @param {Suggestion} suggestion */
async function apply({ path, input = "", to, value }, suggestion) {
  if (!path) return suggestion.follow([{ input, value: value ?? to }]);
  if (!suggestion.holds) return;
  if (suggestion.moment) {
    announce("touch");
    showMoment(suggestion.moment);
  }
  if (suggestion.moment || suggestion.isFresh || (await suggestion.follow([])))
    edit({ [path]: to });
}

/** @param {Remedy} remedy @param {Suggestion} suggestion */
function remedyButton(remedy, suggestion) {
  const { path, input, value, was } = remedy;
  const from = typeof value === "boolean" ? !value : (was ?? shortNumber(remedy.from));
  const held = Object.entries(remedy.with ?? {}).map(
    ([name, raw]) => `${name} stays ${shortNumber(raw)}`,
  );
  const title = path ? "Make this edit" : "Go to this situation";
  const node = button("", () => apply(remedy, suggestion), { class: "remedy", title });
  node.append(
    html("span", {}, ...wrapping(path ?? input ?? "")),
    " ",
    html("span", { class: "figure" }, `${from} → ${value ?? shortNumber(remedy.to, 5)}`),
  );
  if (held.length > 0) node.append(html("small", { class: "quiet" }, held.join(", ")));
  return node;
}

/** @param {HTMLElement[]} remedies */
function remedySearch(remedies) {
  const label = "Find a change";
  const box = html("input", { type: "search", placeholder: label, "aria-label": label });
  box.hidden = remedies.length <= LONG_LIST;
  box.oninput = () =>
    remedies.forEach((node) => (node.hidden = !isFound(box, node.textContent ?? "")));
  return box;
}

/** @param {WhyNot} answer @param {Suggestion} suggestion */
function explanation(answer, suggestion) {
  const name = html("b", {}, answer.action);
  const details = answer.obstacle_lines.map((line) => html("p", { class: "obstacle" }, line));
  if (answer.plan_lines.length > 0)
    details.push(html("p", { class: "plan" }, answer.plan_lines.join("\n")));
  const lost = answer.left_out?.join("; ");
  if (answer.wins_without)
    details.push(
      html(
        "p",
        {},
        lost ? `It would win without ${lost}.` : "It would win with the numbers of the cards.",
      ),
    );
  const isStep = answer.left_out
    ? state.scores?.report.purpose && state.scores.report.purpose !== answer.action
    : answer.winner?.action !== answer.action;
  if (answer.wins)
    return [html("p", {}, name, isStep ? " is the first step here." : " wins here."), ...details];
  const { changes, joint_changes, weight, rank, cost, within, nearest, cutoff } = answer;
  const remedies = [...changes, ...joint_changes, weight, rank, cost, within, nearest, cutoff]
    .filter((remedy) => remedy !== undefined)
    .map((remedy) => remedyButton(remedy, suggestion));
  const by = answer.vetoes.length > 0 ? ` by ${answer.vetoes.join(", ")}` : "";
  const aim = answer.is_means ? "the first step" : "win";
  const lead =
    remedies.length > 0
      ? `Any one of these would make it ${aim}:`
      : `No single change was found that would make it ${aim}.`;
  return [
    html(
      "p",
      {},
      name,
      `: ${statusText({ action: "", status: answer.status }, state.scores?.report)}${by}.`,
    ),
    ...details,
    html("p", {}, lead),
    remedySearch(remedies),
    ...remedies,
    ...(lost && changes.length + joint_changes.length > 0
      ? [html("p", { class: "quiet" }, `A change of an input leaves out ${lost}.`)]
      : []),
  ];
}

/** @param {Node[]} nodes */
function show(nodes) {
  const hadFocus = answerPlace.contains(document.activeElement);
  answerPlace.replaceChildren(...nodes);
  if (hadFocus) byId("why-not").querySelector("button")?.focus();
  markLapsed();
}

const markLapsed = () =>
  shown ? shown.suggestion.mark(answerPlace) : answerPlace.classList.remove("lapsed", "stale");

const answerWhyNot = latestOnly(async () => {
  const [action, suggestion] = [asked, new Suggestion()];
  if (!action) return;
  const nodes = await suggestion
    .ask("why_not", { action, moment: suggestion.moment?.line }, () => action === asked)
    .then(
      (answer) => answer && explanation(answer, suggestion),
      (problem) => [html("p", { class: "bad" }, problem.message)],
    );
  if (!nodes || action !== asked) return;
  shown = { action, suggestion };
  show(nodes);
});

/** @param {string | undefined} action */
function ask(action) {
  asked = action;
  byId("why-not").hidden = !action;
  if (action !== shown?.action) {
    shown = undefined;
    show([html("p", { class: "quiet" }, `Looking for what would make ${action} win…`)]);
  }
  answerWhyNot();
}

/** Asks about an action, or closes the answer about it. @param {string} action */
export const toggleWhyNot = (action) => ask(asked === action ? undefined : action);

export function startWhyNot() {
  let timer = 0;
  byId("why-not").append(
    button("×", () => ask(undefined), { class: "plain close", "aria-label": "Close" }),
    answerPlace,
  );
  on("outline", () => {
    if (!state.outline.actions.some((action) => action.name === asked)) ask(undefined);
  });
  on("touch", markLapsed);
  on("view", () => {
    if (isBare()) ask(undefined);
    markLapsed();
    clearTimeout(timer);
    timer = window.setTimeout(() => !isBusy() && answerWhyNot(), SETTLE_MILLISECONDS);
  });
}
