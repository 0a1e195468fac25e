import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";

import { publish } from "./site.js";

/** Every wait is for a condition. This only turns a hang into a failure. */
export const PATIENCE = 30_000;

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** This list replaces Playwright's, so it repeats those that bear on a test. */
const UNWANTED_FEATURES = [
  ...["AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "HttpsUpgrades", "PaintHolding"],
  ...["AimEnabled", "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints"],
  // Each new window would load these as pages, which costs half as much again as loading an essay.
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup"],
];

export const PHONE = { viewport: { width: 320, height: 640 }, hasTouch: true };

/**
 * @param {string} variable The one that may name the program.
 * @param {string[]} names
 */
export function findProgram(variable, names) {
  const candidates = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const found = process.env[variable] ?? candidates.find(existsSync);
  assert.ok(found, `${names[0]} is not on PATH: install it, or set ${variable}`);
  return found;
}

/** Starts Chromium for the length of a test file. */
export async function launch() {
  const names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
  const browser = await chromium.launch({
    executablePath: findProgram("CHROMIUM", names),
    args: [`--disable-features=${UNWANTED_FEATURES}`],
    timeout: PATIENCE,
  });
  after(() => browser.close());
  return browser;
}

/**
 * Publishes a book and starts a browser, both for the length of a test file.
 * @param {string} book
 */
export async function browse(book) {
  const [site, browser] = await Promise.all([publish(book), launch()]);
  after(() => site.close());

  /**
   * Opens a page for one test, which fails on any console error or request outside the site.
   * @param {import("node:test").TestContext} test
   * @param {string} path
   * @param {import("playwright-core").BrowserContextOptions} options
   */
  async function visit(test, path, options = {}) {
    const context = await browser.newContext({ reducedMotion: "reduce", ...options });
    context.setDefaultTimeout(PATIENCE);
    const page = await context.newPage();
    const [errors, requests] = [[], []];
    page.on("pageerror", (error) => errors.push(error.stack));
    page.on("console", (message) => {
      if (message.type() === "error") errors.push(`${message.text()} (${message.location().url})`);
    });
    await context.route("**/*", (route) => {
      const url = route.request().url();
      if (url.startsWith(site.url)) {
        requests.push(url);
        return route.continue();
      }
      errors.push(`a request for ${url}`);
      return route.abort();
    });
    // The computer chooses among equal moves at random. A fixed sequence makes every run the same.
    await context.addInitScript(() => {
      let seed = 1;
      Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    });
    test.after(async () => {
      await context.close();
      assert.deepEqual(errors, []);
    });
    await page.goto(site.url + path);
    if (options.javaScriptEnabled !== false) {
      await page.waitForFunction(() => !document.querySelector(".play:not(:has(.play-frame))"));
    }
    return { page, errors, requests };
  }

  return { site, visit };
}

/** @param {import("playwright-core").Page} page */
export async function assertAccessible(page) {
  if (await page.evaluate(() => !window.axe)) await page.evaluate(`${AXE}\nundefined`);
  const violations = await page.evaluate(async () => {
    return (await window.axe.run({ preload: false, resultTypes: ["violations"] })).violations;
  });
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const found = serious.flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map((node) => `${id}: ${node.html.slice(0, 200)}`),
  );
  assert.deepEqual(found, []);
}

/** @param {import("playwright-core").Page} page */
export async function assertNoSidewaysScroll(page) {
  const excess = await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
  assert.equal(excess, 0, "the page scrolls sideways");
}
