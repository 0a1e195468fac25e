import assert from "node:assert/strict";
import test from "node:test";

import { assertAccessible, browse, PHONE } from "./support/browser.js";
import { game } from "./support/game.js";
import { GAMES_BOOK, rust } from "./support/site.js";

const { visit } = await browse(GAMES_BOOK);

for (const id of ["fig-queen", "fig-rays"]) {
  test(`moving to losing cells wins ${id}`, async (t) => {
    const { page } = await visit(t, "heap/");
    const queen = game(page, id);
    await queen.press("Losing cells");
    await queen.playOut(() =>
      queen
        .button(/reachable losing/)
        .last()
        .click(),
    );
    assert.match(await queen.status(), /^You win!/);
  });
}

test("from a losing cell the computer wins, and undo goes back a whole round", async (t) => {
  const { page } = await visit(t, "heap/");
  const queen = game(page, "fig-queen");
  await queen.press("New start");
  await queen.press("(6, 10)");
  await queen.press("(7, 10)");
  assert.match(await queen.status(), /cannot reach \(7, 10\)/);
  await queen.press(/^\(6, 9\)/);
  await queen.says(/The computer moved to \(4, 7\)/);
  await queen.press("Undo");
  assert.match(await queen.status(), /The queen is on \(6, 10\)/);
  await queen.playOut(() =>
    queen
      .button(/reachable/)
      .last()
      .click(),
  );
  assert.match(await queen.status(), /^The computer wins/);
  for (const [control, status] of [
    ["Reset", /The queen is on \(6, 10\)/],
    ["Undo", /^The computer wins/],
  ]) {
    await queen.press(control);
    assert.match(await queen.status(), status);
  }
});

test("a reply that is overtaken by reset is dropped", async (t) => {
  const { page } = await visit(t, "heap/", { reducedMotion: "no-preference" });
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(1e9);
  const queen = game(page, "fig-queen");
  await queen.button(/^\(11, 8\)/).dispatchEvent("click");
  assert.match(await queen.status(), /thinking/);
  await queen.button("Reset").dispatchEvent("click");
  await page.clock.runFor(60_000);
  assert.match(await queen.status(), /The queen is on \(11, 9\)/);
});

test("arrow keys steer the queen, and a finger may miss a small cell", async (t) => {
  const { page } = await visit(t, "heap/", PHONE);
  const queen = game(page, "fig-queen");
  await queen
    .button(/queen$/)
    .first()
    .focus();
  for (const key of ["ArrowLeft", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await queen.says(/The computer moved to \(5, 3\)/);
  const rays = game(page, "fig-rays");
  await rays.press("New start");
  await rays.button("(2, 0)").tap();
  await rays.button("(0, 1)").tap();
  assert.match(await rays.status(), /^You win!/);
});

test("revealing explains wrong guesses, and ends with Rust's losing cells", async (t) => {
  const { page } = await visit(t, "heap/");
  const board = game(page, "fig-reveal");
  await board.press("(1, 2)");
  assert.match(await board.status(), /Too soon/);
  await board.press("(0, 0)");
  await board.press(/^\(4, 4\)/);
  assert.match(await board.status(), /winning: it has a move to \(0, 0\)/);
  await board.playOut(() => board.press("Next"));
  const cells = await rust("[(x, y) for y in range(12) for x in range(12) if wythoff.losing(x, y)]");
  assert.deepEqual(
    await board.names(/losing$/),
    cells.map(([x, y]) => `(${x}, ${y}) losing`),
  );
  await assertAccessible(page);
});

test("the beams split as (p, q) changes", async (t) => {
  const { page } = await visit(t, "heap/");
  const beams = game(page, "fig-beams");
  assert.match(await beams.status(), /\(1, 2\)-GDWN.*near 1\.48 and near 2\.25/);
  await beams.press("Decrease q");
  assert.match(await beams.status(), /Wythoff's game.*1 band, near 1\.62\./);
  await beams.host.getByRole("slider").press("End");
  assert.match(await beams.status(), /below 20,000/);
  await beams.press("Undo");
  await beams.press("Undo");
  assert.match(await beams.status(), /\(1, 2\)-GDWN, with heaps below 2,000/);
});

test("the sentence names the bands that the picture shows, and Zoom out widens", async (t) => {
  const { page } = await visit(t, "heap/");
  const beams = game(page, "fig-beams");
  for (const [p, q, bands] of [
    [4, 7, 2],
    [2, 4, 1],
    [2, 3, 2],
  ]) {
    for (const [name, value] of Object.entries({ p, q })) {
      await beams.host.getByRole("spinbutton", { name }).fill(String(value));
      await page.keyboard.press("Enter");
    }
    assert.match(await beams.status(), new RegExp(`^\\(${p}, ${q}\\).* in ${bands} band`));
    const boxes = await beams.host
      .locator(".play-band")
      .evaluateAll((all) => all.map((band) => band.getBoundingClientRect()));
    assert.equal(boxes.length, bands);
    assert.ok(bands === 1 || boxes[0].top - boxes[1].bottom > 10, "the bands run together");
  }
  for (const range of ["5,000", "10,000", "20,000"]) {
    await beams.press("Zoom out");
    await beams.says(new RegExp(`below ${range}`));
  }
  assert.ok(await beams.button("Zoom out").isDisabled());
});
