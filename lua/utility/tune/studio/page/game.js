// The running game, through its trace: one agent's scores and actions over time.
import { call, latestOnly } from "./api.js";
import { MARGIN, scoreChart } from "./chart.js";
import { legend, tint } from "./colours.js";
import {
  byId,
  html,
  inputById,
  keyedList,
  selectById,
  setAttributes,
  setText,
  toast,
} from "./dom.js";
import { actionText, counted, shortNumber } from "./format.js";
import { on, showMoment, state } from "./store.js";

/** @typedef {Answers["agents"]["agents"][number]} Agent */

const watching = {
  /** @type {AgentId | undefined} */
  agent: undefined,
  /** @type {number | undefined} The end of the window while paused. */
  to: undefined,
  /** @type {number | undefined} The time of the moment that is loaded, or is about to be. */
  at: undefined,
  /** @type {Timeline | undefined} */
  timeline: undefined,
  recording: 0,
};

/** @type {ReturnType<typeof scoreChart>} */
let chart;
/** @type {ReturnType<typeof legend>} */
let showLegend;
/** @type {(agents: Agent[]) => void} */
let showAgents;
/** @type {{ t?: number, step?: number }} */
let wantedMoment = {};

const span = () => Number(selectById("span").value);
/** @param {number} t */
const timeText = (t) => shortNumber(t, 6);

/** @param {Timeline} timeline */
function drawRuns({ runs, from, to }) {
  const share = (/** @type {number} */ t) => (100 * (Math.max(t, from) - from)) / (to - from || 1);
  const nodes = runs.map((run, i) => {
    const width = share(runs[i + 1]?.from ?? to) - share(run.from);
    const node = tint(
      html(
        "span",
        { title: actionText(run.action) },
        width > Math.min(actionText(run.action).length + 1, 7) && actionText(run.action),
      ),
      run.action,
    );
    Object.assign(node.style, { left: `${share(run.from)}%`, width: `${width}%` });
    return node;
  });
  byId("runs").replaceChildren(...nodes);
}

function drawControls() {
  const { timeline, to, at } = watching;
  setText(byId("pause"), to === undefined ? "Pause" : "Go live");
  if (!timeline) return;
  const now = to === undefined ? timeline.last : (at ?? timeline.to);
  setAttributes(byId("scrub"), { min: timeline.first, max: timeline.last });
  if (!byId("scrub").matches(":active")) inputById("scrub").valueAsNumber = now;
  setText(byId("clock"), `t = ${timeText(now)}`);
  chart.mark(at);
}

const drawTimeline = latestOnly(async () => {
  const { agent, to } = watching;
  const timeline = await call("timeline", { agent, to, span: span() }).catch(() => undefined);
  if (!timeline || agent !== watching.agent) return;
  watching.timeline = timeline;
  chart.draw(timeline.times, timeline.series, timeline.from, timeline.to);
  showLegend(timeline.series);
  drawRuns(timeline);
  drawControls();
});

/** Pauses, with a time in view. @param {number} t */
function pauseAround(t) {
  const { timeline } = watching;
  const isInView = timeline && t >= timeline.from && t <= timeline.to;
  watching.to = isInView ? timeline.to : Math.min(t + span() / 2, 1e300);
  inputById("mirror").checked = false;
  drawControls();
  if (!isInView) drawTimeline();
}

const fetchMoment = latestOnly(async () => {
  const [{ agent }, { t, step }] = [watching, wantedMoment];
  const moment = await call("moment", { agent, t, step }).catch(toast);
  if (!moment || (t === undefined && !inputById("mirror").checked)) return;
  showMoment(moment);
  watching.at = t === undefined ? undefined : moment.t;
  if (t !== undefined) pauseAround(moment.t);
});

/** Makes a decision the situation. @param {number} [t] Default: the latest. @param {number} [step] */
function loadMoment(t, step) {
  wantedMoment = { t, step };
  fetchMoment();
}

/** @param {AgentId} agent */
function watch(agent) {
  Object.assign(watching, { agent, at: undefined, timeline: undefined });
  selectById("agent").value = JSON.stringify(agent);
}

/** @param {AgentId} agent @param {number} t */
export function goToDecision(agent, t) {
  watch(agent);
  loadMoment(t);
}

const listAgents = latestOnly(async () => {
  const answer = await call("agents", { wanted: inputById("agent-filter").value.trim() }).catch(
    () => undefined,
  );
  if (!answer) return;
  showAgents(answer.agents);
  if (watching.agent === undefined && answer.agents.length > 0) watch(answer.agents[0].id);
  const select = selectById("agent");
  if (select.value !== JSON.stringify(watching.agent))
    select.value = JSON.stringify(watching.agent);
});

/** @param {Status["trace"]} trace */
function absenceText(trace) {
  if (!trace)
    return 'To watch a running game, call world:record("game.jsonl") in it, and start the studio with --trace game.jsonl.';
  return trace.decisions === 0 && `Waiting for a game to record to ${trace.path}.`;
}

let followed = "";

async function follow() {
  const trace = state.status?.trace;
  const absence = absenceText(trace);
  setText(byId("no-game"), absence || "");
  setAttributes(byId("game"), { "data-empty": Boolean(absence) });
  if (!trace || absence) return;
  const reading = trace.read < 1 ? ` · reading, ${Math.floor(100 * trace.read)}%` : "";
  setText(
    byId("trace-state"),
    `${counted(trace.decisions, "decision")} of ${counted(trace.agents, "agent")}${reading}`,
  );
  const key = `${state.shape} ${trace.recording} ${trace.decisions}`;
  if (key === followed || (byId("game").hidden && !inputById("mirror").checked)) return;
  followed = key;
  if (trace.recording !== watching.recording)
    Object.assign(watching, { agent: undefined, to: undefined, recording: trace.recording });
  await listAgents();
  if (watching.agent === undefined) return;
  drawTimeline();
  if (inputById("mirror").checked) loadMoment();
}

/** @param {boolean} isLive */
function setLive(isLive) {
  Object.assign(watching, { to: isLive ? undefined : watching.timeline?.to, at: undefined });
  inputById("mirror").checked &&= isLive;
  drawControls();
  drawTimeline();
  if (inputById("mirror").checked) loadMoment();
}

/** @param {Agent} agent @returns {Part<Agent>} */
function agentOption(agent) {
  const node = html("option", { value: JSON.stringify(agent.id) });
  return { node, update: ({ name, action }) => setText(node, `${name} · ${actionText(action)}`) };
}

export function startGame() {
  chart = scoreChart(byId("chart"), loadMoment);
  showLegend = legend(byId("chart-legend"));
  showAgents = keyedList(byId("agent"), (agent) => JSON.stringify(agent.id), agentOption);
  byId("runs").style.margin = `0 ${MARGIN.right}px 0 ${MARGIN.left}px`;
  byId("agent").onchange = () => {
    watch(JSON.parse(selectById("agent").value));
    setLive(watching.to === undefined);
  };
  byId("agent-filter").oninput = listAgents;
  byId("span").onchange = drawTimeline;
  byId("pause").onclick = () => setLive(watching.to !== undefined);
  byId("mirror").onchange = () => inputById("mirror").checked && setLive(true);
  byId("scrub").oninput = () => loadMoment(inputById("scrub").valueAsNumber);
  byId("step-back").onclick = () => loadMoment(watching.at ?? watching.timeline?.to, -1);
  byId("step-on").onclick = () => loadMoment(watching.at ?? watching.timeline?.to, 1);
  on("touch", () => (inputById("mirror").checked = false));
  on("status", follow);
}
