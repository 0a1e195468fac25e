// An author's game in words.

import { counted, listed } from "../kit/words.js";

/** @import { Settings } from "../graph.js" */
/** @import { Hand } from "../kit/hand.js" */
/** @import { Position } from "./atlas.js" */

/**
 * What a move is worth, from the position that it leads to.
 * @param {Settings} settings
 * @param {Position} position
 */
export function note({ kind }, { value, distance }) {
  if (kind !== "game") return value !== "win" ? "dead end" : distance === 0 ? "solves it" : `${distance} more`;
  if (value === "draw") return "draws";
  return value === "loss" ? `wins in ${1 + Math.floor(distance / 2)}` : "loses";
}

/**
 * @param {Settings} settings
 * @param {Position} position
 */
export function outlook({ kind, longest }, { value, distance }) {
  if (kind !== "game") {
    if (value !== "win") return "The goal is out of reach from here.";
    return longest
      ? `It can last ${counted(distance, "more move")}.`
      : `The goal is ${counted(distance, "move")} away.`;
  }
  if (value === "draw") return "With best play this is a draw.";
  return value === "win"
    ? `You can win in ${counted(Math.ceil(distance / 2), "move")}.`
    : "With best play the computer wins.";
}

/**
 * @param {Settings} settings
 * @param {number} moves How many the reader took.
 * @returns {[string, string]}
 */
export function solved({ longest, opening }, moves) {
  const record = opening.positions[0].distance;
  const taken = counted(moves, "move");
  if (!longest)
    return [`Solved in ${taken}!`, moves === record ? "There is no shorter way." : `It can be done in ${record}.`];
  if (moves === record) return [`Well done: it lasted ${taken}!`, "It cannot last longer."];
  return [`It lasted ${taken}.`, `It can last ${record}.`];
}

/**
 * What the next tap does, once the reader has begun a move.
 * @param {Hand<number>} hand
 * @param {string[] | undefined} labels
 * @returns {[string, string] | undefined}
 */
export function guidance(hand, labels) {
  const { held, open, whole, fitting } = hand;
  if (held.length === 0) return undefined;
  if (whole.length > 1) return ["Choose the move below.", ""];
  if (whole.length === 0)
    return [fitting.some(({ loose }) => loose) ? "Choose another marked place." : "Choose where it goes.", ""];
  const longer = fitting.filter(({ move }) => move !== whole[0]).map(({ move }) => labels?.[move]);
  const named =
    longer.length < 3 && labels
      ? ` for ${listed(
          longer.map((label) => `“${label}”`),
          "or",
        )}`
      : " to add it";
  return [
    `Choose it again for ${labels ? `“${labels[whole[0]]}”` : "this alone"}.`,
    open.size > 0 ? `Or choose a marked place${named}.` : "",
  ];
}

/** @param {Hand<number>} hand */
export function objection({ miss, echoed, fitting }) {
  if (echoed) return "That move is made. Choose it again to move on.";
  if (!miss) return "";
  if (miss.holding) return "That is not a move.";
  const hasPieces = fitting.some(({ places, loose }) => places.length > 1 && !loose);
  return hasPieces ? "No move starts there: choose a ringed piece." : "There is no move there.";
}
