// An author's game as the build exports it: every position, with its picture, its moves and its value.

import { best } from "../kit/choose.js";

/** @import { Gesture } from "../kit/hand.js" */
/** @import { Rectangle } from "../kit/places.js" */

/**
 * @typedef {object} Position
 * @property {string} name
 * @property {number[]} [picture] Pieces of one SVG, as indices into the atlas's shapes. Without it, the name is shown.
 * @property {Rectangle} [view] The `viewBox` that puts the picture in its place on the stage, if its own does not.
 * @property {number[]} moves
 * @property {Gesture<number>[]} [gestures] Each names a move by its index.
 * @property {string[]} [labels] One for each move.
 * @property {"win" | "loss" | "draw"} value For the player to move. A puzzle is a win if its goal can be reached.
 * @property {number} distance Moves left in a win or a loss, under best play.
 */

/** @typedef {{shapes: string[], positions: Position[], maths?: import("./maths.js").Maths}} Atlas The start is position 0. */

/**
 * The indices of the perfect moves: win soonest, or else draw, or else lose latest.
 * @param {Atlas} atlas
 * @param {number} from
 * @param {"win" | "shortest" | "longest"} aim The last two are for a puzzle, in which the same player moves again.
 */
export function perfectMoves({ positions }, from, aim) {
  const { moves } = positions[from];
  return best([...moves.keys()], (move) => {
    const { value, distance } = positions[moves[move]];
    if (value === "draw") return 0;
    if (aim === "longest") return value === "win" ? distance : -1;
    return ((value === "win") === (aim === "shortest") ? 1 : -1) / (1 + distance);
  });
}

/**
 * The perfect moves that leave an opponent the most ways to go wrong.
 * @param {Atlas} atlas
 * @param {number} from
 */
export function testingMoves(atlas, from) {
  return best(perfectMoves(atlas, from, "win"), (move) => {
    const { moves } = atlas.positions[atlas.positions[from].moves[move]];
    return moves.filter((to) => atlas.positions[to].value === "win").length / Math.max(1, moves.length);
  });
}
