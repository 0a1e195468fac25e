// Corner the queen.

import { anyOf, best } from "../kit/choose.js";
import { choice, row, toggle } from "../kit/controls.js";
import { moveTo, pieceMaker, svg } from "../kit/dom.js";
import { Frame } from "../kit/frame.js";
import { Hand, NOWHERE, taps } from "../kit/hand.js";
import { Match } from "../kit/match.js";
import { Grid, name, nameSet } from "./grid.js";
import { losingCells, moves } from "./rules.js";

/** @import { Settings } from "../heap.js" */
/** @import { Pair } from "./rules.js" */
/** @typedef {{cell: Pair, mover: "reader" | "computer"}} State */

/** @type {[State["mover"], string][]} */
const MOVERS = [
  ["reader", "you"],
  ["computer", "the computer"],
];

/** @type {(host: HTMLElement, settings: Settings) => void} */
export function mountQueen(host, { rays, size, start }) {
  const frame = new Frame(host);
  const hand = new Hand(choose, draw);
  const grid = new Grid(size, hand);
  const queen = pieceMaker(host, "queen", grid.pitch * 0.4)();
  const trail = svg("g");
  const losing = nameSet(losingCells(rays, size));
  /** @type {Match<State>} */
  const match = new Match({ phase, reply, show });
  const hints = toggle("Losing cells", draw);
  const placing = toggle("New start", () => match.resume());
  const first = choice("First to move", MOVERS, "reader", () => begin(match.history[0].cell));

  grid.overlay.append(trail, queen);
  frame.stage.append(grid.element);
  begin(start);
  frame.open(row(...match.buttons), row(hints.element, placing.element), row(first.element));

  /** @param {Pair} cell */
  function begin(cell) {
    placing.on = false;
    match.start({ cell, mover: first.value });
  }

  /** @param {State} state */
  function phase({ cell, mover }) {
    return moves(rays, cell).length === 0 ? "over" : mover;
  }

  /**
   * With no winning move, takes as little as it can, to give the reader time to slip.
   * @param {State} state
   * @returns {State}
   */
  function reply({ cell }) {
    const options = moves(rays, cell);
    const winning = options.filter((to) => losing.has(name(to)));
    const choices = winning.length > 0 ? best(winning, ([x, y]) => -x - y) : best(options, ([x, y]) => x + y);
    return { cell: anyOf(choices), mover: "reader" };
  }

  /** @param {number} place */
  function choose(place) {
    if (placing.on) begin(grid.cell(place));
    else match.play({ cell: grid.cell(place), mover: "computer" });
  }

  /** @param {State} state */
  function show(state) {
    const open = phase(state) === "reader" ? moves(rays, state.cell).map((to) => grid.place(to)) : [];
    hand.offer(placing.on ? taps(grid.all) : open.map((to) => ({ move: to, places: [grid.place(state.cell), to] })));
    first.value = match.history[0].mover;
    grid.rest(state.cell);
    draw();
  }

  function draw() {
    const { state, history } = match;
    const [here, open] = [name(state.cell), nameSet([...hand.open].map((place) => grid.cell(place)))];
    const missed = hand.miss?.place ?? NOWHERE;
    const objection = missed === NOWHERE ? "" : `The queen cannot reach ${name(grid.cell(missed))}.`;
    grid.paint((cell) => ({ queen: cell === here, reachable: open.has(cell), losing: hints.on && losing.has(cell) }));
    moveTo(queen, grid.centre(state.cell));
    trail.replaceChildren(
      ...history.slice(1).map(({ cell }, i) => {
        const points = grid.course([history[i].cell, cell]);
        return svg("polyline", { class: `play-course ${history[i].mover}`, points });
      }),
    );

    const mover = state.mover === "reader" ? "The computer" : "You";
    const news = history.length > 1 ? `${mover} moved to ${here}.` : `The queen is on ${here}.`;
    const now = phase(state);
    if (placing.on) {
      frame.say("reader", "Choose any cell to start from.");
    } else if (now === "over") {
      frame.say(now, state.mover === "reader" ? "The computer wins." : "You win!", news, "No move is left.");
    } else if (now === "computer") {
      frame.say(now, "The computer is thinking…", news);
    } else {
      const hint = losing.has(here) ? "This is a losing cell." : "You can win: move to a losing cell.";
      frame.say(now, "Move to a dotted cell.", objection || news, hints.on ? hint : "");
    }
  }
}
