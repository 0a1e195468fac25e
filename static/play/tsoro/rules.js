// The rules of Tsoro. A player's holes are numbered in sowing order: the inner row, then the outer row.

/**
 * @typedef {object} Options
 * @property {boolean} captureFromEmpty A last pebble in an empty inner hole captures too.
 * @property {boolean} relayInner An occupied inner hole with nothing to capture is lifted, like an outer one.
 * @property {"no_pebbles" | "no_inner_pebbles" | "only_singles"} ending When the player to move has lost.
 */

/** @typedef {{own: number[], other: number[]}} Board The mover's side is `own`. */

/**
 * @typedef {object} Sowing
 * @property {number} from The first pebble falls in the hole after this one.
 * @property {number} hand
 * @property {number} hole Where the last pebble falls.
 * @property {number} captured
 * @property {Board} board After the capture, if any.
 */

/** Some turns never end under `relayInner`. One that runs this long is given up. */
export const LONGEST_TURN = 10_000;

/** @param {number[]} counts */
export const total = (counts) => counts.reduce((sum, count) => sum + count, 0);

/**
 * @param {number} holes
 * @param {number} pebbles
 * @returns {Board}
 */
export function opening(holes, pebbles) {
  return { own: Array(2 * holes).fill(pebbles), other: Array(2 * holes).fill(pebbles) };
}

/**
 * @param {number} holes
 * @param {number} hole
 */
export function holeName(holes, hole) {
  return `${hole < holes ? "I" : "O"}${(hole % holes) + 1}`;
}

/**
 * The opponent's inner and outer holes in the column of an inner hole.
 * @param {number} holes
 * @param {number} inner
 */
export function facing(holes, inner) {
  return [holes - 1 - inner, holes + inner];
}

/**
 * Plays one turn.
 * @param {Board} board
 * @param {number} start
 * @param {Options} options
 * @param {Sowing[]} [record] Receives each sowing.
 * @returns {{board: Board, end: "stopped" | "captured all" | "too long"}}
 */
export function turn(board, start, options, record) {
  const [own, other] = [[...board.own], [...board.other]];
  const holes = own.length / 2;
  /** @type {(side: number[], hole: number) => number} */
  const lift = (side, hole) => side.splice(hole, 1, 0)[0];
  let [from, hand] = [start, lift(own, start)];
  for (let sowings = 0; sowings < LONGEST_TURN; sowings++) {
    const hole = sow(own, from, hand);
    const [isInner, wasOccupied] = [hole < holes, own[hole] > 1];
    const [front, back] = facing(holes, hole);
    const captures = isInner && (wasOccupied || options.captureFromEmpty) && other[front] > 0;
    const captured = captures ? lift(other, front) + lift(other, back) : 0;
    record?.push({ from, hand, hole, captured, board: { own: [...own], other: [...other] } });
    if (captures && total(other) === 0) return { board: { own, other }, end: "captured all" };
    if (!captures && !(wasOccupied && (!isInner || options.relayInner)))
      return { board: { own, other }, end: "stopped" };
    [from, hand] = [hole, captures ? captured : lift(own, hole)];
  }
  return { board, end: "too long" };
}

/**
 * Sows whole laps all at once, and returns the hole reached.
 * @param {number[]} side
 * @param {number} from
 * @param {number} hand
 */
function sow(side, from, hand) {
  const [laps, rest] = [Math.floor(hand / side.length), hand % side.length];
  for (let step = 1; step <= side.length; step++) side[(from + step) % side.length] += laps + (step <= rest ? 1 : 0);
  return (from + rest) % side.length;
}

/**
 * The holes from which the first turn captures everything.
 * @param {number} holes
 * @param {number} pebbles
 * @param {Options} options
 */
export function chihwangu(holes, pebbles, options) {
  const board = opening(holes, pebbles);
  return [...board.own.keys()].filter((hole) => turn(board, hole, options).end === "captured all");
}

/**
 * What the mover has been left with, if that loses the game.
 * @param {Board} board
 * @param {Options} options
 */
export function defeat({ own }, { ending }) {
  if (total(own) === 0) return "no pebbles";
  if (ending === "no_inner_pebbles" && total(own.slice(0, own.length / 2)) === 0) return "an empty inner row";
  if (ending === "only_singles" && own.every((pebbles) => pebbles <= 1)) return "only single pebbles";
  return undefined;
}

/**
 * Each turn that the mover may play, with the board as the next player sees it. There are none once the mover has lost.
 * @param {Board} board
 * @param {Options} options
 * @returns {{hole: number, board: Board}[]}
 */
export function moves(board, options) {
  if (defeat(board, options)) return [];
  return board.own.flatMap((pebbles, hole) => {
    const played = pebbles > 0 && turn(board, hole, options);
    return played && played.end !== "too long"
      ? [{ hole, board: { own: played.board.other, other: played.board.own } }]
      : [];
  });
}
