// The list of cards: which of them are shown, and for which candidate.
import { cardPart } from "./card.js";
import { byId, html, inputById, setAttributes, setText, showText } from "./dom.js";
import { recall, remember } from "./memory.js";
import { paramField, varyingNote } from "./number.js";
import { on, refresh, state } from "./store.js";

const EAGER_CARDS = 24; // Later ones are filled in when they are scrolled to.
const SETTLING_FRAMES = 8; // Cards take their true height only as they come into view.

/** @type {Map<string, import("./card.js").CardPart>} */
let cards = new Map();
/** @type {Part<void>[]} */
let brainFields = [];
/** @type {Set<string>} Groups, by `foldKey`. */
const folded = new Set(recall("folded"));
/** @type {IntersectionObserver | undefined} */
let watcher;

/** @param {string} group */
const foldKey = (group) => JSON.stringify([state.outline.name, group]);
const allCards = () => [...state.outline.groups, ...state.outline.actions];

/** For each card the candidate that was picked, or else its best. */
function candidatesByCard() {
  /** @type {Map<string, Candidate>} */
  const shown = new Map();
  const groupsOf = new Map(state.outline.actions.map(({ name, groups }) => [name, groups]));
  const all = state.scores?.report.candidates.filter((each) => !each.has_no_card) ?? [];
  // A means is listed where it is usable only after its targets that are not.
  const usable = new Set(
    all.filter(({ status }) => status === "means").map(({ action }) => action),
  );
  const isIdle = (/** @type {Candidate} */ each) =>
    usable.has(each.action) && each.status !== "means";
  for (const candidate of [...all.filter((each) => !isIdle(each)), ...all.filter(isIdle)])
    for (const name of [candidate.action, ...(groupsOf.get(candidate.action) ?? [])])
      if ((candidate.key === state.picked && !folded.has(foldKey(name))) || !shown.has(name))
        shown.set(name, candidate);
  return shown;
}

function update() {
  const shown = candidatesByCard();
  for (const [name, part] of cards) {
    part.update(shown.get(name));
    setAttributes(part.node, {
      "aria-current":
        !part.fold && state.picked !== undefined && shown.get(name)?.key === state.picked && "true",
    });
  }
  for (const field of brainFields) field.update();
}

/** All that a search can find in a card or a term. @param {Card | Term} holder @returns {string[]} */
const wordsIn = (holder) => [
  holder.name,
  ...holder.numbers.map(({ path }) => path),
  ...("gates" in holder
    ? [...holder.gates, ...holder.varying.map(({ input }) => input)]
    : [holder.curve?.input, holder.curve?.lo, holder.curve?.hi].filter(
        (word) => typeof word === "string",
      )),
  ...holder.terms.flatMap(wordsIn),
];

/** A group that matches shows all that is in it, and whatever is shown keeps its groups. A search
 * looks into folded groups too. */
function arrange() {
  const wanted = inputById("action-filter").value.trim().toLowerCase();
  const isFolded = (/** @type {string} */ group) => !wanted && folded.has(foldKey(group));
  const matches = (/** @type {Card} */ card) =>
    wordsIn(card).some((word) => word.toLowerCase().includes(wanted));
  const found = new Set(
    allCards()
      .filter(matches)
      .map((card) => card.name),
  );
  const paths = allCards()
    .filter((card) => !card.groups.some(isFolded))
    .map((card) => [...card.groups, card.name]);
  const shown = new Set(paths.filter((path) => path.some((name) => found.has(name))).flat());
  for (const [name, { node, fold }] of cards) {
    node.hidden = !shown.has(name);
    if (fold)
      setAttributes(fold, { "aria-expanded": String(!isFolded(name)), disabled: Boolean(wanted) });
  }
  const { groups } = state.outline;
  showText(
    byId("fold-all"),
    groups.length > 0 &&
      !wanted &&
      (groups.some(({ name }) => isFolded(name)) ? "Unfold all" : "Fold all"),
  );
  setText(
    byId("no-cards"),
    shown.size === 0 && wanted ? "Nothing in this brain has that name." : "",
  );
  update();
}

/** @param {string[]} groups @param {boolean} isFolded */
function setFolded(groups, isFolded) {
  for (const group of groups) folded[isFolded ? "add" : "delete"](foldKey(group));
  remember("folded", [...folded]);
  arrange();
}

function brainCard() {
  brainFields = state.outline.numbers.map((param) => paramField(param));
  const numbers = [
    ...brainFields.map((field) => field.node),
    ...state.outline.varying.map(varyingNote),
  ];
  return html(
    "article",
    { class: "card" },
    html("header", {}, html("h3", {}, "Whole brain")),
    html("footer", { class: "params" }, ...numbers),
  );
}

function build() {
  const byName = new Map(allCards().map((card) => [card.name, card]));
  const inOrder = new Set(
    state.outline.actions.flatMap((action) => [...action.groups, action.name]),
  );
  const listed = [...inOrder].flatMap((name) => byName.get(name) ?? []);
  cards = new Map(listed.map((card) => [card.name, cardPart(card)]));
  const parts = [...cards.values()];
  watcher?.disconnect();
  watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries)
      if (isIntersecting) parts.find(({ node }) => node === target)?.fill();
  });
  parts.forEach((part, place) => (place < EAGER_CARDS ? part.fill() : watcher?.observe(part.node)));
  for (const [name, { fold }] of cards)
    if (fold) fold.onclick = () => setFolded([name], !folded.has(foldKey(name)));
  byId("cards").replaceChildren(...parts.map((part) => part.node), brainCard());
  arrange();
}

let scrolling = 0;

/** Brings a card into view, from behind a search or a fold. @param {string} name */
export function showCard(name) {
  const part = cards.get(name);
  inputById("action-filter").value = "";
  setFolded(allCards().find((card) => card.name === name)?.groups ?? [], false);
  part?.fill();
  const scroll = (/** @type {number} */ frames) => {
    part?.node.scrollIntoView({ block: "nearest" });
    if (frames > 0) scrolling = requestAnimationFrame(() => scroll(frames - 1));
  };
  cancelAnimationFrame(scrolling);
  scroll(SETTLING_FRAMES);
}

/** Puts the focus in the box of one of the open brain's numbers. @param {string} path */
export function showNumber(path) {
  const card = allCards().find((each) => wordsIn(each).includes(path));
  if (card) showCard(card.name);
  const boxes = [...byId("cards").querySelectorAll("input")];
  const box = boxes.find((each) => each.getAttribute("aria-label") === path);
  box?.closest("details")?.setAttribute("open", "");
  box?.focus();
}

/** Shows a candidate's card, with its curves marked at that candidate's inputs.
 * @param {{ key: string, action: string }} candidate */
export function showCandidate({ key, action }) {
  state.picked = key;
  showCard(action);
  refresh();
}

export function startActions() {
  inputById("action-filter").oninput = arrange;
  byId("fold-all").onclick = () => {
    const groups = state.outline.groups.map(({ name }) => name);
    setFolded(groups, !groups.some((name) => folded.has(foldKey(name))));
  };
  on("outline", build);
  on("view", update);
}
