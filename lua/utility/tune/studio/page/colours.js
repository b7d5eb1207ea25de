// One colour for each action. The first are Okabe and Ito's, which stay apart under the common
// kinds of colour blindness; a name is always shown too.
import { html, keyedList, setText } from "./dom.js";
import { actionText } from "./format.js";

// prettier-ignore
const COLOURS = [
  "#2b8fd0", "#e69f00", "#0aa87d", "#cc79a7", "#7cc7f2", "#dd6a1a", "#9aa3b2", "#c9bd2e",
  "#8f7bea", "#e5586a", "#5fc4b8", "#a9814f", "#8fb83f", "#e9a3d6", "#6b8aa8", "#f2b48a",
];

/** @type {Map<string, string>} */
const taken = new Map();

/** @param {string[]} actions In the order declared. */
export function assignColours(actions) {
  taken.clear();
  actions.forEach(colourOf);
}

/** @param {string | false | undefined} action */
export function colourOf(action) {
  if (!action) return "#8884";
  if (!taken.has(action)) taken.set(action, COLOURS[taken.size % COLOURS.length]);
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
