import assert from "node:assert/strict";
import test from "node:test";

import { assertAccessible, assertNoSidewaysScroll, browse, PHONE } from "./support/browser.js";
import { game, SCREENS } from "./support/game.js";
import { GAMES_BOOK, rust } from "./support/site.js";

const { visit } = await browse(GAMES_BOOK);

test("a turn goes a sowing at a time, forwards and back", async (t) => {
  const { page } = await visit(t, "tsoro/");
  const turn = game(page, "fig-turn");
  await turn.button(/^O4/).press("Enter");
  const stops = [];
  const note = async () => stops.push(/falls in (\w+)/.exec(await turn.status())[1]);
  await note();
  await turn.playOut(() => turn.press("Next sowing").then(note));
  assert.deepEqual(stops, ["I3", "I1", "O3", "I4", "I2"]);
  assert.match(await turn.status(), /^Chihwangu!/);
  await turn.press("Undo");
  assert.match(await turn.status(), /^Sowing 4/);
  await turn.press("Run");
  await turn.says(/^Chihwangu!/);
  await assertAccessible(page);
});

test("the holes, the pebbles and the rules can be changed", async (t) => {
  const { page } = await visit(t, "tsoro/");
  const turn = game(page, "fig-turn");
  const pebbles = turn.host.getByRole("spinbutton", { name: "Pebbles" });
  await turn.press("Winning holes");
  await pebbles.fill("25");
  await pebbles.press("Enter");
  await turn.says(/Chihwangu from I1, I4, O1, O3 and O4\./);
  await turn.host.getByText("Rules in doubt").click();
  await turn.select("An inner hole with nothing to capture", "is lifted and sown");
  await turn.press("Increase Holes");
  const winners = await rust("tsoro(5, 25, relay_inner=True).chihwangu()");
  assert.deepEqual(
    (await turn.names(/advised$/)).map((name) => name.split(",")[0]),
    winners,
  );
  for (let changes = 0; changes < 3; changes++) await turn.press("Undo");
  assert.match(await turn.status(), /4 holes in a row, 3 pebbles/);
});

test("any cell of the matrix opens, and a long board stays in view with its buttons on a phone", async (t) => {
  const { page } = await visit(t, "tsoro/", PHONE);
  const matrix = game(page, "fig-matrix");
  await matrix.button(/^20 holes, 19 pebbles: Chihwangu in 2 ways, from I1 and O20/).tap();
  await matrix.host.locator(".play-rows").evaluate((rows) => rows.scrollIntoView());
  const box = await matrix.button("Next sowing").boundingBox();
  assert.ok(box.y + box.height < PHONE.viewport.height);
  for (let sowing = 0; sowing < 8; sowing++) {
    await page.touchscreen.tap(box.x + 5, box.y + 5);
    assert.match(await matrix.status(), new RegExp(`^Sowing ${sowing + 1}\\.`));
  }
  await matrix.press("To the end");
  assert.match(await matrix.status(), /^Chihwangu!/);
  assert.ok((await matrix.button(/^I1,/).boundingBox()).width >= 24);
  await assertNoSidewaysScroll(page);
});

test("a whole game ends, and the shortest win is kept", async (t) => {
  const { page } = await visit(t, "tsoro/");
  const match = game(page, "fig-game");
  await match.select("Opponent", "cunning");
  await match.playOut(() => match.press(/^[IO]\d+, [1-9]/));
  assert.match(await match.status(), /^The computer wins.*You have no pebbles/);
  await match.host.getByText("No win yet").waitFor();

  await match.select("Opponent", "careless");
  await match.press("Reset");
  await match.press("Hints");
  const turns = await match.playOut(() => match.press(/advised$/));
  assert.match(await match.status(), new RegExp(`^You win in ${turns} turn`));
  await page.reload();
  await match.host.getByText(new RegExp(`Your last win took ${turns} turn.*careless`)).waitFor();
  await match.select("Opponent", "careless");
  await match.host.getByText(`Your shortest win with these settings: ${turns} turn`).waitFor();
});

test("with motion, undo interrupts a sowing", async (t) => {
  const { page } = await visit(t, "tsoro/", { reducedMotion: "no-preference" });
  const match = game(page, "fig-game");
  const opening = await match.names(/pebble/);
  await match.press(/^I1,/);
  await match.press("Undo");
  assert.equal(await match.settled(), "reader");
  assert.deepEqual(await match.names(/pebble/), opening);
});

for (const screen of SCREENS) {
  test(`the button for more holes stays put at ${screen.viewport.width} px`, async (t) => {
    const { page } = await visit(t, "tsoro/", screen);
    for (const id of ["fig-turn", "fig-matrix", "fig-game"]) {
      const more = game(page, id).button("Increase Holes");
      await more.scrollIntoViewIfNeeded();
      const box = await more.boundingBox();
      for (let taps = 0; taps < 10; taps++) {
        await page.mouse.click(box.x + 5, box.y + 5);
        assert.deepEqual(await more.boundingBox(), box);
      }
      assert.ok(Number(await game(page, id).host.getByRole("spinbutton", { name: "Holes" }).inputValue()) >= 14);
    }
  });
}

test("a tap on the hole to be lifted next goes on with the turn, and on another keeps it", async (t) => {
  const { page } = await visit(t, "tsoro/");
  const turn = game(page, "fig-turn");
  for (const [hole, status] of [
    [/^O4/, /^Sowing 1/],
    [/^I3/, /^Sowing 2/],
    [/^O2/, /^Sowing 2.*goes on from I1/],
    [/^I1/, /^Sowing 3/],
  ]) {
    await turn.press(hole);
    assert.match(await turn.status(), status);
  }
});

test("a new opponent takes over the game, and a win without a move is explained but not kept", async (t) => {
  const { page } = await visit(t, "tsoro/");
  const match = game(page, "fig-game");
  await match.press(/^O2,/);
  await match.says(/^Your move.*The computer lifted/);
  const board = await match.names(/pebble/);
  await match.select("Opponent", "cunning");
  assert.deepEqual(await match.names(/pebble/), board);

  await match.press("Decrease Pebbles");
  await match.host.getByText("Rules in doubt").click();
  await match.select("A player loses with", "only single pebbles");
  await match.says(/^The computer wins.*You have only single pebbles/);
  await match.select("First to move", "the computer");
  await match.says(/^You win without a move.*The computer has only single pebbles/);
  assert.equal(await page.evaluate(() => Object.keys(localStorage).length), 0);
});

test("an empty hole's 0 stands out in the dark, with scripts and without", async (t) => {
  const { page } = await visit(t, "tsoro/", { colorScheme: "dark" });
  await game(page, "fig-turn").press(/^O4/);
  for (const id of ["fig-turn", "fig-still"]) {
    const contrast = await page
      .locator(`#${id} .hole.empty`)
      .first()
      .evaluate((hole) => {
        const [back, ink] = [hole, hole.nextElementSibling].map((part) => getComputedStyle(part));
        const [under, over] = [back, ink].map(({ fill }) => fill.match(/[\d.]+/g).map(Number));
        const mixed = over.map((value, i) => under[i] + (value - under[i]) * ink.fillOpacity);
        const light = (rgb) =>
          [0.2126, 0.7152, 0.0722].reduce((sum, share, i) => sum + share * (rgb[i] / 255) ** 2.2, 0.05);
        return light(mixed) / light(under);
      });
    assert.ok(contrast >= 4.5, `${id} has ${contrast}`);
  }
});
