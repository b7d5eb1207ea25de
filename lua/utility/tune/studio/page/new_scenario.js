// Turns the situation into a scenario: "here it should flee".
import { showTab } from "./dock.js";
import { byId, html, inputById, selectById, setText } from "./dom.js";
import { roundTo } from "./format.js";
import { numberBox } from "./number.js";
import { isChoice, isOverridden, rangeOf, leadingRaw } from "./situation.js";
import { given, request, state } from "./store.js";

const LEEWAY = 0.05; // Of an input's range, to each side.

/** A value at an end of its range is often a flag or a count, so it stays exact.
 * @param {Input} input */
function suggestedRange(input) {
  const [raw, [lo, hi]] = [leadingRaw(input), rangeOf(input)];
  if (isChoice(input) || raw <= lo || raw >= hi) return [raw, raw];
  const near = (/** @type {number} */ side) =>
    roundTo(raw + side * LEEWAY * (hi - lo), (hi - lo) / 100);
  return [Math.max(near(-1), lo), Math.min(near(1), hi)];
}

/** @param {Input} input */
function rangeRow(input) {
  const ends = suggestedRange(input);
  const tick = html("input", { type: "checkbox", checked: !isOverridden(input) });
  const boxes = ["from", "to"].map((word, i) => {
    const box = numberBox(
      `${input.name} ${word}`,
      (value) => box.update((ends[i] = value)),
      () => (rangeOf(input)[1] - rangeOf(input)[0]) / 100,
    );
    box.update(ends[i]);
    return box.node;
  });
  const label =
    input.choices.find((choice) => choice.raw === ends[0])?.label ??
    (input.is_switch ? ends[0] > 0 : ends[0]);
  const values = isChoice(input) ? [String(label)] : [boxes[0], "to", boxes[1]];
  return {
    node: html(
      "div",
      { class: "row" },
      html("label", { class: "grow" }, tick, " ", input.name),
      ...values,
    ),
    entry: () =>
      tick.checked
        ? [[input.name, isChoice(input) ? label : ends[0] === ends[1] ? ends[0] : ends]]
        : [],
  };
}

function open() {
  const dialog = /** @type {HTMLDialogElement} */ (byId("scenario-dialog"));
  const rows = state.outline.inputs
    .filter((input) => !Number.isNaN(leadingRaw(input)))
    .map(rangeRow);
  const exact = structuredClone(given({ ...state.situation, values: {} }));
  const [verb, action, name] = [
    selectById("scenario-verb"),
    selectById("scenario-action"),
    inputById("scenario-name"),
  ];
  const report = state.scores?.report;
  action.replaceChildren(
    ...state.outline.actions.map((each) => html("option", { value: each.name }, each.name)),
    ...state.outline.groups.map(({ name }) => html("option", { value: name }, `any of ${name}`)),
  );
  action.value =
    report?.candidates.find(
      (each) => each.action !== report.action && each.action !== report.purpose,
    )?.action ?? action.value;
  const suggestName = () =>
    (name.placeholder = `${verb.selectedOptions[0].text} ${action.value} here`);
  verb.onchange = action.onchange = suggestName;
  suggestName();
  name.value = "";
  byId("scenario-ranges").replaceChildren(...rows.map((row) => row.node));
  byId("scenario-state-row").hidden = Object.keys(exact).length === 0;
  inputById("scenario-state").checked = true;
  setText(byId("scenario-problem"), "");
  byId("scenario-cancel").onclick = () => dialog.close();
  byId("scenario-form").onsubmit = async (event) => {
    event.preventDefault();
    const region = {
      ...Object.fromEntries(rows.flatMap((row) => row.entry())),
      ...(inputById("scenario-state").checked && exact),
    };
    const scenario = {
      name: name.value.trim() || name.placeholder,
      given: region,
      [verb.value]: action.value,
    };
    const problem = await request("add_scenario", { scenario });
    setText(byId("scenario-problem"), problem?.message ?? "");
    if (problem) return;
    dialog.close();
    showTab("scenarios");
  };
  dialog.showModal();
}

export function startNewScenario() {
  byId("pin-scenario").onclick = byId("add-scenario").onclick = open;
}
