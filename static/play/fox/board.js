import { boardPicture, classes, moveTo, pieceMaker, set, svg } from "../kit/dom.js";
import { Places, square } from "../kit/places.js";

/** @import { Hand } from "../kit/hand.js" */
/** @import { Variant } from "./rules.js" */

const PITCH = 60;

/**
 * @typedef {object} Marks
 * @property {number[]} [advised]
 * @property {Map<number, {short: string, long: string}>} [notes]
 * @property {number[]} [trail] The course of the last move.
 * @property {number[]} [taken]
 */

export class Board {
  element;
  places;
  #hand;
  #points;
  #centres;
  #targets;
  #fox;
  #newGoose;
  /** @type {Map<number, SVGGElement>} */
  #geese = new Map();
  #trail = svg("polyline", { class: "play-trail" });
  #pieces = svg("g");

  /**
   * @param {HTMLElement} host
   * @param {Variant} variant
   * @param {Hand<any>} hand
   */
  constructor(host, { points, lines }, hand) {
    const centres = points.map(([column, row]) => ({ x: (column + 0.5) * PITCH, y: (row + 0.5) * PITCH }));
    const [width, height] = [0, 1].map((i) => (Math.max(...points.map((point) => point[i])) + 1) * PITCH);
    this.#hand = hand;
    this.#points = points;
    this.#centres = centres;
    this.#newGoose = pieceMaker(host, "goose", 20);
    this.#fox = pieceMaker(host, "fox", 20)();
    this.#pieces.append(this.#fox);
    this.#targets = centres.map(({ x, y }) => {
      const note = svg("text", { class: "play-note", dy: ".35em" });
      const reach = svg("rect", {
        class: "play-reach",
        x: -PITCH / 2,
        y: -PITCH / 2,
        width: PITCH,
        height: PITCH,
        rx: 12,
      });
      const halo = svg("circle", { class: "play-halo", r: 25 });
      const landing = svg("circle", { class: "play-landing", r: 13 });
      const element = svg("g", { transform: `translate(${x} ${y})` }, reach, halo, landing, note);
      return { element, note, ...square({ x, y }, PITCH) };
    });
    const tracks = lines.map(([a, b]) => `M${centres[a].x} ${centres[a].y}L${centres[b].x} ${centres[b].y}`);
    this.element = boardPicture("Fox and Geese board. Arrow keys move, Enter chooses.", [0, 0, width, height]);
    this.element.append(
      svg("path", { class: "c-grey outline track", d: tracks.join("") }),
      ...centres.map(({ x, y }) => svg("circle", { class: "c-grey solid spot", cx: x, cy: y, r: 4.5 })),
      this.#trail,
      this.#pieces,
      ...this.#targets.map(({ element }) => element),
    );
    this.places = new Places(this.element, this.#targets, hand, (point) => [this.#geese.get(point) ?? this.#fox]);
  }

  /** @param {number} point */
  name(point) {
    const [column, row] = this.#points[point];
    return `row ${row + 1} column ${column + 1}`;
  }

  /**
   * @param {{fox: number, geese: number[]}} position
   * @param {Marks} marks
   */
  draw({ fox, geese }, { advised = [], notes, trail = [], taken = [] }) {
    moveTo(this.#fox, this.#centres[fox]);
    this.#placeGeese(geese);
    set(this.#trail, { points: trail.map((point) => `${this.#centres[point].x},${this.#centres[point].y}`).join(" ") });
    const marks = this.#hand.marks();
    this.#targets.forEach(({ element, note }, point) => {
      const holds = point === fox ? "Fox" : geese.includes(point) ? "Goose" : "Empty";
      const is = {
        ...marks(point),
        advised: advised.includes(point),
        taken: taken.includes(point) && holds === "Empty",
      };
      const words = [holds, this.name(point), is.open && "move here", is.advised && "best", notes?.get(point)?.long];
      set(element, {
        class: classes({ "play-point": true, ...is }),
        "aria-label": words.filter(Boolean).join(", "),
        "aria-pressed": is.movable || is.chosen ? is.chosen : undefined,
      });
      note.textContent = notes?.get(point)?.short ?? "";
    });
  }

  /**
   * A goose that has left its point is reused for one that has arrived, so that it is seen to slide.
   * @param {number[]} geese
   */
  #placeGeese(geese) {
    const left = [...this.#geese].filter(([point]) => !geese.includes(point));
    for (const [point] of left) this.#geese.delete(point);
    for (const point of geese.filter((goose) => !this.#geese.has(goose))) {
      const piece = left.pop()?.[1] ?? this.#newGoose();
      moveTo(piece, this.#centres[point]);
      if (!piece.parentNode) this.#pieces.prepend(piece);
      this.#geese.set(point, piece);
    }
    for (const [, piece] of left) piece.remove();
  }
}
