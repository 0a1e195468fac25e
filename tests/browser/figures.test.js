// Every drawn figure and computed table in the repository's own book can be read.

import assert from "node:assert/strict";
import test from "node:test";

import { browse } from "./support/browser.js";
import { cutOff, faintMarks, smallLabels, splitTuples } from "./support/legibility.js";
import { OWN_BOOK } from "./support/site.js";

const { site, visit } = await browse(OWN_BOOK);

const NARROW_AND_DARK = { viewport: { width: 360, height: 740 }, colorScheme: "dark" };

for (const path of site.pages) {
  if (!String(await site.read(path)).includes("<figure")) continue;
  test(`the figures of /${path} can be read on a dark phone`, async (t) => {
    const { page } = await visit(t, path, NARROW_AND_DARK);
    await page.evaluate(() => document.fonts.ready.then(() => undefined));
    for (const [name, faults] of Object.entries({ smallLabels, faintMarks, cutOff, splitTuples })) {
      await t.test(name, async () => assert.deepEqual([...new Set(await page.evaluate(faults))], []));
    }
    await t.test("each explorable figure answers its first control", async () => {
      for (const figure of await page.locator(".explore").all()) {
        const before = await figure.locator(".explore-stage").innerHTML();
        await figure.locator("input, select").first().press("End");
        await figure.getByRole("status").filter({ hasText: "=" }).waitFor();
        assert.notEqual(await figure.locator(".explore-stage").innerHTML(), before);
      }
    });
  });
}

test("a card shows the picture that its essay chose", async (t) => {
  const { page } = await visit(t, "");
  for (const [essay, picture] of [
    ["splitting-beams", /^Two beams of points/],
    ["density", /^A grid 27 wide/],
  ]) {
    const cover = page.locator(`.cards li:has(a[href$="${essay}/"]) .cover > svg`);
    assert.match(await cover.getAttribute("aria-label"), picture);
  }
});
