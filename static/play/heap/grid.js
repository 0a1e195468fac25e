import { boardPicture, classes, set, svg } from "../kit/dom.js";
import { Places, square } from "../kit/places.js";

/** @import { Hand } from "../kit/hand.js" */
/** @import { Pair } from "./rules.js" */

const SIDE = 440;
const AXIS = 26;

/** @param {Pair} cell */
export const name = ([x, y]) => `(${x}, ${y})`;

/** @param {Pair[]} cells */
export const nameSet = (cells) => new Set(cells.map(name));

/** A square board with (0, 0) at the bottom left. */
export class Grid {
  element = boardPicture("Board. Arrow keys move, Enter chooses.", [-AXIS, -2, SIDE + AXIS + 2, SIDE + AXIS + 2]);
  /** Above the cells, and deaf to the pointer. */
  overlay = svg("g", { class: "play-overlay" });
  pitch;
  #size;
  #cells;
  #places;

  /**
   * @param {number} size
   * @param {Hand<any>} hand
   */
  constructor(size, hand) {
    const pitch = SIDE / size;
    this.pitch = pitch;
    this.#size = size;
    this.#cells = Array.from({ length: size * size }, (_, index) => {
      const cell = this.cell(index);
      const { x, y } = this.centre(cell);
      const side = 0.94 * pitch;
      const tile = svg("rect", { x: x - side / 2, y: y - side / 2, width: side, height: side, rx: pitch / 12 });
      const element = svg("g", {}, tile, svg("circle", { cx: x, cy: y, r: pitch / 7 }));
      return { cell, element, ...square({ x, y }, pitch) };
    });
    const numbers = svg("g", { class: "play-axis", "aria-hidden": true });
    for (let n = 0; n < size; n += size <= 14 ? 1 : size <= 24 ? 2 : 5) {
      const { x, y } = this.centre([n, n]);
      numbers.append(
        svg("text", { x, y: SIDE + 19, "text-anchor": "middle" }, String(n)),
        svg("text", { x: -6, y, dy: ".35em", "text-anchor": "end" }, String(n)),
      );
    }
    this.element.append(numbers, ...this.#cells.map(({ element }) => element), this.overlay);
    this.#places = new Places(this.element, this.#cells, hand, () =>
      [...this.overlay.querySelectorAll("g")].filter((part) => part.matches(".play-piece")),
    );
  }

  /** The numbers of all its places. */
  get all() {
    return this.#cells.keys();
  }

  /** @type {(place: number) => Pair} */
  cell(place) {
    return [place % this.#size, Math.floor(place / this.#size)];
  }

  /** @param {Pair} cell */
  place([x, y]) {
    return y * this.#size + x;
  }

  /** @param {Pair} cell */
  centre([x, y]) {
    return { x: (x + 0.5) * this.pitch, y: SIDE - (y + 0.5) * this.pitch };
  }

  /** @param {Pair[]} cells */
  course(cells) {
    return cells
      .map((cell) => this.centre(cell))
      .map(({ x, y }) => `${x},${y}`)
      .join(" ");
  }

  /** @param {Pair} cell */
  rest(cell) {
    this.#places.rest(this.place(cell));
  }

  /** @param {(name: string) => Record<string, boolean>} traits Each is both a class and a word in the cell's label. */
  paint(traits) {
    for (const { cell, element } of this.#cells) {
      const words = classes(traits(name(cell)));
      set(element, { class: `play-cell ${words}`, "aria-label": `${name(cell)} ${words}`.trim() });
    }
  }
}
