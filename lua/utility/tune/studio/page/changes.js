// What differs from the source.
import { showNumber } from "./actions.js";
import { brainFor } from "./brains.js";
import { button, byId, html, inputById, keyedList, setText, showText, toast } from "./dom.js";
import { counted, shortNumber } from "./format.js";
import { isFound } from "./search.js";
import { command, edit, on, request, state } from "./store.js";
import { openBrain } from "./viewpoint.js";

const MOST_ROWS = 200;
const SEARCH_FROM = 8; // Changes.

const NOTES = {
  waiting: ["waiting", "It stays in the tuning file, for a brain or an advert that is not here."],
  aside: ["set aside", "The source lacks this name, or refuses this number."],
  gone: [
    "set aside",
    "The source has lost this curve or point, or it cannot be told from another.",
  ],
};

/** @param {Change} change */
const keyOf = ({ key, path }) => key ?? path;

/** Drops changes, whether or not they are applied. @param {Change[]} changes */
export const discard = (changes) =>
  command("discard", { keys: Object.fromEntries(changes.map((each) => [keyOf(each), true])) });

/** Opens a change's brain, and goes to its box. @param {Change} change */
async function goTo({ member, path }) {
  const brain = member === undefined ? state.brain : brainFor(member);
  if (member !== undefined && brain === undefined) return toast(`No brain takes ${member}.`);
  openBrain(brain);
  await request("view");
  showNumber(path);
}

/** @param {Change} change @returns {Part<Change>} */
function changePart(change) {
  const { path, lost } = change;
  const pill = (/** @type {string[]} */ [text, title]) =>
    html("span", { class: lost === "waiting" ? "pill" : "pill warn", title }, text);
  const [numbers, unsaved] = [html("span", { class: "figure" }), pill(["unsaved"])];
  const name = lost
    ? html("span", { class: "path quiet" }, path)
    : button(path, () => goTo(change), { class: "path plain", "aria-label": `Go to ${path}` });
  const verb = lost ? "Discard" : "Revert";
  const drop = button(verb, () => (lost ? discard([change]) : edit({ [path]: false })), {
    class: "plain",
    "aria-label": `${verb} ${path}`,
  });
  return {
    node: html("li", {}, name, lost && pill(NOTES[lost]), unsaved, numbers, drop),
    update(next) {
      const { from, to } = (change = next);
      const before = from === undefined ? "not set" : shortNumber(from, 6);
      setText(numbers, `${lost ? "" : `${before} → `}${shortNumber(to, 6)}`);
      unsaved.hidden = !state.status?.tuning.unsaved.includes(keyOf(change));
    },
  };
}

export function startChanges() {
  const show = keyedList(byId("change-list"), (each) => `${each.lost} ${keyOf(each)}`, changePart);
  const search = inputById("change-search");
  const found = () => (state.view?.changes ?? []).filter(({ path }) => isFound(search, path));
  const revertible = () => found().filter(({ lost }) => !lost);
  function update() {
    const [count, rows] = [state.view?.changes.length ?? 0, found()];
    show(rows.slice(0, MOST_ROWS));
    search.hidden = count < SEARCH_FROM && !search.value;
    showText(byId("change-count"), count > 0 && String(count));
    showText(
      byId("changes-cut"),
      (search.value || rows.length > MOST_ROWS) &&
        `Showing ${Math.min(rows.length, MOST_ROWS)} of ${counted(count, "change")}${rows.length > MOST_ROWS ? "; search for the others" : ""}.`,
    );
    byId("no-changes").hidden = count > 0;
    showText(
      byId("revert-all"),
      revertible().length > 0 && (search.value ? "Revert these" : "Revert all"),
    );
  }
  byId("revert-all").onclick = () => discard(revertible());
  search.oninput = update;
  on("status", update);
}
