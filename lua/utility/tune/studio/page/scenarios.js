// The scenarios, with what the prover made of each, and the fit.
import { call } from "./api.js";
import {
  button,
  byId,
  download,
  html,
  inputById,
  keyedList,
  setAttributes,
  setText,
  showText,
  toast,
} from "./dom.js";
import { actionText, counted, shortNumber } from "./format.js";
import { announce, command, loadSituation, on, state } from "./store.js";

const LOOKS = {
  proved: { label: "proved", look: "good" },
  refuted: { label: "broken", look: "bad" },
  undecided: { label: "undecided", look: "warn" },
  pending: { label: "proving…", look: "" },
};

/** @param {ScenarioRow} row */
function claimOf({ expect, avoid, given }) {
  const claims = [expect?.join(" or "), avoid && `never ${avoid.join(" or ")}`].filter(Boolean);
  return `${claims.join(", ")} ${!given || given === "{}" ? "anywhere" : `given ${given.slice(2, -2)}`}`;
}

/** @param {ScenarioRow} row @returns {Part<ScenarioRow>} */
function scenarioPart(row) {
  const [pill, name, claim] = [html("span"), html("b"), html("span", { class: "quiet grow" })];
  const jump = button(
    "",
    () => {
      announce("touch");
      loadSituation(row.counterexample ?? {}, [`A counterexample to “${row.name}”.`]);
    },
    { class: "plain" },
  );
  return {
    node: html("li", {}, pill, name, claim, jump),
    update(next) {
      row = next;
      setAttributes(pill, { class: `pill ${LOOKS[row.status].look}` });
      setText(pill, LOOKS[row.status].label);
      setText(name, row.name);
      setText(claim, row.reason ?? claimOf(row));
      claim.title = claim.textContent ?? "";
      pill.title = row.assumptions?.length ? `Assuming that ${row.assumptions.join("; ")}` : "";
      showText(jump, row.counterexample && `Show where it picks ${actionText(row.chosen)}`);
    },
  };
}

/** @param {Fit} fit */
function fitText({ status, reason, changes = [], conflicts = [] }) {
  if (status === "running") return `Fitting${reason ? `: ${reason}` : ""}…`;
  if (status === "unchanged") return "Every scenario holds already, so nothing was changed.";
  if (status === "cancelled") return `The fit was cancelled${reason ? `: ${reason}` : ""}.`;
  if (status !== "fitted")
    return `No fit: ${reason}. ${conflicts.map((name) => `“${name}”`).join(", ")}`;
  const list = changes.map(
    ({ path, from, to }) => `${path} ${shortNumber(from)} → ${shortNumber(to)}`,
  );
  return `Fitted and proved by changing ${counted(list.length, "number")}: ${list.join(", ")}. Undo takes it back.`;
}

/** @param {ScenarioRow[]} rows */
function drawChip(rows) {
  const count = (/** @type {string} */ status) =>
    rows.filter((row) => row.status === status).length;
  const [broken, proved] = [count("refuted"), count("proved")];
  const look = broken > 0 ? "bad" : proved === rows.length ? "good" : "";
  const text =
    broken > 0
      ? `${broken} of ${counted(rows.length, "scenario")} broken`
      : `${proved} of ${counted(rows.length, "scenario")} proved`;
  showText(byId("scenarios-chip"), rows.length > 0 && text);
  setAttributes(byId("scenarios-chip"), { class: `chip ${look}` });
}

export function startScenarios() {
  const showRows = keyedList(byId("scenario-list"), (_, place) => String(place), scenarioPart);
  const isFitting = () => state.status?.scenarios.fit?.status === "running";
  byId("fit").onclick = () => {
    const free = inputById("free")
      .value.split(/[\s,]+/)
      .filter(Boolean);
    command(isFitting() ? "cancel_fit" : "fit", { free });
  };
  byId("download-scenarios").onclick = () =>
    call("scenario_text").then(({ text }) => download("scenarios.lua", text), toast);
  on("status", () => {
    if (!state.status) return;
    const { rows, fit, path } = state.status.scenarios;
    showRows(rows);
    drawChip(rows);
    showText(byId("fit-state"), fit && fitText(fit));
    setText(byId("fit"), isFitting() ? "Cancel" : "Fit");
    setAttributes(byId("fit"), { disabled: rows.length === 0 });
    byId("no-scenarios").hidden = rows.length > 0;
    byId("download-scenarios").hidden = Boolean(path) || rows.length === 0;
  });
}
