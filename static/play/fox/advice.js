import { best } from "../kit/choose.js";
import { note } from "./commentary.js";
import { after } from "./rules.js";
import { perfectMoves } from "./strategy.js";

/** @import { Hand } from "../kit/hand.js" */
/** @import { Marks } from "./board.js" */
/** @import { Position, Rules } from "./rules.js" */
/** @import { Tables } from "./tables.js" */

export const KEY = "Green marks the best moves. A number is the moves that the geese need that way; ∞ is never.";

/**
 * The best pieces to move, and what each way on is worth for the piece in hand.
 * @template {{position: Position}} State
 * @param {Rules} rules
 * @param {Tables} tables
 * @param {Position} position
 * @param {Hand<State>} hand
 * @returns {Marks}
 */
export function advice(rules, tables, position, hand) {
  const isGeese = position.side === "geese";
  /** @param {Position} next */
  const plies = (next) => tables.plies(next) + (isGeese ? 1 : 0);
  const perfect = isGeese && tables.plies(position) === Infinity ? [] : perfectMoves(rules, tables, position);
  const ahead = [...hand.open].map((stop) => {
    const through = hand.fitting
      .filter((gesture) => hand.next(gesture).includes(stop))
      .map(({ move }) => plies(move.position));
    return { stop, plies: best(through, (needed) => (isGeese ? -needed : needed))[0] };
  });
  const bestStops = ahead.filter((way) => perfect.length > 0 && way.plies === plies(after(position, perfect[0])));
  return {
    notes: new Map(ahead.map((way) => [way.stop, note(way.plies)])),
    advised: [...(isGeese ? perfect.map(({ from }) => from) : []), ...bestStops.map(({ stop }) => stop)],
  };
}
