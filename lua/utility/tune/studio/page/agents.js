// The list of the game's agents.
import { call, latestOnly } from "./api.js";
import {
  byId,
  html,
  inputById,
  keyedList,
  selectById,
  setAttributes,
  setText,
  showText,
} from "./dom.js";
import { activityText, counted } from "./format.js";
import { state } from "./store.js";

/** @param {AgentKey} agent */
const keyOf = ({ trace, id }) => JSON.stringify([trace, id]);

/** A trace's file, if there are several: its name, or its path if another has that name too.
 * @param {number} trace */
function traceText(trace) {
  const paths = state.status?.trace?.files.map(({ path }) => path) ?? [];
  const names = paths.map((path) => path.replace(/^.*[/\\]|\.jsonl$/g, ""));
  if (paths.length < 2) return "";
  return (new Set(names).size === names.length ? names : paths)[trace - 1];
}

/** @param {{ trace: number, name: string }} agent */
export const agentText = ({ trace, name }) =>
  traceText(trace) ? `${traceText(trace)}: ${name}` : name;

/** @param {string | undefined} name @param {Relation} relation */
export const brainText = (name, relation) =>
  ({
    own: name ?? "",
    variant: `a variant of ${name ?? "the brain"}`,
    unknown: `${name}, not in the project`,
  })[relation];

/** @param {Agent} agent @returns {Part<Agent>} */
function agentOption(agent) {
  const node = html("option", { value: keyOf(agent) });
  return {
    node,
    update(next) {
      const brain = brainText(next.brain, next.relation);
      const text = `${agentText(next)}${brain && ` (${brain})`} · ${activityText(next)}`;
      setText(node, text);
      setAttributes(node, {
        title: text,
        "data-state": next.state,
        class: next.relation === "unknown" && "warn",
      });
    },
  };
}

/** @param {Answers["agents"]} answer */
function countText({ agents, found, living }) {
  if (found === 0) return "No agent or brain has that name.";
  if (agents.length < found)
    return `Showing ${agents.length} of ${counted(found, "agent")}; search for the others.`;
  return living < found && `${living.toLocaleString("en")} living, listed first`;
}

/**
 * @param {{ agent?: AgentKey, held?: number }} watching Who is selected, and the time if it is not now.
 * @param {(agent: Agent) => void} onPick
 */
export function agentList(watching, onPick) {
  const select = selectById("agent");
  const show = keyedList(select, keyOf, agentOption);
  /** @type {Agent[]} */
  let agents = [];
  const update = latestOnly(async () => {
    const { agent, held } = watching;
    const wanted = inputById("agent-filter").value.trim();
    const asked = { wanted, t: held, trace: agent?.trace, agent: agent?.id };
    const answer = await call("agents", asked).catch(() => undefined);
    if (!answer) return;
    show((agents = answer.agents));
    showText(byId("agent-count"), (wanted || answer.found > 0) && countText(answer));
    watching.agent ??= agents.find(({ brain }) => brain === state.brain) ?? agents[0];
    const key = watching.agent ? keyOf(watching.agent) : "";
    if (select.value !== key) select.value = key;
  });
  const pick = () => {
    const agent = agents.find((each) => keyOf(each) === select.value);
    if (agent) onPick(agent);
  };
  select.onchange = pick;
  // The list may change before a click ends. A press on the selected one opens its brain again.
  select.onpointerdown = ({ target }) => {
    if (!(target instanceof HTMLOptionElement)) return;
    select.value = target.value;
    pick();
  };
  byId("agent-filter").oninput = update;
  return update;
}
