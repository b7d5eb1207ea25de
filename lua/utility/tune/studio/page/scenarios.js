// The scenarios of every brain, with what the prover made of each.
import { call, latestOnly } from "./api.js";
import {
  button,
  byId,
  download,
  html,
  keyedList,
  setAttributes,
  setText,
  showText,
  toast,
} from "./dom.js";
import { counted, stepText } from "./format.js";
import { assumedText, editScenario } from "./scenario_dialog.js";
import { announce, on, request, state } from "./store.js";
import { loadSituation, openBrain } from "./viewpoint.js";

const LOOKS = {
  proved: { label: "proved", look: "good" },
  refuted: { label: "broken", look: "bad" },
  unusable: { label: "unusable", look: "bad" },
  undecided: { label: "undecided", look: "warn" },
  pending: { label: "proving…", look: "" },
};

/** @param {Claim} claim */
function claimText({ expect, avoid, given }) {
  const claims = [expect.join(" or "), avoid.length > 0 && `never ${avoid.join(" or ")}`];
  const where = given === undefined ? "where its file says" : given ? `given ${given}` : "anywhere";
  return `${claims.filter(Boolean).join(", ")} ${where}`;
}

/** Shows why a change was refused, until the next one. @param {Error | void} problem */
function showRefusal(problem) {
  showText(byId("scenario-refusal"), problem?.message);
  if (problem) byId("scenario-refusal").scrollIntoView({ block: "nearest" });
}

/** @param {ScenarioRow} row @param {MouseEvent} event */
async function removeScenario({ id }, event) {
  // Another row may have slid under the second half of a double click.
  if (event.detail > 1) return;
  const problem = await request("remove_scenario", { id });
  showRefusal(problem);
  if (!problem) byId("undo-scenario").focus({ preventScroll: true });
}

/** @param {ScenarioRow} row */
function showCounterexample({ brain, name, counterexample = {}, has_other_adverts }) {
  const origin = [`A counterexample to “${name}”.`];
  if (has_other_adverts)
    origin.push(
      "It has adverts that the project lacks. They are missing here, so another action may win.",
    );
  announce("touch");
  openBrain(brain);
  loadSituation(counterexample, origin);
}

/** @param {ScenarioRow} row */
function warningOf({ reason, overridden = [] }) {
  const idle = overridden.map(
    (name) => `${name} plays no part: each target, action or fact that reads it has its own value.`,
  );
  return [reason, ...idle].filter(Boolean).join(" ");
}

/** @param {ScenarioRow} row @returns {Part<ScenarioRow>} */
function scenarioPart(row) {
  const [pill, brain, name] = [html("span"), html("span", { class: "brain" }), html("b")];
  const claim = html("span", { class: "quiet grow" });
  const [warning, assumed] = [html("p"), html("p", { class: "quiet" })];
  const jump = button("", () => showCounterexample(row), { class: "plain" });
  const edit = button("Edit", () => editScenario(row.id).then(showRefusal, showRefusal), {
    class: "plain",
  });
  const remove = html("button", { class: "plain" }, "Remove");
  remove.onclick = (event) => removeScenario(row, event);
  const head = html("div", { class: "row" }, pill, brain, name, claim, jump, edit, remove);
  return {
    node: html("li", {}, head, warning, assumed),
    update(next) {
      row = next;
      const choice = stepText(row.chosen ?? false, row.purpose);
      setAttributes(pill, { class: `pill ${LOOKS[row.status].look}` });
      setText(pill, LOOKS[row.status].label);
      showText(brain, row.brain);
      setText(name, row.name);
      setText(claim, (claim.title = claimText(row.claim)));
      showText(jump, row.counterexample && `Show where it picks ${choice}`);
      showText(warning, warningOf(row));
      warning.className = row.status === "unusable" ? "bad" : "warn";
      // While it is proved again the line keeps its room, or the list would jump at each edit.
      assumed.style.visibility = row.status === "pending" ? "hidden" : "";
      if (row.status !== "pending") showText(assumed, assumedText(row));
      setAttributes(edit, { "aria-label": `Edit ${row.name}` });
      setAttributes(remove, { "aria-label": `Remove ${row.name}` });
    },
  };
}

/** @param {Status["scenarios"]} scenarios */
function drawChip({ counts, total }) {
  const [chip, all] = [byId("scenarios-chip"), counted(total, "scenario")];
  const lead =
    counts.refuted > 0 ? `${counts.refuted} of ${all} broken` : `${counts.proved} of ${all} proved`;
  const look = counts.refuted + counts.unusable > 0 ? "bad" : counts.proved === total ? "good" : "";
  showText(chip, total > 0 && lead + (counts.unusable > 0 ? `, ${counts.unusable} unusable` : ""));
  setAttributes(chip, { class: `chip ${look}` });
}

/** The rows are many, so they are fetched only while they can be seen. */
function followRows() {
  const list = byId("scenario-list");
  const showRows = keyedList(list, (/** @type {ScenarioRow} */ row) => row.id, scenarioPart);
  let shown = "";
  const fetchRows = latestOnly(async () => {
    const wanted = `${state.shape} ${state.status?.scenarios.version}`;
    if (wanted === shown || !state.status || byId("scenarios").hidden) return;
    const answer = await call("scenario_rows").catch(() => undefined);
    if (!answer) return;
    shown = wanted;
    list.classList.toggle("of-one-brain", !answer.has_brains);
    const old = new Set(list.children);
    showRows(answer.rows);
    const added = [...list.children].filter((row) => !old.has(row));
    if (added.length === 1) added[0].scrollIntoView({ block: "nearest" });
    const cut = `${counted(answer.more, "more scenario")} not listed. Those that fail are listed before any other.`;
    showText(byId("more-scenarios"), answer.more > 0 && cut);
  });
  on("status", fetchRows);
  new MutationObserver(fetchRows).observe(byId("scenarios"), { attributeFilter: ["hidden"] });
}

export function startScenarios() {
  followRows();
  for (const way of ["undo", "redo"])
    byId(`${way}-scenario`).onclick = () => request(`${way}_scenario`).then(showRefusal);
  byId("download-scenarios").onclick = () =>
    call("scenario_text").then(({ text }) => download("scenarios.lua", text), toast);
  on("status", () => {
    if (!state.status) return;
    const { total, path, undo, redo } = state.status.scenarios;
    drawChip(state.status.scenarios);
    showText(byId("undo-scenario"), undo && `Undo ${undo}`);
    showText(byId("redo-scenario"), redo && `Redo ${redo}`);
    byId("no-scenarios").hidden = total > 0;
    byId("download-scenarios").hidden = Boolean(path) || total === 0;
  });
}
