// The tabs along the bottom.
import { byId } from "./dom.js";
import { on, state } from "./store.js";
import { tabs } from "./tabs.js";

let isChosen = false;
const show = tabs(["game", "overview", "scenarios", "changes"], () => (isChosen = true));

/** @param {string} shown */
export function showTab(shown) {
  isChosen = true;
  show(shown);
}

export function startDock() {
  byId("flips-chip").onclick = () => showTab("changes");
  byId("scenarios-chip").onclick = () => showTab("scenarios");
  on(
    "view",
    () =>
      isChosen ||
      showTab(!state.status?.trace && state.status?.scenarios.path ? "scenarios" : "game"),
  );
}
