// Builds a book with the binary under test, and serves it on loopback under a sub-path.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const OWN_BOOK = fileURLToPath(new URL("../../..", import.meta.url));
export const GAMES_BOOK = fileURLToPath(new URL("../book", import.meta.url));
export const QUOD = process.env.QUOD ?? join(OWN_BOOK, "target/release/quod");

const SUB_PATH = "/under/here/";
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
};

/** @param {string[]} args */
async function quod(...args) {
  return (await promisify(execFile)(QUOD, args, { maxBuffer: 1 << 28 })).stdout;
}

/**
 * What Rust makes of an expression whose value is built of integers, plain strings, lists and tuples.
 * @param {string} expression
 */
export async function rust(expression) {
  const printed = await quod("eval", expression);
  const json = printed.replaceAll("(", "[").replaceAll(/,?\)/g, "]").replaceAll("'", '"');
  return JSON.parse(json.replaceAll("None", "null").replaceAll("True", "true").replaceAll("False", "false"));
}

/**
 * Builds into `folder`, unless another test file has begun to. Gives the site's folder.
 * @param {string} book
 * @param {string} folder
 */
async function buildOnce(book, folder) {
  const [out, done] = [join(folder, "site"), join(folder, "done")];
  const isFirst = await mkdir(folder).then(
    () => true,
    () => false,
  );
  if (isFirst) {
    const built = quod("build", book, "--out", out, "--base-url", `http://127.0.0.1${SUB_PATH}`);
    await built.finally(() => writeFile(done, ""));
  }
  while (!existsSync(done)) await setTimeout(50);
  return out;
}

/** @param {string} book */
export async function publish(book) {
  const scratch = await mkdtemp(join(tmpdir(), "quod-browser-"));
  const shared = [OWN_BOOK, GAMES_BOOK].includes(book) && process.env.QUOD_SITES;
  const out = await buildOnce(book, join(shared || scratch, `of-${basename(book)}`));
  /** @param {string} path */
  const read = (path) => {
    if (!path.startsWith(SUB_PATH)) return Promise.reject(new Error(`${path} is outside the site`));
    return readFile(join(out, decodeURI(path.slice(SUB_PATH.length)).replace(/(^|\/)$/, "$1index.html")));
  };
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    read(pathname).then(
      (bytes) => {
        const type = TYPES[extname(pathname) || ".html"] ?? "application/octet-stream";
        response.writeHead(200, { "content-type": type }).end(bytes);
      },
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${server.address().port}${SUB_PATH}`;
  const files = await readdir(out, { recursive: true });
  return {
    url,
    pages: files
      .filter((file) => file.endsWith(".html"))
      .map((file) => file.replace(/index\.html$/, ""))
      .sort(),
    /** @param {string} address */
    read: (address) => read(new URL(address, url).pathname),
    async close() {
      server.close().closeAllConnections();
      await rm(scratch, { recursive: true });
    },
  };
}
