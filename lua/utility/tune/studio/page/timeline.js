// Draws one agent's timeline: a strip of what it did, above a chart of its scores.
import { MARGIN, scoreChart } from "./chart.js";
import { legend, tint } from "./colours.js";
import { byId, html, keyedList, selectById, setText } from "./dom.js";
import { actionText, activityText } from "./format.js";

const MOST_KEYS = 12;

/**
 * Fills a strip with the runs that have a text. Neighbours with the same one are joined.
 * @param {HTMLElement} strip @param {Timeline} timeline
 * @param {(run: Run) => { text: string, action: string | false, title: string } | undefined} describe
 */
function drawStrip(strip, { runs, from, to }, describe) {
  const share = (/** @type {number} */ t) => (100 * (Math.max(t, from) - from)) / (to - from || 1);
  const parts = runs
    .map((run) => ({ run, ...describe(run) }))
    .filter((part, i, all) => i === 0 || part.title !== all[i - 1].title);
  const nodes = parts.flatMap(({ run, text, action, title }, i) => {
    if (!text) return [];
    const width = share(parts[i + 1]?.run.from ?? to) - share(run.from);
    const fits = width > Math.min(text.length + 1, 7);
    const node = tint(html("span", { title, "data-state": run.state }, fits && text), action);
    Object.assign(node.style, { left: `${share(run.from)}%`, width: `${width}%` });
    return [node];
  });
  strip.replaceChildren(...nodes);
}

/** A purpose lies above its steps, and goes on while it runs itself. @param {Timeline} timeline */
function drawRuns(timeline) {
  const purposes = new Set(timeline.runs.flatMap(({ purpose }) => purpose ?? []));
  byId("purposes").hidden = purposes.size === 0;
  drawStrip(byId("purposes"), timeline, ({ purpose, action, state }) => {
    const name = purpose ?? (action && purposes.has(action) && action);
    return name && !state ? { text: name, action: name, title: `Purpose: ${name}` } : undefined;
  });
  drawStrip(byId("runs"), timeline, (run) => ({
    text: run.state ? activityText(run) : actionText(run.action),
    action: !run.state && run.action,
    title: activityText(run),
  }));
}

/** @param {(at: number) => void} onPick @param {(action: string) => void} onWant Of one not drawn. */
export function timelineView(onPick, onWant) {
  const chart = scoreChart(byId("chart"), onPick);
  const showLegend = legend(byId("chart-legend"));
  const others = selectById("chart-others");
  /** @type {(options: { value: string, text: string }[]) => void} */
  const showOthers = keyedList(
    others,
    ({ value }) => value,
    ({ value }) => {
      const node = html("option", { value });
      return { node, update: ({ text }) => setText(node, text) };
    },
  );
  others.onchange = () => {
    onWant(others.value);
    others.value = "";
  };
  byId("strips").style.margin = `0 ${MARGIN.right}px 0 ${MARGIN.left}px`;
  return {
    mark: chart.mark,
    /** @param {Timeline} timeline */
    draw(timeline) {
      chart.draw(timeline.times, timeline.series, timeline.from, timeline.to);
      // Steps and forced actions are in the strip, but may have no score to draw.
      const shown = [...timeline.series, ...timeline.runs].flatMap(({ action }) => action || []);
      showLegend([...new Set(shown)].slice(0, MOST_KEYS).map((action) => ({ action })));
      others.hidden = timeline.others.length === 0;
      showOthers([
        { value: "", text: `Grey: the best of ${timeline.others.length} more` },
        ...timeline.others.map((action) => ({ value: action, text: action })),
      ]);
      drawRuns(timeline);
    },
  };
}
