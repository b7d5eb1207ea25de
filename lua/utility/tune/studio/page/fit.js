// The fit: its button, and its result beside the recorded decisions that it flips.
import { button, byId, html, inputById, setAttributes, setText } from "./dom.js";
import { flipText } from "./flips.js";
import { counted, firstFew, shortNumber } from "./format.js";
import { visit } from "./game.js";
import { command, on, state } from "./store.js";

const MOST_NAMES = 8;

/** @param {string[]} names */
function namesText(names) {
  const quoted = names.map((name) => `“${name}”`);
  return firstFew(quoted, MOST_NAMES);
}

/** @param {Fit} fit */
function resultText({ status, reason, note, decisions, left_out, changes = [], conflicts = [] }) {
  const progress = [note, decisions && counted(decisions, "decision")].filter(Boolean).join(", ");
  if (status === "running") return `Fitting${progress ? `: ${progress}` : ""}…`;
  if (status === "cancelled") return `The fit was cancelled${reason ? `: ${reason}` : ""}.`;
  if (status === "unchanged")
    return `Every ${left_out.length > 0 ? "other " : ""}scenario holds already, so nothing was changed.`;
  if (status !== "fitted") return `No fit: ${reason}. ${namesText(conflicts)}`;
  const list = changes.map(
    ({ path, from, to }) => `${path} ${shortNumber(from)} → ${shortNumber(to)}`,
  );
  return `Fitted and proved by changing ${counted(list.length, "number")}: ${list.join(", ")}. Undo, at the top, takes it back.`;
}

/** @param {Fit} fit */
function warnings({ left_out, unkept, harsh = [] }) {
  const unusable = `The fit leaves out ${counted(left_out.length, "scenario")} that cannot be used: ${namesText(left_out)}.`;
  return [
    ...(left_out.length > 0 ? [unusable] : []),
    ...unkept.map((reason) => `The fit does not keep the decisions of this trace: ${reason}.`),
    ...harsh.map(({ path, kind }) => `${path} is ${kind}; no gentler change was found.`),
  ];
}

/** @param {Flip} flip */
function flipButton(flip) {
  const text = `${flip.brain ? `${flip.brain}: ` : ""}${flipText(flip)} (${flip.count.toLocaleString("en")})`;
  return button(text, () => visit(flip.line), { class: "plain", title: "Show the first" });
}

/** @param {NonNullable<Fit["flips"]>} flips */
function flipLines({ lines: [lead, ...notes], asked, other }) {
  /** @param {string} title @param {typeof asked} kind @param {string} look */
  const line = (title, { changes, more }, look) =>
    changes.length > 0 &&
    html(
      "p",
      { class: look },
      `${title}: `,
      ...changes.map(flipButton),
      more > 0 && `and ${counted(more, "more kind")}`,
    );
  return [
    html("p", {}, `It ${lead}.`),
    line("Asked for", asked, "quiet"),
    line("Others", other, "warn"),
    ...notes.map((note) =>
      html("p", { class: "quiet" }, `${note[0].toUpperCase()}${note.slice(1)}.`),
    ),
  ];
}

/** @param {Fit} fit */
function draw(fit) {
  const lines = warnings(fit).map((line) => html("p", { class: "warn" }, line));
  byId("fit-state").replaceChildren(
    html("div", {}, html("p", {}, resultText(fit)), ...lines),
    ...(fit.flips ? [html("div", { id: "fit-flips" }, ...flipLines(fit.flips))] : []),
  );
}

export function startFit() {
  const isRunning = () => state.status?.scenarios.fit?.status === "running";
  let shown = "";
  byId("fit").onclick = (event) => {
    if (event.detail > 1) return;
    const words = inputById("free").value.match(/"[^"]+"|[^\s,"]+/g) ?? [];
    const free = words.map((word) => word.replaceAll('"', ""));
    command(isRunning() ? "cancel_fit" : "fit", { free, keep: inputById("keep").checked });
  };
  on("status", () => {
    if (!state.status) return;
    const { fit, total, traces } = state.status.scenarios;
    byId("fit-state").hidden = !fit;
    if (fit && shown !== JSON.stringify(fit)) draw(fit);
    shown = JSON.stringify(fit);
    setText(byId("fit"), isRunning() ? "Cancel" : "Fit");
    setAttributes(byId("fit"), { disabled: total === 0 });
    byId("keep-row").hidden = traces === 0;
  });
}
