// Building and updating elements. Text only ever goes in as text, never as markup.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */
/** @typedef {Node | string | false | undefined} Child */

/** @param {Element} node @param {Attributes} attributes */
export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    const text = value === true ? "" : String(value);
    if (value === undefined || value === false) node.removeAttribute(name);
    else if (node.getAttribute(name) !== text) node.setAttribute(name, text);
  }
}

/** @template {Element} T @param {T} node @param {Attributes} attributes @param {Child[]} children */
function filled(node, attributes, children) {
  setAttributes(node, attributes);
  for (const child of children) if (child) node.append(child);
  return node;
}

/** @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} label @param {() => unknown} onClick @param {Attributes} attributes */
export function button(label, onClick, attributes = {}) {
  const node = html("button", { type: "button", ...attributes }, label);
  node.onclick = onClick;
  return node;
}

/** A long name, as children that wrap between its words. @param {string} name */
export const wrapping = (name) =>
  name.split(/(?<=[_./])(?!\d)/).flatMap((word, i) => (i > 0 ? [html("wbr"), word] : [word]));

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));
/** @param {string} id */
export const selectById = (id) => /** @type {HTMLSelectElement} */ (byId(id));

/** @param {Element} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Leaves the options alone if they are the same, so that an open list stays open.
 * @param {HTMLSelectElement} select @param {[value: string, label: string][]} options */
export function setOptions(select, options) {
  const key = JSON.stringify(options);
  if (select.dataset.options === key) return;
  select.replaceChildren(...options.map(([value, label]) => html("option", { value }, label)));
  select.dataset.options = key;
}

/** Shows a line of text, or hides its place if there is none.
 * @param {HTMLElement} node @param {string | false | undefined} text */
export function showText(node, text) {
  node.hidden = !text;
  setText(node, text || "");
}

/**
 * Keeps a container's children in step with a list. Elements live on, so that focus, a drag or a
 * click in progress survives an update.
 * @template T
 * @param {HTMLElement} container
 * @param {(item: T, place: number) => string} keyOf
 * @param {(item: T) => Part<T>} create
 */
export function keyedList(container, keyOf, create) {
  /** @type {Map<string, Part<T>>} */
  let parts = new Map();
  return (/** @type {T[]} */ items) => {
    const focused = document.activeElement;
    const old = parts;
    parts = new Map();
    items.forEach((item, place) => {
      const key = keyOf(item, place);
      const part = old.get(key) ?? create(item);
      parts.set(key, part);
      part.update(item);
    });
    for (const [key, part] of old) if (!parts.has(key)) part.node.remove();
    [...parts.values()].forEach(({ node }, place) => {
      if (container.children[place] !== node)
        container.insertBefore(node, container.children[place] ?? null);
    });
    if (focused instanceof HTMLElement && focused !== document.activeElement)
      focused.focus({ preventScroll: true });
  };
}

/** Keeps a paragraph in a container for each line, and hides it while there are none.
 * @param {HTMLElement} container */
export function lineList(container) {
  const show = keyedList(
    container,
    (/** @type {string} */ _, place) => String(place),
    () => {
      const node = html("p");
      return { node, update: (line) => setText(node, line) };
    },
  );
  return (/** @type {string[]} */ lines) => {
    container.hidden = lines.length === 0;
    show(lines);
  };
}

/**
 * Follows drags that begin on an element.
 * @param {HTMLElement | SVGElement} node
 * @param {(start: PointerEvent) => (dx: number, dy: number, event: PointerEvent) => void} begin
 */
export function onDrag(node, begin) {
  node.onpointerdown = (start) => {
    if (start.button !== 0) return;
    start.preventDefault();
    start.stopPropagation();
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    const move = begin(start);
    node.setPointerCapture(start.pointerId);
    node.onpointermove = (event) =>
      move(event.clientX - start.clientX, event.clientY - start.clientY, event);
    node.onpointerup = node.onpointercancel = () => (node.onpointermove = null);
  };
}

let toastTimer = 0;

/** @param {unknown} message */
export function toast(message) {
  showText(byId("toast"), message instanceof Error ? message.message : String(message));
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => showText(byId("toast"), false), 6000);
}

/** @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
