// Changes of what the page is looking at: a brain, and a situation or a moment in it. A reload keeps
// what was last looked at in each brain.
import { recall, remember } from "./memory.js";
import { situationOf } from "./situation_data.js";
import { announce, emptySight, refresh, state } from "./store.js";

/** @type {Record<string, import("./store.js").Sight>} What was last looked at in each brain. */
const sights = recall("sights") ?? Object.create(null);
Object.assign(state, { brain: recall("brain") }, sights[recall("brain") ?? ""]);

function rememberSight() {
  const { situation, origin, moment, departed, picked } = state;
  sights[state.brain ?? ""] = { situation, origin, moment, departed, picked };
  remember("sights", sights);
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
  Object.assign(state, emptySight(), { situation: situationOf(from), origin });
  refresh();
}

/** Opens a brain of the project, at what was last looked at there. @param {string | undefined} name */
export function openBrain(name) {
  if (name === state.brain) return;
  rememberSight();
  Object.assign(state, emptySight(), sights[name ?? ""], { brain: name });
  refresh();
}

/** Opens a moment's brain, and shows that moment. @param {Moment} moment */
export function showMoment(moment) {
  if (moment.is_known) openBrain(moment.brain);
  Object.assign(state, emptySight(), { moment, situation: situationOf(moment.situation) });
  refresh();
}

/** Puts away the moments of a run that is over. */
export function forgetMoment() {
  for (const [name, sight] of Object.entries(sights)) if (sight.moment) delete sights[name];
  state.departed = undefined;
  if (state.moment) loadSituation({}, []);
}

addEventListener("pagehide", rememberSight);
