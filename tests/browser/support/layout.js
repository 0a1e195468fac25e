// Measures that run inside a page, in either browser.

/**
 * Narrows the paragraph after a heading pixel by pixel. Gives each formula that is ever parted from a
 * sign that touches it, or that ever overflows.
 * @param {string} heading
 */
export function partedFormulas(heading) {
  const paragraph = document.querySelector(`#${heading} + p`);
  const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
  const run = [];
  while (walker.nextNode()) {
    const piece = walker.currentNode.parentElement.closest(".katex") ?? walker.currentNode;
    if (piece !== run.at(-1)) run.push(piece);
  }
  const letter = (node, at) => {
    const range = new Range();
    range.setStart(node, at);
    range.setEnd(node, at + 1);
    return range;
  };
  const pairs = run.flatMap((formula, at) => {
    if (!(formula instanceof Element)) return [];
    const parts = [...formula.querySelectorAll(".katex-base")];
    const [before, after] = [run[at - 1], run[at + 1]];
    const name = formula.querySelector("annotation").textContent;
    return [
      /\S$/.test(before?.data ?? "") && { name, part: parts[0], sign: letter(before, before.length - 1) },
      /^\S/.test(after?.data ?? "") && { name, part: parts.at(-1), sign: letter(after, 0) },
    ].filter(Boolean);
  });
  const parted = new Set();
  for (let width = 600; width >= 170; width--) {
    paragraph.style.width = `${width}px`;
    if (paragraph.scrollWidth > width + 1) parted.add("the paragraph overflows");
    for (const { name, part, sign } of pairs) {
      const [one, other] = [part, sign].map((each) => each.getBoundingClientRect());
      const middle = (other.top + other.bottom) / 2;
      if (middle < one.top || middle > one.bottom) parted.add(`${name} from ${sign}`);
    }
  }
  return { pairs: pairs.length, parted: [...parted] };
}

/**
 * Whether all of an element is on the screen, with nothing over its middle.
 * @param {Element} element
 */
export function isInView(element) {
  const { top, right, bottom, left } = element.getBoundingClientRect();
  // The middle of words that wrap may lie outside them.
  const [line] = element.getClientRects();
  if (!line) return false;
  const uppermost = document.elementFromPoint(line.left + line.width / 2, line.top + line.height / 2);
  return top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth && element.contains(uppermost);
}
