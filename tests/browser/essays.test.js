// The repository's own book.

import assert from "node:assert/strict";
import test from "node:test";

import { assertAccessible, browse } from "./support/browser.js";
import { testEveryPage } from "./support/pages.js";
import { OWN_BOOK } from "./support/site.js";

const { site, visit } = await browse(OWN_BOOK);

testEveryPage({ site, visit });

test("every game answers its first touch", async (t) => {
  for (const path of site.pages) {
    if (!String(await site.read(path)).includes("data-play=")) continue;
    const { page } = await visit(t, path);
    for (const host of await page.locator(".play:visible").all()) {
      const before = await host.innerHTML();
      const moves = host.locator(".play-offers button, .open, .movable, .reachable");
      await moves
        .or(host.getByRole("button", { name: /^(Start|Next|Increase q|Fox, .*)$/ }))
        .first()
        .click();
      await host.and(page.locator(':is([data-phase="reader"], [data-phase="over"])')).waitFor();
      assert.notEqual(await host.innerHTML(), before, `a game on /${path} ignores a touch`);
    }
  }
});

test("on paper no card of the front page is split or cropped", async (t) => {
  const { page } = await visit(t, "");
  await page.emulateMedia({ media: "print" });
  const spoilt = await page.locator(".cards > li").evaluateAll((cards) =>
    // Columns break as sheets do, and their pieces can be counted.
    [600, 700, 800, 900].flatMap((height) => {
      document.querySelector("main").style = `width: 600px; height: ${height}px; columns: 600px; column-fill: auto`;
      const isSpoilt = (card) => card.getClientRects().length !== 1 || card.scrollHeight > card.clientHeight;
      return cards.filter(isSpoilt).map((card) => card.querySelector("h2").textContent);
    }),
  );
  assert.ok((await page.locator(".cover svg:visible").count()) > 0);
  assert.deepEqual(spoilt, []);
});

test("search finds a word, and the keyboard follows the result", async (t) => {
  const { page } = await visit(t, "");
  await page.getByRole("link", { name: "Search" }).first().click();
  await page.getByRole("searchbox").fill("xyzzy plugh");
  await page.getByRole("status").filter({ hasText: "No sections" }).waitFor();
  await page.getByRole("searchbox").fill("chihwangu");
  const result = page.locator(".search-results a").first();
  const address = await result.getAttribute("href");
  assert.ok(address.startsWith(site.url));
  await assertAccessible(page);
  await result.press("Enter");
  await page.waitForURL(address);
  assert.match(await page.getByRole("main").textContent(), /chihwangu/i);
});
