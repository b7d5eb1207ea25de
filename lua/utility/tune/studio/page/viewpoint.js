// Changes of what the page is looking at: a brain, and a situation or a moment in it. A reload keeps
// what was last looked at in each brain.
import { recall, remember } from "./memory.js";
import { situationOf } from "./situation_data.js";
import { announce, emptyViewpoint, refresh, state } from "./store.js";

/** @type {Record<string, import("./store.js").Viewpoint>} What was last looked at in each brain. */
const viewpoints = recall("viewpoints") ?? Object.create(null);
Object.assign(state, { brain: recall("brain") }, viewpoints[recall("brain") ?? ""]);

function rememberViewpoint() {
  const { situation, origin, moment, departed, picked } = state;
  viewpoints[state.brain ?? ""] = { situation, origin, moment, departed, picked };
  remember("viewpoints", viewpoints);
  remember("brain", state.brain ?? null);
}

/** Call it after changing the situation by hand. */
export function touched() {
  if (state.moment) Object.assign(state, { departed: state.moment, picked: undefined });
  Object.assign(state, { origin: [], moment: undefined });
  announce("touch");
  refresh();
}

/** @param {Given} from @param {string[]} origin */
export function loadSituation(from, origin) {
  Object.assign(state, emptyViewpoint(), { situation: situationOf(from), origin });
  refresh();
}

/** Opens a brain of the project, at what was last looked at there. @param {string | undefined} name */
export function openBrain(name) {
  if (name === state.brain) return;
  rememberViewpoint();
  Object.assign(state, emptyViewpoint(), viewpoints[name ?? ""], { brain: name });
  refresh();
}

/** Opens a moment's brain, and shows that moment. @param {Moment} moment */
export function showMoment(moment) {
  if (moment.is_known) openBrain(moment.brain);
  Object.assign(state, emptyViewpoint(), { moment, situation: situationOf(moment.situation) });
  refresh();
}

/** Puts away the moments of a run that is over. */
export function forgetMoment() {
  for (const [name, viewpoint] of Object.entries(viewpoints))
    if (viewpoint.moment) delete viewpoints[name];
  state.departed = undefined;
  if (state.moment) loadSituation({}, []);
}

addEventListener("pagehide", rememberViewpoint);
