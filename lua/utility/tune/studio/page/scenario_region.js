// The region of a scenario, in its dialog. The controls only ask for changes: what each row covers is
// the server's answer.
import {
  button,
  byId,
  html,
  keyedList,
  setAttributes,
  setOptions,
  setText,
  showText,
} from "./dom.js";
import { counted, readNumber } from "./format.js";

/** @typedef {(...changes: ScenarioChange[]) => void} Changer */

/** What a row's controls hold, or else why that is no value.
 * @typedef {{ nodes: (Node | string)[], read(): { value?: unknown, problem?: string }, update(row: RegionRow): void }} Editor */

/** @param {number} value */
const exactText = (value) => (Number.isFinite(value) ? String(value) : value > 0 ? "inf" : "-inf");

/** @param {string} label @returns {Editor} */
function rangeEditor(label) {
  const boxes = ["from", "to"].map((word) =>
    html("input", {
      type: "text",
      class: "figure",
      inputmode: "decimal",
      spellcheck: "false",
      "aria-label": `${label} ${word}`,
    }),
  );
  return {
    nodes: [boxes[0], "to", boxes[1]],
    read() {
      const [lo, hi] = boxes.map((box) => readNumber(box.value));
      const wrong = boxes.find((box) => Number.isNaN(readNumber(box.value)))?.value.trim();
      if (wrong === "") return { problem: "give both ends, or untick it" };
      if (wrong) return { problem: `“${wrong}” is not a number such as 0.25` };
      if (lo > hi) return { problem: "the first end is above the second; swap them" };
      return { value: lo === hi ? lo : [lo, hi] };
    },
    update({ ends = [0, 0] }) {
      boxes.forEach((box, i) => {
        if (readNumber(box.value) !== ends[i]) box.value = exactText(ends[i]);
        box.title = box.value;
      });
    },
  };
}

/** @param {string} label @param {NonNullable<RegionRow["choices"]>} choices @returns {Editor} */
function choiceEditor(label, choices) {
  const ticks = choices.map((choice) =>
    html("input", { type: "checkbox", "aria-label": `${label} may be ${choice.label}` }),
  );
  return {
    nodes: ticks.map((tick, i) => html("label", { class: "choice" }, tick, " ", choices[i].label)),
    read() {
      const values = choices.filter((_, i) => ticks[i].checked).map(({ value }) => value);
      if (values.length === 0) return { problem: "tick at least one value, or untick the input" };
      return { value: values.length === 1 ? values[0] : values };
    },
    update: (row) => ticks.forEach((tick, i) => (tick.checked = !!row.choices?.[i]?.is_ticked)),
  };
}

/** @param {RegionRow} row @param {Changer} change @returns {Part<RegionRow>} */
function strayPart({ name, path }, change) {
  const drop = button("Drop it", () => change({ path }), { "aria-label": `Drop ${name}` });
  const note = html("span", { class: "bad" }, "means nothing to this brain");
  return {
    node: html(
      "div",
      { class: "region-row" },
      html("span", {}, name),
      html("span", {}, drop),
      note,
    ),
    update() {},
  };
}

/** @param {RegionRow} row @param {Changer} change @returns {Part<RegionRow>} */
function rowPart(row, change) {
  if (row.is_stray) return strayPart(row, change);
  const [, , action, place] = row.path;
  const label = place ? `${action} target ${place} ${row.name}` : row.name;
  const tick = html("input", { type: "checkbox", "aria-label": `Limit ${label}` });
  const editor = row.choices ? choiceEditor(label, row.choices) : rangeEditor(label);
  const covers = html("output", { "aria-label": `${label} covers`, "aria-live": "off" });
  const node = html(
    "div",
    { class: row.is_own ? "region-row own" : "region-row" },
    html("label", {}, tick, " ", row.name),
    html("span", { class: "editor" }, ...editor.nodes),
    covers,
  );
  node.oninput = (event) => {
    if (event.target !== tick) tick.checked = true;
    const { value, problem } = tick.checked ? editor.read() : {};
    setAttributes(node, { "data-problem": problem && `${label}: ${problem}` });
    if (problem) {
      setText(covers, problem);
      covers.className = "bad";
      return change();
    }
    // A value for all is meant for all, so their own give way to it.
    const takesOver = tick.checked && (!row.is_given || row.is_overridden);
    const overriding = takesOver ? (row.overriding ?? []) : [];
    change(...overriding.map((path) => ({ path })), { path: row.path, value });
  };
  return {
    node,
    update(next) {
      row = next;
      if (node.dataset.problem) return;
      tick.checked = row.is_given;
      setAttributes(node, { "data-free": !row.is_given });
      editor.update(row);
      setText(covers, row.covers ?? "");
      covers.className = row.is_overridden ? "warn" : row.is_given ? "" : "quiet";
    },
  };
}

/** @param {HTMLElement} container @param {Changer} change */
const rowList = (container, change) =>
  keyedList(
    container,
    (/** @type {RegionRow} */ row) =>
      JSON.stringify([row.path, row.is_stray, row.choices?.map(({ label }) => label)]),
    (row) => rowPart(row, change),
  );

/** @param {RegionTarget} target @param {Changer} change @returns {Part<RegionTarget>} */
function targetPart({ path }, change) {
  const [, , action, place] = path;
  const [title, rows] = [html("span", { class: "grow" }), html("div")];
  const remove = button("Remove", () => change({ path }), {
    class: "plain",
    "aria-label": `Remove target ${place} of ${action} from the scenario`,
  });
  const showRows = rowList(rows, change);
  return {
    node: html(
      "div",
      { class: "region-target" },
      html("div", { class: "row" }, title, remove),
      rows,
    ),
    update({ name, is_current, rows }) {
      setText(title, `Target ${place}${name ? `, ${name}` : ""}${is_current ? " (current)" : ""}`);
      showRows(rows);
    },
  };
}

/** A choice among names. One that is not among them any more is listed as such.
 * @param {HTMLSelectElement} select @param {[value: string, label: string][]} options
 * @param {string} value */
export function fillSelect(select, options, value) {
  const isKnown = options.some(([known]) => known === value);
  const label = value ? `${value} (unknown)` : "choose…";
  setOptions(select, isKnown ? options : [[value, label], ...options]);
  select.value = value;
}

/** @param {string[]} names @param {string} [lead] @returns {[string, string][]} */
export const optionsOf = (names, lead = "") => names.map((name) => [name, lead + name]);

/** @param {RegionList} list */
function listText({ targets }) {
  if (!targets) return "free: any number, each as above";
  return targets.length === 0 ? "none" : `exactly ${counted(targets.length, "target")}`;
}

/** @typedef {RegionList & { recipients: string[] }} ListItem */

/** @param {ListItem} list @param {Changer} change @returns {Part<ListItem>} */
function listPart(list, change) {
  const { action, path } = list;
  const [title, count, targets] = [html("b"), html("span", { class: "grow" }), html("div")];
  const recipient = html("select", { "aria-label": `Give the targets of ${action} to` });
  recipient.onchange = () => change({ path: ["given", "targets", recipient.value], from: path });
  /** @param {string} text @param {string} label @param {() => ScenarioChange} ask */
  const control = (text, label, ask) =>
    button(text, () => change(ask()), { class: "plain", "aria-label": `${label} of ${action}` });
  const add = control("List a target", "List a target", () => ({
    path: [...path, (list.targets?.length ?? 0) + 1],
    value: {},
  }));
  const free = control("Leave free", "Leave free the targets", () => ({ path }));
  const showTargets = keyedList(
    targets,
    // What is typed into a target must not pass to the next when it is removed.
    (/** @type {RegionTarget} */ _, place) => `${place} of ${list.targets?.length}`,
    (target) => targetPart(target, change),
  );
  return {
    node: html(
      "div",
      { class: "region-list" },
      html("div", { class: "row" }, title, recipient, count, add, free),
      targets,
    ),
    update(next) {
      list = next;
      setText(title, `Targets of ${list.is_stray ? "" : list.actions.join(", ")}`);
      setText(count, listText(list));
      count.classList.toggle("quiet", !list.targets);
      fillSelect(recipient, optionsOf(list.recipients), action);
      [recipient.hidden, free.hidden] = [!list.is_stray, !list.targets];
      showTargets(list.targets ?? []);
    },
  };
}

/** @param {Changer} change @returns {Part<RegionForm | undefined>} */
function currentPart(change) {
  const select = html("select", { "aria-label": "Current action of the scenario" });
  const node = html("label", { class: "row region-list" }, html("b", {}, "Now doing"), select);
  return {
    node,
    update(form) {
      node.hidden = !form?.current;
      if (!form?.current) return;
      const { name = "", overriding } = form.current;
      const between = optionsOf(form.groups, "nothing, but in ");
      fillSelect(
        select,
        [["", "free, but see what is assumed"], ...optionsOf(form.actions), ...between],
        name,
      );
      select.onchange = () =>
        change(...overriding.map((path) => ({ path })), {
          path: ["given", "current"],
          value: select.value || undefined,
        });
    },
  };
}

/** Empties the dialog's region, and returns what fills it. @param {Changer} change */
export function newRegion(change) {
  const [rows, lists, current] = [html("div"), html("div"), currentPart(change)];
  const offered = html("p", { class: "region-list" });
  byId("scenario-ranges").replaceChildren(rows, current.node, lists, offered);
  const showRows = rowList(rows, change);
  const showLists = keyedList(
    lists,
    (/** @type {ListItem} */ list) => list.action,
    (list) => listPart(list, change),
  );
  return (/** @type {RegionForm | undefined} */ form) => {
    const isTaken = (/** @type {string} */ name) =>
      form?.lists.some((list) => list.targets && list.action === name);
    const recipients = form?.targeted.filter((name) => !isTaken(name)) ?? [];
    showRows(form?.rows ?? []);
    current.update(form);
    showLists(form?.lists.map((list) => ({ ...list, recipients })) ?? []);
    showText(offered, form?.offered && `Adverts on offer: ${form.offered.join(", ") || "none"}`);
  };
}
