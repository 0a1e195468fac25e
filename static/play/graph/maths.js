// Puts typeset maths in a live drawing, laid out as `src/output/html/picture.rs` does it in a still one.

import { html, svg } from "../kit/dom.js";

/** @typedef {Map<string, string>} Maths The HTML of each text, by its source. */

const KEPT = ["class", "x", "y", "font-size", "transform"];

/**
 * @param {HTMLElement} host
 * @returns {Maths}
 */
export function mathsOf(host) {
  return new Map(JSON.parse(host.dataset.maths ?? "[]"));
}

/**
 * A text that the build did not typeset keeps its plain reading.
 * @param {Element} picture
 * @param {Maths} maths
 */
export function typeset(picture, maths) {
  for (const text of picture.querySelectorAll("text[data-tex]")) {
    const markup = maths.get(text.getAttribute("data-tex") ?? "");
    if (markup !== undefined) text.replaceWith(hung(text, markup));
  }
}

/**
 * @param {Element} text
 * @param {string} markup The build wrote it, and escaped the author's text in it.
 */
function hung(text, markup) {
  const [dx, dy] = ["dx", "dy"].map((name) => {
    const length = text.getAttribute(name) ?? "0";
    return length.endsWith("em") ? length : `${length}px`;
  });
  const anchor = text.closest("[text-anchor]")?.getAttribute("text-anchor") ?? "start";
  const words = html("span", { style: "flex:none" });
  words.innerHTML = markup;
  const style =
    `display:flex;align-items:baseline;justify-content:${anchor.replace("middle", "center")};` +
    `width:0;margin:calc(${dy} - 9em) 0 0 ${dx};white-space:pre;line-height:1`;
  const line = html("div", { style }, html("span", { style: "height:9em" }), words);
  const kept = Object.fromEntries(KEPT.map((name) => [name, text.getAttribute(name) ?? undefined]));
  return svg("foreignObject", { ...kept, width: 1, height: 1, style: "overflow:visible" }, line);
}
