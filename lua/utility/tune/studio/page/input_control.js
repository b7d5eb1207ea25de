// A slider or a list of choices for one input, of the situation or of a target.
import { html, setAttributes, setText, wrapping } from "./dom.js";
import { clamp, roundTo } from "./format.js";
import { numberBox } from "./number.js";
import { state } from "./store.js";

const SLIDER_STEPS = 100;

/** @param {Input} input */
const rangeOf = (input) => state.scores?.ranges[input.name] ?? [0, 1];

/** Unless it is set, this kind differs by target as "Now doing" says. @param {Input} input */
const followsCurrent = (input) => input.kind === "current_target";

/** An input as it is given or assumed, for the situation or one of its targets. NaN while it follows.
 * @param {Input} input @param {Target} [target] */
export const givenOf = (input, target) =>
  target?.[input.name] ??
  state.situation.values[input.name] ??
  (followsCurrent(input) ? NaN : (state.scores?.values[input.name] ?? 0));

/** The same as a raw number. @param {Input} input @param {Target} [target] */
export function rawOf(input, target) {
  const value = givenOf(input, target);
  return input.choices.find((choice) => choice.label === value)?.raw ?? Number(value);
}

/** @typedef {(given: number | string | undefined) => void} Setter */

/** @param {Input} input @param {string} label @param {Setter} set @returns {Part<Target | undefined>} */
function slider(input, label, set) {
  const fine = () =>
    10 ** Math.floor(Math.log10((rangeOf(input)[1] - rangeOf(input)[0]) / SLIDER_STEPS || 1));
  const step = () => (input.is_whole ? Math.max(fine(), 1) : fine());
  const box = numberBox(label, set, step);
  const range = html("input", { type: "range", "aria-label": `${label} slider` });
  range.oninput = () => set(roundTo(range.valueAsNumber, step() / 100));
  return {
    node: html(
      "div",
      { class: "input" },
      html("span", {}, ...wrapping(input.name)),
      box.node,
      range,
    ),
    update(target) {
      const [raw, [min, max]] = [rawOf(input, target), rangeOf(input)];
      setAttributes(range, { min, max, step: step() });
      range.valueAsNumber = clamp(raw, min, max);
      box.update(raw);
    },
  };
}

/** @param {Input} input @param {string} label @param {Setter} set @returns {Part<Target | undefined>} */
function chooser(input, label, set) {
  const [yes, no] = input.kind === "gate" ? ["passes", "fails"] : ["true", "false"];
  const choices = input.is_switch
    ? [
        ...(followsCurrent(input) ? [{ label: "automatic", raw: NaN, given: undefined }] : []),
        { label: yes, raw: 1, given: 1 },
        { label: no, raw: 0, given: 0 },
      ]
    : input.choices.map(({ label, raw }) => ({ label, raw, given: label }));
  const other = html("option", { hidden: true });
  const select = html(
    "select",
    { "aria-label": label },
    ...choices.map((choice) => html("option", {}, choice.label)),
    other,
  );
  select.onchange = () => set(choices[select.selectedIndex].given);
  return {
    node: html("div", { class: "input" }, html("span", {}, ...wrapping(input.name)), select),
    update(target) {
      const [raw, given] = [rawOf(input, target), givenOf(input, target)];
      const place = [
        choices.findIndex((choice) => choice.label === given),
        choices.findIndex((choice) => Object.is(choice.raw, raw)),
        choices.length,
      ].find((found) => found >= 0);
      setText(other, String(given));
      if (select.selectedIndex !== place) select.selectedIndex = place ?? 0;
      select.title = select.selectedOptions[0].text;
    },
  };
}

/** @param {Input} input */
export const isChoice = (input) => input.is_switch || input.choices.length > 0;

/** @param {Input} input @param {string} label @param {Setter} set */
export const inputControl = (input, label, set) =>
  (isChoice(input) ? chooser : slider)(input, label, set);
