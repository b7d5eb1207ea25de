// The tabs along the bottom.
import { byId, setAttributes } from "./dom.js";
import { on, state } from "./store.js";

const TABS = ["game", "overview", "scenarios", "changes"];

let isChosen = false;

/** @param {string} shown */
export function showTab(shown) {
  isChosen = true;
  for (const name of TABS) {
    byId(name).hidden = name !== shown;
    setAttributes(byId(`${name}-tab`), {
      "aria-selected": String(name === shown),
      tabindex: name === shown ? 0 : -1,
    });
  }
}

export function startDock() {
  TABS.forEach((name, place) => {
    byId(`${name}-tab`).onclick = () => showTab(name);
    byId(`${name}-tab`).onkeydown = ({ key }) => {
      const step = Number(key === "ArrowRight") - Number(key === "ArrowLeft");
      const next = TABS[(place + step + TABS.length) % TABS.length];
      if (step === 0) return;
      showTab(next);
      byId(`${next}-tab`).focus();
    };
  });
  byId("flips-chip").onclick = () => showTab("changes");
  byId("scenarios-chip").onclick = () => showTab("scenarios");
  on(
    "view",
    () =>
      isChosen ||
      showTab(!state.status?.trace && state.status?.scenarios.path ? "scenarios" : "game"),
  );
}
