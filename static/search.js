// Searches the book in the browser. Nothing that the reader types is sent anywhere.

import { allHits, hits, terms, tokens } from "./search-terms.js";

/** @typedef {import("./search-terms.js").Term} Term */
/** @typedef {import("./search-terms.js").Token} Token */
/** @typedef {{url: string, title: string, sections: [string, string, string][]}} Page */
/** @typedef {{url: string, title: string, text: string, inTitle: Token[], inText: Token[]}} Section */

const MOST_RESULTS = 40;
const EXCERPT = 200;

/** @returns {Promise<Section[]>} */
async function load() {
  const response = await fetch(new URL("search.json", import.meta.url));
  /** @type {Page[]} */
  const pages = await response.json();
  return pages.flatMap((page) =>
    page.sections.map(([anchor, heading, text]) => {
      const title = heading ? `${page.title}: ${heading}` : page.title;
      const url = new URL(`./${page.url}${anchor}`, import.meta.url).href;
      return { url, title, text, inTitle: tokens(title), inText: tokens(text) };
    }),
  );
}

/**
 * Zero unless every term is there. Titles, repeats and the whole phrase count for more.
 * @param {Section} section
 * @param {Term[]} wanted
 */
function score({ inTitle, inText }, wanted) {
  let total = 0;
  for (const term of wanted) {
    const forTitle = hits(inTitle, term).length ? 4 + (20 * term.keys.length) / inTitle.length : 0;
    const forText = Math.log2(hits(inText, term).length + 1);
    if (forTitle + forText === 0) return 0;
    total += forTitle + forText;
  }
  const phrase = { keys: wanted.flatMap(({ keys }) => keys), isExact: false };
  return total && total + (hits(inText, phrase).length ? 3 : 0);
}

/**
 * The text around the first hit, with the hits marked.
 * @param {Section} section
 * @param {Term[]} wanted
 */
function excerpt({ text, inText }, wanted) {
  const found = allHits(inText, wanted);
  const first = found[0]?.[0] ?? 0;
  const start = first < EXCERPT / 3 ? 0 : (inText.find((token) => token.start >= first - EXCERPT / 3)?.start ?? 0);
  const end = inText.find((token) => token.end > start + EXCERPT)?.end ?? text.length;
  const paragraph = document.createElement("p");
  let done = start;
  for (const [from, to] of found.filter(([from]) => from < end)) {
    const mark = document.createElement("mark");
    mark.textContent = text.slice(from, to);
    paragraph.append(text.slice(done, from), mark);
    done = to;
  }
  paragraph.prepend(start > 0 ? "…" : "");
  paragraph.append(text.slice(done, end), end < text.length ? "…" : "");
  return paragraph;
}

const input = /** @type {HTMLInputElement} */ (document.querySelector(".search input"));
const status = /** @type {HTMLElement} */ (document.querySelector(".search-status"));
const list = /** @type {HTMLElement} */ (document.querySelector(".search-results"));

/** @param {Section[]} sections */
function search(sections) {
  const wanted = terms(input.value);
  const scored = sections.map((section) => ({ section, score: score(section, wanted) }));
  const found = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  const items = found.slice(0, MOST_RESULTS).map(({ section }) => {
    const link = document.createElement("a");
    link.href = section.url;
    link.textContent = section.title;
    const item = document.createElement("li");
    item.append(link, excerpt(section, wanted));
    return item;
  });
  list.replaceChildren(...items);
  const several = found.length > items.length ? "best" : "all";
  const words = status.dataset[["none", "one"][found.length] ?? several] ?? "Sections that match: {count}.";
  const counted = words.replace("{count}", `${found.length}`).replace("{shown}", `${items.length}`);
  status.textContent = input.value.trim() ? counted : "";
}

/**
 * Leaves the query for `site.js` on the page that is opened. In the link, it would reach the server.
 * @param {Event} event
 */
function handOver({ target }) {
  if (!(target instanceof HTMLAnchorElement)) return;
  try {
    localStorage.setItem(`quod-search:${target.pathname}`, input.value);
  } catch {
    // With storage switched off, the page opens unmarked.
  }
}

for (const way of ["click", "auxclick", "contextmenu"]) list.addEventListener(way, handOver);

// The query lives in the fragment, which survives going back and never reaches the server.
input.value ||= new URLSearchParams(location.hash.slice(1) || location.search).get("q") ?? "";
input.form?.addEventListener("submit", (event) => event.preventDefault());
input.addEventListener("change", () => {
  history.replaceState(null, "", `#${new URLSearchParams({ q: input.value })}`);
});
load().then(
  (sections) => {
    input.addEventListener("input", () => search(sections));
    search(sections);
  },
  () => (status.textContent = status.dataset.failed ?? "The search index could not be loaded."),
);
