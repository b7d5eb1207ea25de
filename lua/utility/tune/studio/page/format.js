// Numbers and statuses as the page writes and reads them.

/** @param {number} value @param {number} lo @param {number} hi */
export const clamp = (value, lo, hi) => Math.min(Math.max(value, lo), hi);

/** @param {number} value @param {number} [digits] */
export function shortNumber(value, digits = 4) {
  if (!Number.isFinite(value)) return value > 0 ? "inf" : "-inf";
  return String(
    Math.abs(value) >= 10 ** digits && Math.abs(value) < 1e15
      ? Math.round(value)
      : Number(value.toPrecision(digits)),
  );
}

/** A score that is not 0 never looks as if it were. @param {number | undefined} score */
export function scoreText(score) {
  if (score === undefined) return "";
  return score > 0 && score < 0.001 ? score.toExponential(0) : score.toFixed(3);
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Rounds to the power of ten at or below `step`. @param {number} value @param {number} step */
export function roundTo(value, step) {
  const unit = 10 ** Math.floor(Math.log10(step));
  return unit > 0 ? Number((Math.round(value / unit) * unit).toPrecision(12)) : value;
}

/** Takes a decimal comma too, unless it may mark thousands; NaN for anything else.
 * @param {string} typed */
export function readNumber(typed) {
  const text = typed.trim().replace("−", "-");
  if (/^[+-]?inf$/i.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) return NaN;
  return /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text)
    ? Number(text.replace(",", "."))
    : NaN;
}

/** @param {string | false | undefined} action */
export const actionText = (action) => action || "nothing";

/** @param {string | false} action @param {string} [purpose] */
export const stepText = (action, purpose) =>
  purpose ? `${actionText(action)} for ${purpose}` : actionText(action);

/** @param {Activity} activity */
export function activityText({ action, purpose, state }) {
  if (state === "paused") return `paused in ${stepText(action, purpose)}`;
  return state === "absent" ? "not there yet" : (state ?? stepText(action, purpose));
}

/** @param {string | number | undefined} target Its name, or its place in its list. */
export const targetText = (target) => `→ ${typeof target === "number" ? "target " : ""}${target}`;

/** @param {Step} step */
export const candidateText = ({ action, target }) =>
  target === undefined ? action : `${action} ${targetText(target)}`;

/** @type {Record<string, string>} */
export const STATUS_TEXT = {
  chosen: "chosen",
  lost: "scores less",
  outranked: "outranked",
  vetoed: "vetoed",
  when: "gate shut",
  filter: "filtered out",
  "no targets": "no targets",
  fallback: "not needed",
  means: "usable step",
  cooldown: "cooling down",
  retry: "waiting to retry",
  capacity: "claimed",
  committed: "held off",
  removed: "no longer in the brain",
};

/** Its score, or else what kept it from having one. @param {Outcome} outcome */
export const outcomeText = ({ score, status }) =>
  score === undefined ? (STATUS_TEXT[status] ?? status) : scoreText(score);

/** @param {Step & Outcome} candidate @param {Scores["report"] | undefined} report */
export function statusText({ action, target, status }, report) {
  const isFirst = action === report?.action && target === report.target && status !== "chosen";
  if (status === "lost" && report?.is_drawn && !isFirst) return "not drawn";
  return isFirst ? "first step" : (STATUS_TEXT[status] ?? status);
}

/** @param {string} path */
export const fileName = (path) => path.replace(/.*[/\\]/, "");

/** Such as "a, b and 3 more". @param {string[]} names @param {number} most */
export const firstFew = (names, most) =>
  names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
