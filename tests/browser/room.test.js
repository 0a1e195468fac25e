// Boards keep the room that was set aside for them, so that links land on their targets.

import assert from "node:assert/strict";
import test from "node:test";

import { browse } from "./support/browser.js";
import { GAMES_BOOK, OWN_BOOK } from "./support/site.js";

const WIDTHS = [320, 360, 480, 580, 600, 768, 1280, 1920];

/** @param {import("playwright-core").Page} page */
async function measure(page) {
  await page.evaluate(() => document.fonts.ready.then(() => undefined));
  return page
    .locator(".play")
    .evaluateAll((hosts) => hosts.map((host) => `${host.closest("figure")?.id} ${host.offsetHeight}`));
}

/**
 * Loads an address afresh with the boards' scripts held back, and gives the function that lets them run.
 * @param {import("playwright-core").Page} page
 * @param {string} address
 */
async function unmounted(page, address) {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.goto("about:blank");
  await page.route("**/play/kit/frame.js", (route) => held.then(() => route.fallback()));
  await page.goto(address, { waitUntil: "domcontentloaded" });
  return async () => {
    release();
    await page.waitForFunction(() => !document.querySelector(".play:not(:has(.play-frame))"));
  };
}

const [games, essays] = [await browse(GAMES_BOOK), await browse(OWN_BOOK)];

for (const [book, { site, visit }] of Object.entries({ games, essays })) {
  for (const path of site.pages) {
    if (!String(await site.read(path)).includes("data-play=")) continue;
    test(`mounting moves nothing on /${path} of the ${book}, at any width`, async (t) => {
      const { page } = await visit(t, path);
      const everywhere = async () => {
        const heights = {};
        for (const width of WIDTHS) {
          await page.setViewportSize({ width, height: 800 });
          heights[width] = await measure(page);
        }
        return heights;
      };
      const mount = await unmounted(page, site.url + path);
      assert.equal(await page.locator(".play-frame").count(), 0);
      const before = await everywhere();
      await mount();
      assert.deepEqual(await everywhere(), before);
    });
  }
}

for (const width of [360, 1280]) {
  test(`every link of the ledger lands on its claim at ${width} px`, async (t) => {
    const { site, visit } = essays;
    const { page } = await visit(t, "", { viewport: { width, height: 800 } });
    await page.goto(await page.getByRole("link", { name: "Claims", exact: true }).evaluate((link) => link.href));
    const links = await page.locator("main a[href*='#']").evaluateAll((all) => all.map((link) => link.href));
    const pages = new Set(links.map((link) => link.split("#")[0]));
    assert.ok(pages.size > 1);
    for (const address of pages) {
      if (!String(await site.read(address)).includes("data-play=")) continue;
      const own = links.filter((link) => link.startsWith(`${address}#`));
      const ids = own.map((link) => decodeURIComponent(link.split("#")[1]));
      // The last claim has the most boards above it. The others must keep their places with it.
      const mount = await unmounted(page, own.at(-1));
      const tops = async () => {
        await measure(page);
        return page.evaluate(
          (all) => all.map((id) => document.getElementById(id).getBoundingClientRect().top + scrollY),
          ids,
        );
      };
      const before = await tops();
      await mount();
      assert.deepEqual(await tops(), before, address);
      const top = before.at(-1) - (await page.evaluate(() => scrollY));
      assert.ok(top >= 0 && top < 800, `${own.at(-1)} lands ${top} px from the top`);
    }
  });
}
