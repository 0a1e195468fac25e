import { boardPicture, classes, html, set, svg } from "../kit/dom.js";
import { Places } from "../kit/places.js";
import { leaving, picture } from "./pictures.js";

/** @import { Hand } from "../kit/hand.js" */
/** @import { Rectangle } from "../kit/places.js" */
/** @import { Atlas } from "./atlas.js" */

/**
 * @typedef {object} Layout The stage on which every position is drawn.
 * @property {Rectangle} view
 * @property {[Rectangle, Rectangle][]} places What to mark for each, and its reach.
 * @property {boolean} eager
 */

/** The position in play, under a clear sheet that holds its places. */
export class Board {
  element = html("div", { class: "play-position" }, html("span"));
  #layout;
  #hand;
  #places;
  /** @type {{atlas: Atlas, at: number} | undefined} */
  #shown;

  /**
   * @param {Layout | null} layout
   * @param {Hand<number>} hand
   */
  constructor(layout, hand) {
    this.#layout = layout;
    this.#hand = hand;
    this.#places = named(
      (layout?.places ?? []).map(([box, reach]) => ({
        element: svg("g", {}, ring(box, reach)),
        x: box[0] + box[2] / 2,
        y: box[1] + box[3] / 2,
        reach,
      })),
    );
    if (!layout || this.#places.length === 0) return;
    const sheet = boardPicture("Board. Arrow keys move, Enter chooses.", layout.view);
    // A place that covers others goes under them.
    sheet.append(...this.#places.toSorted((a, b) => b.reach[2] - a.reach[2]).map(({ element }) => element));
    this.element.append(sheet);
    new Places(sheet, this.#places, hand, (place) => this.#piecesOn(place));
  }

  /**
   * @param {Atlas} atlas
   * @param {number} at
   * @param {{past: number[], advised: number[]}} marks
   */
  draw(atlas, at, { past, advised }) {
    if (this.#shown?.at !== at) this.element.firstElementChild?.replaceWith(picture(atlas, at));
    this.#shown = { atlas, at };
    const marks = this.#hand.marks();
    this.#places.forEach(({ element, name }, place) => {
      const is = { ...marks(place), past: past.includes(place), advised: advised.includes(place) };
      const words = [name, is.open ? "move here" : is.movable && "playable", is.advised && "advised"];
      set(element, {
        class: classes({ "play-place": true, ...is }),
        "aria-label": words.filter(Boolean).join(", "),
        "aria-pressed": is.chosen || undefined,
      });
    });
  }

  /** @param {number[]} places Those of the move whose button the reader is on. */
  preview(places) {
    this.#places.forEach(({ element }, place) => element.classList.toggle("previewed", places.includes(place)));
  }

  /**
   * The part of the stage that a place takes up, in shares of the whole.
   * @param {number} place
   * @returns {Rectangle | undefined}
   */
  share(place) {
    if (!this.#layout) return undefined;
    const [, , across, down] = this.#layout.view;
    const [x, y, width, height] = this.#layout.places[place][0];
    return [(x - 2) / across, (y - 2) / down, (width + 4) / across, (height + 4) / down];
  }

  /** @param {number} place */
  #piecesOn(place) {
    const [gesture] = this.#hand.fitting;
    const shown = this.element.firstElementChild;
    if (!this.#shown || !shown || gesture.loose) return [];
    const { atlas, at } = this.#shown;
    return leaving(shown, picture(atlas, atlas.positions[at].moves[gesture.move]), this.#places[place].element);
  }
}

/**
 * A ring lies just inside a cell, which has neighbours, and just outside a shape that stands free.
 * @type {(box: Rectangle, reach: Rectangle) => SVGElement}
 */
function ring([x, y, width, height], reach) {
  const isFree = reach[2] > width + 6;
  const margin = isFree ? 3 : -Math.min(1, height / 4);
  const size = { width: width + 2 * margin, height: height + 2 * margin };
  return svg("rect", { x: x - margin, y: y - margin, ...size, rx: isFree ? size.height / 2 : 7 });
}

/**
 * Names places by row and column, from the top left.
 * @template {{x: number, y: number}} Place
 * @param {Place[]} places
 */
function named(places) {
  const [column, row] = /** @type {const} */ (["x", "y"]).map((axis) => {
    const lines = places.map((place) => place[axis]).sort((a, b) => a - b);
    const distinct = lines.filter((line, i) => i === 0 || line - lines[i - 1] > 1);
    return (/** @type {Place} */ place) => 1 + distinct.findLastIndex((line) => line <= place[axis]);
  });
  return places.map((place) => ({ ...place, name: `Row ${row(place)} column ${column(place)}` }));
}
