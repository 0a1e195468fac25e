// Marks on a page what the reader searched for.

import { allHits, terms, tokens } from "./search-terms.js";

const UNREAD = "nav, svg, script, style, button, .play, .evidence, .code-behind, .katex-mathml, .note-mark, .byline";
/** Text in two of these is never one word. The last are the rows of a fraction or a power. */
const BOXES = "p, li, dt, dd, td, th, h1, h2, h3, h4, h5, h6, pre, figcaption, summary, div, .margin-note, .vlist > span";

/**
 * The text of the page, and where each node's share of it starts.
 * @param {Element} main
 */
function read(main) {
  const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
  const pieces = [];
  let text = "";
  let lastBox;
  while (walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    if (node.parentElement?.closest(UNREAD)) continue;
    const box = node.parentElement?.closest(BOXES);
    if (box !== lastBox) text += "\n";
    lastBox = box;
    if (node.data.trim()) pieces.push({ node, start: text.length, end: text.length + node.length });
    text += node.data;
  }
  return { text, pieces };
}

/**
 * Gives the marks in the order of the page.
 * @param {Element} main
 * @param {string} query
 */
function mark(main, query) {
  const { text, pieces } = read(main);
  const marks = [];
  // Backwards, so that splitting a node moves no earlier place in it.
  for (const [from, to] of allHits(tokens(text), terms(query)).reverse()) {
    for (const { node, start, end } of pieces.filter(({ start, end }) => start < to && from < end).reverse()) {
      const range = new Range();
      range.setStart(node, Math.max(from, start) - start);
      range.setEnd(node, Math.min(to, end) - start);
      const wrapper = document.createElement("mark");
      range.surroundContents(wrapper);
      marks.push(wrapper);
    }
  }
  return marks.reverse();
}

/**
 * The link leads to a section. In a long one, the reader is taken on to the first hit.
 * @param {HTMLElement[]} marks
 */
function reveal(marks) {
  const section = document.querySelector(":target");
  const first = marks.find(
    (mark) => !section || section.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  const note = first?.closest(".margin-note")?.previousElementSibling;
  if (note instanceof HTMLInputElement) note.checked = true;
  const { bottom = 0, right = 0 } = first?.getBoundingClientRect() ?? {};
  if (bottom > innerHeight || right > innerWidth) first?.scrollIntoView({ block: "center" });
}

/** @param {string} query */
export async function showHits(query) {
  const marks = mark(document.querySelector("main") ?? document.body, query);
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape") for (const mark of marks.splice(0)) mark.replaceWith(...mark.childNodes);
  });
  if (document.readyState !== "complete") await new Promise((done) => addEventListener("load", done));
  await document.fonts.ready;
  requestAnimationFrame(() => reveal(marks));
}
