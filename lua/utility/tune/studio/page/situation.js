// The sliders that set the situation, and its targets.
import {
  button,
  byId,
  html,
  keyedList,
  lineList,
  selectById,
  setAttributes,
  setText,
  toast,
} from "./dom.js";
import { clamp, roundTo } from "./format.js";
import { numberBox } from "./number.js";
import { isUnrecorded, originLines } from "./origin.js";
import { setInput } from "./situation_edits.js";
import { announce, loadSituation, on, state, touched } from "./store.js";

const SLIDER_STEPS = 100;
const MOST_TARGETS = 16;

/** @param {Input} input */
export const rangeOf = (input) => state.scores?.ranges[input.name] ?? [0, 1];

/** Unless it is set, this kind differs by target as "Now doing" says. @param {Input} input */
const followsCurrent = (input) => input.kind === "current_target";

/** The raw number of an input, for the situation or one of its targets. NaN while it follows.
 * @param {Input} input @param {Target} [target] */
export function rawOf(input, target) {
  const value =
    target?.[input.name] ??
    state.situation.values[input.name] ??
    (followsCurrent(input) ? NaN : (state.scores?.values[input.name] ?? 0));
  return input.choices.find((choice) => choice.label === value)?.raw ?? Number(value);
}

/** @typedef {(given: number | string | undefined) => void} Setter */

/** @param {Input} input @param {string} label @param {Setter} set @returns {Part<number>} */
function slider(input, label, set) {
  const fine = () =>
    10 ** Math.floor(Math.log10((rangeOf(input)[1] - rangeOf(input)[0]) / SLIDER_STEPS || 1));
  const step = () => (input.is_whole ? Math.max(fine(), 1) : fine());
  const box = numberBox(label, set, step);
  const range = html("input", { type: "range", "aria-label": `${label} slider` });
  range.oninput = () => set(roundTo(range.valueAsNumber, step() / 100));
  return {
    node: html("div", { class: "input" }, html("span", {}, input.name), box.node, range),
    update(raw) {
      const [min, max] = rangeOf(input);
      setAttributes(range, { min, max, step: step() });
      range.valueAsNumber = clamp(raw, min, max);
      box.update(raw);
    },
  };
}

/** @param {Input} input @param {string} label @param {Setter} set @returns {Part<number>} */
function chooser(input, label, set) {
  const [yes, no] = input.kind === "gate" ? ["passes", "fails"] : ["true", "false"];
  const choices = input.is_switch
    ? [
        ...(followsCurrent(input) ? [{ label: "automatic", raw: NaN, given: undefined }] : []),
        { label: yes, raw: 1, given: 1 },
        { label: no, raw: 0, given: 0 },
      ]
    : input.choices;
  const other = html("option", { hidden: true });
  const select = html(
    "select",
    { "aria-label": label },
    ...choices.map((choice) => html("option", {}, choice.label)),
    other,
  );
  select.onchange = () => set(choices[select.selectedIndex].given);
  return {
    node: html("div", { class: "input" }, html("span", {}, input.name), select),
    update(raw) {
      const place = choices.findIndex((choice) => Object.is(choice.raw, raw));
      setText(other, String(raw));
      if (choices[select.selectedIndex]?.raw !== raw)
        select.selectedIndex = place < 0 ? choices.length : place;
    },
  };
}

/** @param {Input} input */
export const isChoice = (input) => input.is_switch || input.choices.length > 0;

/** @param {Input} input @param {string} label @param {Setter} set */
const control = (input, label, set) => (isChoice(input) ? chooser : slider)(input, label, set);

/** @typedef {{ action: string, place: number }} Seat */

/** @param {Seat} seat @returns {Part<Seat>} */
function targetPart({ action, place }) {
  const target = () => state.situation.targets[action][place];
  const inputs = state.outline.inputs.filter(
    (input) => input.per_target && input.actions.includes(action),
  );
  const controls = inputs.map((input) =>
    control(input, `${action} target ${place + 1} ${input.name}`, (raw) => {
      if (raw === undefined) delete target()[input.name];
      else target()[input.name] = raw;
      touched();
    }),
  );
  const name = html("span", { class: "grow" });
  const remove = button(
    "Remove",
    () => {
      state.situation.targets[action].splice(place, 1);
      touched();
    },
    { class: "plain", "aria-label": `Remove target ${place + 1} of ${action}` },
  );
  return {
    node: html(
      "div",
      { class: "target" },
      html("div", { class: "row" }, name, remove),
      ...controls.map((part) => part.node),
    ),
    update() {
      setText(
        name,
        `${target().name ?? `target ${place + 1}`}${target().current === true ? " (current)" : ""}`,
      );
      controls.forEach((part, i) => part.update(rawOf(inputs[i], target())));
      controls.forEach(({ node }, i) =>
        node.classList.toggle("unrecorded", isUnrecorded(inputs[i].name, target())),
      );
    },
  };
}

/** @param {string} action @returns {Part<void>} */
function targetsPart(action) {
  const [summary, list] = [html("summary"), html("div")];
  const show = keyedList(list, (/** @type {Seat} */ seat) => String(seat.place), targetPart);
  const add = button(
    "Add a target",
    () => {
      (state.situation.targets[action] ??= [Object.create(null)]).push(Object.create(null));
      touched();
    },
    { class: "plain" },
  );
  const reset = button(
    "Just one",
    () => {
      delete state.situation.targets[action];
      touched();
    },
    { class: "plain", title: "One target, with the values above" },
  );
  return {
    node: html("details", {}, summary, list, html("div", { class: "row" }, add, reset)),
    update() {
      const targets = state.situation.targets[action];
      setText(summary, `Targets of ${action}: ${targets?.length ?? 1}`);
      show((targets ?? []).map((_, place) => ({ action, place })));
      add.disabled = (targets?.length ?? 0) >= MOST_TARGETS;
      reset.hidden = !targets;
    },
  };
}

/** Whether every action that reads an input has targets with their own values of it. @param {Input} input */
export function isOverridden(input) {
  const hasOwn = (/** @type {string} */ action) =>
    state.situation.targets[action]?.every((target) => input.name in target);
  return input.per_target && input.actions.every(hasOwn);
}

/** An input's value; where targets have their own, the best target's. @param {Input} input */
export function leadingRaw(input) {
  const candidates = isOverridden(input) ? state.scores?.report.candidates : undefined;
  const best = candidates?.find(({ action, index }) => index && input.actions.includes(action));
  return rawOf(input, best && state.situation.targets[best.action]?.[(best.index ?? 1) - 1]);
}

/** @type {Part<number>[]} */
let controls = [];
/** @type {Part<void>[]} */
let groups = [];

function build() {
  const { inputs, actions } = state.outline;
  controls = inputs.map((input) => control(input, input.name, (raw) => setInput(input.name, raw)));
  groups = actions.filter((action) => action.targeted).map((action) => targetsPart(action.name));
  byId("inputs").replaceChildren(...controls.map((part) => part.node));
  byId("targets").replaceChildren(...groups.map((part) => part.node));
  const names = actions.map((action) => html("option", { value: action.name }, action.name));
  const between = state.outline.groups.map(({ name }) =>
    html("option", { value: name }, `nothing, but in ${name}`),
  );
  byId("current").replaceChildren(html("option", { value: "" }, "nothing"), ...names, ...between);
}

/** Says which actions have a value of their own, which no slider shows. */
function ownValues() {
  const { values } = state.situation;
  return state.outline.inputs.flatMap(({ name, owned = [] }) =>
    owned
      .filter((own) => own in values)
      .map((own) => `${own} is ${values[own]}, until you set ${name}.`),
  );
}

function setCurrent() {
  state.situation.current = selectById("current").value || undefined;
  for (const target of Object.values(state.situation.targets).flat())
    if (target.current === true) delete target.current;
  touched();
}

export function startSituation() {
  const showOrigin = lineList(byId("origin"));
  const update = () => {
    state.outline.inputs.forEach((input, i) => {
      controls[i].update(leadingRaw(input));
      controls[i].node.classList.toggle("idle", isOverridden(input));
      controls[i].node.classList.toggle("unrecorded", isUnrecorded(input.name));
    });
    for (const group of groups) group.update();
    selectById("current").value = state.situation.current ?? "";
    showOrigin([...originLines(), ...ownValues()]);
  };
  byId("current").onchange = setCurrent;
  byId("reset-situation").onclick = () => {
    announce("touch");
    loadSituation({}, []);
  };
  byId("copy-situation").onclick = () =>
    navigator.clipboard
      .writeText(state.scores?.words ?? "")
      .then(() => toast("Copied. Paste it after: utility explain BRAIN"), toast);
  on("outline", build);
  on("view", update);
  on("touch", update);
}
