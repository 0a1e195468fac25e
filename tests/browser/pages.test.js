import assert from "node:assert/strict";
import test from "node:test";

import { browse } from "./support/browser.js";
import { partedFormulas } from "./support/layout.js";
import { testEveryPage } from "./support/pages.js";
import { GAMES_BOOK } from "./support/site.js";

const { site, visit } = await browse(GAMES_BOOK);

testEveryPage({ site, visit });

test("at any width, a formula stays on a line with the signs that touch it", async (t) => {
  const { page } = await visit(t, "evidence/");
  await page.evaluate(() => document.fonts.ready.then(() => undefined));
  assert.deepEqual(await page.evaluate(partedFormulas, "stops-after-formulas"), { pairs: 10, parted: [] });
});

test("on paper, and only there, a statement shows its formal form", async (t) => {
  const { page } = await visit(t, "evidence/", { javaScriptEnabled: false });
  const added = () => page.locator("#parity").evaluate((lemma) => getComputedStyle(lemma, "::after").content);
  assert.equal(await added(), "none");
  await page.emulateMedia({ media: "print" });
  assert.match(await added(), /def triple.*all\(triple\(n\) >= n for n in naturals\)/);
});
