// Shows an author's drawings.

import { html, set } from "../kit/dom.js";
import { typeset } from "./maths.js";

/** @import { Rectangle } from "../kit/places.js" */
/** @import { Atlas } from "./atlas.js" */

/**
 * @param {Atlas} atlas
 * @param {number} index
 * @returns {Element}
 */
export function picture({ shapes, positions, maths }, index) {
  const { name, picture: parts, view } = positions[index];
  if (!parts) return html("span", { class: "play-text" }, name);
  // The build wrote this markup, and escaped the author's text in it.
  const markup = parts.map((part) => shapes[part]).join("");
  const shown = document.adoptNode(new DOMParser().parseFromString(markup, "image/svg+xml").documentElement);
  if (maths) typeset(shown, maths);
  return view ? set(shown, { viewBox: view.join(" ") }) : shown;
}

/**
 * @param {Element} shown
 * @param {Rectangle} [part] The only part to show, in shares of the whole.
 */
export function thumbnail(shown, part = [0, 0, 1, 1]) {
  if (shown instanceof SVGSVGElement && shown.matches(".drawing")) {
    const whole = shown.viewBox.baseVal;
    const [width, height] = [part[2] * whole.width, part[3] * whole.height];
    const view = [whole.x + part[0] * whole.width, whole.y + part[1] * whole.height, width, height];
    set(shown, { viewBox: view.join(" ") });
    const scale = Math.min(110 / width, 44 / height);
    Object.assign(shown.style, { width: `${width * scale}px`, height: `${height * scale}px` });
  }
  return html("span", { class: "play-thumb", "aria-hidden": true }, shown);
}

/**
 * The parts of a picture that stand on a place, and that another picture lacks.
 * @param {Element} shown
 * @param {Element} other
 * @param {Element} place
 */
export function leaving(shown, other, place) {
  const staying = new Set([...other.children].map((part) => part.outerHTML));
  const { left, right, top, bottom } = place.getBoundingClientRect();
  const parts = [...shown.querySelectorAll(":scope > :not(.tiles)")].filter(
    (part) => part instanceof SVGGraphicsElement,
  );
  return parts.filter((part) => {
    const { x, y, width, height } = part.getBoundingClientRect();
    const isHere = x + width / 2 > left && x + width / 2 < right && y + height / 2 > top && y + height / 2 < bottom;
    return isHere && !staying.has(part.outerHTML);
  });
}
