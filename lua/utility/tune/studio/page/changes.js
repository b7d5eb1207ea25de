// What differs from the source, and which recorded decisions that changes.
import { showTab } from "./dock.js";
import { button, byId, html, keyedList, setAttributes, setText, showText } from "./dom.js";
import { actionText, counted, shortNumber } from "./format.js";
import { goToDecision } from "./game.js";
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

/** @param {string | false} action @param {string} [purpose] */
function stepText(action, purpose) {
  return purpose ? `${actionText(action)} for ${actionText(purpose)}` : actionText(action);
}

/** @param {Flip} flip @returns {Part<Flip>} */
function flipPart(flip) {
  const count = html("span", { class: "figure" });
  const [from, to] = [stepText(flip.from, flip.from_purpose), stepText(flip.to, flip.to_purpose)];
  const show = button(
    "Show the first",
    () => {
      showTab("game");
      goToDecision(flip.agent, flip.t);
    },
    { class: "plain" },
  );
  return {
    node: html(
      "li",
      {},
      html("span", { class: "grow" }, `${from} → ${from === to ? "another target" : to}`),
      count,
      show,
    ),
    update: (next) => setText(count, (flip = next).count.toLocaleString("en")),
  };
}

/** @param {Status["flips"]} flips */
function flipsText(flips) {
  if (!flips || flips.problem || flips.decisions === 0) return undefined;
  const isPartial = flips.read < 1 || (state.status?.trace?.read ?? 1) < 1;
  return `Flips ${flips.changed.toLocaleString("en")} of ${counted(flips.decisions, "decision")}${isPartial ? " so far…" : ""}`;
}

export function startChanges() {
  const showChanges = keyedList(byId("change-list"), (change) => change.path, changePart);
  const showFlips = keyedList(
    byId("flip-list"),
    (flip) => JSON.stringify([flip.from, flip.to, flip.from_purpose, flip.to_purpose]),
    flipPart,
  );
  const changes = () => state.view?.changes ?? [];
  byId("revert-all").onclick = () =>
    edit(Object.fromEntries(changes().map(({ path }) => [path, false])));
  on("status", () => {
    const { flips, trace } = state.status ?? {};
    const counting = trace?.decisions && !flips?.problem ? "Counting flips…" : undefined;
    showChanges(changes());
    showText(byId("change-count"), changes().length > 0 && String(changes().length));
    byId("no-changes").hidden = changes().length > 0;
    byId("revert-all").hidden = changes().length === 0;
    showFlips(flips?.changes ?? []);
    setText(
      byId("flips-state"),
      flips?.problem ??
        flipsText(flips) ??
        counting ??
        "With a trace, each edit is tried on all that the game has recorded.",
    );
    showText(
      byId("flips-chip"),
      flips?.problem ? "Flips cannot be counted" : (flipsText(flips) ?? counting),
    );
    setAttributes(byId("flips-chip"), {
      class: flips?.changed || flips?.problem ? "chip warn" : "chip",
    });
  });
}
