// The dialog that edits a scenario, or makes one of the situation: "here it should flee". It holds only
// the changes that are asked for; the server makes them, checks the result and says what that covers.
import { call, latestOnly } from "./api.js";
import { showTab } from "./dock.js";
import {
  button,
  byId,
  html,
  inputById,
  selectById,
  setAttributes,
  setText,
  showText,
  toast,
} from "./dom.js";
import { shortNumber } from "./format.js";
import { fillSelect, newRegion, optionsOf } from "./scenario_region.js";
import { given, request, state } from "./store.js";

/** @typedef {"expect" | "avoid"} Verb */

/**
 * @typedef {object} Draft
 * @property {{ id: string } | { start: { brain?: string, situation: Given, unrecorded?: string[] } }} base
 * @property {ScenarioForm} first The server's answer before any change.
 * @property {ScenarioForm} last
 * @property {{ verb: Verb, name: string }[]} claims
 * @property {string} [brain]
 * @property {ScenarioChange[]} changes To its region, in order.
 * @property {(form?: RegionForm) => void} showRegion
 * @property {boolean} [isSaving]
 */

/** @type {Verb[]} */
const VERBS = ["expect", "avoid"];
const WORDS = { expect: "should", avoid: "should never" };

/** @type {Draft | undefined} */
let draft;

const dialog = () => /** @type {HTMLDialogElement} */ (byId("scenario-dialog"));

/** @param {Assumed} verdict */
export function assumedText({ assumptions = [], assumed = {} }) {
  const ranges = Object.entries(assumed).map(
    ([name, ends]) => `${name} is ${ends.map((end) => shortNumber(end)).join(" to ")}`,
  );
  const all = [...assumptions, ...ranges];
  return all.length > 0 && `Assumed: ${all.join("; ")}.`;
}

/** All that differs from the scenario as it was opened. @param {Draft} draft */
function bodyOf({ base, first, claims, brain, changes }) {
  const { value, placeholder } = inputById("scenario-name");
  const name = value.trim() || ("start" in base ? placeholder : undefined);
  /** @type {ScenarioChange[]} */
  const head = brain === first.brain ? [] : [{ path: ["brain"], value: brain }];
  if (value !== (first.name ?? "") || "start" in base) head.push({ path: ["name"], value: name });
  for (const verb of VERBS) {
    const names = [
      ...new Set(claims.filter((claim) => claim.verb === verb).map((claim) => claim.name)),
    ];
    if (JSON.stringify(names) !== JSON.stringify(first.claim[verb]))
      head.push({ path: [verb], value: names.length > 1 ? names : names[0] });
  }
  return { ...base, changes: [...head, ...changes] };
}

/** The first row whose controls hold no value. */
const wrongRow = () => byId("scenario-ranges").querySelector("[data-problem]");

/** @param {string} [problem] The server's. */
function showProblem(problem) {
  setText(byId("scenario-problem"), wrongRow()?.getAttribute("data-problem") ?? problem ?? "");
}

/** @param {Draft} draft @param {number} place */
function claimRow(draft, place) {
  const claim = draft.claims[place];
  const [suffix, isFirst] = [place > 0 ? ` ${place + 1}` : "", place === 0];
  const verb = html("select", {
    id: isFirst && "scenario-verb",
    "aria-label": `Should or should never${suffix}`,
  });
  const action = html("select", {
    id: isFirst && "scenario-action",
    "aria-label": `Action${suffix}`,
  });
  const { actions = [], groups = [] } = draft.last.form ?? {};
  fillSelect(verb, Object.entries(WORDS), claim.verb);
  fillSelect(action, [...optionsOf(actions), ...optionsOf(groups, "any of ")], claim.name);
  verb.onchange = action.onchange = () => {
    Object.assign(claim, { verb: verb.value, name: action.value });
    wordClaims(draft);
    check();
  };
  const more = () => {
    const unclaimed = actions.find((name) => draft.claims.every((each) => each.name !== name));
    if (isFirst) draft.claims.push({ verb: claim.verb, name: unclaimed ?? claim.name });
    else draft.claims.splice(place, 1);
    showClaims(draft);
    byId("scenario-claims").lastElementChild?.querySelector("select")?.focus();
    check();
  };
  const label = isFirst ? "Name another action" : `Remove action${suffix}`;
  const control = button(isFirst ? "Another" : "Remove", more, {
    class: "plain",
    "aria-label": label,
  });
  return html("div", { class: "row" }, html("span"), verb, action, control);
}

/** Any one that is expected will do, but all that are avoided must be. @param {Draft} draft */
function wordClaims({ base, claims }) {
  const [{ verb, name }] = claims;
  byId("scenario-claims")
    .querySelectorAll("span")
    .forEach((lead, place) => {
      const isChoice =
        claims[place].verb === "expect" &&
        claims.findIndex((each) => each.verb === "expect") < place;
      setText(lead, place === 0 ? "Here it" : isChoice ? "or it" : "and it");
    });
  inputById("scenario-name").placeholder = "start" in base ? `${WORDS[verb]} ${name} here` : "";
}

/** @param {Draft} draft */
function showClaims(draft) {
  byId("scenario-claims").replaceChildren(...draft.claims.map((_, i) => claimRow(draft, i)));
  wordClaims(draft);
}

/** @param {Draft} draft @param {ScenarioForm} answer */
function show(draft, answer) {
  const isOtherBrain = answer.brain !== draft.last.brain;
  draft.last = answer;
  if (isOtherBrain) showClaims(draft);
  draft.showRegion(answer.form);
  showText(byId("scenario-assumed"), answer.assumed && assumedText(answer.assumed));
  showProblem(answer.problem);
}

let asked = 0;

const ask = latestOnly(async () => {
  const [own, turn] = [draft, asked];
  if (!own) return;
  const answer = await call("scenario_form", bodyOf(own)).catch((problem) => problem);
  if (own !== draft || turn !== asked) return;
  if (answer instanceof Error) return showProblem(answer.message);
  show(own, answer);
  setAttributes(byId("scenario-ranges"), { "aria-busy": false });
});

/** Until the server answers, the region is marked as out of date. */
function check() {
  asked++;
  setAttributes(byId("scenario-ranges"), { "aria-busy": "true" });
  return ask();
}

/** @param {ScenarioChange[]} changes */
function changeRegion(...changes) {
  for (const change of changes) {
    const last = draft?.changes.at(-1);
    const isRetyped = last?.value !== undefined && change.value !== undefined;
    if (isRetyped && JSON.stringify(last.path) === JSON.stringify(change.path))
      draft?.changes.pop();
    draft?.changes.push(change);
  }
  showProblem(draft?.last.problem);
  check();
}

/** @param {SubmitEvent} event */
async function save(event) {
  event.preventDefault();
  const own = draft;
  if (!own || own.isSaving) return;
  if (wrongRow()) return wrongRow()?.querySelector("input")?.focus();
  own.isSaving = true;
  const problem = await request("save_scenario", bodyOf(own));
  own.isSaving = !problem;
  if (problem) return showProblem(problem.message);
  dialog().close();
  showTab("scenarios");
}

/** Rejects if the scenario cannot be edited. @param {Draft["base"]} base @param {string} [action] */
async function open(base, action) {
  const first = await call("scenario_form", base);
  if (dialog().open) return;
  const claims = VERBS.flatMap((verb) => first.claim[verb].map((name) => ({ verb, name })));
  if (claims.length === 0)
    claims.push({ verb: "expect", name: action ?? first.form?.actions[0] ?? "" });
  const isNew = "start" in base;
  const showRegion = newRegion(changeRegion);
  const own = (draft = {
    base,
    first,
    last: first,
    claims,
    brain: first.brain,
    changes: [],
    showRegion,
  });
  const brain = selectById("scenario-brain");
  fillSelect(brain, optionsOf(first.brains), first.brain ?? "");
  brain.disabled = isNew;
  brain.onchange = () => ((own.brain = brain.value), check());
  byId("scenario-brain-row").hidden = first.brains.length < 2 && Boolean(first.form);
  const lacking = (isNew && (state.moment ?? state.departed)?.left_out.join("; ")) || "";
  showText(
    byId("scenario-lacking"),
    lacking && `Unlike the moment, a scenario goes without ${lacking}.`,
  );
  inputById("scenario-name").value = first.name ?? "";
  setText(byId("scenario-title"), isNew ? "New scenario" : "Edit scenario");
  setText(byId("scenario-save"), isNew ? "Add scenario" : "Save scenario");
  showClaims(own);
  await check();
  if (own === draft && !dialog().open) dialog().showModal();
}

/** @param {string} id */
export const editScenario = (id) => open({ id });

function addScenario() {
  const report = state.scores?.report;
  const rival = report?.candidates.find(
    ({ action }) => action !== report.action && action !== report.purpose,
  );
  const start = {
    brain: state.brain,
    situation: structuredClone(given()),
    unrecorded: state.scores?.unrecorded,
  };
  open({ start }, rival?.action).catch(toast);
}

export function startScenarioDialog() {
  byId("pin-scenario").onclick = byId("add-scenario").onclick = addScenario;
  byId("scenario-cancel").onclick = () => dialog().close();
  byId("scenario-form").onsubmit = save;
}
