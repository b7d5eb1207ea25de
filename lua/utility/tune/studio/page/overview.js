// A run as a whole. Each row leads to its moments.
import { agentText, brainText } from "./agents.js";
import { call, latestOnly } from "./api.js";
import { tint } from "./colours.js";
import { byId, html, keyedList, setAttributes, setText, showText } from "./dom.js";
import { actionText, counted, scoreText, shortNumber, STATUS_TEXT } from "./format.js";
import { progressKey, visit } from "./game.js";
import { on, state } from "./store.js";

const REFRESH_MILLISECONDS = 1000;

/** @typedef {{ key: string, name: string, note?: string, figure: string, detail?: string,
 *   action?: string | false, share?: number, tour?: Tour }} Row */

/** @returns {Part<Row>} */
function rowPart() {
  const [name, note] = [html("span", {}), html("span", { class: "quiet" })];
  const figure = html("span", { class: "figure quiet" });
  const link = html(
    "button",
    { type: "button" },
    html("span", { class: "grow" }, name, " ", note),
    figure,
  );
  return {
    node: html("li", {}, link),
    update(row) {
      setText(name, row.name);
      setText(note, row.note ?? "");
      setText(figure, row.figure);
      setAttributes(name, { class: row.action !== undefined && "key" });
      const title = [row.tour?.title ?? row.name, row.detail].filter(Boolean).join("\n");
      setAttributes(link, { title, disabled: !row.tour });
      if (row.action !== undefined) tint(link, row.action);
      link.style.setProperty("--share", `${100 * (row.share ?? 0)}%`);
      link.onclick = () => row.tour && visit({ ...row.tour });
    },
  };
}

/** @param {HTMLElement} list */
const rowList = (list) => keyedList(list, (/** @type {Row} */ row) => row.key, rowPart);

/** @param {number} share */
const percentText = (share) =>
  share > 0 && share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;

/** @param {BrainTime} brain @returns {Row[]} */
function actionRows({ name: brain, relation, time: whole, actions }) {
  return actions.map(({ action, is_purpose, time, starts }) => {
    const doing = { brain, relation, action, is_purpose };
    const share = whole > 0 ? time / whole : 0;
    const verb = is_purpose ? "planned for" : "took up";
    return {
      key: JSON.stringify([action, is_purpose]),
      name: actionText(action),
      note: is_purpose && "as a purpose",
      figure: `${percentText(share)} · ${counted(starts, "start")}`,
      detail: `Time, summed over agents: ${shortNumber(time)}`,
      action,
      share,
      tour: {
        title: `Each time that ${brain ?? "an agent"} ${verb} ${actionText(action)}`,
        action: action || undefined,
        next: (line, back) => call("next_moment", { doing, line, back }),
      },
    };
  });
}

/** @returns {Part<BrainTime>} */
function brainPart() {
  const [title, list] = [html("h3", {}), html("ul", {})];
  const show = rowList(list);
  return {
    node: html("div", {}, title, list),
    update(brain) {
      const name = brainText(brain.name, brain.relation);
      showText(title, brain.actions.length > 0 ? name : `${name || "The brain"} made no decision`);
      show(actionRows(brain));
    },
  };
}

/** @param {Overview["switchers"][number]} agent @returns {Row} */
function switcherRow(agent) {
  const { trace, id, brain, relation, switches } = agent;
  return {
    key: JSON.stringify([trace, id]),
    name: agentText(agent),
    note: brainText(brain, relation),
    figure: switches.toLocaleString("en"),
    tour: {
      title: `Each switch of ${agentText(agent)}`,
      next: (line, back) => call("next_moment", { trace, agent: id, line, back }),
    },
  };
}

/** @param {Unchosen} unchosen */
function missText({ closest: [miss], is_advert }) {
  if (!miss) return is_advert ? "never offered" : "not in the recording";
  const { score, best } = miss;
  if (score === "means") return "a step that no chosen plan took";
  if (typeof score === "string" || score <= 0)
    return `never scored: ${STATUS_TEXT[score || "vetoed"] ?? score}`;
  return `closest ${scoreText(score)}${best ? ` against ${scoreText(best)}` : ""}`;
}

/** @param {Unchosen} unchosen @returns {Row} */
function unchosenRow(unchosen) {
  const { brain, action, is_advert, closest } = unchosen;
  /** @type {Tour["next"]} */
  const next = async (at, back) => {
    const place = closest.findIndex(
      ({ line }) => line.trace === at?.trace && line.offset === at.offset,
    );
    const line = closest[place + (back ? -1 : 1)]?.line;
    return line ? call("moment", { line }) : { is_missing: true };
  };
  const title =
    Number(closest[0]?.score) > 0
      ? `Where ${action} came closest, the closest first`
      : `A moment that shows what kept ${action} out`;
  return {
    key: JSON.stringify([brain, action, is_advert]),
    name: action,
    note: is_advert ? "advert" : brain,
    figure: missText(unchosen),
    tour: closest.length > 0 ? { title, action, next } : undefined,
  };
}

/** @param {Overview} overview */
function remarkText({ is_inexact }) {
  const read = state.status?.trace?.read ?? 1;
  if (read < 1) return `So far: ${Math.floor(100 * read)}% is read.`;
  return (
    is_inexact &&
    "A rewind went back past a restored save or the oldest decision kept, so some of what it undid still counts."
  );
}

export function startOverview() {
  const showBrains = keyedList(
    byId("action-times"),
    ({ name, relation }) => JSON.stringify([name, relation]),
    brainPart,
  );
  const [showSwitchers, showUnchosen] = [rowList(byId("switchers")), rowList(byId("unchosen"))];
  let [shown, shownAt] = ["", -Infinity];
  const update = latestOnly(async () => {
    const isEmpty = !state.status?.trace?.decisions;
    setAttributes(byId("overview"), { "data-empty": isEmpty });
    const isTooSoon = performance.now() < shownAt + REFRESH_MILLISECONDS;
    if (isEmpty || byId("overview").hidden || shown === progressKey() || isTooSoon) return;
    const key = progressKey();
    const overview = await call("overview").catch(() => undefined);
    if (!overview) return;
    [shown, shownAt] = [key, performance.now()];
    showBrains(overview.brains);
    showSwitchers(overview.switchers.map(switcherRow));
    showUnchosen(overview.unchosen.map(unchosenRow));
    setText(byId("switch-count"), `${overview.switches.toLocaleString("en")} in all`);
    byId("all-chosen").hidden = overview.unchosen.length > 0;
    showText(byId("overview-remark"), remarkText(overview));
  });
  on("status", update);
  byId("overview-tab").addEventListener("click", update);
}
