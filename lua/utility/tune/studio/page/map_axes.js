// The two inputs of the map: what can be chosen, and where the situation lies along each.
import { byId, inputById, selectById, setOptions, wrapping } from "./dom.js";
import { givenOf, isChoice, rawOf } from "./input_control.js";
import {
  isOverridden,
  leadingListing,
  ownListingsOf,
  listingsOf,
  targetAt,
} from "./listed_targets.js";
import { isFound, LONG_LIST } from "./search.js";
import { given, state } from "./store.js";

/** An input, or one listed target's own value of it.
 * @typedef {{ name: string, label: string, input: Input, listing?: import("./listed_targets.js").Listing }} Source */

const SCORE = { name: "", label: "score" };

/** @param {Input} input @param {Source["listing"]} listing @returns {Source} */
function sourceOf(input, listing) {
  const name = listing ? `${listing.action}.${listing.place + 1}.${input.name}` : input.name;
  const called = listing && targetAt(listing)?.name;
  return { name, label: called ? `${name} (${called})` : name, input, listing };
}

/** An input's own name is for the targets that lack a value, so it is left out if none does. */
const allSources = () =>
  state.outline.inputs.flatMap((input) =>
    [...(isOverridden(input) ? [] : [undefined]), ...listingsOf(input)].map((listing) =>
      sourceOf(input, listing),
    ),
  );

/** The inputs that most actions read come first. */
function byUse() {
  const use = (/** @type {Input} */ input) => (isChoice(input) ? 0 : input.actions.length);
  return [...state.outline.inputs].sort((a, b) => use(b) - use(a));
}

/** @param {string} id @param {string} arrow @param {boolean} listsScore @param {() => void} onChange */
function chooser(id, arrow, listsScore, onChange) {
  const select = selectById(id);
  /** @type {Source[]} */
  let sources = [];
  /** @type {Source | typeof SCORE | undefined} What was picked. It may not be there in every situation. */
  let wanted;
  /** @type {Source | undefined} */
  let chosen;
  const named = (/** @type {string | undefined} */ name) =>
    sources.find((each) => each.name === name);
  /** @param {Input | undefined} usual */
  const choose = (usual) => {
    const wish = wanted && "input" in wanted ? wanted.input.name : undefined;
    const input = state.outline.inputs.find(({ name }) => name === wish) ?? usual;
    if (!input || wanted === SCORE) return undefined;
    const kept = chosen?.input.name === input.name ? named(chosen.name) : undefined;
    return (
      named(wanted?.name) ?? named(input.name) ?? kept ?? sourceOf(input, leadingListing(input))
    );
  };
  select.onchange = () => {
    wanted = named(select.value) ?? SCORE;
    onChange();
  };
  /** @param {Source[]} all @param {Input | undefined} usual */
  return (all, usual) => {
    sources = all;
    chosen = choose(usual);
    const found = sources.filter(
      ({ name, label }) => name === chosen?.name || isFound(inputById("axis-filter"), label),
    );
    const listed = [...found, ...(listsScore ? [SCORE] : [])];
    setOptions(
      select,
      listed.map(({ name, label }) => [name, label]),
    );
    if (select.value !== (chosen?.name ?? "")) select.value = chosen?.name ?? "";
    const [face, text] = [
      select.previousElementSibling,
      `${arrow}\u00a0${(chosen ?? SCORE).label}`,
    ];
    if (face?.textContent !== text) face?.replaceChildren(...wrapping(text));
    return chosen;
  };
}

/** @param {() => void} onChange
 * @returns {() => Source[]} Updates the choosers, and gives the axis across and any upwards. */
export function axisChoosers(onChange) {
  const [across, upwards] = [
    chooser("map-x", "→", false, onChange),
    chooser("map-y", "↑", true, onChange),
  ];
  const update = () => {
    const [sources, usual] = [allSources(), byUse()];
    byId("axis-filter").hidden = sources.length <= LONG_LIST;
    const x = across(sources, usual[0]);
    const y = upwards(
      sources,
      usual.find((input) => input !== x?.input),
    );
    return x ? (y && y.name !== x.name ? [x, y] : [x]) : [];
  };
  byId("axis-filter").oninput = update;
  return update;
}

/** The situation that a map starts from. As with its slider, what is tied to an axis follows that.
 * @param {Source[]} sources */
export function situationUnder(sources) {
  const situation = given();
  for (const name of sources.flatMap(({ input }) => input.tied)) delete situation[name];
  return situation;
}

/** Says so where an axis does not move every target. @param {Source} source */
export const sparedNote = ({ input, listing }) =>
  !listing && ownListingsOf(input).length > 0 && `Targets with their own ${input.name} keep it.`;

/** The cell of an axis that is nearest to the situation; -1 if that is none of its named steps.
 * @param {Axis} axis @param {Source} source */
export function placeOn({ values, raws, names }, { input, listing }) {
  const target = listing && targetAt(listing);
  const [value, raw] = [givenOf(input, target), rawOf(input, target)];
  if (Number.isNaN(raw)) return -1;
  if (input.is_switch && input.choices.length === 0) return Number(raw > 0);
  if (names) return values.includes(value) ? values.indexOf(value) : raws.indexOf(raw);
  const above = raws.findIndex((each) => each >= raw);
  if (above <= 0) return above < 0 ? raws.length - 1 : 0;
  return raws[above] - raw <= raw - raws[above - 1] ? above : above - 1;
}
