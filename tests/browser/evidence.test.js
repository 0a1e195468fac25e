import assert from "node:assert/strict";
import test from "node:test";

import { assertAccessible, browse, PHONE } from "./support/browser.js";
import { isInView } from "./support/layout.js";
import { GAMES_BOOK } from "./support/site.js";

const { visit } = await browse(GAMES_BOOK);

for (const javaScriptEnabled of [true, false]) {
  test(`the keyboard opens and closes evidence, with scripts ${javaScriptEnabled ? "on" : "off"}`, async (t) => {
    const { page } = await visit(t, "evidence/", { javaScriptEnabled });
    for (const [name, shown] of [
      [/^Verified: 144/, /12 \*\* 2/],
      [/^Tested/, /not proof/],
    ]) {
      const focused = page.getByRole("button", { name }).and(page.locator(":focus"));
      for (let tabs = 0; (await focused.count()) === 0; tabs++) {
        assert.ok(tabs < 30, `Tab never reaches ${name}`);
        await page.keyboard.press("Tab");
      }
      assert.equal(await page.getByRole("dialog").count(), 0);
      await page.keyboard.press("Enter");
      assert.match(await page.getByRole("dialog").textContent(), shown);
      if (javaScriptEnabled) await assertAccessible(page);
      await page.keyboard.press("Escape");
      await page.getByRole("dialog").waitFor({ state: "hidden" });
      assert.equal(await focused.count(), 1);
    }
  });
}

for (const [act, options] of [["click", {}], ["tap", PHONE]]) {
  test(`each ${act} on a claim opens or closes its evidence`, async (t) => {
    const { page } = await visit(t, "evidence/", options);
    for (const claim of [page.locator(".checked label").first(), page.locator("#odd-sums .verdict")]) {
      for (const open of [1, 0, 1, 0]) {
        await claim[act]();
        assert.equal(await page.getByRole("dialog").count(), open);
      }
    }
  });
}

test("a tab past the cross closes the evidence, and goes on through the text", async (t) => {
  const { page } = await visit(t, "evidence/");
  await page.getByRole("button", { name: /^Verified: 144/ }).press("Enter");
  await page.getByRole("button", { name: "Close" }).focus();
  assert.equal(await page.getByRole("dialog").count(), 1);
  await page.keyboard.press("Tab");
  assert.equal(await page.getByRole("dialog").count(), 0);
  assert.equal(await page.locator("#odd-sums .verdict:focus").count(), 1);
});

test("on a phone the claim and the cross stay in view, however long the evidence", async (t) => {
  const { page } = await visit(t, "evidence/", PHONE);
  const lemma = page.locator("#parity");
  const last = page.locator(".checked label").last();
  for (const [claim, opener] of [[lemma, lemma.locator(".verdict")], [last, last]]) {
    await claim.evaluate((element) => element.scrollIntoView({ block: "end" }));
    await opener.tap();
    await page.waitForFunction(isInView, await claim.elementHandle());
    const panel = page.getByRole("dialog");
    await panel.locator("dd").last().evaluate((element) => element.scrollIntoView({ block: "nearest" }));
    const [words, sheet] = [await claim.boundingBox(), await panel.boundingBox()];
    assert.ok(words.y + words.height <= sheet.y, "the sheet covers the claim");
    assert.ok(await panel.locator(".close").evaluate(isInView));
    await assertAccessible(page);
    await panel.locator(".close").tap();
  }
});

test("the evidence leads to what a kernel is, and a tally to the essay's part of the ledger", async (t) => {
  const { page } = await visit(t, "evidence/");
  await page.locator("#parity .verdict").click();
  await page.getByRole("link", { name: /kernel/ }).click();
  const target = page.locator(":target");
  assert.match(await target.textContent(), /^Kernel.*rechecks/);
  assert.ok(await target.evaluate(isInView));
  await page.goBack();
  await page.getByRole("link", { name: /\d+ verified/ }).click();
  assert.match(await target.textContent(), /^Evidence \d+ verified/);
  assert.ok(await target.evaluate(isInView));
});
