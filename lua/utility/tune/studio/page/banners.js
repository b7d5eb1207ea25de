// What is wrong, and stays so until somebody mends it.
import { button, byId, html, keyedList } from "./dom.js";
import { counted } from "./format.js";
import { command, on, state } from "./store.js";

/** @typedef {{ title: string, detail: string, isNote?: boolean, choices?: [label: string, choice: string][] }} Banner */

/** @param {Status["tuning"]} tuning @returns {Banner | undefined} */
function conflictBanner({ conflict, path }) {
  if (!conflict) return undefined;
  if (conflict.problem)
    return {
      title: "The tuning file cannot be used.",
      detail: conflict.problem,
      choices: [["Let Save replace it", "mine"]],
    };
  return {
    title: `${path} was changed while you had unsaved edits.`,
    detail: `It differs in ${conflict.paths.slice(0, 6).join(", ")}${conflict.paths.length > 6 ? " and more" : ""}.`,
    choices: [
      ["Merge, my edits win", "merge"],
      ["Take the file", "theirs"],
      ["Keep only mine", "mine"],
    ],
  };
}

/** @returns {Banner[]} */
function banners() {
  const { status, view } = state;
  /** @param {string} title @param {string | false | undefined} detail */
  const about = (title, detail) => (detail ? { title, detail } : undefined);
  const lost = view?.changes.filter((change) => change.lost) ?? [];
  return [
    about(
      "The studio is not running.",
      !state.online && "Start it again on the same port, and this page will carry on.",
    ),
    about(
      "The brain file is broken; this is the last good brain, with your edits.",
      status?.brain.problem,
    ),
    status && conflictBanner(status.tuning),
    about(
      `The brain has no place for ${counted(lost.length, "edit")}, which Save leaves out.`,
      lost.map(({ path }) => path).join(", "),
    ),
    about("This situation cannot be scored.", view?.problem),
    about("The scenarios cannot be used.", status?.scenarios.problem),
    about("The trace has a fault.", status?.trace?.problem),
    ...(status?.brain.notes ?? []).map((detail) => ({ title: "Note:", detail, isNote: true })),
  ].filter((banner) => banner !== undefined);
}

/** @param {Banner} banner @returns {Part<Banner>} */
function bannerPart({ title, detail, isNote, choices = [] }) {
  const buttons = choices.map(([label, choice]) =>
    button(label, () => command("settle", { choice })),
  );
  return {
    node: html(
      "div",
      { class: isNote ? "banner warn" : "banner" },
      html("b", {}, title),
      html("span", {}, detail),
      ...buttons,
    ),
    update() {},
  };
}

export function startBanners() {
  const show = keyedList(byId("banners"), (banner) => banner.title + banner.detail, bannerPart);
  on("status", () => show(banners()));
}
