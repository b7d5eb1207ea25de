// Usage: node studio.js BRAIN TRACE. See sections/studio.lua.
import { setTimeout as sleep } from "node:timers/promises";
import { launchBrowser, Workspace } from "../browser/support.js";

const [brain, trace] = process.argv.slice(2);
const EDITS = 50;

/** In the page: the milliseconds from each input event to the frame after its curve is redrawn. */
async function timeEdits(count) {
  const term = document.querySelector(".term");
  const [box, line] = [term.querySelector("[aria-label$='.c']"), term.querySelector(".line")];
  const times = [];
  for (let i = 0; i < count; i++) {
    const redrawn = new Promise((done) =>
      new MutationObserver(done).observe(line, { attributes: true }),
    );
    const start = performance.now();
    box.dispatchEvent(
      new KeyboardEvent("keydown", { key: i % 2 ? "ArrowUp" : "ArrowDown", shiftKey: true }),
    );
    await redrawn;
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    times.push(performance.now() - start);
    // Some edits then find the map being worked out, and some do not.
    await new Promise((done) => setTimeout(done, (i * 137) % 400));
  }
  return times;
}

const row = (label, text) => console.log(`${label.padEnd(52)}${text}`);

function report(label, times) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share) => sorted[Math.floor(share * (sorted.length - 1))].toFixed(0);
  row(label, `median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, worst ${at(1)} ms`);
}

const [browser, workspace] = [await launchBrowser(), new Workspace()];
try {
  let page = await workspace.open(browser, await workspace.studio(brain));
  await sleep(1000);
  report("Edit to repaint, 16 actions of 4 curves", await page.evaluate(timeEdits, EDITS));
  await page.close();

  let start = performance.now();
  const since = () => `${((performance.now() - start) / 1000).toFixed(1)} s`;
  const settled = (selector, pattern) =>
    page.locator(selector, { hasText: pattern }).waitFor({ timeout: 600000 });
  page = await workspace.open(browser, await workspace.studio(trace));
  await page.locator("#runs span").first().waitFor();
  row("Start to the first timeline", since());
  report("Edit to repaint, while the trace is read", await page.evaluate(timeEdits, EDITS));
  await page.click("#step-back");
  await page.locator("#origin").waitFor();
  report("The same at a moment", await page.evaluate(timeEdits, EDITS));
  if (!(await page.innerText("#trace-state")).includes("reading"))
    row("", "(the reading had ended by then)");
  await settled("#trace-state", /agents$/);
  row(`Start to all of ${await page.innerText("#trace-state")}`, since());
  await page.evaluate(timeEdits, 1);
  start = performance.now();
  await settled("#flips-chip", /decisions$/);
  row("Edit to the last flip counted", since());
} finally {
  await workspace.close();
  await browser.close();
}
