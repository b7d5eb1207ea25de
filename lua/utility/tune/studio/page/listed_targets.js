// Whose targets are whose. Actions that have one list share the targets that the situation lists
// for one of them, as `share_targets` in model/situation.lua has it.
import { state } from "./store.js";

/** @typedef {{ action: string, place: number }} Listing Where a target is listed; the first place is 0. */

/** @param {Action} action @param {Action[]} sharers All that have its list. */
function findLister(action, sharers) {
  const listed = sharers.filter(({ name }) => name in state.situation.targets);
  const alike = listed.find((other) => !other.include_self === !action.include_self);
  return (listed.includes(action) ? action : (alike ?? listed[0] ?? sharers[0])).name;
}

/** @type {{ outline?: Outline, listed?: string, listers: Map<string, string> }} */
let known = { listers: new Map() };

/** For each action that has targets, the one under which those are listed, or would be. */
export function listers() {
  const [{ outline }, listed] = [state, JSON.stringify(Object.keys(state.situation.targets))];
  if (known.outline === outline && known.listed === listed) return known.listers;
  known = { outline, listed, listers: new Map() };
  for (const action of outline.actions.filter(({ targeted }) => targeted)) {
    const sharers = outline.actions.filter(({ list }) => list === action.list);
    known.listers.set(action.name, findLister(action, sharers));
  }
  return known.listers;
}

/** The listers of the targets on which an input is read. @param {Input} input */
function listersOf(input) {
  const all = listers();
  return [
    ...new Set((input.per_target ? input.actions : []).flatMap((name) => all.get(name) ?? [])),
  ];
}

/** The listed targets on which an input is read. @param {Input} input @returns {Listing[]} */
export const listingsOf = (input) =>
  listersOf(input).flatMap((action) =>
    (state.situation.targets[action] ?? []).map((_, place) => ({ action, place })),
  );

/** @param {Listing} listing @returns {Target | undefined} */
export const targetAt = ({ action, place }) => state.situation.targets[action]?.[place];

/** Those that have their own value of it. @param {Input} input */
export const ownListingsOf = (input) =>
  listingsOf(input).filter((listing) => input.name in (targetAt(listing) ?? {}));

/** Whether every target on which an input is read has its own value of it. @param {Input} input */
export function isOverridden(input) {
  const hasOwn = (/** @type {string} */ action) =>
    state.situation.targets[action]?.every((target) => input.name in target);
  return ownListingsOf(input).length > 0 && listersOf(input).every(hasOwn);
}

/** The best listed target on which an input is read. @param {Input} input @returns {Listing | undefined} */
export function leadingListing(input) {
  const listings = listingsOf(input);
  const best = state.scores?.report.candidates.find(
    ({ action, index }) => index && input.actions.includes(action),
  );
  const lister = best && listers().get(best.action);
  return (
    listings.find((listing) => listing.action === lister && listing.place + 1 === best?.index) ??
    listings[0]
  );
}
