// Explorable figures, and the maths in figures.

import assert from "node:assert/strict";
import test from "node:test";

import { assertAccessible, browse, PHONE } from "./support/browser.js";
import { GAMES_BOOK } from "./support/site.js";

const { visit } = await browse(GAMES_BOOK);

const frameFiles = (requests) => requests.filter((url) => url.endsWith(".bin"));
const hears = (figure, words) => figure.getByRole("status").filter({ hasText: words }).waitFor();
const texIn = (part) => part.locator("annotation").allTextContents();

async function open(t, options) {
  const visited = await visit(t, "explore/", options);
  await visited.page.evaluate(() => document.fonts.ready.then(() => undefined));
  return visited;
}

test("the keyboard moves a figure, which fetches its frames once and says what it shows", async (t) => {
  const { page, requests } = await open(t);
  const figure = page.locator("#powers");
  const slider = figure.getByRole("slider", { name: "k" });
  assert.equal(await slider.getAttribute("aria-valuetext"), "2");
  assert.deepEqual(frameFiles(requests), []);

  await slider.press("ArrowRight");
  await hears(figure, "k = 3, style = line. The last is 6³ = 216.");
  assert.equal(await slider.getAttribute("aria-valuetext"), "3");
  assert.deepEqual(await texIn(figure.locator("svg.plot")), ["x^3", "x"]);
  assert.equal((await texIn(figure.locator("figcaption")))[0], "6^3 = 216");

  await figure.getByRole("combobox", { name: "style" }).selectOption("scatter");
  await hears(figure, "k = 3, style = scatter.");
  assert.equal(await figure.locator(".curve").count(), 0);
  assert.equal(frameFiles(requests).length, 1);
  await assertAccessible(page);
});

test("a finger slides a figure, and steps it", async (t) => {
  const { page } = await open(t, PHONE);
  const figure = page.locator("#board");
  const slider = figure.getByRole("slider");
  const { width, height } = await slider.boundingBox();
  await slider.tap({ position: { x: width - 2, y: height / 2 } });
  await hears(figure, "side = 12. 144 cells.");
  await figure.getByRole("button", { name: "Previous side" }).tap();
  await hears(figure, "side = 11.");
  assert.equal(await figure.locator("figcaption").innerText(), "Figure 2. 121 cells.");
});

test("play runs to the end, starts over from there, and can be paused", async (t) => {
  const { page } = await open(t);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  const figure = page.locator("#board");
  const play = figure.getByRole("button", { name: "Play through side" });
  const shows = (side) => figure.locator("figcaption").filter({ hasText: ` ${side * side} cells` }).waitFor();
  await play.click();
  for (let side = 4; side <= 12; side++) {
    await shows(side);
    assert.equal(await play.getAttribute("aria-pressed"), String(side < 12));
    await page.clock.fastForward(1000);
  }
  await play.click();
  await shows(3);
  await play.click();
  await page.clock.runFor(5000);
  await hears(figure, "side = 3.");
  assert.equal(await page.locator("#pair").getByRole("button", { name: /Play/ }).count(), 0);
});

for (const [screen, options] of Object.entries({ desk: {}, phone: PHONE })) {
  test(`on a ${screen}, no setting moves the controls, the axes or the page below`, async (t) => {
    const { page } = await open(t, options);
    for (const figure of await page.locator("figure:has(> .explore)").all()) {
      const measure = () =>
        figure.evaluate((figure) => {
          const { top, height } = figure.getBoundingClientRect();
          const places = [...figure.querySelectorAll("input, svg.picture, thead, .ticks > *")].map((part) => {
            const box = part.getBoundingClientRect();
            return [box.left, box.top - top, box.width].map(Math.round).join();
          });
          return [Math.round(height), ...places];
        });
      const opening = await measure();
      const slider = figure.getByRole("slider");
      for (let place = Number(await slider.getAttribute("max")); place >= 0; place--) {
        await slider.fill(String(place));
        await hears(figure, new RegExp(`= ${await slider.getAttribute("aria-valuetext")}[.,]`));
        assert.deepEqual(await measure(), opening, `${await figure.getAttribute("id")} at ${place}`);
      }
    }
  });
}

test("without scripts and in print, a figure shows its opening setting and no dead control", async (t) => {
  const bare = await visit(t, "explore/", { javaScriptEnabled: false });
  const printed = await open(t);
  await printed.page.emulateMedia({ media: "print" });
  for (const { page } of [bare, printed]) {
    assert.ok(await page.locator("#powers svg.plot").isVisible());
    assert.deepEqual(await page.locator("#powers .explore-value:visible").allInnerTexts(), ["2", "line"]);
    assert.equal(await page.locator(".explore :is(input, select, button):visible").count(), 0);
  }
});

test("a failed download is shown, and the next move tries again", async (t) => {
  const { page } = await open(t);
  const figure = page.locator("#board");
  await page.route("**/*.bin", (route) => route.fulfill({ body: "damaged" }));
  await figure.getByRole("slider").press("ArrowRight");
  await hears(figure, "could not be loaded");
  await page.unroute("**/*.bin");
  await figure.getByRole("slider").press("ArrowRight");
  await hears(figure, "side = 5. 25 cells.");
});

test("maths stands where its text would, and prices stay text", async (t) => {
  const { page } = await open(t, { colorScheme: "dark" });
  const figure = page.locator("#labels");
  const boxes = (parts) => figure.locator(parts).evaluateAll((all) => all.map((one) => one.getBoundingClientRect()));
  const [points, formulas] = [await boxes("circle"), await boxes(".katex-html")];
  [0, 0.5, 1].forEach((share, index) => {
    const [point, formula] = [points[index], formulas[index]];
    assert.ok(Math.abs(formula.x + formula.width * share - (point.x + point.width / 2)) < 2);
    assert.ok(Math.abs(formula.y + formula.height / 2 - (point.y + point.height / 2)) < 5);
  });
  assert.equal((await texIn(figure))[0], String.raw`\frac{1}{2}+ x`);
  assert.equal(await figure.locator("text").textContent(), "$5 or $10");
  const colours = await figure.evaluate((figure) => [
    getComputedStyle(figure.querySelector("text")).fill,
    getComputedStyle(figure.querySelector(".katex")).color,
  ]);
  assert.equal(colours[0], colours[1]);
  assert.doesNotMatch(await page.locator("#slanted").innerHTML(), /\$/);
});
