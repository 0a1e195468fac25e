import { button } from "../kit/controls.js";
import { html } from "../kit/dom.js";

/**
 * @typedef {object} Offer
 * @property {number} move
 * @property {string} name Of the position that it leads to.
 * @property {Element} [thumbnail]
 * @property {string} [label]
 * @property {string} [note]
 * @property {boolean} advised
 */

/** @param {string} words For screen readers alone. */
const unseen = (words) => html("span", { class: "play-unseen" }, words);

/** A button for each move. */
export class Offers {
  element = html("div", { class: "play-offers", role: "group", "aria-label": "Moves", tabindex: -1 });
  #choose;
  #preview;
  #others;

  /**
   * @param {(move: number) => void} choose
   * @param {(move?: number) => void} preview Told which move the pointer or the focus is on.
   * @param {HTMLElement[]} others Buttons that stand in for the moves when there are none.
   */
  constructor(choose, preview, ...others) {
    this.#choose = choose;
    this.#preview = preview;
    this.#others = others;
  }

  /** @param {Offer[]} offers */
  draw(offers) {
    const focused = this.element.contains(document.activeElement);
    const buttons = offers.map((offer) => this.#button(offer));
    this.element.replaceChildren(...buttons, ...this.#others);
    if (focused) (buttons[0] ?? this.element).focus({ preventScroll: true });
  }

  /** @param {Offer} offer */
  #button({ move, name, thumbnail, label, note, advised }) {
    const element = button("", () => this.#choose(move));
    element.classList.toggle("advised", advised);
    if (thumbnail) element.append(thumbnail);
    element.append(label ? html("span", {}, label) : unseen(`Move to ${name}`));
    if (note) element.append(html("small", {}, note));
    if (advised) element.append(unseen("best"));
    for (const event of ["pointerenter", "focus"]) element.addEventListener(event, () => this.#preview(move));
    for (const event of ["pointerleave", "blur"]) element.addEventListener(event, () => this.#preview());
    return element;
  }
}
