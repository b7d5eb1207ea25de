// The page's state, and its traffic with the server. Commands go one at a time and in order; each
// is answered with a view, so an edit costs one round trip. No score is worked out here.
import { call, Unreachable } from "./api.js";
import { assignColours } from "./colours.js";
import { toast } from "./dom.js";

const POLL_MILLISECONDS = 250;

/** @returns {Situation} */
export const emptySituation = () => ({ values: Object.create(null), targets: Object.create(null) });

export const state = {
  online: true,
  /** @type {Status["waiting"]} Set until the game has recorded a brain. */
  waiting: undefined,
  shape: "",
  /** @type {string | undefined} The brain that is open. A lone one may have no name. */
  brain: undefined,
  /** @type {Moment | undefined} The recorded decision that is shown, until the situation is touched. */
  moment: undefined,
  /** @type {Outline} */
  outline: { inputs: [], groups: [], actions: [], numbers: [], varying: [] },
  /** @type {Status | undefined} */
  status: undefined,
  /** @type {View | undefined} */
  view: undefined,
  /** @type {Scores | undefined} The last that there were. */
  scores: undefined,
  situation: emptySituation(),
  /** @type {string[]} Where the situation came from, until it is touched. */
  origin: [],
  /** @type {Candidate | undefined} Whose terms its action's card shows, if not the best one's. */
  picked: undefined,
};

/** @typedef {"outline" | "view" | "status" | "touch" | "theme"} Topic */
const events = new EventTarget();

/** @param {Topic} topic @param {() => void} listener */
export const on = (topic, listener) => events.addEventListener(topic, listener);
/** @param {Topic} topic */
export const announce = (topic) => events.dispatchEvent(new Event(topic));

/** @typedef {{ numbers?: Record<string, number | false>, gesture?: string } & Record<string, unknown>} Body */
/** @type {{ route: string, body: Body, settle: (problem?: Error) => void }[]} */
const queue = [];
/** @type {Map<string, number>} The server's changes, and those on their way to it. */
let numbers = new Map();
let sent = 0;

export const isBusy = () => queue.length > 0;

/** @param {Param} param */
export const valueOf = (param) => numbers.get(param.path) ?? param.value;

/** @param {Situation} situation @returns {Given} */
export function given({ values, current, targets } = state.situation) {
  return {
    ...values,
    ...(current && { current }),
    ...(Object.keys(targets).length > 0 && { targets }),
  };
}

/** Asks about the brain that is open.
 * @template {string} Route @param {Route} route @param {object} [body] */
export const askOfBrain = (route, body) => call(route, { brain: state.brain, ...body });

/** Drops from the situation what a reloaded brain no longer has. */
function prune() {
  const { situation, outline } = state;
  const action = (/** @type {unknown} */ name) =>
    outline.actions.find((each) => each.name === name);
  const input = (/** @type {string} */ name) => outline.inputs.find((each) => each.name === name);
  const owned = outline.inputs.flatMap((each) => each.owned ?? []);
  for (const name of Object.keys(situation.values))
    if (!input(name) && !owned.includes(name)) delete situation.values[name];
  if (![...outline.actions, ...outline.groups].some(({ name }) => name === situation.current))
    situation.current = undefined;
  for (const [name, targets] of Object.entries(situation.targets)) {
    if (!action(name)?.targeted) delete situation.targets[name];
    for (const target of targets)
      for (const key of Object.keys(target))
        if (key !== "name" && key !== "current" && !input(key)?.per_target) delete target[key];
  }
}

/** @param {View} view */
async function take(view) {
  while (view.status.shape !== state.shape || state.outline.name !== state.brain) {
    const { brain } = state;
    ({ shape: state.shape, outline: state.outline } = await askOfBrain("outline"));
    if (brain === state.brain) state.brain = state.outline.name;
    state.scores = undefined;
    state.outline.inputs.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    assignColours(state.outline.actions.map((action) => action.name));
    prune();
    announce("outline");
    view = await askOfBrain("view", { situation: given() });
  }
  Object.assign(state, {
    view,
    status: view.status,
    scores: view.scores ?? state.scores,
    online: true,
  });
  numbers = new Map(
    view.changes.filter((change) => !change.lost).map((change) => [change.path, change.to]),
  );
  for (const { body } of queue.slice(1)) expectNumbers(body.numbers ?? {});
  announce("view");
  announce("status");
}

/** @param {Record<string, number | false>} changes */
function expectNumbers(changes) {
  for (const [path, value] of Object.entries(changes)) {
    if (value === false) numbers.delete(path);
    else numbers.set(path, value);
  }
}

async function drain() {
  while (queue.length > 0) {
    const { route, body, settle } = queue[0];
    try {
      sent++;
      await take(await askOfBrain(route, { ...body, situation: given() }));
      settle();
    } catch (problem) {
      settle(/** @type {Error} */ (problem));
      if (route !== "view") queue.push({ route: "view", body: {}, settle() {} });
    }
    queue.shift();
  }
}

/** Resolves to what went wrong, if anything. @param {string} route @param {Body} body
 * @returns {Promise<Error | undefined>} */
export function request(route, body = {}) {
  return new Promise((settle) => {
    if (queue.push({ route, body, settle }) === 1) drain();
  });
}

/** @param {string} route @param {Body} [body] */
export async function command(route, body) {
  const problem = await request(route, body);
  if (problem) toast(problem);
}

export function refresh() {
  if (queue.length < 2) request("view");
}

/** Names a drag, whose edits are undone together. */
export const newGesture = () => String(Math.random());

/** @param {Record<string, number | false>} changes False reverts. @param {string} [gesture] */
export function edit(changes, gesture) {
  const waiting = queue.length > 1 ? queue[queue.length - 1].body : {};
  expectNumbers(changes);
  if (gesture && waiting.gesture === gesture) waiting.numbers = { ...waiting.numbers, ...changes };
  else command("edit", { numbers: changes, gesture });
}

/** Call it after changing the situation by hand. */
export function touched() {
  Object.assign(state, { origin: [], moment: undefined });
  announce("touch");
  refresh();
}

/** @param {Given} from @param {string[]} origin */
export function loadSituation(from, origin) {
  const situation = emptySituation();
  for (const [name, value] of Object.entries(from)) {
    if (name === "targets" && typeof value === "object") Object.assign(situation.targets, value);
    else if (name === "current" && typeof value === "string") situation.current = value;
    else situation.values[name] = /** @type {number} */ (value);
  }
  // An empty Lua table may come as a list, and a status must not change under its readers.
  for (const [name, targets] of Object.entries(situation.targets))
    situation.targets[name] = targets.map((target) => Object.assign(Object.create(null), target));
  Object.assign(state, { situation, origin, picked: undefined, moment: undefined });
  refresh();
}

/** Opens a brain of the project. @param {string | undefined} name */
export function openBrain(name) {
  if (name === state.brain) return;
  state.brain = name;
  loadSituation({}, []);
}

/** Opens a moment's brain, and shows that moment. @param {Moment} moment */
export function showMoment(moment) {
  const lead = `Agent ${moment.agent} at t = ${moment.t}. The game chose ${moment.action || "nothing"}.`;
  state.brain = moment.brain;
  loadSituation(moment.situation, [lead, ...moment.notes]);
  state.moment = moment;
}

/** Puts away a moment whose run is over. */
export function forgetMoment() {
  if (state.moment) loadSituation({}, []);
}

export async function poll() {
  try {
    const before = sent;
    const status = await call("status");
    Object.assign(state, { online: true, waiting: status.waiting });
    if (!status.waiting && sent === before && !isBusy()) {
      if (status.shape !== state.shape || status.revision !== state.view?.status.revision)
        refresh();
      else state.status = status;
    }
  } catch (problem) {
    state.online = !(problem instanceof Unreachable);
  }
  announce("status");
  setTimeout(poll, POLL_MILLISECONDS);
}
