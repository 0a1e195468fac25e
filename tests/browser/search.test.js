import assert from "node:assert/strict";
import test from "node:test";

import { browse } from "./support/browser.js";
import { isInView } from "./support/layout.js";
import { GAMES_BOOK } from "./support/site.js";

const { visit } = await browse(GAMES_BOOK);

/** Each query, and all that it must mark. */
const QUERIES = [
  ['"golden ratio"', "golden ratio"],
  ["“Golden  Ratio”", "golden ratio"],
  ['"golden rat', "golden ratio"],
  ['"golden rat"', ""],
  ['"ratio golden"', ""],
  ["golden-ratio", "golden ratio"],
  ["ratio golden", "golden ratio ratio golden"],
  ["olden", ""],
  ["wythoffs", "Wythoff’s"],
  ["Wythoff's", "Wythoff’s"],
  ['"wythoff game"', "Wythoff’s game"],
  ["heron’s", "heron"],
  ["cafe", "café"],
  ["金比", "金比"],
  ["101745", "101,745"],
  ["101 745", "101,745"],
  ["1,481,688", "1,481,688"],
  ["2897559", "2,897,559"],
  ["12,500", "12 500"],
  ["84", "84"],
  ["0.84", "0.84"],
  ["745", ""],
  ["481,688", ""],
  ['"(\\', ""],
];

test("a query finds just its hits, and they are marked on the page that is opened", async (t) => {
  const { page } = await visit(t, "search/");
  const results = page.locator(".search-results li").filter({ has: page.getByRole("link", { name: /^Evidence/ }) });
  const marked = async (within) => (await within.locator("mark").allTextContents()).join("").replaceAll(" ", "");
  const opened = new Set();
  for (const [query, hits] of QUERIES) {
    await page.getByRole("searchbox").fill(query);
    await page.getByRole("status").filter({ hasText: "match" }).waitFor();
    assert.equal(await marked(results), hits.replaceAll(" ", ""), query);
    assert.equal(await results.count(), Number(hits !== ""), query);
    if (!hits || opened.has(hits)) continue;
    opened.add(hits);
    await results.getByRole("link").click();
    await page.waitForFunction(isInView, await page.locator(".prose mark").first().elementHandle());
    assert.equal(await marked(page), hits.replaceAll(" ", ""), query);
    await page.goBack();
  }
});

test("the marks go at Escape, and the query is sent nowhere", async (t) => {
  const { page, requests } = await visit(t, "search/");
  await page.getByRole("searchbox").fill("heron");
  await page.locator(".search-results a").click();
  await page.locator(".prose mark").waitFor();
  await page.keyboard.press("Escape");
  assert.equal(await page.locator("mark").count(), 0);
  assert.match(await page.getByRole("main").textContent(), /stands a heron, and/);
  assert.ok(!requests.some((url) => url.includes("heron")));
});

test("numbers are read as the book's language writes them", async (t) => {
  const { page } = await visit(t, "search/");
  const keys = await page.evaluate(async () => {
    document.documentElement.lang = "de";
    const { tokens } = await import(new URL("../search-terms.js?de", location.href));
    return tokens("101.745 oder 0,84.").map(({ key }) => key);
  });
  assert.deepEqual(keys, ["101745", "oder", "0,84"]);
});
