// What would make a loser win.
import { latestOnly } from "./api.js";
import { button, byId, html } from "./dom.js";
import { shortNumber, STATUS_TEXT } from "./format.js";
import { setNamed } from "./situation_edits.js";
import { askOfBrain, edit, given, isBusy, on, state, touched } from "./store.js";

const SETTLE_MILLISECONDS = 150;

/** @type {string | undefined} The action about which "why not?" was asked. */
let asked;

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
    const answer = await askOfBrain("why_not", question);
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

/** Asks about an action, or closes the answer about it. @param {string} action */
export const toggleWhyNot = (action) => ask(asked === action ? undefined : action);

export function startWhyNot() {
  let timer = 0;
  on("outline", () => ask(state.outline.actions.find((action) => action.name === asked)?.name));
  on("view", () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => asked && !isBusy() && answerWhyNot(), SETTLE_MILLISECONDS);
  });
}
