// Turns taps, drags and keys on a board into the choices of a hand.

import { best } from "./choose.js";
import { set, svg } from "./dom.js";
import { NOWHERE } from "./hand.js";

/** @import { Hand } from "./hand.js" */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {[number, number, number, number]} Rectangle Left, top, width and height. */
/** @typedef {Point & {element: SVGElement, reach: Rectangle}} Place A tap counts within its reach. */

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** Cells can be smaller than a finger, which may miss a centre by this many pixels. */
const FINGER = 16;
/** A pointer that moves fewer pixels than this is tapping. */
const WOBBLE = 8;

/** @type {(centre: Point, side: number) => Point & {reach: Rectangle}} */
export const square = ({ x, y }, side) => ({ x, y, reach: [x - side / 2, y - side / 2, side, side] });

/** The places of a board, as buttons that share one tab stop. */
export class Places {
  #board;
  #places;
  #hand;
  #stop = 0;
  /** @type {SVGElement | undefined} */
  #aimed;
  /** @type {{from: number, start: PointerEvent, pieces?: SVGGraphicsElement[]} | undefined} */
  #drag;
  /**
   * Where the tap in progress began. A browser moves a finger's click to the nearest button.
   * @type {PointerEvent | undefined}
   */
  #tap;

  /**
   * @param {SVGSVGElement} board
   * @param {Place[]} places
   * @param {Hand<any>} hand
   * @param {(place: number) => SVGGraphicsElement[]} piecesOn What follows a drag from a place.
   */
  constructor(board, places, hand, piecesOn = () => []) {
    this.#board = board;
    this.#places = places;
    this.#hand = hand;
    places.forEach(({ element }, index) => {
      set(element, { role: "button", tabindex: index === 0 ? 0 : -1 });
      element.addEventListener("keydown", (event) => this.#key(event, index));
    });
    board.addEventListener("click", (event) => this.#click(event));
    board.addEventListener("pointerdown", (start) => {
      const from = this.#under(start);
      this.#release();
      this.#tap = start;
      if (start.isPrimary && start.button === 0 && hand.canDrag(from)) this.#drag = { from, start };
    });
    board.addEventListener("pointermove", (event) => this.#follow(event, piecesOn));
    board.addEventListener("pointerup", (event) => {
      const wasDrag = this.#drag?.pieces;
      this.#release();
      if (wasDrag) this.#choose(this.#under(event), this.#point(event), "drop");
    });
    board.addEventListener("pointercancel", () => this.#release());
    board.addEventListener("pointerleave", () => this.#aim(NOWHERE));
    // A finger on a piece drags it, and anywhere else scrolls the page.
    board.addEventListener("touchmove", (event) => this.#drag && event.preventDefault(), { passive: false });
  }

  /**
   * Moves the tab stop, and the focus too if the board has it.
   * @param {number} index
   */
  rest(index) {
    const [from, to] = [this.#places[this.#stop].element, this.#places[index].element];
    const focused = document.activeElement === from;
    set(from, { tabindex: -1 });
    set(to, { tabindex: 0 });
    this.#stop = index;
    if (focused) to.focus({ preventScroll: true });
  }

  /** @type {(event: KeyboardEvent, index: number) => void} */
  #key(event, index) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const direction = ARROWS[event.key];
    if (direction) {
      this.rest(neighbour(this.#places, index, direction));
      this.#places[this.#stop].element.focus();
    } else if (event.key === "Enter" || event.key === " ") {
      this.#choose(this.#at(this.#places[index]), this.#places[index]);
    } else if (event.key === "Escape") {
      this.#hand.putDown();
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {MouseEvent} event */
  #click(event) {
    // A screen reader's click is on an element, and at no point.
    const named = event.detail === 0 && this.#places.find(({ element }) => event.composedPath().includes(element));
    if (named) this.#choose(this.#at(named), named);
    else if (this.#tap) this.#choose(this.#under(this.#tap), this.#point(this.#tap));
    this.#tap = undefined;
  }

  /** @type {(place: number, point: Point, how?: "press" | "drop") => void} */
  #choose(place, { x, y }, how = "press") {
    this.#board.querySelector(".play-miss")?.remove();
    this.#aim(NOWHERE);
    if (place !== NOWHERE) this.rest(place);
    this.#hand[how](place);
    if (!this.#hand.miss) return;
    const cross = svg("path", {
      class: "play-miss",
      d: "M-8-8L8 8M-8 8L8-8",
      transform: `translate(${x} ${y}) scale(${1 / pixelsPerUnit(this.#board)})`,
    });
    this.#board.append(cross);
  }

  /** @type {(event: PointerEvent, piecesOn: (place: number) => SVGGraphicsElement[]) => void} */
  #follow(event, piecesOn) {
    const drag = this.#drag;
    if (drag && event.buttons > 0 && event.isPrimary) {
      const [across, down] = [event.clientX - drag.start.clientX, event.clientY - drag.start.clientY];
      if (!drag.pieces && Math.hypot(across, down) > WOBBLE) {
        this.#board.setPointerCapture(event.pointerId);
        this.#tap = undefined;
        this.#hand.lift(drag.from);
        drag.pieces = piecesOn(drag.from);
      }
      for (const piece of drag.pieces ?? []) {
        const scale = pixelsPerUnit(piece.ownerSVGElement ?? this.#board);
        piece.style.translate = `${across / scale}px ${down / scale}px`;
        piece.style.transition = "none";
      }
    }
    const place = this.#under(event);
    this.#aim(this.#hand.open.has(place) || (!drag?.pieces && this.#hand.starts.has(place)) ? place : NOWHERE);
  }

  #release() {
    for (const { style } of this.#drag?.pieces ?? []) {
      style.translate = "";
      // A dropped piece is already where it is going, and must not slide there from its old place.
      setTimeout(() => (style.transition = ""), 100);
    }
    this.#drag = undefined;
  }

  /** @param {number} place */
  #aim(place) {
    this.#aimed?.removeAttribute("data-aimed");
    this.#aimed = this.#places[place]?.element;
    this.#aimed?.setAttribute("data-aimed", "");
  }

  /** @param {MouseEvent} event */
  #point({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.#board.getScreenCTM()?.inverse());
  }

  /** @param {PointerEvent} event */
  #under(event) {
    return this.#at(this.#point(event), event.pointerType === "touch" ? FINGER / pixelsPerUnit(this.#board) : 0);
  }

  /**
   * Reaches may overlap, as the chips of one pile all reach over the whole pile. A place that can be used comes first.
   * @param {Point} point
   */
  #at({ x, y }, slack = 0) {
    const { open, starts, held } = this.#hand;
    const usable = [...open, ...starts, ...held];
    /** @param {number} place */
    const distance = (place) => Math.hypot(this.#places[place].x - x, this.#places[place].y - y);
    /** @param {number} place */
    const reaches = (place) => {
      const [left, top, width, height] = this.#places[place].reach;
      return x >= left && x <= left + width && y >= top && y <= top + height;
    };
    const candidates = [
      [...open].filter(reaches),
      usable.filter(reaches),
      usable.filter((place) => distance(place) <= slack),
      [...this.#places.keys()].filter(reaches),
    ].find((places) => places.length > 0);
    return candidates ? best(candidates, (place) => -distance(place))[0] : NOWHERE;
  }
}

/** @param {SVGSVGElement} picture */
const pixelsPerUnit = (picture) => picture.getScreenCTM()?.a ?? 1;

/**
 * The nearest place in a direction. One off to the side seems much further, but any will do, so that ragged boards
 * have no dead ends.
 * @param {Point[]} places
 * @param {number} from
 * @param {[number, number]} direction
 */
function neighbour(places, from, [dx, dy]) {
  let [nearest, least] = [from, Infinity];
  places.forEach(({ x, y }, index) => {
    const [across, down] = [x - places[from].x, y - places[from].y];
    const ahead = across * dx + down * dy;
    const cost = Math.hypot(across, down) ** 4 / ahead ** 3;
    if (ahead > 0.5 && cost < least) [nearest, least] = [index, cost];
  });
  return nearest;
}
