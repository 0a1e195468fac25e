// A whole game against the computer.

import { anyOf } from "../kit/choose.js";
import { choice, pair, row, toggle } from "../kit/controls.js";
import { beat, html, isStill } from "../kit/dom.js";
import { Frame } from "../kit/frame.js";
import { Hand, taps } from "../kit/hand.js";
import { Match } from "../kit/match.js";
import { counted } from "../kit/words.js";
import { Rows } from "./board.js";
import { defeat, holeName, moves, opening, total, turn } from "./rules.js";
import { recordWin, score } from "./scores.js";
import { setupControls } from "./setup.js";
import { strongestMoves } from "./strategy.js";

/** @import { Settings } from "../tsoro.js" */
/** @import { Board, Sowing } from "./rules.js" */
/** @import { Setup } from "./setup.js" */
/** @typedef {"reader" | "computer"} Player */

/**
 * @typedef {object} State
 * @property {Setup} setup
 * @property {Board} board
 * @property {Player} mover
 * @property {number} turns
 * @property {Sowing[]} sowings Those that led to this board.
 * @property {number} [weakest] The weakest opponent to have moved, against which a win counts.
 */

/** Two thin sides can circle for ever, so after this many turns each the pebbles are counted. */
const ROUNDS = 50;
/** @type {[number, string][]} */
const LEVELS = [
  [0, "careless"],
  [2, "careful"],
  [6, "cunning"],
];
const LIMIT = `After ${ROUNDS} turns each, the side with more pebbles wins.`;
/** @type {[Player, string][]} */
const MOVERS = [
  ["reader", "you"],
  ["computer", "the computer"],
];

/** @type {(host: HTMLElement, settings: Settings) => void} */
export function mountGame(host, settings) {
  const frame = new Frame(host);
  /** @type {Match<State>} */
  const match = new Match({ phase, reply, show, animate });
  /** @type {Hand<number>} */
  const hand = new Hand((hole) => match.play(next(match.state, hole)), redraw);
  const rows = new Rows(hand);
  const setup = setupControls(settings.setup, true, begin);
  const level = choice("Opponent", LEVELS, 2, redraw);
  const first = choice("First to move", MOVERS, "reader", begin);
  const hints = toggle("Hints", redraw);
  const record = html("p", { class: "play-small" });

  setup.rules.append(html("p", { class: "play-small" }, LIMIT));
  frame.stage.append(rows.element);
  begin();
  frame.open(
    row(...match.buttons, hints.element),
    pair(row(...setup.sizes), row(level.element, first.element)),
    setup.rules,
    record,
  );

  function begin() {
    const { holes, pebbles } = setup.value;
    match.start({ setup: setup.value, board: opening(holes, pebbles), mover: first.value, turns: 0, sowings: [] });
  }

  /** @param {State} state */
  function playable({ setup: { options }, board, turns }) {
    return turns < 2 * ROUNDS ? moves(board, options).map(({ hole }) => hole) : [];
  }

  /** @param {State} state */
  function phase(state) {
    return playable(state).length > 0 ? state.mover : "over";
  }

  /** @type {(state: State, hole: number) => State} */
  function next(state, hole) {
    /** @type {Sowing[]} */
    const sowings = [];
    const { own, other } = turn(state.board, hole, state.setup.options, sowings).board;
    const mover = state.mover === "reader" ? "computer" : "reader";
    return { ...state, board: { own: other, other: own }, mover, turns: state.turns + 1, sowings };
  }

  /** @type {(state: State) => State} */
  function reply(state) {
    const { hole } = anyOf(strongestMoves(state.board, state.setup.options, level.value));
    return { ...next(state, hole), weakest: Math.min(level.value, state.weakest ?? Infinity) };
  }

  /** @type {(state: State, live: () => boolean) => Promise<void>} */
  async function animate({ sowings, mover }, live) {
    const byFar = mover === "reader";
    hand.offer([]);
    frame.say("computer", byFar ? "The computer sows…" : "You sow…");
    for (const sowing of isStill() ? [] : sowings.slice(0, 30)) {
      if (!live()) return;
      const { own, other } = sowing.board;
      rows.draw({ near: byFar ? other : own, far: byFar ? own : other, sowing, byFar });
      await beat(Math.min(800, 8000 / sowings.length));
    }
  }

  /** @param {State} state */
  function show(state) {
    setup.value = state.setup;
    first.value = match.history[0].mover;
    hand.offer(taps(phase(state) === "reader" ? playable(state) : []));
    const taken = turnsTaken(state);
    if (phase(state) === "over" && outcome(state).lead > 0 && taken > 0) {
      const { weakest = level.value } = state;
      recordWin([state.setup, weakest, first.value], taken, new Map(LEVELS).get(weakest) ?? "");
    }
    draw(state);
  }

  /** @param {State} state */
  function turnsTaken({ turns }) {
    return (first.value === "reader" ? Math.ceil : Math.floor)(turns / 2);
  }

  /** A sowing is left to finish, and is followed by a fresh drawing. */
  function redraw() {
    if (!match.isAnimating) draw(match.state);
  }

  /** @param {State} state */
  function draw(state) {
    const { board, mover, turns, sowings } = state;
    const { holes, options } = state.setup;
    const now = phase(state);
    const [near, far] = sides(state);
    const advised = hints.on && now === "reader" ? strongestMoves(board, options, 4).map(({ hole }) => hole) : [];
    rows.draw({ near, far, sowing: sowings.at(-1), byFar: mover === "reader", advised });
    record.textContent = score([state.setup, level.value, first.value]);

    const captured = total(sowings.map((sowing) => sowing.captured));
    const who = mover === "reader" ? "The computer lifted its" : "You lifted";
    const gain = captured > 0 ? counted(captured, "pebble") : "nothing";
    const news = turns > 0 ? `${who} ${holeName(holes, sowings[0].from)} and captured ${gain}.` : "";
    if (now === "over") {
      const { lead, why } = outcome(state);
      const taken = turnsTaken(state);
      const win = taken > 0 ? `You win in ${counted(taken, "turn")}!` : "You win without a move.";
      frame.say(now, lead > 0 ? win : lead < 0 ? "The computer wins." : "A draw.", news, why);
    } else if (now === "computer") {
      frame.say(now, "The computer is thinking…", news, standing(state));
    } else {
      const objection = near[hand.miss?.place ?? -1]
        ? "That turn would never end."
        : "Choose a near hole with pebbles in it.";
      frame.say(now, "Your move: choose a hole to lift.", hand.miss ? objection : news, standing(state));
    }
  }
}

/** @param {State} state The reader's side comes first. */
const sides = ({ board: { own, other }, mover }) => (mover === "reader" ? [own, other] : [other, own]);

/** @param {State} state */
function standing(state) {
  const [near, far] = sides(state).map(total);
  return `You have ${near}, and the computer has ${far}.`;
}

/**
 * How far ahead the reader is at the end, and why it is the end.
 * @param {State} state
 */
function outcome(state) {
  const { board, mover, setup } = state;
  if (moves(board, setup.options).length > 0) {
    const [near, far] = sides(state).map(total);
    return { lead: near - far, why: `${LIMIT} ${standing(state)}` };
  }
  const lack = defeat(board, setup.options) ?? "no turn that ends";
  return mover === "reader" ? { lead: -1, why: `You have ${lack}.` } : { lead: 1, why: `The computer has ${lack}.` };
}
