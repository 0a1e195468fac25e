import { arranged } from "./rules.js";

/** @import { Gesture } from "../kit/hand.js" */
/** @import { Position } from "./rules.js" */

/**
 * The ways to change a position that is being set up.
 * @param {Position} position
 * @param {number} points How many the board has.
 * @param {number} most The largest flock that has a table.
 * @returns {Gesture<Position>[]}
 */
export function edits({ fox, geese, side }, points, most) {
  const others = [...Array(points).keys()].filter((point) => point !== fox);
  const empty = others.filter((point) => !geese.includes(point));
  /** @type {(from: number, ...to: number[]) => number[]} */
  const replaced = (from, ...to) => geese.flatMap((goose) => (goose === from ? to : goose));
  return [
    ...others.map((to) => ({ move: arranged(to, replaced(to, fox), side), places: [fox, to] })),
    ...geese.map((from) => ({ move: arranged(fox, replaced(from), side), places: [from] })),
    ...(geese.length < most ? empty : []).map((to) => ({ move: arranged(fox, [...geese, to], side), places: [to] })),
    ...geese.flatMap((from) =>
      empty.map((to) => ({ move: arranged(fox, replaced(from, to), side), places: [from, to], dragged: true })),
    ),
  ];
}
