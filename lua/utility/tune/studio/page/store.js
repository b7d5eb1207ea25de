// The page's state, and its traffic with the server. Commands go one at a time and in order; each
// is answered with a view, so an edit costs one round trip. No score is worked out here.
import { call, Unreachable } from "./api.js";
import { assignColours } from "./colours.js";
import { toast } from "./dom.js";
import { emptySituation, prune, situationOf } from "./situation_data.js";

const POLL_MILLISECONDS = 250;
const EDIT_GAP_MILLISECONDS = 150;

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
  outline: {
    members: { brains: [], adverts: [] },
    inputs: [],
    groups: [],
    actions: [],
    numbers: [],
    varying: [],
  },
  /** @type {Status | undefined} */
  status: undefined,
  /** @type {View | undefined} */
  view: undefined,
  /** @type {Scores | undefined} The last that there were. */
  scores: undefined,
  situation: emptySituation(),
  /** @type {string[]} Where the situation came from, until it is touched. */
  origin: [],
  /** @type {Moment | undefined} The moment that the situation began as, before it was touched. */
  departed: undefined,
  /** @type {string | undefined} The candidate whose terms its card shows, if not the best one. */
  picked: undefined,
};

/** @typedef {Pick<typeof state, "situation" | "origin" | "moment" | "departed" | "picked">} Viewpoint */

/** All that the page is looking at in a brain. @returns {Viewpoint} */
export const emptyViewpoint = () => ({
  situation: emptySituation(),
  origin: [],
  moment: undefined,
  departed: undefined,
  picked: undefined,
});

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
let lastEdit = -Infinity;

export const isBusy = () => queue.length > 0;
/** Whether another edit may well follow, whose repaint should not wait behind a picture's. */
export const isEditing = () => performance.now() - lastEdit < EDIT_GAP_MILLISECONDS;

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

/** Whether a step's target is worth naming: a situation gives each action one unless it lists them.
 * @param {Partial<Step>} step */
export const isListed = ({ action, target }) =>
  target !== undefined &&
  (state.scores?.recorded !== undefined ||
    state.outline.actions.some(
      ({ name, list }, _, all) =>
        name in state.situation.targets && list === all.find((each) => each.name === action)?.list,
    ));

/** Whether a moment is shown that has no values: a forced action, or one of a brain that the project lacks. */
export const isBare = () =>
  state.moment !== undefined && (state.moment.is_forced || !state.moment.is_known);

/** Asks about the brain that is open.
 * @template {string} Route @param {Route} route @param {object} [body] */
export const askOfBrain = (route, body) => call(route, { brain: state.brain, ...body });

/** Sends a command, with what is being looked at. If that changes meanwhile, it is asked about anew.
 * @param {string} route @param {Body} [body] @returns {Promise<View>} */
async function send(route, body) {
  const { brain, moment, picked } = state;
  const viewpoint = moment ? { moment: moment.line } : { situation: given() };
  const view = /** @type {View} */ (await askOfBrain(route, { ...body, ...viewpoint, picked }));
  const isMoment = (/** @type {Moment | undefined} */ each) => each !== undefined;
  if (brain !== state.brain || isMoment(moment) !== isMoment(state.moment)) return send("view");
  if (moment && !view.moment && moment === state.moment) {
    Object.assign(state, emptyViewpoint());
    return send("view");
  }
  if (view.moment && moment === state.moment)
    Object.assign(state, { moment: view.moment, situation: situationOf(view.moment.situation) });
  state.brain = view.brain;
  return view;
}

/** @param {View} view */
async function take(view) {
  while (view.status.shape !== state.shape || state.outline.name !== view.brain) {
    ({ shape: state.shape, outline: state.outline } = await askOfBrain("outline"));
    state.scores = undefined;
    state.outline.inputs.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    assignColours(state.outline.actions.map((action) => action.name));
    if (state.outline.name === state.brain) prune(state.situation, state.outline);
    announce("outline");
    view = await send("view");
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
      await take(await send(route, body));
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
  lastEdit = performance.now();
  expectNumbers(changes);
  if (gesture && waiting.gesture === gesture) waiting.numbers = { ...waiting.numbers, ...changes };
  else command("edit", { numbers: changes, gesture, shape: state.shape });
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
