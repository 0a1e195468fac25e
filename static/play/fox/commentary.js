// Fox and Geese in words.

import { counted, listed } from "../kit/words.js";

/** @import { Hand } from "../kit/hand.js" */
/** @import { Move, Position, Rules, Side } from "./rules.js" */

/** @param {number} plies */
const geeseMoves = (plies) => Math.ceil(plies / 2);

/** @param {number} size */
export const flock = (size) => counted(size, "goose", "geese");

/**
 * Who has won and why, once the game is over.
 * @param {Rules} rules
 * @param {Position} position
 * @param {number} ply
 * @param {{fewest: number, plies: number}} limits
 * @returns {{winner: Side, why: string} | undefined}
 */
export function result(rules, position, ply, { fewest, plies }) {
  const stuck = rules.moves(position).length === 0;
  if (stuck && position.side === "fox") return { winner: "geese", why: "The fox is trapped." };
  if (position.geese.length < fewest) return { winner: "fox", why: `Fewer than ${flock(fewest)} can never trap it.` };
  if (stuck) return { winner: "fox", why: "The geese cannot move." };
  if (ply >= plies) return { winner: "fox", why: `It has stayed free for ${counted(plies, "ply", "plies")}.` };
  return undefined;
}

/**
 * @param {number} plies What the geese need.
 * @param {number} left What the game allows.
 */
export function outlook(plies, left) {
  if (plies === Infinity) return "The fox can stay free for ever.";
  if (plies === 0) return "The fox is trapped.";
  const moves = counted(geeseMoves(plies), "move");
  return plies > left ? `The geese need ${moves}, and time will run out first.` : `Geese win in ${moves}.`;
}

/**
 * What to write on the point where a move lands.
 * @param {number} plies What the geese need if that move is made, counting the move itself.
 */
export function note(plies) {
  if (plies === Infinity) return { short: "∞", long: "the fox stays free" };
  return { short: String(geeseMoves(plies)), long: `geese win in ${geeseMoves(plies)}` };
}

/**
 * @param {Side} side
 * @param {Move} move
 * @param {(point: number) => string} name
 */
export function told(side, { from, path, taken }, name) {
  const to = listed(path.map(name));
  if (side === "geese") return `A goose went from ${name(from)} to ${to}.`;
  return taken.length > 0 ? `The fox jumped to ${to} and ate ${flock(taken.length)}.` : `The fox went to ${to}.`;
}

/** @type {(position: Position, hand: Hand<any>) => string} */
export function task({ side }, { held }) {
  if (held.length > 1) return "Jump again, or choose the fox to stop.";
  if (side === "fox") return "Your move, as the fox.";
  return held.length > 0 ? "Choose where it goes." : "Choose a goose to move.";
}

/** @type {(position: Position, hand: Hand<any>) => string} */
export function objection({ geese }, { miss }) {
  if (!miss) return "";
  if (miss.holding) return "It cannot go there.";
  return geese.includes(miss.place) ? "That goose cannot move." : "The ringed geese can move.";
}
