// Authors' games, played on the picture.

import assert from "node:assert/strict";
import test from "node:test";

import { assertAccessible, browse } from "./support/browser.js";
import { game, pointer, pointOf, SCREENS } from "./support/game.js";
import { GAMES_BOOK } from "./support/site.js";

const { visit } = await browse(GAMES_BOOK);

const PICTURE = ".play-position > [role=img]";
const CORNERS = [0.05, 0.95].flatMap((x) => [0.05, 0.95].map((y) => [x, y]));

/** @param {ReturnType<typeof game>} figure */
const described = ({ host }) => host.locator(PICTURE).getAttribute("aria-label");

/**
 * A point in a cell of a grid, by column and row from the top left. By default it is far from the centre.
 * @type {(figure: ReturnType<typeof game>, size: number[], cell: number[], within?: number[]) => Promise<number[]>}
 */
function inCell(figure, size, cell, within = [0.12, 0.88]) {
  return figure.host.locator(`${PICTURE} .tiles`).evaluate(
    (tiles, [x, y]) => {
      tiles.scrollIntoView({ block: "center" });
      const point = new DOMPoint(x, y).matrixTransform(tiles.getScreenCTM());
      return [point.x, point.y];
    },
    size.map((_, axis) => cell[axis] + within[axis]),
  );
}

for (const screen of SCREENS) {
  const by = screen.hasTouch ? "by finger" : "by mouse";
  /** @type {(t: import("node:test").TestContext, id: string, options?: {path?: string, replies?: boolean}) => Promise<any>} */
  const open = async (t, id, { path = "taps/", replies = true } = {}) => {
    const { page } = await visit(t, path, screen);
    // While the table has not arrived, no reply disturbs what the first move did.
    if (!replies) await page.route("**/*.bin", () => {});
    return { page, figure: game(page, id), ...pointer(page, screen.hasTouch) };
  };

  test(`every corner of a coloured cell makes its move, and a full cell says no, ${by}`, async (t) => {
    const { figure, tap } = await open(t, "fig-colours");
    for (const corner of CORNERS) {
      await tap(await inCell(figure, [3, 3], [1, 1], corner));
      await figure.says(/1 move so far/);
      assert.ok((await figure.names(/^Move to/)).every((name) => /XO..XOX../.test(name)));
      await figure.press("Undo");
    }
    await tap(await inCell(figure, [3, 3], [0, 0]));
    assert.equal(await figure.host.locator(".play-miss").count(), 1);
    assert.match(await figure.status(), /There is no move there/);
  });

  test(`every chip of every pile is taken with those above, and the board keeps still, ${by}`, async (t) => {
    const { figure, tap } = await open(t, "fig-nim", { replies: false });
    const ground = () => figure.host.locator(`${PICTURE} .ground`).boundingBox();
    for (const [pile, chips] of [3, 4, 5].entries()) {
      for (let left = 0; left < chips; left++) {
        await tap(await pointOf(figure, `${PICTURE} rect`, [[0.02, 0.5, 0.98][pile], 1 - (left + 0.5) / 5]));
        assert.equal(await described(figure), `Piles of ${[3, 4, 5].with(pile, left).join(", ")}.`);
        const after = await ground();
        await figure.button("Undo").dispatchEvent("click");
        assert.ok(Math.abs((await ground()).y - after.y) < 1);
      }
    }
  });

  test(`a bite of Chomp is one tap, ${by}`, async (t) => {
    const { figure, tap } = await open(t, "fig-chomp", { replies: false });
    await tap(await inCell(figure, [4, 3], [1, 1]));
    await figure.says(/You: Leave \(3, 1, 1, 1\)/);
  });

  test(`a domino is one move by two taps or by a drag, ${by}`, async (t) => {
    const { figure, tap, drag } = await open(t, "fig-domineering", { replies: false });
    const cell = (row) => inCell(figure, [3, 3], [1, row]);
    for (const move of [
      async () => tap(await cell(1)).then(async () => tap(await cell(0))),
      async () => tap(await cell(0)).then(async () => tap(await cell(1))),
      async () => drag(await cell(1), await cell(0)),
    ]) {
      await move();
      assert.equal(await figure.host.locator(`${PICTURE} .tiles .c-first`).getAttribute("d"), "M0 .5m1 0h1m-1 1h1");
      await figure.press("Undo");
    }
  });

  test(`a tile and then its destination are one move, as is a drag, ${by}`, async (t) => {
    const { figure, tap, drag } = await open(t, "fig-slide", { path: "authored/" });
    const cell = (...at) => inCell(figure, [3, 2], at);
    assert.equal(await figure.host.locator(".liftable").count(), 2);
    await tap(await cell(2, 0));
    await figure.says(/choose a ringed piece/);
    await tap(await cell(0, 0));
    await figure.settled();
    await tap(await cell(0, 1));
    assert.match(await figure.status(), /1 move so far/);
    await drag(await cell(1, 0), await cell(0, 0), () => figure.host.locator("text[style*=translate]").waitFor());
    await figure.says(/2 moves so far/);
    await tap(await cell(1, 1));
    await tap(await cell(2, 1));
    await figure.says(/^Solved in 4 moves/);
  });

  test(`a stone and then its destination are one move, even after the reply, ${by}`, async (t) => {
    const { figure, tap } = await open(t, "fig-star");
    const spot = (...shares) => pointOf(figure, `${PICTURE} > circle`, shares);
    assert.equal(await figure.host.locator(".liftable").count(), 2);
    await tap(await spot(0.74, 0.1));
    await figure.says(/Your move.*The computer moved/);
    const position = await described(figure);
    assert.match(position, /disc \(first\) at \(0, 0\)/);
    await tap(await spot(0.5, 0.5));
    assert.equal(await described(figure), position);
  });

  test(`Hanoi is played by tapping anywhere on its pegs, ${by}`, async (t) => {
    const { figure, tap } = await open(t, "fig-hanoi");
    for (const [step, peg] of [..."02012102101202"].entries()) {
      await tap(await pointOf(figure, `${PICTURE} path`, [(Number(peg) + 0.25) / 3, step % 3 ? 0.05 : 0.9]));
      await figure.settled();
    }
    assert.match(await figure.status(), /^Solved in 7 moves! There is no shorter way/);
  });

  test(`a lamp is pressed where the author said, ${by}`, async (t) => {
    const { figure, tap } = await open(t, "fig-lights");
    await tap(await inCell(figure, [3, 3], [1, 1]));
    await figure.settled();
    await tap(await inCell(figure, [3, 3], [0, 2]));
    await figure.says(/^Solved in 2 moves/);
  });

  test(`a place with two moves offers both, ${by}`, async (t) => {
    const { figure, tap } = await open(t, "fig-numbers");
    for (const [index, colour] of ["Red", "Blue", "Blue", "Red"].entries()) {
      await tap(await inCell(figure, [4, 1], [index, 0]));
      assert.deepEqual(await figure.names(/^(Red|Blue)$/), ["1234Red", "1234Blue"]);
      await figure.press(colour);
      await figure.settled();
    }
    assert.match(await figure.status(), /^Solved/);
  });

  test(`a token goes to the node that is tapped, and the longest route is praised, ${by}`, async (t) => {
    const { figure, tap } = await open(t, "fig-nodes");
    const go = async (node) => {
      await tap(await pointOf(figure, `${PICTURE} rect:nth-of-type(${node})`, [0.15, 0.5]));
      await figure.settled();
    };
    for (const node of [3, 4]) await go(node);
    assert.match(await figure.status(), /^It lasted 2 moves\. It can last 3\./);
    await figure.press("Reset");
    await figure.press("Hints");
    assert.deepEqual(await figure.names(/best$/), ["1234To 22 morebest"]);
    for (const node of [2, 3, 4]) await go(node);
    assert.match(await figure.status(), /^Well done: it lasted 3 moves! It cannot last longer/);
  });

  test(`a process with no choices steps at a tap anywhere, ${by}`, async (t) => {
    const { figure, tap } = await open(t, "fig-steps");
    let taps = 0;
    await figure.playOut(async () => tap(await pointOf(figure, `${PICTURE} :is(rect, .ground)`, CORNERS[taps++])));
    assert.match(await figure.status(), /^Solved in 3 moves/);
  });
}

test("arrow keys reach every place of every board", async (t) => {
  const { page } = await visit(t, "taps/");
  const stranded = await page.locator(".play-board").evaluateAll((boards) =>
    boards.flatMap((board) => {
      const reached = new Set([board.querySelector("[tabindex='0']")]);
      for (const place of reached) {
        for (const key of ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]) {
          place.dispatchEvent(new KeyboardEvent("keydown", { key }));
          reached.add(document.activeElement);
        }
      }
      const others = [...board.querySelectorAll("[role=button]")].filter((place) => !reached.has(place));
      return others.map((place) => `${board.closest("figure").id}: ${place.ariaLabel}`);
    }),
  );
  assert.deepEqual(stranded, []);
});

test("the keyboard lifts a piece, puts it down, and moves it", async (t) => {
  const { page } = await visit(t, "taps/");
  const hanoi = game(page, "fig-hanoi");
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
  };
  await hanoi.host.locator(".chosen").focus();
  await keys("ArrowRight", "ArrowRight", "Enter");
  await hanoi.says(/^Your move.*1 move so far/);
  await keys("Space");
  await hanoi.says(/^Choose where it goes/);
  await assertAccessible(page);
  await keys("Escape");
  await hanoi.says(/^Your move/);
  await keys("Enter", "ArrowLeft", "Enter");
  await hanoi.says(/2 moves so far/);
});
