// One colour for each action. The first are Okabe and Ito's, which stay apart under the common
// kinds of colour blindness, and each later one is as far as can be from all before it. A name is
// always shown too.
import { html, keyedList, setText } from "./dom.js";
import { actionText } from "./format.js";

// prettier-ignore
const COLOURS = [
  "#2b8fd0", "#e69f00", "#0aa87d", "#cc79a7", "#7cc7f2", "#dd6a1a", "#9aa3b2", "#c9bd2e",
  "#8f7bea", "#e5586a", "#5fc4b8", "#a9814f", "#8fb83f", "#e9a3d6", "#6b8aa8", "#f2b48a",
];

const LEVELS = [..."0246789abcdf"].map((digit) => digit + digit);
const LIGHTNESS = { least: 0.57, most: 0.9 }; // Dark text shows on it, and it shows on white.
const MOST_CHROMA = 0.19; // Beyond that, a colour glares.

/** In Björn Ottosson's Oklab, where distances are as they look. @param {string} colour */
function perceived(colour) {
  const [r, g, b] = [1, 3, 5].map((at) => (parseInt(colour.slice(at, at + 2), 16) / 255) ** 2.2);
  const l = Math.cbrt(0.4122 * r + 0.5363 * g + 0.0514 * b);
  const m = Math.cbrt(0.2119 * r + 0.6807 * g + 0.1074 * b);
  const s = Math.cbrt(0.0883 * r + 0.2817 * g + 0.63 * b);
  return [
    0.2105 * l + 0.7936 * m - 0.0041 * s,
    1.978 * l - 2.4286 * m + 0.4506 * s,
    0.0259 * l + 0.7828 * m - 0.8087 * s,
  ];
}

/** @returns {Generator<string, never>} */
function* palette() {
  const spare = LEVELS.flatMap((r) => LEVELS.flatMap((g) => LEVELS.map((b) => `#${r}${g}${b}`)))
    .map((colour) => ({ colour, at: perceived(colour), gap: Infinity }))
    .filter(({ at }) => at[0] >= LIGHTNESS.least && at[0] <= LIGHTNESS.most)
    .filter(({ at }) => Math.hypot(at[1], at[2]) <= MOST_CHROMA);
  for (let count = 0; ; count++) {
    const farthest = spare.reduce((best, each) => (each.gap > best.gap ? each : best));
    const colour =
      COLOURS[count] ?? (farthest.gap > 0 ? farthest : spare[count % spare.length]).colour;
    const at = perceived(colour);
    for (const each of spare)
      each.gap = Math.min(each.gap, Math.hypot(...each.at.map((part, i) => part - at[i])));
    yield colour;
  }
}

const unused = palette();
/** @type {Map<string, string>} */
const taken = new Map();

/** A name keeps its colour from one brain to the next. @param {string[]} actions In the order declared. */
export const assignColours = (actions) => actions.forEach(colourOf);

/** @param {string | false | undefined} action */
export function colourOf(action) {
  if (!action) return "#8884";
  if (!taken.has(action)) taken.set(action, unused.next().value);
  return /** @type {string} */ (taken.get(action));
}

/** @template {HTMLElement | SVGElement} T @param {T} node @param {string | false | undefined} action */
export function tint(node, action) {
  node.style.setProperty("--action", colourOf(action));
  return node;
}

/** @param {HTMLElement} container
 * @returns {(entries: { action: string | false, note?: string }[]) => void} */
export function legend(container) {
  return keyedList(
    container,
    (entry) => JSON.stringify(entry.action),
    () => {
      const node = html("span", { class: "key" });
      return {
        node,
        update: ({ action, note }) =>
          setText(tint(node, action), `${actionText(action)} ${note ?? ""}`),
      };
    },
  );
}
