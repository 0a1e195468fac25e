// Finds the losing cells one step at a time.

import { button, enable, row } from "../kit/controls.js";
import { svg } from "../kit/dom.js";
import { Frame } from "../kit/frame.js";
import { Hand, taps } from "../kit/hand.js";
import { Match } from "../kit/match.js";
import { counted, listed } from "../kit/words.js";
import { Grid, name, nameSet } from "./grid.js";
import { losingCells, moves, reaching } from "./rules.js";

/** @import { Settings } from "../heap.js" */
/** @import { Pair } from "./rules.js" */
/** @typedef {{found: Pair[], latest: Pair[]}} State */

/** @type {(host: HTMLElement, settings: Settings) => void} */
export function mountReveal(host, { rays, size }) {
  const frame = new Frame(host);
  /** @type {Hand<number>} */
  const hand = new Hand((place) => guess(grid.cell(place)), show);
  const grid = new Grid(size, hand);
  const all = losingCells(rays, size);
  const symmetric = rays.every(([u, v]) => nameSet(rays).has(name([v, u])));
  /** @type {Match<State>} */
  const match = new Match({ phase, show });
  const next = button("Next", () => find(unfound()[0]));
  const finish = button("Show all", () => match.play({ found: all, latest: [] }));

  frame.stage.append(grid.element);
  match.start({ found: [], latest: [] });
  frame.open(row(next, finish), row(...match.buttons));

  /** @param {State} state */
  function phase({ found }) {
    return found.length === all.length ? "over" : "reader";
  }

  function show() {
    hand.offer(taps(grid.all));
    draw();
  }

  function unfound() {
    const found = nameSet(match.state.found);
    return all.filter((cell) => !found.has(name(cell)));
  }

  function winningCells() {
    return nameSet(match.state.found.flatMap((cell) => reaching(rays, size, cell)));
  }

  /** @param {Pair} cell */
  function find([x, y]) {
    /** @type {Pair[]} */
    const latest =
      symmetric && x !== y
        ? [
            [x, y],
            [y, x],
          ]
        : [[x, y]];
    match.play({ found: [...match.state.found, ...latest], latest });
  }

  /** @param {Pair} cell */
  function guess(cell) {
    const [found, winning, options] = [nameSet(match.state.found), winningCells(), moves(rays, cell)];
    const toLosing = options.find((to) => found.has(name(to)));
    const toBlank = options.findLast((to) => !winning.has(name(to)));
    if (found.has(name(cell))) draw(`${name(cell)} is already known to be losing.`);
    else if (toLosing) draw(`${name(cell)} is winning: it has a move to ${name(toLosing)}.`, [cell, toLosing]);
    else if (toBlank)
      draw(`Too soon to tell: ${name(cell)} has a move to ${name(toBlank)}, which is blank.`, [cell, toBlank]);
    else find(cell);
  }

  /**
   * @param {string} [objection]
   * @param {Pair[]} [move] The move that the objection rests on.
   */
  function draw(objection, move) {
    const { found, latest } = match.state;
    const [losing, winning] = [nameSet(found), winningCells()];
    grid.paint((cell) => ({ losing: losing.has(cell), winning: winning.has(cell) }));
    const beams = latest.flatMap((cell) => rays.map((ray) => [cell, reaching([ray], size, cell).at(-1) ?? cell]));
    grid.overlay.replaceChildren(
      ...(move ? [move] : beams).map((ends) =>
        svg("polyline", { class: "play-course computer", points: grid.course(ends) }),
      ),
    );
    const now = phase(match.state);
    enable(next, now !== "over");
    enable(finish, now !== "over");
    const news =
      latest.length > 0
        ? `${listed(latest.map(name))} ${latest.length > 1 ? "are" : "is"} losing, so cells with a move there are winning (red).`
        : "";
    if (now === "over") frame.say(now, `This board has ${counted(all.length, "losing cell")}.`, objection ?? news);
    else if (found.length === 0)
      frame.say(now, "Find a cell with no move at all.", objection ?? "Whoever must move from it has lost.");
    else frame.say(now, "Find a blank cell with only red cells to move to.", objection ?? news);
  }
}
