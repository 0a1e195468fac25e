import { boardPicture, classes, html, isStill, set, svg } from "../kit/dom.js";
import { Places, square } from "../kit/places.js";
import { counted } from "../kit/words.js";
import { facing, holeName } from "./rules.js";

/** @import { Hand } from "../kit/hand.js" */
/** @import { Sowing } from "./rules.js" */

const PITCH = 48;
/** How far down each row lies: near inner, near outer, far inner, far outer. */
const DEPTHS = [152, 196, 76, 32];
const DEPTH = 250;
/** The pixels that the style sheet keeps for a board, however long it is. */
const HEIGHT = 300;
/** Below this many pixels to a hole, the board is cut in two, with its right half under its left. */
const NARROWEST = 28;

/**
 * @typedef {object} View
 * @property {number[]} near
 * @property {number[]} far
 * @property {number[]} [advised]
 * @property {Sowing} [sowing]
 * @property {boolean} [byFar] Whether the sowing was the far player's.
 */

/** The four rows. The far side is the near side turned half round. */
export class Rows {
  element = html("div", { class: "play-rows" });
  #hand;
  #shape = "";
  /** @type {View | undefined} */
  #view;
  /** @type {{element: SVGGElement, bowl: SVGCircleElement, count: SVGTextElement}[]} */
  #holes = [];
  #width = Infinity;

  /** @param {Hand<number>} hand Its places are the near player's holes. */
  constructor(hand) {
    this.#hand = hand;
    new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width === this.#width) return;
      this.#width = contentRect.width;
      if (this.#view) this.draw(this.#view);
    }).observe(this.element);
  }

  /** @param {View} view */
  draw(view) {
    const { near, far, advised = [], sowing, byFar } = view;
    const [circuit, holes] = [near.length, near.length / 2];
    const isNews = sowing !== this.#view?.sowing;
    this.#view = view;
    this.#layOut(holes, this.#width < NARROWEST * holes);
    const [mover, victim] = byFar ? [circuit, 0] : [0, circuit];
    const taken = sowing?.captured ? facing(holes, sowing.hole).map((hole) => victim + hole) : [];
    const { starts } = this.#hand;
    [...near, ...far].forEach((pebbles, index) => {
      const { element, bowl, count } = this.#holes[index];
      const hole = index - mover;
      const order = sowing && hole >= 0 && hole < circuit ? (hole - sowing.from - 1 + circuit) % circuit : Infinity;
      const is = {
        sown: order < (sowing?.hand ?? 0),
        landed: hole === sowing?.hole,
        taken: taken.includes(index),
        movable: starts.has(index),
        advised: advised.includes(index),
        empty: pebbles === 0,
      };
      set(element, { class: classes({ "play-hole": true, ...is }) });
      const name = `${index < circuit ? "" : "Opponent's "}${holeName(holes, index % circuit)}`;
      set(element, { "aria-label": `${name}, ${counted(pebbles, "pebble")}${is.advised ? ", advised" : ""}` });
      bowl.classList.toggle("empty", is.empty);
      count.textContent = String(pebbles);
      set(count, { "font-size": Math.min(19, 56 / count.textContent.length) });
      if (isNews && is.sown) ripple(bowl, order / Math.min(circuit, sowing?.hand ?? 1));
    });
  }

  /**
   * @param {number} holes
   * @param {boolean} isCut
   */
  #layOut(holes, isCut) {
    if (this.#shape === `${holes} ${isCut} ${this.#width}`) return;
    this.#shape = `${holes} ${isCut} ${this.#width}`;
    const columns = isCut ? Math.ceil(holes / 2) : holes;
    const [width, height] = [columns * PITCH + 12, isCut ? 2 * DEPTH : DEPTH];
    /** @type {(column: number, depth: number) => {x: number, y: number}} */
    const place = (column, depth) => ({
      x: 6 + PITCH * ((column % columns) + 0.5),
      y: depth + DEPTH * Math.floor(column / columns),
    });
    const picture = boardPicture("Tsoro board. Arrow keys move, Enter chooses.", [0, 0, width, height]);
    for (let first = 0; first < holes; first += columns) {
      for (const [colour, top] of Object.entries({ first: 126, second: 6 })) {
        const box = { x: 2, y: place(first, top).y, width: Math.min(columns, holes - first) * PITCH + 8, height: 96 };
        picture.append(svg("rect", { class: `c-${colour} wash side`, ...box, rx: 25 }));
      }
    }
    const scale = Math.min(this.#width / width, HEIGHT / height);
    const names = svg("g", { class: "play-axis", "aria-hidden": true, "text-anchor": "middle" });
    names.style.fontSize = `${Math.min(18, Math.max(12, 10.5 / scale))}px`;
    const places = Array.from({ length: 4 * holes }, (_, index) => {
      const [rank, step] = [Math.floor(index / holes), index % holes];
      const column = rank === 0 || rank === 3 ? step : holes - 1 - step;
      const { x, y } = place(column, DEPTHS[rank]);
      if (rank < 2)
        names.append(svg("text", { ...place(column, [114, 236][rank]), dy: ".35em" }, holeName(holes, index)));
      const reach = svg("rect", { class: "play-reach", x: -22, y: -22, width: 44, height: 44, rx: 12 });
      const bowl = svg("circle", { class: `c-${rank < 2 ? "first" : "second"} tint hole`, r: 18.5 });
      const count = svg("text", { class: "play-count", dy: ".35em" });
      const element = svg("g", { transform: `translate(${x} ${y})`, role: "img" }, reach, bowl, count);
      return { element, bowl, count, ...square({ x, y }, PITCH) };
    });
    this.#holes = places;
    picture.append(names, ...places.map(({ element }) => element));
    new Places(picture, places.slice(0, 2 * holes), this.#hand);
    this.element.replaceChildren(picture);
  }
}

/**
 * Swells a hole as a pebble falls in it.
 * @param {SVGElement} bowl
 * @param {number} share How far through the sowing that happens.
 */
function ripple(bowl, share) {
  if (!isStill())
    bowl.animate({ transform: ["scale(1)", "scale(1.18)", "scale(1)"] }, { duration: 240, delay: 420 * share });
}
