// The sliders that set the situation, and its targets.
import {
  button,
  byId,
  html,
  inputById,
  lineList,
  selectById,
  setText,
  showText,
  toast,
} from "./dom.js";
import { inputControl } from "./input_control.js";
import { isOverridden, leadingListing, ownListingsOf, targetAt } from "./listed_targets.js";
import { isUnrecorded, originLines } from "./origin.js";
import { isFound, LONG_LIST } from "./search.js";
import { targetFolds } from "./situation_targets.js";
import { announce, on, state } from "./store.js";
import { loadSituation, touched } from "./viewpoint.js";

/** The best target, if each has its own value of an input. @param {Input} input */
function leadingTarget(input) {
  const listing = isOverridden(input) ? leadingListing(input) : undefined;
  return listing && targetAt(listing);
}

/** Sets an input, or leaves it out. Targets keep their own values, unless there is only one target.
 * @param {Input} input @param {number | string | undefined} given */
function setInput(input, given) {
  const values = leadingTarget(input) ?? state.situation.values;
  if (given === undefined) delete values[input.name];
  else values[input.name] = given;
  for (const own of [...(input.owned ?? []), ...input.tied]) delete state.situation.values[own];
  touched();
}

/** @param {Input} input */
function unfoldTargets(input) {
  const listers = ownListingsOf(input).map(({ action }) => action);
  const folds = [...byId("targets").querySelectorAll("details")].filter(({ dataset }) =>
    listers.includes(dataset.lister ?? ""),
  );
  for (const fold of folds) fold.open = true;
  folds[0]?.querySelector("summary")?.focus({ preventScroll: true });
  folds[0]?.scrollIntoView({ block: "nearest" });
}

/** @param {Input} input @returns {Part<void>} */
function inputPart(input) {
  const control = inputControl(input, input.name, (given) => setInput(input, given));
  const fields = html("fieldset", {}, control.node);
  const hint = button("", () => unfoldTargets(input), {
    class: "plain",
    title: "Show the targets",
  });
  const node = html("div", {}, fields, hint);
  return {
    node,
    update() {
      const [count, isAll] = [ownListingsOf(input).length, isOverridden(input)];
      const some = count === 1 ? "1 target has its own" : `${count} targets have their own`;
      fields.disabled = isAll && count > 1;
      showText(hint, isAll ? count > 1 && "Each target has its own" : count > 0 && some);
      node.hidden = !isFound(inputById("input-filter"), input.name);
      control.node.classList.toggle("unrecorded", isUnrecorded(input.name));
      control.update(leadingTarget(input));
    },
  };
}

/** @type {Part<void>[]} */
let controls = [];

function build() {
  const { inputs, actions } = state.outline;
  controls = inputs.map(inputPart);
  byId("input-filter").hidden = inputs.length <= LONG_LIST;
  byId("inputs").replaceChildren(...controls.map((part) => part.node));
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
  const updateTargets = targetFolds(byId("targets"), inputById("input-filter"));
  const update = () => {
    for (const control of controls) control.update();
    byId("no-inputs").hidden = controls.length === 0 || controls.some(({ node }) => !node.hidden);
    updateTargets();
    selectById("current").value = byId("current").title = state.situation.current ?? "";
    const unlisted = state.situation.current ? undefined : state.moment?.current;
    setText(
      selectById("current").options[0],
      unlisted ? `${unlisted}, with a target that is not listed` : "nothing",
    );
    showOrigin([...originLines(), ...ownValues()]);
  };
  byId("input-filter").oninput = update;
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
