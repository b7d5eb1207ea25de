// A situation as the page keeps it.

/** @returns {Situation} */
export const emptySituation = () => ({ values: Object.create(null), targets: Object.create(null) });

/** @param {Given} from */
export function situationOf(from) {
  const situation = emptySituation();
  for (const [name, value] of Object.entries(from)) {
    if (name === "targets" && typeof value === "object") Object.assign(situation.targets, value);
    else if (name === "current" && typeof value === "string") situation.current = value;
    else situation.values[name] = /** @type {number} */ (value);
  }
  // An empty Lua table may come as a list, and a status must not change under its readers.
  for (const [name, targets] of Object.entries(situation.targets))
    situation.targets[name] = targets.map((target) => Object.assign(Object.create(null), target));
  return situation;
}

/** Drops from the situation what a reloaded brain no longer has.
 * @param {Situation} situation @param {Outline} outline */
export function prune(situation, outline) {
  const action = (/** @type {unknown} */ name) =>
    outline.actions.find((each) => each.name === name);
  const input = (/** @type {string} */ name) => outline.inputs.find((each) => each.name === name);
  const owned = outline.inputs.flatMap((each) => each.owned ?? []);
  for (const name of Object.keys(situation.values))
    if (!input(name) && !owned.includes(name)) delete situation.values[name];
  if (![...outline.actions, ...outline.groups].some(({ name }) => name === situation.current))
    situation.current = undefined;
  for (const [name, targets] of Object.entries(situation.targets)) {
    if (!action(name)?.targeted) delete situation.targets[name];
    for (const target of targets)
      for (const key of Object.keys(target))
        if (key !== "name" && key !== "current" && !input(key)?.per_target) delete target[key];
  }
}
