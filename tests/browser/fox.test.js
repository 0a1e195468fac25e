import assert from "node:assert/strict";
import test from "node:test";

import { assertAccessible, browse, PHONE } from "./support/browser.js";
import { game, pointer, pointOf, SCREENS } from "./support/game.js";
import { GAMES_BOOK } from "./support/site.js";

const { visit } = await browse(GAMES_BOOK);

/** @param {string[]} requests */
const tables = (requests) => requests.filter((url) => url.endsWith(".bin"));

/** @param {string} status */
const forecast = (status) => Number(/Geese win in (\d+)/.exec(status)[1]);

test("following the hints traps the fox in exactly the moves promised", async (t) => {
  const { page } = await visit(t, "fox/");
  const hunt = game(page, "fig-plain");
  await hunt.press("Hints");
  await hunt.says(/Geese win in/);
  let left = forecast(await hunt.status());
  await hunt.playOut(async () => {
    assert.equal(forecast(await hunt.status()), left--);
    await hunt.press(/^Goose, .*best/);
    await hunt.press(/move here, best/);
  });
  assert.equal(left, 0);
  assert.match(await hunt.status(), /The geese win\. Well played!.*trapped/);
  await assertAccessible(page);
});

test("the computer's geese wait for a touch, then trap the reader's fox", async (t) => {
  const { page } = await visit(t, "fox/");
  const hunt = game(page, "fig-plain");
  await hunt.select("You play", "the fox");
  await hunt.playOut(() => hunt.press(/move here/));
  assert.match(await hunt.status(), /^The geese win\. (?!Well)/);

  const chain = game(page, "fig-chain");
  assert.match(await chain.status(), /Touch the board/);
  await chain.press(/^Fox/);
  await chain.says(/A goose went/);
});

test("the fox wins by eating the flock below the solver's threshold", async (t) => {
  const { page } = await visit(t, "fox/");
  const hunt = game(page, "fig-plain");
  await hunt.select("Flock", "4 geese");
  await hunt.press("Set up");
  for (const goose of await hunt.names(/^Goose/)) await hunt.press(goose);
  await hunt.press(/^Fox/);
  await hunt.press(/row 3 column 3/);
  for (const point of ["1 column 2", "1 column 4", "5 column 2", "3 column 2"]) await hunt.press(`Empty, row ${point}`);
  await hunt.select("First to move", "the fox");
  await hunt.says(/free for ever/);
  await hunt.press("Set up");
  await hunt.says(/The fox wins\..*ate 1 goose\. Fewer than 4 geese/);
});

test("the fox may stop part way through a chain, and wins by lasting", async (t) => {
  const { page } = await visit(t, "fox/");
  const hunt = game(page, "fig-chain");
  await hunt.press("Set up");
  await hunt.select("First to move", "the fox");
  await hunt.press("Set up");
  await hunt.press(/row 1 column 3, move here/);
  assert.equal((await hunt.names(/^Goose/)).length, 5);
  await hunt.settled();
  await hunt.press("Undo");
  await hunt.press("Set up");
  await hunt.press(/Goose, row 3 column 3/);
  await hunt.press("Set up");
  await hunt.press(/row 1 column 3, move here/);
  await hunt.says(/Jump again/);
  await hunt.press(/^Fox/);
  await hunt.says(/A goose went/);
  assert.equal((await hunt.names(/^Goose/)).length, 4);
  await hunt.press("Hints");
  await hunt.playOut(async () => {
    await hunt.press(/move here, best/);
    if (/Jump again/.test(await hunt.status())) await hunt.press(/^Fox/);
  });
  assert.match(await hunt.status(), /The fox wins\. Well played!/);
});

test("a deal gives four geese one of their rare wins", async (t) => {
  const { page } = await visit(t, "fox/");
  const hunt = game(page, "fig-plain");
  await hunt.select("Flock", "4 geese");
  await hunt.press("Hints");
  await hunt.says(/free for ever/);
  await hunt.press("Deal a win");
  await hunt.says(/Geese win in 1 move\./);
});

test("tables load at the first touch, and a move made before they arrive counts", async (t) => {
  const { page, requests } = await visit(t, "fox/", PHONE);
  assert.deepEqual(tables(requests), []);
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/*.bin", (route) => held.then(() => route.fallback()));
  const hunt = game(page, "fig-plain");
  await hunt.button(/Goose, row 4 column 1/).tap();
  await hunt.button(/row 3 column 1, move here/).tap();
  await hunt.says(/The fox is thinking/);
  release();
  await hunt.says(/Choose a goose.*The fox (went|jumped)/);
  assert.equal(tables(requests).length, 4);
});

test("a table that fails to load can be tried again", async (t) => {
  const { page } = await visit(t, "fox/");
  await page.route("**/*.bin", (route) => route.fulfill({ body: "damaged" }));
  const hunt = game(page, "fig-plain");
  await hunt.press(/Goose, row 4 column 1/);
  await hunt.press(/row 3 column 1, move here/);
  await hunt.says(/did not load/);
  await page.unrouteAll({ behavior: "wait" });
  await hunt.press("Try again");
  await hunt.says(/Choose a goose.*The fox (went|jumped)/);
});

test("the keyboard alone moves, undoes and resets", async (t) => {
  const { page } = await visit(t, "fox/");
  const hunt = game(page, "fig-plain");
  const opening = await hunt.names(/^(Goose|Fox)/);
  assert.equal(await hunt.host.locator('svg [tabindex="0"]').count(), 1);
  for (const control of ["Undo", "Reset"]) {
    await hunt.button(/Goose, row 4 column 1/).focus();
    for (const key of ["Enter", "ArrowUp", "Space"]) await page.keyboard.press(key);
    await hunt.says(/Choose a goose.*The fox (went|jumped)/);
    assert.ok((await hunt.names(/^Goose/)).includes("Goose, row 3 column 1"));
    for (let tabs = control === "Undo" ? 1 : 2; tabs > 0; tabs--) await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    assert.deepEqual(await hunt.names(/^(Goose|Fox)/), opening);
  }
});

test("Undo and Reset keep a position that was set up, and Set up twice keeps the game", async (t) => {
  const { page } = await visit(t, "fox/");
  const hunt = game(page, "fig-plain");
  const pieces = () => hunt.names(/^(Goose|Fox)/);
  const menu = () => hunt.host.getByRole("combobox", { name: "Flock" }).locator(":checked").textContent();
  const move = async () => {
    await hunt.press(/Goose, row 4 column 1/);
    await hunt.press(/row 3 column 1, move here/);
    await hunt.says(/Choose a goose.*The fox (went|jumped)/);
  };
  const opening = await pieces();
  await hunt.press("Set up");
  await hunt.press(/Goose, row 5 column 3/);
  await hunt.press("Set up");
  const mine = await pieces();
  assert.equal(await menu(), "6 geese, set up");
  await move();
  await hunt.press("Undo");
  await hunt.button("Reset").click({ force: true });
  assert.deepEqual(await pieces(), mine);

  await move();
  const played = await pieces();
  for (const [control, expected] of [
    ["Set up", played],
    ["Set up", played],
    ["Reset", mine],
    ["Undo", played],
    ["Undo", mine],
  ]) {
    await hunt.press(control);
    assert.deepEqual(await pieces(), expected, control);
  }
  await hunt.select("Flock", "7 geese");
  assert.deepEqual([await pieces(), await menu()], [opening, "7 geese"]);
  await hunt.press("Hints");
  await hunt.host.getByText(/Green marks the best moves/).waitFor();
});

for (const screen of SCREENS) {
  test(`a goose is put down, refused and dragged at ${screen.viewport.width} px`, async (t) => {
    const { page } = await visit(t, "fox/", screen);
    const hunt = game(page, "fig-plain");
    const { tap, drag } = pointer(page, screen.hasTouch);
    const point = (row, column) => pointOf(hunt, `[aria-label*="row ${row} column ${column}"]`, [0.2, 0.8]);
    for (const [row, column, status] of [
      [4, 1, /^Choose where it goes/],
      [4, 1, /^Choose a goose/],
      [4, 1, /^Choose where it goes/],
      [1, 2, /^Choose a goose.*cannot go there/],
    ]) {
      await tap(await point(row, column));
      assert.match(await hunt.status(), status);
    }
    await drag(await point(4, 1), await point(3, 1), () =>
      hunt.host.locator('.play-piece[style*="translate:"]').waitFor(),
    );
    await hunt.says(/Choose a goose.*The fox (went|jumped)/);
    assert.ok((await hunt.names(/^Goose/)).includes("Goose, row 3 column 1"));
  });
}
