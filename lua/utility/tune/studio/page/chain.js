// A plan, as its steps in a row.
import { tint } from "./colours.js";
import { html } from "./dom.js";
import { shortNumber, candidateText } from "./format.js";
import { isListed } from "./store.js";

/** It shows the plan of a purpose that has steps, or why it has none.
 * @returns {Part<Pick<Candidate, "plan" | "cost" | "missing"> | undefined>} */
export function chainPart() {
  const node = html("div", { class: "chain quiet" });
  let drawn = "";
  return {
    node,
    update({ plan = [], cost, missing = [] } = {}) {
      const wanted = JSON.stringify([plan, plan.map(isListed), cost, missing]);
      node.hidden = plan.length < 2 && missing.length === 0;
      if (wanted === drawn) return;
      drawn = wanted;
      const steps = (plan.length > 1 ? plan : []).flatMap((step, place) => [
        place > 0 ? " ▸ " : "",
        tint(
          html("span", { class: "key" }, isListed(step) ? candidateText(step) : step.action),
          step.action,
        ),
      ]);
      node.replaceChildren(
        ...steps,
        steps.length > 0 && cost !== undefined ? ` · cost ${shortNumber(cost)}` : "",
        ...missing.map((line) => html("p", {}, `No plan: it ${line}.`)),
      );
    },
  };
}
