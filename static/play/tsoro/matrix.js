import { boardPicture, classes, set, svg } from "../kit/dom.js";
import { Hand, taps } from "../kit/hand.js";
import { Places, square } from "../kit/places.js";
import { counted, listed } from "../kit/words.js";
import { chihwangu, holeName } from "./rules.js";

/** @import { Setup } from "./setup.js" */

const PITCH = 26;
const AXIS = 48;

/** Every board up to a size, with how many of its holes give Chihwangu. */
export class Matrix {
  element;
  #cells;
  #places;
  #hand;
  /** The options that the cells were last worked out for. */
  #rules = "";

  /**
   * @param {[number, number]} last The most holes and pebbles.
   * @param {(holes: number, pebbles: number) => void} press
   */
  constructor([mostHoles, mostPebbles], press) {
    const [across, down] = [mostHoles - 1, mostPebbles];
    const width = Math.max(across * PITCH, 110) + AXIS + 2;
    this.element = boardPicture("Boards by holes and pebbles. Arrow keys move, Enter opens.", [
      -AXIS,
      -AXIS,
      width,
      down * PITCH + AXIS + 2,
    ]);
    this.#cells = Array.from({ length: across * down }, (_, index) => {
      const [x, y] = [index % across, Math.floor(index / across)];
      const centre = { x: (x + 0.5) * PITCH, y: (y + 0.5) * PITCH };
      const count = svg("text", { ...centre, dy: ".35em" });
      const tile = svg("rect", { x: x * PITCH + 1, y: y * PITCH + 1, width: PITCH - 2, height: PITCH - 2, rx: 3 });
      return { element: svg("g", {}, tile, count), count, holes: x + 2, pebbles: y + 1, ...square(centre, PITCH) };
    });
    const axes = svg(
      "g",
      { class: "play-axis", "aria-hidden": true, "text-anchor": "middle" },
      svg("text", { x: (across * PITCH) / 2, y: -30 }, "Holes in a row"),
      svg("text", { transform: `translate(-33 ${(down * PITCH) / 2}) rotate(-90)` }, "Pebbles"),
    );
    for (const { x, y, holes, pebbles } of this.#cells) {
      if (pebbles === 1) axes.append(svg("text", { x, y: -7 }, String(holes)));
      if (holes === 2) axes.append(svg("text", { x: -13, y, dy: ".35em" }, String(pebbles)));
    }
    this.element.append(axes, ...this.#cells.map(({ element }) => element));
    /** @type {Hand<number>} */
    this.#hand = new Hand(
      (index) => press(this.#cells[index].holes, this.#cells[index].pebbles),
      () => {},
    );
    this.#places = new Places(this.element, this.#cells, this.#hand);
  }

  /** @param {Setup} setup */
  draw(setup) {
    const stale = this.#rules !== JSON.stringify(setup.options);
    this.#rules = JSON.stringify(setup.options);
    this.#hand.offer(taps(this.#cells.keys()));
    this.#cells.forEach(({ element, count, holes, pebbles }, index) => {
      if (stale) {
        const winners = chihwangu(holes, pebbles, setup.options).map((hole) => holeName(holes, hole));
        const verdict =
          winners.length > 0
            ? `Chihwangu in ${counted(winners.length, "way")}, from ${listed(winners)}`
            : "no Chihwangu";
        set(element, { "aria-label": `${counted(holes, "hole")}, ${counted(pebbles, "pebble")}: ${verdict}` });
        count.textContent = winners.length > 0 ? String(winners.length) : "";
      }
      const chosen = holes === setup.holes && pebbles === setup.pebbles;
      set(element, {
        class: classes({ "play-cell": true, filled: count.textContent, chosen }),
        "aria-pressed": chosen,
      });
      if (chosen) this.#places.rest(index);
    });
  }
}
