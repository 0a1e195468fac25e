import assert from "node:assert/strict";
import test from "node:test";

import { assertAccessible, browse, PHONE } from "./support/browser.js";
import { game, pointOf } from "./support/game.js";
import { GAMES_BOOK } from "./support/site.js";

const { visit } = await browse(GAMES_BOOK);

/**
 * Taps the middle of a cell in the drawing of a grid.
 * @param {ReturnType<typeof game>} figure
 * @param {[number, number]} cell Column and row, from the top left.
 * @param {[number, number]} size
 */
async function tapCell(figure, [column, row], [columns, rows]) {
  const point = await pointOf(figure, ".play-position .tiles", [(column + 0.5) / columns, (row + 0.5) / rows]);
  await figure.host.page().touchscreen.tap(...point);
}

test("the keyboard wins an impartial game, and the author's text stays text", async (t) => {
  const { page } = await visit(t, "authored/");
  const take = game(page, "fig-take");
  await take.button("Take <b>2</b>").press("Enter");
  await take.says(/The computer: Take <b>\d<\/b>\./);
  await take.playOut(async () => {
    const left = Number((await take.host.locator(".play-position").textContent()).replace("<img src=x>", ""));
    assert.equal(await take.button("Take <b>1</b>").and(page.locator(":focus")).count(), 1);
    for (let taken = 1; taken < left % 4; taken++) await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
  });
  assert.match(await take.status(), /^You win!/);
  assert.equal(await take.host.locator("img, b").count(), 0);
});

test("perfect play draws against hints and beats carelessness", async (t) => {
  const { page } = await visit(t, "authored/");
  const noughts = game(page, "fig-noughts");
  await noughts.press("Hints");
  await assertAccessible(page);
  await noughts.playOut(() => noughts.press(/best$/));
  assert.match(await noughts.status(), /^A draw/);
  await noughts.select("You play", "noughts");
  await noughts.playOut(() => noughts.press(/loses$/));
  assert.match(await noughts.status(), /^The computer wins/);
});

test("a first tap on the drawing counts, though the table has not arrived", async (t) => {
  const { page } = await visit(t, "authored/", PHONE);
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/*.bin", (route) => held.then(() => route.fallback()));
  const noughts = game(page, "fig-noughts");
  await tapCell(noughts, [0, 0], [3, 3]);
  assert.equal(await noughts.host.locator(".play-position .cross").count(), 1);
  release();
  await noughts.settled();
  assert.ok((await noughts.names(/^Move to/)).every((name) => /X...O..../.test(name)));
  await noughts.press("Undo");
  assert.equal((await noughts.names(/^Move to/)).length, 9);
});

test("a puzzle is solved by tapping its tiles, and says whether that was shortest", async (t) => {
  const { page } = await visit(t, "authored/", PHONE);
  const slide = game(page, "fig-slide");
  for (const cell of [
    [0, 0],
    [1, 0],
    [1, 1],
    [2, 1],
  ]) {
    await tapCell(slide, cell, [3, 2]);
    await slide.settled();
  }
  assert.match(await slide.status(), /^Solved in 4 moves! There is no shorter way/);
  await slide.press("Reset");
  await slide.press("Hints");
  await slide.press(/5 more$/);
  await slide.playOut(() => slide.press(/best$/));
  assert.match(await slide.status(), /^Solved in 6 moves! It can be done in 4/);
});

test("the computer waits to be started, survives a failed download, and a loop is a draw", async (t) => {
  const { page } = await visit(t, "authored/");
  await page.route("**/*.bin", (route) => route.fulfill({ body: "damaged" }));
  const ring = game(page, "fig-ring");
  await ring.press("Start");
  await ring.says(/did not load/);
  await page.unrouteAll({ behavior: "wait" });
  await ring.press("Try again");
  await ring.playOut(() => ring.press(/^Move to/));
  assert.match(await ring.status(), /^A draw\. The same position has come up three times/);
});

test("taps narrow overlapping moves down to one, and each move shows a picture", async (t) => {
  const { page } = await visit(t, "authored/", PHONE);
  // The table never arrives, so no reply disturbs the count.
  await page.route("**/*.bin", () => {});
  const pins = game(page, "fig-pins");
  for (const thumbnail of await pins.host.locator(".play-thumb svg").all()) assert.ok(await thumbnail.isVisible());
  for (const [second, standing] of [
    [1, 3],
    [2, 2],
  ]) {
    await tapCell(pins, [1, 0], [13, 1]);
    assert.equal(await pins.button(/^Move to/).count(), 3);
    assert.match(await pins.status(), /^Choose it again for this alone\. Or choose a marked place/);
    assert.deepEqual(await Promise.all([".chosen", ".open"].map((mark) => pins.host.locator(mark).count())), [1, 2]);
    await tapCell(pins, [second, 0], [13, 1]);
    assert.equal(await pins.host.locator(".play-position .disc").count(), standing);
    await pins.press("Reset");
  }
});

test("maths stays typeset, and in its place, on a live board", async (t) => {
  const { page } = await visit(t, "authored/");
  const powers = game(page, "fig-maths");
  const shown = powers.host.locator(".play-position");
  for (const power of [2, 3, 4]) {
    await powers.press(/Raise/);
    await shown.locator("annotation", { hasText: String(power) }).waitFor({ state: "attached" });
    assert.equal(await shown.locator("text[data-tex]").count(), 0);
    const [words, circle] = await Promise.all([".katex", "circle"].map((part) => shown.locator(part).boundingBox()));
    assert.ok(Math.abs(words.x + words.width / 2 - circle.x - circle.width / 2) < 2);
    assert.ok(Math.abs(words.y + words.height / 2 - circle.y - circle.height / 2) < words.height / 2);
  }
});
