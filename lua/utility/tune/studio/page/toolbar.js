// Undo, redo and save with their keys, the theme and the guide.
import { call } from "./api.js";
import { byId, download, setAttributes, setText, toast } from "./dom.js";
import { counted, fileName } from "./format.js";
import { announce, command, on, request, state } from "./store.js";

/** A browser may forbid storage; then a preference lasts until the page is closed.
 * @param {string} key @param {string} [value] */
function preference(key, value) {
  try {
    if (value) localStorage.setItem(key, value);
    return localStorage.getItem(key) ?? undefined;
  } catch {
    return value;
  }
}

/** Makes a number that is still being typed count. */
function commitTyping() {
  const focused = document.activeElement;
  if (!(focused instanceof HTMLInputElement)) return;
  focused.blur();
  focused.focus();
}

async function save() {
  commitTyping();
  if (state.status?.tuning.path) return command("save");
  await request("view");
  const name = `${fileName(state.status?.brain.path ?? "").replace(/(.)\.[^.]*$/, "$1")}.tuning`;
  call("tuning_text").then(({ text }) => download(name, text), toast);
}

/** Undo and redo are a box's own, but for a number of the brain in which nothing is being typed.
 * @param {EventTarget | null} target */
function hasOwnUndo(target) {
  if (!(target instanceof Element)) return false;
  if (target.matches("dialog *, textarea, [data-typing]")) return true;
  const isBox = target instanceof HTMLInputElement && target.selectionStart !== null;
  return isBox && !target.closest(".param");
}

/** @type {EventTarget | null} */
let lastKeyTarget = null;

/** @param {KeyboardEvent} event */
function shortcut(event) {
  const key = (event.ctrlKey || event.metaKey) && !event.altKey ? event.key.toLowerCase() : "";
  lastKeyTarget = event.target;
  if (key !== "s" && (hasOwnUndo(event.target) || (key !== "z" && key !== "y"))) return;
  event.preventDefault();
  if (key === "s") save();
  else command(key === "y" || event.shiftKey ? "redo" : "undo");
}

/** Chromium has one history for all boxes, so it would go on to undo what was typed in another.
 * @param {InputEvent} event */
function keepUndoInItsBox(event) {
  if (event.inputType.startsWith("history") && event.target !== lastKeyTarget)
    event.preventDefault();
}

function update() {
  if (!state.status) return;
  const { brain, tuning, can_undo, can_redo } = state.status;
  const [count, name] = [tuning.unsaved.length, state.outline.name ?? fileName(brain.path)];
  const file = tuning.path && fileName(tuning.path);
  const saved = file ? `${file} is up to date` : "No tuning file: start with --tuning FILE to save";
  document.title = `${count > 0 ? "• " : ""}${name} – utility studio`;
  setText(byId("brain-name"), name);
  const traces = state.status.trace?.files.map(({ path }) => path) ?? [];
  const source = traces[0] === brain.path ? traces.join(", ") : brain.path;
  setText(byId("brain-path"), source === name ? "" : source);
  setText(
    byId("save-state"),
    count > 0 ? counted(count, "unsaved change") : tuning.conflict ? "" : saved,
  );
  setText(byId("save"), file ? "Save" : "Download");
  setAttributes(byId("save"), { disabled: false, class: count > 0 && "primary" });
  setAttributes(byId("undo"), { disabled: !can_undo });
  setAttributes(byId("redo"), { disabled: !can_redo });
}

function startTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = (/** @type {string | undefined} */ theme) => {
    document.documentElement.dataset.theme = theme ?? (system.matches ? "dark" : "light");
    announce("theme");
  };
  system.onchange = () => apply(preference("theme"));
  byId("theme").onclick = () =>
    apply(
      preference("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark"),
    );
  apply(preference("theme"));
}

export function startToolbar() {
  const guide = byId("guide");
  guide.hidden = preference("guide") === "read";
  byId("help").onclick = byId("close-guide").onclick = () => {
    guide.hidden = !guide.hidden;
    preference("guide", "read");
  };
  byId("undo").onclick = () => command("undo");
  byId("redo").onclick = () => command("redo");
  byId("save").onclick = save;
  document.addEventListener("keydown", shortcut);
  document.addEventListener("beforeinput", keepUndoInItsBox);
  startTheme();
  on("status", update);
}
