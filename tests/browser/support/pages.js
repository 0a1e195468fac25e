import assert from "node:assert/strict";
import test from "node:test";
import { gzipSync } from "node:zlib";

import { assertAccessible, assertNoSidewaysScroll, PHONE } from "./browser.js";

const MOST_BYTES = 250_000;

/**
 * What every page of a site must do. Each visit also fails on a console error or an outside request.
 * @param {Awaited<ReturnType<import("./browser.js").browse>>} browser
 */
export function testEveryPage({ site, visit }) {
  for (const path of site.pages) {
    test(`/${path} is light, and fits and is accessible on a phone and on a dark desktop`, async (t) => {
      const { page, requests } = await visit(t, path, PHONE);
      await page.evaluate(() => document.fonts.ready.then(() => undefined));
      await assertNoSidewaysScroll(page);
      await assertAccessible(page);
      const files = await Promise.all([...new Set(requests)].filter((url) => !url.endsWith(".woff2")).map(site.read));
      const bytes = files.reduce((sum, file) => sum + gzipSync(file).length, 0);
      assert.ok(bytes <= MOST_BYTES, `it takes ${bytes} bytes compressed`);
      assert.ok(!requests.some((url) => url.includes("/play/tables/")), "a table loads before any touch");

      await page.setViewportSize({ width: 1280, height: 720 });
      await page.emulateMedia({ colorScheme: "dark" });
      await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
      await assertNoSidewaysScroll(page);
      await assertAccessible(page);
    });
  }

  test("without scripts every game shows its opening position", async (t) => {
    let games = 0;
    for (const path of site.pages) {
      if (!String(await site.read(path)).includes("data-play=")) continue;
      const { page } = await visit(t, path, { ...PHONE, javaScriptEnabled: false });
      await assertNoSidewaysScroll(page);
      for (const host of await page.locator(".play:visible").all()) {
        assert.ok(await host.locator("> svg[aria-label]").isVisible(), `a game on /${path} has no picture`);
        games++;
      }
    }
    assert.ok(games > 0, "the site has no game");
  });
}
