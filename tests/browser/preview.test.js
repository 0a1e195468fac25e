// `quod serve`, as an author uses it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";

import { launch, PATIENCE } from "./support/browser.js";
import { QUOD } from "./support/site.js";

const browser = await launch();

const BOARD = "```quod\nplay(wythoff, size=12)\n```\n\n```quod\nplay(tsoro(4, 3))\n```\n\n";
const FILLER = [..."abcdefghijklmnopqrstuvwxyz"].map((letter) => `Paragraph ${letter}.\n\nAnd so on.\n\n`).join("");
const essay = (opening = "") => `# Essay\n\n${opening}\n\n## Boards\n\n${BOARD}${FILLER}`;

/**
 * Serves a book of one essay for the length of a test.
 * @param {import("node:test").TestContext} t
 */
async function preview(t) {
  const book = await mkdtemp(join(tmpdir(), "quod-preview-"));
  const write = async (path, text) => {
    await writeFile(join(book, "saving"), text);
    await rename(join(book, "saving"), join(book, path));
  };
  for (const folder of ["content", "templates"]) await mkdir(join(book, folder));
  await write("book.toml", "");
  await write("content/a.md", essay());
  const server = spawn(QUOD, ["serve", book, "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  const context = await browser.newContext();
  context.setDefaultTimeout(PATIENCE);
  const errors = [];
  context.on("weberror", (fault) => errors.push(fault.error().stack));
  t.after(async () => {
    await context.close();
    server.kill();
    await rm(book, { recursive: true });
    assert.deepEqual(errors, []);
  });
  const [url] = /http:\S+/.exec(await once(server.stdout, "data"));
  const mounted = async (page) => {
    await page.waitForFunction(() => !document.querySelector(".play:not(:has(.play-frame))"));
    await page.evaluate(async () => {
      await document.fonts.ready;
      await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    });
  };
  return {
    write,
    async open(path = "a/") {
      const page = await context.newPage();
      await page.goto(url + path);
      await mounted(page);
      return page;
    },
    /** Saves a file, and waits for the page to show the new build. */
    async save(page, text, path = "content/a.md") {
      await Promise.all([page.waitForEvent("load"), write(path, text)]);
      await mounted(page);
    },
  };
}

/** Scrolls to a paragraph below the boards. Gives a check that it still stands where it did. */
async function takePlace(page, words) {
  const top = async () => (await page.getByText(words, { exact: true }).boundingBox()).y;
  await page.mouse.wheel(0, (await top()) - 100);
  await page.waitForFunction(
    (element) => Math.abs(element.getBoundingClientRect().top - 100) < 1,
    await page.getByText(words, { exact: true }).elementHandle(),
  );
  return async () => assert.ok(Math.abs((await top()) - 100) <= 2, `it has moved to ${await top()}`);
}

test("the place below a board is kept over saves, whatever grows above it", async (t) => {
  const { open, save } = await preview(t);
  const page = await open("a/#boards");
  for (const words of ["Paragraph f.", "Paragraph a."]) {
    const assertKept = await takePlace(page, words);
    for (const opening of ["One.", "One.\n\nTwo.\n\nThree.", BOARD, ""]) {
      await save(page, essay(opening));
      await assertKept();
    }
  }
});

test("the place is kept over an error and its mending, and Escape closes the error", async (t) => {
  const { open, save } = await preview(t);
  const page = await open();
  const assertKept = await takePlace(page, "Paragraph f.");
  for (const [path, broken, mended] of [
    ["content/a.md", essay("```quod\ndef f(:\n```"), essay("Mended.")],
    ["content/a.md", "---\ntitle: [\n---\n", essay()],
    ["templates/head.html", "{% if", ""],
  ]) {
    await save(page, broken, path);
    await page.locator("#quod-errors").waitFor();
    await page.keyboard.press("Escape");
    await page.locator("#quod-errors").waitFor({ state: "hidden" });
    await save(page, `${broken}\n`, path);
    await save(page, mended, path);
    await assertKept();
  }
});

test("nine tabs load, and all follow a save, though the first is closed", async (t) => {
  const { open, write } = await preview(t);
  const tabs = [await open("")];
  tabs.push(...(await Promise.all(Array.from({ length: 8 }, () => open("")))));
  for (const title of ["Second", "Third"]) {
    await write("content/a.md", `# ${title}`);
    await Promise.all(tabs.map((tab) => tab.getByRole("link", { name: title }).waitFor()));
    await tabs.shift().close();
  }
});

test("a warning is shown, and once folded it stays so", async (t) => {
  const { open, save } = await preview(t);
  const page = await open();
  const warning = page.locator("#quod-warnings pre");
  await save(page, "There are 731 ways.");
  assert.match(await warning.innerText(), /731/);
  await page.keyboard.press("Escape");
  await save(page, "There are 732 ways.");
  assert.deepEqual([await warning.count(), await warning.isVisible()], [1, false]);
});
