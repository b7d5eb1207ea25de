// Changes to the situation, which several panels make.
import { state, touched } from "./store.js";

/** Sets an input, or one target's value of it, in the situation. An action whose targets are not
 * listed has just one. @param {string} name @param {Target[string]} value */
export function setNamed(name, value) {
  const { values, targets } = state.situation;
  const { actions, inputs } = state.outline;
  for (const action of inputs.some((input) => input.name === name) ? [] : actions) {
    const rest = name.startsWith(`${action.name}.`) ? name.slice(action.name.length + 1) : "";
    const [, place, input] = /^(\d+)\.(.+)$/s.exec(rest) ?? [];
    if (!action.targeted || !input) continue;
    (targets[action.name] ??= [Object.create(null)])[Number(place) - 1][input] = value;
    return;
  }
  values[name] = value;
}

/** Sets an input, or leaves it out, for every target too.
 * @param {string} name @param {number | string | undefined} given */
export function setInput(name, given) {
  const input = state.outline.inputs.find((known) => known.name === name);
  if (given === undefined) delete state.situation.values[name];
  else state.situation.values[name] = given;
  for (const own of [...(input?.owned ?? []), ...(input?.tied ?? [])])
    delete state.situation.values[own];
  for (const target of Object.values(state.situation.targets).flat())
    if (input?.per_target) delete target[name];
  touched();
}
