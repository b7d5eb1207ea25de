// What is wrong, and stays so until somebody mends it.
import { discard } from "./changes.js";
import { button, byId, html, keyedList } from "./dom.js";
import { counted, fileName, firstFew } from "./format.js";
import { command, on, state } from "./store.js";

/** @typedef {[label: string, act: () => unknown]} Choice */
/** @typedef {{ title: string, detail: string, isNote?: boolean, choices?: Choice[] }} Banner */

const MOST_NAMES = 6;

/** @param {string[]} paths */
const pathsText = (paths) => firstFew(paths, MOST_NAMES);

/** @param {string} label @param {string} route @param {Record<string, unknown>} [body] @returns {Choice} */
const choice = (label, route, body) => [label, () => command(route, body)];

/** @param {Status["tuning"]} tuning @returns {Banner | undefined} */
function tuningBanner({ conflict, path = "", misread, refusal }) {
  if (conflict?.problem)
    return {
      title: "The tuning file cannot be used.",
      detail: conflict.problem,
      choices: [choice("Let Save replace it", "settle", { choice: "mine" })],
    };
  if (conflict)
    return {
      title: `${path} was changed while you had unsaved edits.`,
      detail: `It differs in ${pathsText(conflict.paths)}.`,
      choices: [
        choice("Merge, my edits win", "settle", { choice: "merge" }),
        choice("Take the file", "settle", { choice: "theirs" }),
        choice("Keep only mine", "settle", { choice: "mine" }),
      ],
    };
  if (!refusal && misread.length === 0) return undefined;
  return {
    title: `${fileName(path)} needs saving again.`,
    detail: refusal
      ? `A game with this source would refuse it. ${refusal}.`
      : `The source has changed, so the game would give ${pathsText(misread)} a number that was not meant for it.`,
    choices: [choice("Save now", "save")],
  };
}

/** A line that has always been for some other brain is no news. */
const setAside = () =>
  state.view?.changes.filter(({ lost, had_place }) => had_place || (lost && lost !== "waiting")) ??
  [];

/** @returns {Banner | undefined} */
function asideBanner() {
  const paths = setAside().map(({ path }) => path);
  if (paths.length === 0) return undefined;
  const [is, it] = paths.length === 1 ? ["is", "it"] : ["are", "them"];
  return {
    title: `${counted(paths.length, "edit")} ${is} set aside.`,
    detail: `Until the source has a place for ${it} again, Save keeps ${it} in a form that the game passes over: ${pathsText(paths)}.`,
    isNote: true,
    choices: [[`Discard ${it}`, () => discard(setAside())]],
  };
}

/** @param {Status} status @returns {Banner[]} */
function draftBanners({ draft }) {
  const note = (/** @type {string} */ title, /** @type {string} */ detail) => ({
    title,
    detail,
    isNote: true,
    choices: [choice("OK", "dismiss")],
  });
  const restored = "They were not saved when the studio last stopped, and are listed in Changes.";
  return [
    ...(draft.restored ? [note("Your edits were restored.", restored)] : []),
    ...draft.others.map((detail) => note("This project has other edits.", `${detail}.`)),
  ];
}

/** @returns {Banner[]} */
function banners() {
  const { status, view } = state;
  /** @param {string} title @param {string | false | undefined} detail */
  const about = (title, detail) => (detail ? { title, detail } : undefined);
  return [
    about(
      "The studio is not running.",
      !state.online &&
        `Start it again on the same port, and this page will carry on${status?.draft.problem ? ", but without the unsaved edits" : ""}.`,
    ),
    about(
      "The brain file is broken; this is the last good brain, with your edits.",
      status?.brain.problem,
    ),
    status && tuningBanner(status.tuning),
    asideBanner(),
    status?.trace?.ignores_save && {
      title: "The game has recorded no new numbers since Save.",
      detail: `It takes them only if each world watches ${status.tuning.path}, and shows them once an agent decides by them.`,
      isNote: true,
      choices: [choice("OK", "dismiss")],
    },
    about("Unsaved edits would be lost if the studio stopped.", status?.draft.problem),
    ...(status ? draftBanners(status) : []),
    about("This situation cannot be scored.", view?.problem),
    about("The scenarios cannot be used.", status?.scenarios.problem),
    about("The trace has a fault.", status?.trace?.problem),
    ...(status?.brain.notes ?? []).map((detail) => ({ title: "Note:", detail, isNote: true })),
  ].filter((banner) => banner !== undefined);
}

/** @param {Banner} banner @returns {Part<Banner>} */
function bannerPart({ title, detail, isNote, choices = [] }) {
  const buttons = choices.map(([label, act]) => button(label, act));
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
