// Each action's score along an axis, drawn by uPlot.
import { colourOf } from "./colours.js";
import { html, onDrag } from "./dom.js";
import { clamp } from "./format.js";
import { on } from "./store.js";

/** Pixels at either side of the plot, for what must line up with it. */
export const MARGIN = { left: 36, right: 18 };

/** @param {string} name */
const themeColour = (name) => getComputedStyle(document.body).getPropertyValue(name);

/** @param {Series[]} series @param {() => [number, number]} range @returns {uPlot.Options} */
function options(series, range) {
  const axis = {
    stroke: () => themeColour("--quiet"),
    grid: { stroke: () => themeColour("--rule"), width: 1 },
    ticks: { show: false },
    font: "11px system-ui, sans-serif",
    gap: 3,
  };
  return {
    width: 100,
    height: 100,
    padding: [6, MARGIN.right, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
    scales: {
      x: { time: false, range },
      y: { range: (_, __, most) => [0, Math.max(1, 1.08 * (most ?? 1))] },
    },
    axes: [
      { ...axis, size: 20 },
      { ...axis, size: MARGIN.left, space: 22 },
    ],
    series: [
      {},
      ...series.map(({ action }) => ({
        stroke: colourOf(action),
        width: action ? 1.75 : 3,
        points: { show: false },
      })),
    ],
  };
}

/** @param {HTMLElement} container @param {(at: number) => void} onPick Of a click or a drag. */
export function scoreChart(container, onPick) {
  /** @type {uPlot | undefined} */
  let plot;
  /** @type {[number, number]} */
  let range = [0, 1];
  let actions = "";
  const marker = html("div", { class: "marker", hidden: true });
  const resize = () =>
    container.clientWidth > 0 &&
    plot?.setSize({ width: container.clientWidth, height: container.clientHeight });
  new ResizeObserver(resize).observe(container);
  on("theme", () => plot?.redraw(false, true));
  onDrag(container, (start) => {
    const [[from, to], box] = [range, (plot?.over ?? container).getBoundingClientRect()];
    const pick = (/** @type {PointerEvent} */ event) =>
      onPick(from + (to - from) * clamp((event.clientX - box.left) / box.width, 0, 1));
    pick(start);
    return (_, __, event) => pick(event);
  });
  return {
    /** @param {number[]} along @param {Series[]} series @param {number} from @param {number} to */
    draw(along, series, from, to) {
      const wanted = JSON.stringify(series.map(({ action }) => [action, colourOf(action)]));
      range = [from, to > from ? to : from + 1];
      if (!plot || wanted !== actions) {
        plot?.destroy();
        [plot, actions] = [
          new uPlot(
            options(series, () => range),
            undefined,
            container,
          ),
          wanted,
        ];
        plot.over.append(marker);
        resize();
      }
      plot.setData([along, ...series.map(({ scores }) => scores)]);
    },
    /** @param {number | undefined} at */
    mark(at) {
      const share = ((at ?? NaN) - range[0]) / (range[1] - range[0]);
      marker.hidden = !(share >= 0 && share <= 1);
      marker.style.left = `${100 * share}%`;
    },
  };
}
