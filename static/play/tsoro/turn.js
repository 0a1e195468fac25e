// Steps through a first turn, alone or under the matrix of boards.

import { button, enable, pair, row, toggle } from "../kit/controls.js";
import { beat } from "../kit/dom.js";
import { Frame } from "../kit/frame.js";
import { Hand, taps } from "../kit/hand.js";
import { Match } from "../kit/match.js";
import { counted, listed } from "../kit/words.js";
import { Rows } from "./board.js";
import { Matrix } from "./matrix.js";
import { chihwangu, holeName, LONGEST_TURN, opening, total, turn } from "./rules.js";
import { setupControls } from "./setup.js";

/** @import { Settings } from "../tsoro.js" */
/** @import { Sowing } from "./rules.js" */
/** @import { Setup } from "./setup.js" */

/**
 * @typedef {object} State
 * @property {Setup} setup
 * @property {Sowing[]} sowings The whole turn, or none until a hole is chosen.
 * @property {ReturnType<typeof turn>["end"]} [end]
 * @property {number} done How many of the sowings have been shown.
 */

/** @type {(host: HTMLElement, settings: Settings) => void} */
export function mountTurn(host, settings) {
  const frame = new Frame(host);
  /** @type {Match<State>} */
  const match = new Match({ phase: () => "reader", show });
  const hand = new Hand(lift, draw);
  const rows = new Rows(hand);
  const setup = setupControls(settings.setup, false, () => open(setup.value));
  const matrix =
    settings.mode === "matrix" &&
    new Matrix(settings.size, (holes, pebbles) => open({ ...setup.value, holes, pebbles }));
  const step = button("Next sowing", () => jump(onward(match.state)));
  const finish = button("To the end", () => jump({ ...match.state, done: match.state.sowings.length }));
  const running = toggle("Run", () => void run());
  const hints = toggle("Winning holes", draw);
  let runs = 0;

  hints.on = Boolean(matrix);
  for (const control of match.buttons) control.addEventListener("click", () => (running.on = false));
  frame.stage.append(...(matrix ? [matrix.element] : []), rows.element);
  match.start(lifted(settings.setup, settings.hole ?? firstWinner(settings.setup)));
  frame.open(
    pair(row(step, running.element, finish), row(...match.buttons, hints.element)),
    row(...setup.sizes),
    setup.rules,
  );

  /** @param {number} hole */
  function lift(hole) {
    const { state } = match;
    jump(onward(isUnderWay(state) ? state : lifted(state.setup, hole)));
  }

  /** @param {State} state */
  function jump(state) {
    running.on = false;
    match.play(state);
  }

  /** @param {Setup} chosen */
  function open(chosen) {
    running.on = false;
    match.start(lifted(chosen, firstWinner(chosen)));
  }

  /** @param {Setup} chosen */
  function firstWinner({ holes, pebbles, options }) {
    return matrix ? chihwangu(holes, pebbles, options)[0] : undefined;
  }

  async function run() {
    const mine = ++runs;
    while (running.on && mine === runs && match.state.done < match.state.sowings.length) {
      match.play(onward(match.state));
      await beat(900);
    }
    if (mine === runs) running.on = false;
  }

  /** @param {State} state */
  function show(state) {
    hand.offer(taps(isUnderWay(state) ? [state.sowings[state.done].from] : Array(2 * state.setup.holes).keys()));
    draw();
  }

  function draw() {
    const { state } = match;
    const { sowings, done } = state;
    const { holes, pebbles, options } = state.setup;
    const sowing = done > 0 ? sowings[done - 1] : undefined;
    const { own, other } = sowing?.board ?? opening(holes, pebbles);
    const winners = hints.on ? chihwangu(holes, pebbles, options) : [];
    setup.value = state.setup;
    if (matrix) matrix.draw(state.setup);
    rows.draw({ near: own, far: other, sowing, advised: sowing ? [] : winners });
    for (const control of [step, finish, running.element]) enable(control, done < sowings.length);

    const names = winners.map((hole) => holeName(holes, hole));
    const verdict = names.length > 0 ? `Chihwangu from ${listed(names)}.` : "No hole captures everything.";
    const hint = hints.on ? verdict : "";
    if (!sowing) {
      const task =
        sowings.length > 0 ? `Ready to sow from ${holeName(holes, sowings[0].from)}.` : "Choose a hole to lift.";
      frame.say("reader", task, `${counted(holes, "hole")} in a row, ${counted(pebbles, "pebble")} in each.`, hint);
    } else if (done < sowings.length) {
      const objection = `The turn goes on from ${holeName(holes, sowing.hole)}. Reset to choose another hole.`;
      frame.say("reader", `Sowing ${done}.`, hand.miss ? objection : told(sowing, holes, true), hint);
    } else {
      frame.say(
        "over",
        ending(state, total(other)),
        told(sowing, holes, false),
        hint || "Choose a hole to start afresh.",
      );
    }
  }
}

/** @param {State} state */
const isUnderWay = ({ sowings, done }) => done > 0 && done < sowings.length;

/** @param {State} state */
const onward = (state) => ({ ...state, done: state.done + 1 });

/**
 * The whole first turn from a hole, with none of it shown yet.
 * @param {Setup} setup
 * @param {number | undefined} hole
 * @returns {State}
 */
function lifted(setup, hole) {
  /** @type {Sowing[]} */
  const sowings = [];
  const end =
    hole === undefined ? undefined : turn(opening(setup.holes, setup.pebbles), hole, setup.options, sowings).end;
  return { setup, sowings, end, done: 0 };
}

/**
 * @param {Sowing} sowing
 * @param {number} holes
 * @param {boolean} goesOn
 */
function told({ hand, hole, captured, board }, holes, goesOn) {
  const sown = `The last of ${counted(hand, "pebble")} falls in ${holeName(holes, hole)}`;
  if (captured > 0) return `${sown}, and captures the ${captured} opposite${goesOn ? ", to be sown next" : ""}.`;
  if (goesOn) return `${sown}, whose ${board.own[hole]} are lifted next.`;
  return `${sown}, which ${board.own[hole] === 1 ? "was empty" : "captures nothing"}.`;
}

/**
 * @param {State} state
 * @param {number} left The opponent's pebbles.
 */
function ending({ end, sowings }, left) {
  if (end === "too long") return `This turn is still going after ${counted(LONGEST_TURN, "sowing")}.`;
  if (end === "captured all") return `Chihwangu! Everything is captured in ${counted(sowings.length, "sowing")}.`;
  return `The turn ends, and the opponent keeps ${counted(left, "pebble")}.`;
}
