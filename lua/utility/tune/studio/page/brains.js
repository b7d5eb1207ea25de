// The chooser of the project's brains and adverts.
import { showCard } from "./actions.js";
import { byId, html, selectById } from "./dom.js";
import { announce, on, state } from "./store.js";
import { openBrain } from "./viewpoint.js";

/** @type {string | undefined} The advert to go to, once a brain that takes it is open. */
let wanted;

/** The open brain if it takes adverts, or else the first that does. */
function taker() {
  const takers = state.outline.members.brains.filter((brain) => brain.takes_adverts);
  return takers.find(({ name }) => name === state.brain) ?? takers[0];
}

/** The brain in which a brain or an advert is shown, if any. @param {string} member */
export const brainFor = (member) =>
  state.outline.members.adverts.includes(member) ? taker()?.name : member;

function showWanted() {
  const card = state.outline.actions.find(
    ({ advert }) => advert !== undefined && advert === wanted,
  );
  if (!card) return;
  wanted = undefined;
  showCard(card.name);
}

function fill() {
  const { brains, adverts } = state.outline.members;
  const label = taker() ? "Adverts" : "Adverts, which no brain takes";
  const options = (/** @type {string[]} */ names) =>
    names.map((name) => html("option", { value: name }, name));
  byId("brain").replaceChildren(
    html("optgroup", { label: "Brains" }, ...options(brains.map(({ name }) => name))),
    ...(adverts.length > 0
      ? [html("optgroup", { label, disabled: !taker() }, ...options(adverts))]
      : []),
  );
  selectById("brain").value = state.outline.name ?? "";
  byId("brain").hidden = brains.length + adverts.length < 2;
  byId("brain-name").hidden = !byId("brain").hidden;
}

export function startBrains() {
  byId("brain").onchange = () => {
    announce("touch"); // Or Mirror would go back to its agent's brain.
    const { value } = selectById("brain");
    wanted = state.outline.members.adverts.find((name) => name === value);
    openBrain(brainFor(value));
    if (wanted !== undefined) selectById("brain").value = state.brain ?? "";
    showWanted();
  };
  on("outline", fill);
  on("view", showWanted);
}
