import assert from "node:assert/strict";
import test from "node:test";

import { browse } from "./support/browser.js";
import { game, SCREENS } from "./support/game.js";
import { GAMES_BOOK } from "./support/site.js";

const { visit } = await browse(GAMES_BOOK);

for (const path of ["heap/", "tsoro/", "taps/"]) {
  test(`every label of the live boards of /${path} is 10 px or more on a phone`, async (t) => {
    const { page } = await visit(t, path, SCREENS[1]);
    if (path === "tsoro/") await game(page, "fig-matrix").press(/^20 holes, 19 pebbles/);
    const sizes = await page
      .locator(".play-stage text")
      .evaluateAll((labels) =>
        labels.map((label) => parseFloat(getComputedStyle(label).fontSize) * label.ownerSVGElement.getScreenCTM().a),
      );
    assert.ok(sizes.length > 0);
    assert.ok(Math.min(...sizes) >= 10, `the smallest is ${Math.min(...sizes)} px`);
  });
}
