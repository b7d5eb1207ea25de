// Which recorded decisions the edits would change.
import { button, byId, html, keyedList, setAttributes, setText, showText } from "./dom.js";
import { counted, stepText } from "./format.js";
import { visit } from "./game.js";
import { on, state } from "./store.js";

/** @param {Flip} flip */
export function flipText(flip) {
  const [from, to] = [stepText(flip.from, flip.from_purpose), stepText(flip.to, flip.to_purpose)];
  const other = state.outline.members.adverts.includes(from)
    ? "another target, or a namesake"
    : "another target";
  return `${from} → ${from === to ? other : to}`;
}

/** @param {Flip} flip @returns {Part<Flip>} */
function flipPart(flip) {
  const count = html("span", { class: "figure" });
  const text = flipText(flip);
  const brain = flip.brain && html("span", { class: "quiet" }, flip.brain);
  const show = button("Show the first", () => visit(flip.line), { class: "plain" });
  return {
    node: html("li", {}, brain, html("span", { class: "grow", title: text }, text), count, show),
    update: (next) => setText(count, (flip = next).count.toLocaleString("en")),
  };
}

/** @param {Status["flips"]} flips */
function flipsText(flips) {
  if (!flips || flips.decisions === 0) return undefined;
  const isPartial = flips.read < 1 || (state.status?.trace?.read ?? 1) < 1;
  return `Flips ${flips.changed.toLocaleString("en")} of ${counted(flips.decisions, "decision")}${isPartial ? " so far…" : ""}`;
}

export function startFlips() {
  const showFlips = keyedList(
    byId("flip-list"),
    (flip) => JSON.stringify([flip.brain, flip.from, flip.to, flip.from_purpose, flip.to_purpose]),
    flipPart,
  );
  on("status", () => {
    const { flips, trace } = state.status ?? {};
    const waiting = flips?.problem ? "Flips cannot be counted" : "Counting flips…";
    const summary = flipsText(flips) ?? (trace?.decisions ? waiting : undefined);
    const isCut = flips && flips.kinds > flips.changes.length;
    const cut = isCut && `These are the commonest ${flips.changes.length} of ${flips.kinds} kinds`;
    const skipped =
      flips?.skipped &&
      `Not counted: ${counted(flips.skipped, "decision")} of variants, or of brains that the project lacks or cannot score`;
    const unsure =
      flips?.incomplete &&
      `The trace has too little to be sure of ${counted(flips.incomplete, "decision")}`;
    showFlips(flips?.changes ?? []);
    setText(
      byId("flips-state"),
      [summary, cut, skipped, unsure, flips?.problem].filter(Boolean).join(" · ") ||
        "With a trace, each edit is tried on all that the game has recorded.",
    );
    showText(byId("flips-chip"), summary);
    setAttributes(byId("flips-chip"), {
      class: flips?.changed || flips?.problem ? "chip warn" : "chip",
    });
  });
}
