// What stands in for the page until a game has recorded a brain.
import { byId, setAttributes, setText, showText } from "./dom.js";
import { on, state } from "./store.js";

/** @param {TraceFile[]} files */
export const waitingText = (files) =>
  `Waiting for a game to record a decision to ${files.map(({ path }) => path).join(" or ")}.`;

export function startWaiting() {
  on("status", () => {
    const { waiting } = state;
    setAttributes(document.body, { "data-waiting": Boolean(waiting) });
    if (!waiting) return;
    setText(byId("waiting-for"), waitingText(waiting.trace.files));
    setText(byId("waiting-record"), `world:record(${JSON.stringify(waiting.trace.files[0].path)})`);
    setText(byId("waiting-watch"), `world:watch(${JSON.stringify(waiting.tuning)})`);
    showText(byId("waiting-problem"), waiting.problem ?? waiting.trace.problem);
  });
}
