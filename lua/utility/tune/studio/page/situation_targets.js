// The targets of the situation: a fold for each list.
import { button, html, keyedList, setText } from "./dom.js";
import { firstFew } from "./format.js";
import { inputControl } from "./input_control.js";
import { listers, targetAt } from "./listed_targets.js";
import { isUnrecorded } from "./origin.js";
import { isFound } from "./search.js";
import { state } from "./store.js";
import { touched } from "./viewpoint.js";

const MOST_TARGETS = 16; // That can be added by hand.
const MOST_NAMES = 3;

/** @typedef {{ lister: string, actions: string[], inputs: Input[] }} TargetList */

/** @returns {TargetList[]} */
function targetLists() {
  /** @type {Map<string, string[]>} */
  const sharers = new Map();
  for (const [action, lister] of listers())
    sharers.set(lister, [...(sharers.get(lister) ?? []), action]);
  return [...sharers].map(([lister, actions]) => ({
    lister,
    actions,
    inputs: state.outline.inputs.filter(
      (input) => input.per_target && input.actions.some((name) => actions.includes(name)),
    ),
  }));
}

/** @param {TargetList} list @param {number} place
 * @returns {Part<{ place: number, isShown: (input: Input) => boolean }>} */
function targetPart({ lister: action, inputs }, place) {
  const target = () => targetAt({ action, place }) ?? {};
  const controls = inputs.map((input) =>
    inputControl(input, `${action} target ${place + 1} ${input.name}`, (given) => {
      if (given === undefined) delete target()[input.name];
      else target()[input.name] = given;
      touched();
    }),
  );
  const name = html("span");
  const remove = button(
    "Remove",
    () => {
      state.situation.targets[action].splice(place, 1);
      touched();
    },
    { class: "plain", "aria-label": `Remove target ${place + 1} of ${action}` },
  );
  const head = html("div", { class: "row" }, name, remove);
  return {
    node: html("div", { class: "target" }, head, ...controls.map((part) => part.node)),
    update({ isShown }) {
      const current = target().current === true ? " (current)" : "";
      setText(name, `${target().name ?? `target ${place + 1}`}${current}`);
      controls.forEach((part, i) => {
        part.node.hidden = !isShown(inputs[i]);
        part.node.classList.toggle("unrecorded", isUnrecorded(inputs[i].name, target()));
        part.update(target());
      });
    },
  };
}

/** @param {TargetList} list @param {HTMLInputElement} search @returns {Part<TargetList>} */
function listPart(list, search) {
  const [{ lister, actions, inputs }, summary, rows] = [list, html("summary"), html("div")];
  const show = keyedList(
    rows,
    (/** @type {{ place: number, isShown: (input: Input) => boolean }} */ row) => String(row.place),
    ({ place }) => targetPart(list, place),
  );
  const add = button(
    "Add a target",
    () => {
      (state.situation.targets[lister] ??= [Object.create(null)]).push(Object.create(null));
      touched();
    },
    { class: "plain" },
  );
  const reset = button(
    "Just one",
    () => {
      delete state.situation.targets[lister];
      touched();
    },
    { class: "plain", title: "One target, with the values above" },
  );
  const buttons = html("div", { class: "row" }, add, reset);
  const node = html("details", { "data-lister": lister }, summary, rows, buttons);
  const isShown = (/** @type {Input} */ input) => isFound(search, `${actions} ${input.name}`);
  summary.title = actions.join(", ");
  return {
    node,
    update() {
      const targets = state.situation.targets[lister];
      const names = firstFew(actions, MOST_NAMES);
      setText(summary, `Targets of ${names}: ${targets?.length ?? 1}`);
      show((targets ?? []).map((_, place) => ({ place, isShown })));
      node.hidden = !isFound(search, `${actions}`) && !inputs.some(isShown);
      add.disabled = (targets?.length ?? 0) >= MOST_TARGETS;
      reset.hidden = !targets;
    },
  };
}

/** @param {HTMLElement} container @param {HTMLInputElement} search @returns {() => void} Updates it. */
export function targetFolds(container, search) {
  const show = keyedList(
    container,
    (/** @type {TargetList} */ { lister, actions }) =>
      JSON.stringify([state.shape, state.outline.name, lister, actions]),
    (list) => listPart(list, search),
  );
  return () => show(targetLists());
}
