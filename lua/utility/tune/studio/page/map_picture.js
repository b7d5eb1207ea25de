// A drawn map on the page, with its legend: pointing, clicking and the arrow keys.
import { button, html, onDrag, setAttributes, showText, svg } from "./dom.js";
import { clamp } from "./format.js";
import { HEIGHT, WIDTH } from "./map_drawing.js";

const LABEL = "Which action wins. Click, or use the arrow keys, to go to a situation.";
const LONG_STEP = 10; // With Shift.
const TIP_GAP = 14;
const ARROWS = new Map([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowDown", [0, -1]],
  ["ArrowUp", [0, 1]],
]);

/** @typedef {import("./map_drawing.js").Drawing} Drawing */
/** @typedef {import("./map_drawing.js").Entry} Entry */

/** Pointing at it picks out its region, and a click goes there.
 * @param {Entry} entry @param {Entry[]} all @param {(cell: Cell) => void} onPick */
function legendKey(entry, all, onPick) {
  const { name, fills, shape, number } = entry;
  const title = shape ? "Go there" : "It wins nowhere on this map";
  const node = button("", () => shape && onPick(shape.cells[0]), { class: "plain", title });
  const swatch = fills.map((fill) => svg("rect", { width: 10, height: 10, fill }));
  node.append(
    svg("svg", { width: 10, height: 10, "aria-hidden": "true" }, ...swatch),
    ...(number ? [html("b", {}, String(number)), " "] : []),
    shape ? `${name} ${Math.round(100 * shape.share) || "<1"}%` : name,
  );
  const pickOut = (/** @type {boolean} */ isOn) => () => {
    for (const drawn of all.flatMap(({ nodes }) => nodes))
      drawn.classList.toggle("faded", isOn && !entry.nodes.includes(drawn));
  };
  node.onpointerenter = pickOut(true);
  node.onfocus = () => pickOut(node.matches(":hover, :focus-visible"))();
  node.onpointerleave = node.onblur = pickOut(false);
  return node;
}

export class Picture {
  /** @type {Drawing | undefined} */
  #drawing;
  /** @type {Cell | undefined} */
  #pinned;
  #art = svg("g");
  #pin = svg("g");
  #tip = html("p", { id: "map-tip", role: "status", hidden: true });
  #node = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}` }, this.#art, this.#pin);
  #legend;
  #onPick;

  /** @param {HTMLElement} place @param {HTMLElement} legend
   * @param {(cell: Cell) => void} onPick @param {(steps: number[]) => void} onStep */
  constructor(place, legend, onPick, onStep) {
    const node = this.#node;
    this.#legend = legend;
    this.#onPick = onPick;
    setAttributes(node, { tabindex: 0, role: "application", "aria-label": LABEL });
    place.append(node, this.#tip);
    onDrag(node, (start) => {
      // A new decision can move the picture, which must not count as a drag.
      const box = node.getBoundingClientRect();
      const pick = (/** @type {PointerEvent} */ event) => {
        const cell = this.#cellAt(event, box);
        if (cell) onPick(cell);
      };
      node.focus({ preventScroll: true });
      pick(start);
      return (_, __, event) => pick(event);
    });
    place.onpointermove = (event) => this.#tell(this.#cellAt(event, node.getBoundingClientRect()));
    place.onpointerleave = node.onblur = () => this.#tell(undefined);
    node.onfocus = () => this.mark(this.#pinned);
    node.onkeydown = (event) => {
      const steps = ARROWS.get(event.key);
      if (!steps) return;
      event.preventDefault();
      onStep(steps.map((step) => step * (event.shiftKey ? LONG_STEP : 1)));
    };
  }

  /** @param {PointerEvent} event @param {DOMRect} box @returns {Cell | undefined} */
  #cellAt({ clientX, clientY }, box) {
    const [x, y] = [clientX - box.left, clientY - box.top].map((at) => (at * WIDTH) / box.width);
    return this.#drawing && [this.#drawing.across.place(x), this.#drawing.up.place(y)];
  }

  /** @param {Cell | undefined} cell */
  #tell(cell) {
    const [drawing, tip] = [this.#drawing, this.#tip];
    showText(tip, cell && drawing?.describe(cell));
    if (!cell || !drawing) return;
    const { width } = this.#node.getBoundingClientRect();
    const [x, y] = [drawing.across.middle(cell[0]), drawing.up.middle(cell[1])].map(
      (at) => (at * width) / WIDTH,
    );
    tip.style.left = `${clamp(x - tip.offsetWidth / 2, 0, width - tip.offsetWidth)}px`;
    tip.style.top = `${y - tip.offsetHeight - TIP_GAP}px`;
  }

  /** @param {Drawing | undefined} drawing */
  show(drawing) {
    const entries = drawing?.entries ?? [];
    const hadFocus = this.#legend.contains(document.activeElement);
    this.#drawing = drawing;
    this.#art.replaceChildren(...(drawing?.nodes ?? []));
    this.#legend.replaceChildren(
      ...entries.map((entry) => legendKey(entry, entries, this.#onPick)),
    );
    this.#tell(undefined);
    if (hadFocus) this.#node.focus({ preventScroll: true });
  }

  /** Marks where the situation is. @param {Cell | undefined} cell */
  mark(cell) {
    this.#pinned = cell;
    this.#pin.replaceChildren(...(cell && this.#drawing ? [this.#drawing.pin(cell)] : []));
    if (this.#node.matches(":focus-visible")) this.#tell(cell);
  }
}
