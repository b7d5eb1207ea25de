// The running game, through its traces: which agent is watched, at what time, and its moments.
import { agentList, agentText } from "./agents.js";
import { call, latestOnly } from "./api.js";
import { showTab } from "./dock.js";
import { byId, inputById, selectById, setAttributes, setText, showText, toast } from "./dom.js";
import { counted, shortNumber } from "./format.js";
import { isEditing, on, state } from "./store.js";
import { timelineView } from "./timeline.js";
import { forgetMoment, openBrain, showMoment } from "./viewpoint.js";
import { waitingText } from "./waiting.js";

const watching = {
  /** @type {AgentKey | undefined} */
  agent: undefined,
  /** @type {number | undefined} The time, while paused. */
  held: undefined,
  /** @type {number | undefined} The end of the window then. */
  to: undefined,
  /** @type {Moment | undefined} The last that was loaded, while it is at that time. */
  moment: undefined,
  /** @type {Timeline | undefined} */
  timeline: undefined,
  /** @type {string | undefined} An action that the chart must draw. */
  action: undefined,
  /** @type {Tour | undefined} */
  tour: undefined,
  /** @type {string | undefined} The brain that was open in the last run, until the agent is back. */
  brain: undefined,
};

/** @type {ReturnType<typeof timelineView>} */
let view;
/** @type {ReturnType<typeof agentList>} */
let listAgents;

const span = () => Number(selectById("span").value);
const isMirroring = () => inputById("mirror").checked;
const ofAgent = () => ({ trace: watching.agent?.trace, agent: watching.agent?.id });
/** @param {number | undefined} trace */
const fileOf = (trace) => state.status?.trace?.files[(trace ?? 1) - 1];
/** @param {Line} line */
const isOver = (line) => fileOf(line.trace)?.recording !== line.recording;

/** Why the timeline shows less than one would think. */
function remarkText() {
  const { agent, timeline, held, moment } = watching;
  const name = agent && agentText({ trace: agent.trace, name: String(agent.id) });
  if (moment?.is_off_timeline) return "A rewind undid this moment, or it is too old to be drawn.";
  if (!timeline) return name && `${name} has made no decision in this run.`;
  if (held !== undefined && held < timeline.first)
    return `${name} has no decision before t = ${shortNumber(timeline.first, 6)}.`;
  return timeline.is_thinned && "Some switches are left out; choose a shorter span.";
}

function drawControls() {
  const { timeline, held, tour } = watching;
  const now = held ?? timeline?.last;
  setText(byId("pause"), held === undefined ? "Pause" : "Go live");
  setText(byId("clock"), now === undefined ? "" : `t = ${shortNumber(now, 6)}`);
  byId("tour").hidden = !tour;
  setText(byId("tour-title"), tour?.title ?? "");
  view.mark(held);
  if (!timeline || now === undefined) return;
  const [min, max] = [Math.min(timeline.first, now), Math.max(timeline.last, now)];
  setAttributes(byId("scrub"), { min, max });
  if (!byId("scrub").matches(":active")) inputById("scrub").valueAsNumber = now;
}

const drawTimeline = latestOnly(async () => {
  const { agent, to, action } = watching;
  const asked = { ...ofAgent(), to, action, span: span() };
  const answer = agent && (await call("timeline", asked).catch(() => undefined));
  if (!answer || agent !== watching.agent || to !== watching.to) return;
  watching.timeline = "is_missing" in answer ? undefined : answer;
  setAttributes(byId("timeline"), { "data-empty": !watching.timeline });
  if (watching.timeline) view.draw(watching.timeline);
  showText(byId("timeline-remark"), remarkText());
  drawControls();
});

async function redraw() {
  drawControls();
  await listAgents();
  await drawTimeline();
}

/** Pauses at a time, in a window that no later record changes. @param {number} t */
function hold(t) {
  const { timeline, agent } = watching;
  const to = watching.to ?? timeline?.to ?? NaN;
  const end = Math.max(fileOf(agent?.trace)?.latest ?? t, t);
  const isInView = t <= to && t >= to - span();
  watching.to = isInView ? to : Math.min(Math.max(t + span() / 2, span()), end);
  watching.held = t;
  inputById("mirror").checked = false;
}

/** Pauses at a moment of any agent. @param {Moment} moment */
function holdAt(moment) {
  const { agent } = watching;
  if (agent?.trace !== moment.line.trace || agent.id !== moment.agent)
    watching.agent = { trace: moment.line.trace, id: moment.agent };
  watching.moment = moment;
  hold(moment.t);
}

/** @param {Moment} moment */
function goTo(moment) {
  holdAt(moment);
  showMoment(moment);
  redraw();
}

/** @type {((isWanted: () => boolean) => Promise<void>)[]} Each may start from where the last led. */
let seeks = [];

const runSeeks = latestOnly(async () => {
  const own = seeks;
  while (own === seeks && own.length > 0)
    await own
      .shift()?.(() => own === seeks)
      .catch(toast);
});

/**
 * Asks for a moment, after those that were asked for before.
 * @param {() => Promise<Moment | Missing>} ask
 * @param {(moment: Moment) => void} [onFound]
 * @param {() => void} [onMissing]
 */
function seek(ask, onFound = goTo, onMissing = () => {}) {
  seeks.push(async (isWanted) => {
    const answer = await ask();
    if (isWanted()) "is_missing" in answer ? onMissing() : onFound(answer);
  });
  runSeeks();
}

/** Drops what was asked for and has not come yet. */
const cancelSeeks = () => (seeks = []);

/** @param {number} t */
function scrubTo(t) {
  if (!watching.timeline) return;
  seeks.length = 0; // The one on its way is still shown, so that a drag is followed.
  const first = watching.timeline.first;
  seek(() => call("moment", { ...ofAgent(), t: Math.max(t, first) }));
}

/** @param {number} step */
function stepBy(step) {
  if (!watching.timeline) return;
  seek(() => {
    const { moment, held, timeline } = watching;
    const from = moment && !moment.is_off_timeline ? { line: moment.line } : ofAgent();
    return call("moment", { ...from, t: held ?? timeline?.to, step });
  });
}

/** Shows the agent's moment at the time that is held, or its latest. Time stays as it is. */
function showPresent() {
  seeks.length = 0;
  const show = (/** @type {Moment} */ moment) => {
    if (watching.held === undefined && !isMirroring()) return;
    watching.moment = watching.held === undefined ? undefined : moment;
    showMoment(moment);
  };
  seek(() => call("moment", { ...ofAgent(), t: watching.held }), show, forgetMoment);
}

/** @param {Agent} agent */
function pick(agent) {
  cancelSeeks();
  Object.assign(watching, { agent, moment: undefined, tour: undefined, brain: undefined });
  const showsMoment = watching.held !== undefined || isMirroring();
  if (!showsMoment) forgetMoment();
  if (agent.relation !== "unknown" && (!showsMoment || agent.state === "absent"))
    openBrain(agent.brain);
  if (showsMoment) showPresent();
  drawControls();
  drawTimeline();
}

function goLive() {
  cancelSeeks();
  Object.assign(watching, { held: undefined, to: undefined, moment: undefined, tour: undefined });
  redraw();
  if (isMirroring() && watching.timeline) showPresent();
}

function pause() {
  hold(watching.timeline?.to ?? fileOf(watching.agent?.trace)?.latest ?? 0);
  redraw();
}

/** Opens the game at a line, or at the first moment of a tour. @param {Line | Tour} where */
export function visit(where) {
  const tour = "title" in where ? where : undefined;
  cancelSeeks();
  showTab("game");
  Object.assign(watching, { tour, action: tour?.action });
  byId(tour ? "tour-next" : "pause").focus();
  if (tour) tourOn(false);
  else seek(() => call("moment", { line: where }));
}

/** @param {boolean} back */
function tourOn(back) {
  const { tour } = watching;
  if (!tour) return;
  drawControls();
  byId("tour-next").focus();
  if (back) byId("tour-back").focus();
  seek(
    () => tour.next(tour.at, back),
    (moment) => {
      tour.at = moment.line;
      goTo(moment);
    },
    () => toast(tour.at ? `This is the ${back ? "first" : "last"}.` : "Those are too old to find."),
  );
}

/** @type {number[]} */
let recordings = [];
/** @type {string | undefined} */
let lastBrain;

/** A new run keeps the agent, and nothing else. @param {TraceFile[]} files */
function noticeRestarts(files) {
  const [before, brain] = [recordings, lastBrain];
  lastBrain = state.brain;
  const hasRestarted = (/** @type {number} */ i) => before[i] && before[i] !== recordings[i];
  recordings = files.map(({ recording }) => recording);
  // A page that was loaded again has kept its moment.
  if (before.length === 0 && state.moment && !isOver(state.moment.line)) holdAt(state.moment);
  if (!recordings.some((_, i) => hasRestarted(i))) return;
  if (!state.moment || isOver(state.moment.line)) forgetMoment();
  watching.tour = undefined;
  if (watching.agent && hasRestarted(watching.agent.trace - 1)) {
    Object.assign(watching, { timeline: undefined, brain: watching.brain ?? brain });
    goLive();
  }
}

/** @param {Status["trace"]} trace */
function absenceText(trace) {
  if (!trace)
    return 'To watch a running game, call world:record("game.jsonl") in it, and start the studio with --trace game.jsonl.';
  return trace.decisions === 0 && waitingText(trace.files);
}

/** Changes whenever more of the game is known. */
export const progressKey = () =>
  `${state.shape} ${state.status?.trace?.files.map((file) => [file.recording, file.offset])}`;

let followed = "";

async function follow() {
  const trace = state.status?.trace;
  const absence = absenceText(trace);
  setText(byId("no-game"), absence || "");
  setAttributes(byId("game"), { "data-empty": Boolean(absence) });
  if (trace) noticeRestarts(trace.files);
  if (!trace || absence) return;
  const reading = trace.read < 1 ? ` · reading, ${Math.floor(100 * trace.read)}%` : "";
  setText(
    byId("trace-state"),
    `${counted(trace.decisions, "decision")} of ${counted(trace.agents, "agent")}${reading}`,
  );
  if (progressKey() === followed || (byId("game").hidden && !isMirroring())) return;
  if (isEditing()) return;
  followed = progressKey();
  await redraw();
  if (!watching.timeline) return;
  // The project of a new run lacks a brain until that has decided.
  if (watching.brain && state.outline.members.brains.some(({ name }) => name === watching.brain)) {
    openBrain(watching.brain);
    watching.brain = undefined;
  }
  if (isMirroring()) showPresent();
}

/** The slider's own steps would fall between two decisions. @param {KeyboardEvent} event */
function stepByKey(event) {
  /** @type {Record<string, number>} */
  const steps = {
    ArrowRight: 1,
    ArrowUp: 1,
    ArrowLeft: -1,
    ArrowDown: -1,
    PageUp: 10,
    PageDown: -10,
  };
  if (!steps[event.key]) return;
  event.preventDefault();
  stepBy(steps[event.key]);
}

export function startGame() {
  view = timelineView(scrubTo, (action) => {
    watching.action = action;
    drawTimeline();
  });
  listAgents = agentList(watching, pick);
  byId("span").onchange = () => {
    if (watching.held !== undefined) hold(watching.held);
    drawTimeline();
  };
  byId("pause").onclick = () => (watching.held === undefined ? pause() : goLive());
  byId("mirror").onchange = () => isMirroring() && goLive();
  byId("scrub").oninput = () => scrubTo(inputById("scrub").valueAsNumber);
  byId("scrub").onkeydown = stepByKey;
  byId("step-back").onclick = () => stepBy(-1);
  byId("step-on").onclick = () => stepBy(1);
  byId("tour-back").onclick = () => tourOn(true);
  byId("tour-next").onclick = () => tourOn(false);
  byId("tour-end").onclick = () => {
    watching.tour = undefined;
    drawControls();
    byId("pause").focus();
  };
  on("touch", () => (inputById("mirror").checked = false));
  on("status", follow);
}
