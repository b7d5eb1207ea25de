// Changes to the situation, which several panels make.
import { state, touched } from "./store.js";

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
