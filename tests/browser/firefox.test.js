// A short pass in a second browser, through WebDriver BiDi: the pages, and one game of each kind.

import assert from "node:assert/strict";
import test, { after, afterEach } from "node:test";

import puppeteer from "puppeteer-core";

import { findProgram, PATIENCE } from "./support/browser.js";
import { isInView, partedFormulas } from "./support/layout.js";
import { GAMES_BOOK, OWN_BOOK, publish } from "./support/site.js";

const WIDE = { width: 1280, height: 900 };
const NARROW = { width: 360, height: 640 };

const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: findProgram("FIREFOX", ["firefox-esr", "firefox"]),
  timeout: 4 * PATIENCE,
  extraPrefsFirefox: { "ui.prefersReducedMotion": 1 },
});
after(() => browser.close());
const games = await publish(GAMES_BOOK);
after(() => games.close());

// A new tab costs more than most of these tests, so they share one.
const page = await browser.newPage();
page.setDefaultTimeout(PATIENCE);
const errors = [];
page.on("pageerror", (error) => errors.push(error.message));
afterEach(() => assert.deepEqual(errors.splice(0), []));

/** @param {string} url */
async function visit(url, viewport = WIDE) {
  await page.setViewport(viewport);
  await page.goto(url);
  await page.waitForFunction(() => !document.querySelector(".play:not(:has(.play-frame))"));
  await page.evaluate(() => document.fonts.ready.then(() => undefined));
}

/**
 * Presses, with the pointer, the last button of a figure whose name fits.
 * @param {string} id
 * @param {RegExp} name
 */
async function press(id, name) {
  const find = (id, source) =>
    [...document.querySelectorAll(`#${id} :is(button:enabled, [role=button])`)].findLast(
      (button) => button.checkVisibility() && new RegExp(source).test(button.ariaLabel ?? button.textContent),
    );
  const button = await page.waitForFunction(find, { polling: 20 }, id, name.source);
  const [x, y] = await button.evaluate((element) => {
    // Firefox does not scroll to a part of a drawing.
    scrollBy(0, element.getBoundingClientRect().top - innerHeight / 2);
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  });
  await page.mouse.click(x, y);
}

/** Each game: its page and figure, what to press first, what to press at each turn, and what is said at the end. */
const GAMES = [
  ["authored", "fig-take", [/^Hints$/], [/best$/], /^You win!/],
  ["authored", "fig-noughts", [/^Hints$/], [/best$/], /^A draw/],
  ["authored", "fig-slide", [/^Hints$/], [/best$/], /^Solved in 4 moves/],
  ["fox", "fig-plain", [/^Hints$/], [/^Goose, .*best/, /move here, best/], /The geese win/],
  ["heap", "fig-queen", [/^Losing cells$/], [/reachable losing/], /^You win!/],
  ["heap", "fig-reveal", [/^\(0, 0\)/, /^\(4, 4\)/], [], /winning: it has a move to \(0, 0\)/],
  ["heap", "fig-beams", [/^Decrease q$/], [], /Wythoff's game/],
  ["tsoro", "fig-turn", [/^O4/], [/^Next sowing$/], /^Chihwangu!/],
  ["tsoro", "fig-matrix", [/^20 holes, 19 pebbles/, /^To the end$/], [], /^Chihwangu!/],
  ["tsoro", "fig-game", [/^Hints$/], [/advised$/], /wins?\b/],
];

for (const [path, id, opening, turn, ending] of GAMES) {
  test(`Firefox plays ${id}`, async () => {
    await visit(`${games.url}${path}/`);
    const isReadersTurn = async () => {
      const host = await page.waitForSelector(`#${id} .play:not([data-phase="computer"])`);
      return host.evaluate(({ dataset }) => dataset.phase === "reader");
    };
    for (const name of opening) await press(id, name);
    for (let turns = 0; turn.length > 0 && (await isReadersTurn()); turns++) {
      assert.ok(turns < 200, "the game does not end");
      for (const name of turn) await press(id, name);
    }
    assert.match(await page.$eval(`#${id} [role=status]`, (status) => status.textContent), ending);
  });
}

test("Firefox drags a piece", async () => {
  await visit(`${games.url}fox/`);
  const middle = async (place) => {
    const { x, y, width, height } = await (await page.$(`#fig-plain [aria-label*="${place}"]`)).boundingBox();
    return [x + width / 2, y + height / 2];
  };
  await page.mouse.move(...(await middle("row 4 column 1")));
  await page.mouse.down();
  await page.mouse.move(...(await middle("row 3 column 1")), { steps: 4 });
  await page.mouse.up();
  await page.waitForSelector('#fig-plain [aria-label="Goose, row 3 column 1"]');
  await page.waitForSelector("#fig-plain [role=status]::-p-text(The fox)");
});

test("Firefox slides an explorable figure, by pointer and by key", async () => {
  await visit(`${games.url}explore/`);
  const hears = (words) => page.waitForSelector(`#board [role=status]::-p-text(${words})`);
  await page.click("#board [type=range]");
  await hears("side = ");
  await page.keyboard.press("End");
  await hears("144 cells");
});

for (const [screen, viewport] of Object.entries({ wide: WIDE, narrow: NARROW })) {
  test(`Firefox opens evidence by its claim, and closes it, on a ${screen} screen`, async () => {
    await visit(`${games.url}evidence/`, viewport);
    for (const claim of [".checked label", "#parity .verdict"]) {
      await page.click(claim);
      for (const part of [".evidence:popover-open .close", claim]) {
        await page.waitForFunction(isInView, {}, await page.waitForSelector(part));
      }
      await page.click(claim);
      assert.equal(await page.$(".evidence:popover-open"), null);
    }
  });
}

test("Firefox keeps a formula on a line with the signs that touch it", async () => {
  await visit(`${games.url}evidence/`);
  assert.deepEqual(await page.evaluate(partedFormulas, "stops-after-formulas"), { pairs: 10, parted: [] });
});

test("Firefox finds a phrase, and marks it on its page", async () => {
  await visit(`${games.url}search/`);
  await page.type(".search input", '"a heron"');
  await page.locator(".search-results a").click();
  await page.waitForFunction(isInView, {}, await page.waitForSelector(".prose mark"));
});

test("Firefox shows each page of the book whole, wide and narrow", async (t) => {
  const site = await publish(OWN_BOOK);
  t.after(() => site.close());
  const faults = () => {
    const { scrollWidth, clientWidth } = document.documentElement;
    const drawings = [...document.querySelectorAll("figure svg[aria-label], .cover > svg")];
    const isFlat = (drawing) => drawing.checkVisibility() && drawing.clientWidth * drawing.clientHeight === 0;
    return { excess: scrollWidth - clientWidth, flat: drawings.filter(isFlat).length };
  };
  for (const path of site.pages) {
    await t.test(`/${path}`, async () => {
      await visit(site.url + path);
      assert.deepEqual(await page.evaluate(faults), { excess: 0, flat: 0 });
      await page.setViewport(NARROW);
      await page.waitForFunction(`(${faults})().excess === 0 && (${faults})().flat === 0`);
    });
  }
});
