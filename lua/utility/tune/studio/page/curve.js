// The picture of one curve, marked at its input, which can be dragged.
import { onDrag, setAttributes, setText, svg } from "./dom.js";
import { clamp, shortNumber } from "./format.js";
import { handlesOf, slide } from "./handles.js";
import { edit, newGesture, state, valueOf } from "./store.js";

const BOX = { left: 7, top: 7, width: 226, height: 78 };
const [WIDTH, HEIGHT] = [240, 101];
const DEAD_ZONE = 7; // Pixels: a drag along one axis leaves the other's number alone.

/** @param {number} x */
const across = (x) => (BOX.left + x * BOX.width).toFixed(1);
/** @param {number} y */
const down = (y) => (BOX.top + (1 - y) * BOX.height).toFixed(1);

/** Where a handle sits on the drawn line. @param {number[][]} points @param {number} x */
function heightAt(points, x) {
  const after = Math.max(
    points.findIndex((point) => point[0] >= x),
    1,
  );
  const [[x0, y0], [x1, y1]] = [points[after - 1], points[after]];
  return x1 > x0 ? y0 + ((y1 - y0) * (x - x0)) / (x1 - x0) : y1;
}

/** @param {string} line */
const pointsOf = (line) =>
  line.split(" ").map((pair) => pair.split(",").map((part) => Number(part) / 1000));
/** @param {number[][]} points */
const pathOf = (points) => "M" + points.map(([x, y]) => `${across(x)},${down(y)}`).join("L");

/** @param {Param[]} params */
const numbersOf = (params) =>
  Object.fromEntries(params.map((param) => [param.key, valueOf(param) ?? 0]));

/**
 * @param {SVGElement} node @param {SVGSVGElement} picture @param {Curve} curve @param {Param[]} params
 * @param {import("./handles.js").Handle["move"]} move
 */
function makeDraggable(node, picture, curve, params, move) {
  onDrag(node, () => {
    const [from, gesture] = [numbersOf(params), newGesture()];
    const scale = picture.getBoundingClientRect().width / WIDTH;
    let [freeX, freeY] = [false, false];
    return (dx, dy) => {
      const [first, lead] = [!freeX && !freeY, Math.max(Math.abs(dx), Math.abs(dy))];
      freeX ||= Math.abs(dx) > DEAD_ZONE || (first && lead > 2 && Math.abs(dx) === lead);
      freeY ||= Math.abs(dy) > DEAD_ZONE || (first && lead > 2 && !freeX);
      const rise = (curve.invert ? dy : -dy) / scale / BOX.height;
      const moved = move(from, freeX ? dx / scale / BOX.width : 0, freeY ? rise : 0);
      const changed = params.filter(({ key }) => key in moved && Number.isFinite(moved[key]));
      edit(Object.fromEntries(changed.map((param) => [param.path, moved[param.key]])), gesture);
    };
  });
}

/** @param {Curve} curve @param {string} name */
function frame(curve, name) {
  const label = `${curve.kind} curve of ${name}`;
  const grid = [0.25, 0.5, 0.75].map(
    (at) => `M${across(at)},${down(0)}V${down(1)}M${across(0)},${down(at)}H${across(1)}`,
  );
  return svg(
    "svg",
    { class: "curve", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    svg("rect", { class: "frame", x: BOX.left, y: BOX.top, width: BOX.width, height: BOX.height }),
    svg("path", { class: "grid", d: grid.join("") }),
  );
}

/** NaN where targets have their own values of the input that gives it, or a moment has none.
 * @param {number | string} end */
function endOf(end) {
  if (typeof end === "number") return end;
  const targets = Object.values(state.situation.targets).flat();
  const isUnknown =
    targets.some((target) => end in target) || state.scores?.unrecorded.includes(end);
  return isUnknown ? NaN : (state.scores?.values[end] ?? 0);
}

/** @param {number} end */
const endText = (end) => (Number.isNaN(end) ? "varies" : shortNumber(end));

/** The ends of the range, and the mark at the present input. @param {SVGSVGElement} picture @param {Curve} curve */
function addMarks(picture, curve) {
  const [lo, hi, raw] = ["start", "end", "middle"].map((anchor, i) =>
    svg("text", { x: across(i), y: HEIGHT - 3, "text-anchor": anchor }),
  );
  const [plumb, dot] = [svg("path", { class: "plumb" }), svg("circle", { class: "dot", r: 3.5 })];
  raw.classList.add("now");
  picture.append(lo, hi, raw, plumb, dot);
  return (/** @type {TermScore | undefined} */ scored) => {
    const values = state.scores?.recorded ? undefined : state.scores?.values;
    const ends = [curve.lo, curve.hi].map(endOf);
    // Behind a shut gate nothing is scored, but the input still has its place. A moment says what that was.
    const value = scored?.raw ?? (curve.input ? values?.[curve.input] : scored?.x);
    const x = scored?.x ?? clamp(((value ?? NaN) - ends[0]) / (ends[1] - ends[0]), 0, 1);
    const isKnown = value !== undefined && !Number.isNaN(x);
    setText(lo, isKnown && x < 0.16 ? "" : endText(ends[0]));
    setText(hi, isKnown && x > 0.84 ? "" : endText(ends[1]));
    setText(raw, isKnown ? shortNumber(value, 3) : "");
    setAttributes(raw, { x: across(clamp(x || 0, 0.04, 0.96)) });
    setAttributes(plumb, { d: isKnown ? `M${across(x)},${down(0)}V${down(1)}` : "" });
    const visibility = isKnown && scored?.score !== undefined ? "visible" : "hidden";
    setAttributes(dot, { cx: across(x || 0), cy: down(scored?.score ?? 0), visibility });
  };
}

/** @param {Curve} curve @param {Param[]} params @param {string} name */
export function curvePicture(curve, params, name) {
  const picture = frame(curve, name);
  const [area, ghost, line] = ["area", "ghost", "line"].map((kind) => svg("path", { class: kind }));
  picture.append(area, ghost, line);
  if (curve.handles.length > 0) makeDraggable(picture, picture, curve, params, slide);
  picture.classList.toggle("movable", curve.handles.length > 0);
  const mark = addMarks(picture, curve);
  const handles = handlesOf(curve).map((handle) => {
    const node = svg(
      "circle",
      { class: handle.minor ? "handle minor" : "handle", r: handle.minor ? 3.5 : 5 },
      svg("title", {}, handle.hint),
    );
    makeDraggable(node, picture, curve, params, handle.move);
    picture.append(node);
    return { node, handle };
  });
  let [drawn, points] = ["", pointsOf(curve.line)];
  return {
    node: picture,
    update(/** @type {TermScore | undefined} */ scored) {
      const wanted = state.view?.lines[curve.id] ?? curve.line;
      if (wanted !== drawn) {
        [drawn, points] = [wanted, pointsOf(wanted)];
        setAttributes(line, { d: pathOf(points) });
        setAttributes(area, { d: `${pathOf(points)}V${down(0)}H${across(0)}Z` });
        setAttributes(ghost, { d: wanted === curve.line ? "" : pathOf(pointsOf(curve.line)) });
      }
      const now = numbersOf(params);
      for (const { node, handle } of handles) {
        const x = clamp(handle.x(now) || 0, 0, 1);
        const own = handle.y?.(now);
        const y =
          own === undefined ? heightAt(points, x) : clamp(curve.invert ? 1 - own : own, 0, 1);
        setAttributes(node, { cx: across(x), cy: down(y) });
      }
      mark(scored);
    },
  };
}
