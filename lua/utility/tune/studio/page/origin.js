// Where the situation came from, and what it does not have of that.
import { actionText, shortNumber } from "./format.js";
import { state } from "./store.js";

/** @param {Moment} moment */
const placeOf = ({ agent, t }) => `${agent} at t = ${shortNumber(t, 6)}`;

/** @returns {string[]} */
export function originLines() {
  const { moment, departed } = state;
  if (moment) {
    const verb = moment.is_forced ? "forced" : "chose";
    return [`Agent ${placeOf(moment)}. The game ${verb} ${actionText(moment.action)}.`];
  }
  if (!departed) return state.origin;
  const lost =
    departed.left_out.length > 0 ? [`This leaves out ${departed.left_out.join("; ")}.`] : [];
  return [`Changed from agent ${placeOf(departed)}, so the game never saw this.`, ...lost];
}

/** Whether the value that a control shows at a moment is a stand-in for one that the trace lacks.
 * @param {string} input @param {Target} [target] */
export function isUnrecorded(input, target) {
  if (!state.moment) return false;
  return target
    ? !(input in target || input in state.situation.values)
    : Boolean(state.scores?.unrecorded.includes(input));
}
