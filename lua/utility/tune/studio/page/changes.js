// What differs from the source.
import { button, byId, html, keyedList, setText, showText } from "./dom.js";
import { shortNumber } from "./format.js";
import { edit, on, state } from "./store.js";

/** @param {Change} change @returns {Part<Change>} */
function changePart({ path }) {
  const [numbers, note] = [html("span", { class: "figure" }), html("span", { class: "pill warn" })];
  const revert = button("Revert", () => edit({ [path]: false }), {
    class: "plain",
    "aria-label": `Revert ${path}`,
  });
  return {
    node: html("li", {}, html("span", { class: "grow" }, path), note, numbers, revert),
    update({ from, to, lost }) {
      setText(
        numbers,
        `${from === undefined ? "not set" : shortNumber(from, 6)} → ${shortNumber(to, 6)}`,
      );
      showText(
        note,
        lost
          ? "no longer fits the brain"
          : state.status?.tuning.unsaved.includes(path) && "unsaved",
      );
    },
  };
}

export function startChanges() {
  const showChanges = keyedList(byId("change-list"), (change) => change.path, changePart);
  const changes = () => state.view?.changes ?? [];
  byId("revert-all").onclick = () =>
    edit(Object.fromEntries(changes().map(({ path }) => [path, false])));
  on("status", () => {
    showChanges(changes());
    showText(byId("change-count"), changes().length > 0 && String(changes().length));
    byId("no-changes").hidden = changes().length > 0;
    byId("revert-all").hidden = changes().length === 0;
  });
}
