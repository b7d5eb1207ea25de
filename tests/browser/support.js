// Starts the studio, games and a browser for the browser's tests and the studio's benchmark.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, firefox } from "playwright-core";

export const { UTILITY_ROOT: root, UTILITY_BUILD: build } = process.env;
if (!root || !build) throw new Error("run this through scripts/test or scripts/bench");

const PATIENCE = 30000; // Milliseconds, for a machine that is busy with other tests.

export const lua = join(build, "bin/lua");

const installed = (name) => execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" });

// Each is the system's own. With no proxy and no names to look up, it reaches only the studio.
const BROWSERS = {
  chromium: (options) =>
    chromium.launch({
      ...options,
      // The shell is Chromium without its window, and takes little more than half the time.
      executablePath: installed("chromium-headless-shell || command -v chromium").trim(),
      args: ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    }),
  firefox: (options) =>
    firefox.launch({
      ...options,
      channel: "moz-firefox", // Over WebDriver BiDi, which needs no patched build.
      executablePath: installed("firefox-esr || command -v firefox").trim(),
      firefoxUserPrefs: {
        "network.proxy.type": 0,
        "network.dns.disabled": true,
        "network.trr.mode": 5,
      },
    }),
};

export const browserName = process.env.UTILITY_BROWSER || "chromium";
export const launchBrowser = BROWSERS[browserName];

/** Waits until a check stops throwing. */
export async function eventually(check) {
  for (let end = Date.now() + PATIENCE, pause = 5; ; await sleep(Math.min((pause *= 1.5), 50))) {
    try {
      return await check();
    } catch (problem) {
      if (Date.now() > end) throw problem;
    }
  }
}

/** A folder, with the processes and pages that use it; `close` ends them all. */
export class Workspace {
  folder = mkdtempSync(join(tmpdir(), "utility-studio-"));
  /** What the pages have thrown, refused to load, or fetched from elsewhere. */
  faults = [];
  #closers = [];

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  read(name) {
    return readFileSync(join(this.folder, name), "utf8");
  }

  /** Returns a function that gives all that the program has printed. Its `stop` sends a signal. */
  start(program, ...words) {
    const env = { ...process.env, XDG_STATE_HOME: join(this.folder, "state") };
    const stdio = ["ignore", "pipe", "inherit"];
    const child = spawn(program, words, { cwd: this.folder, env, stdio });
    const ended = once(child, "exit");
    let output = "";
    child.stdout.on("data", (part) => (output += part));
    const stop = (signal) => (child.kill(signal), ended);
    this.#closers.push(stop);
    return Object.assign(() => output, { stop });
  }

  /** Starts `utility studio`, and returns its address. `stopStudio` then sends it a signal. */
  studio(...words) {
    const command = join(root, "scripts/lib/command.lua");
    const output = this.start(lua, command, "studio", "--port=0", "--no-open", "--json", ...words);
    this.stopStudio = output.stop;
    return eventually(() => JSON.parse(output()).url);
  }

  async open(browser, url, options = {}) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
    this.#closers.push(() => page.close());
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (problem) => this.faults.push(problem.stack));
    page.on(
      "console",
      (line) => /Content.Security/.test(line.text()) && this.faults.push(line.text()),
    );
    page.on(
      "request",
      (asked) => asked.url().includes(url.slice(0, -1)) || this.faults.push(asked.url()),
    );
    await page.goto(url);
    await page.locator("#ranking li, [data-waiting]").first().waitFor();
    return page;
  }

  async close() {
    for (const close of this.#closers.reverse()) await close();
    rmSync(this.folder, { recursive: true });
  }
}

/** Drags an element by its middle. */
export async function drag(page, locator, dx, dy) {
  await locator.scrollIntoViewIfNeeded();
  const box = await locator.boundingBox();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + dx, y + dy, { steps: 6 });
  await page.mouse.up();
}
