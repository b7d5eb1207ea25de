// Fields for numbers.
import { html, onDrag, setAttributes, toast } from "./dom.js";
import { clamp, readNumber, roundTo, shortNumber } from "./format.js";
import { edit, newGesture, valueOf } from "./store.js";

/**
 * A box to type a number in. The arrow keys step it, ten times as far with Shift.
 * @param {string} label
 * @param {(value: number, isStep: boolean) => void} onChange
 * @param {(value: number) => number} stepAt
 * @returns {Part<number | undefined>}
 */
export function numberBox(label, onChange, stepAt) {
  const node = html("input", {
    type: "text",
    class: "figure",
    inputmode: "decimal",
    spellcheck: "false",
    "aria-label": label,
    placeholder: "–",
  });
  /** @type {number | undefined} */
  let value;
  let isTyping = false;
  const show = () => {
    const text = value === undefined ? "" : shortNumber(value, 5);
    isTyping = node.toggleAttribute("data-typing", false);
    if (node.value === text) return;
    node.value = text;
    node.style.setProperty("--digits", String(text.length));
  };
  const commit = () => {
    const typed = readNumber(node.value);
    if (!isTyping) return;
    if (!Number.isNaN(typed)) onChange((value = typed), false);
    else if (node.value.trim()) toast(`${label}: “${node.value}” is not a number such as 0.25`);
    show();
  };
  node.oninput = () => (isTyping = node.toggleAttribute("data-typing", true));
  node.onblur = commit;
  node.onkeydown = (event) => {
    const direction = Number(event.key === "ArrowUp") - Number(event.key === "ArrowDown");
    if (event.key === "Enter" || direction) commit();
    if (event.key === "Escape") show();
    if (!direction) return;
    event.preventDefault();
    const step = stepAt(value ?? 0);
    onChange(
      (value = roundTo((value ?? 0) + direction * step * (event.shiftKey ? 10 : 1), step)),
      true,
    );
  };
  return {
    node,
    update(next) {
      value = next;
      if (!isTyping) show();
    },
  };
}

/** @param {Param} param @param {number} value */
const stepOf = (param, value) =>
  param.step ?? Math.max(0.01, 10 ** Math.floor(Math.log10(Math.abs(value)) - 1.5));

/** The axis is in the input's units, so people type `c` in those too.
 * @param {Param} param @param {Curve} curve @param {number} typed */
function warnOfUnits({ key, path }, { lo, hi, input }, typed) {
  if (key !== "c" || typeof lo !== "number" || typeof hi !== "number") return;
  const share = (typed - lo) / (hi - lo);
  if (Math.abs(typed) > 2 && share >= 0 && share <= 1)
    toast(
      `${path} runs from 0 to 1 across the range. For ${input} ${typed}, type ${shortNumber(share)}.`,
    );
}

/** One of the brain's numbers: type it, or drag its name.
 * @param {Param} param @param {Curve} [curve] That it belongs to. @returns {Part<void>} */
export function paramField(param, curve) {
  const legal = (/** @type {number} */ value) => clamp(value, param.min, param.max);
  let steps = newGesture();
  const box = numberBox(
    param.path,
    (value, isStep) => {
      if (curve && !isStep) warnOfUnits(param, curve, value);
      edit({ [param.path]: isStep ? legal(value) : value }, isStep ? steps : undefined);
    },
    (value) => stepOf(param, value),
  );
  box.node.onfocus = () => (steps = newGesture());
  const name = html("span", { class: "scrub" }, param.key);
  onDrag(name, () => {
    const [from, gesture] = [valueOf(param) ?? 0, newGesture()];
    const step = stepOf(param, from);
    return (dx) =>
      edit(
        { [param.path]: legal(roundTo(from + (dx * step) / (step === 1 ? 12 : 2), step)) },
        gesture,
      );
  });
  name.ondblclick = () => edit({ [param.path]: false });
  const meaning = curve ? `${param.meaning}.\n` : "";
  const title = `${meaning}${param.path} (${param.value ?? "not set"} in the source). Drag the name, or double-click it to revert.`;
  const node = html("label", { class: "param", title }, name, box.node);
  return {
    node,
    update() {
      box.update(valueOf(param));
      setAttributes(node, { "data-changed": valueOf(param) !== param.value });
    },
  };
}

/** In place of a field, for a number that an input gives. @param {Varying} varying */
export function varyingNote({ key, input }) {
  const title = `${key} is the value of ${input}, which the game gives.`;
  return html(
    "span",
    { class: "varying quiet", title },
    `${key} varies with `,
    html("i", {}, input),
  );
}

/** @param {Param} param @returns {Part<void>} */
export function paramSlider(param) {
  const node = html("input", {
    type: "range",
    min: 0,
    step: 0.01,
    tabindex: -1,
    "aria-label": `${param.path} slider`,
  });
  let gesture = newGesture();
  node.oninput = () => edit({ [param.path]: node.valueAsNumber }, gesture);
  node.onchange = () => (gesture = newGesture());
  return {
    node,
    update() {
      const value = valueOf(param) ?? 0;
      setAttributes(node, { max: Math.max(5, 2 * (param.value ?? 0), value) });
      if (node.valueAsNumber !== value) node.valueAsNumber = value;
    },
  };
}
