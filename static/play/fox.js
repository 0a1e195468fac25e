// Fox and Geese, against perfect play from the build's tables.

import { advice, KEY } from "./fox/advice.js";
import { Board } from "./fox/board.js";
import { flock, objection, outlook, result, task, told } from "./fox/commentary.js";
import { edits } from "./fox/editor.js";
import { after, Rules } from "./fox/rules.js";
import { testingMoves } from "./fox/strategy.js";
import { Tables } from "./fox/tables.js";
import { anyOf } from "./kit/choose.js";
import { button, choice, enable, row, toggle } from "./kit/controls.js";
import { html } from "./kit/dom.js";
import { Frame } from "./kit/frame.js";
import { Hand } from "./kit/hand.js";
import { once, unpacked } from "./kit/load.js";
import { Match } from "./kit/match.js";

/** @import { Move, Position, Side, Variant } from "./fox/rules.js" */

/**
 * @typedef {object} Settings
 * @property {Variant} variant
 * @property {number[][]} symmetries
 * @property {number} fewest The fewest geese that can ever win.
 * @property {string[]} tables One for each flock size from `fewest` up.
 * @property {Position[]} openings One for each flock size on offer.
 * @property {number} geese
 * @property {Side} side
 * @property {number} plies
 */

/**
 * @typedef {object} State
 * @property {Position} position
 * @property {number} ply
 * @property {Move} [last]
 * @property {Position} [editing] While a position is being set up, the one that the reader began from.
 */

/** @type {[Side, string][]} */
const SIDES = [
  ["geese", "the geese"],
  ["fox", "the fox"],
];

/** @type {(host: HTMLElement, settings: Settings, root: string) => void} */
export function mount(host, settings, root) {
  const { variant, fewest, openings } = settings;
  const most = fewest + settings.tables.length - 1;
  const frame = new Frame(host);
  const rules = new Rules(variant);
  const tables = new Tables(rules, settings.symmetries, fewest);
  const downloads = settings.tables.map((path, i) =>
    once(async () => tables.add(fewest + i, new Uint8Array(await (await unpacked(root + path)).arrayBuffer()))),
  );
  /** @type {Match<State>} */
  const match = new Match({ phase, reply, show, failed });
  /** Each of its moves is the state that comes next. @type {Hand<State>} */
  const hand = new Hand(
    (state) => touch(() => match.play(state)),
    () => touch(draw),
  );
  const board = new Board(host, variant, hand);
  /** Until the board is touched nothing is fetched, so the computer waits even if the move is its own. */
  let touched = false;

  const hints = toggle("Hints", () => touch(draw));
  const setUp = toggle("Set up", () => touch(switchEditor));
  const retry = button("Try again", () => touch(() => match.resume()));
  const side = choice("You play", SIDES, settings.side, () => touch(() => match.resume()));
  const first = choice("First to move", SIDES, "geese", () =>
    match.play({ ...match.state, position: { ...match.state.position, side: first.value } }),
  );
  /** @type {[Position, string][]} */
  const flocks = openings.map((opening) => [opening, flock(opening.geese.length)]);
  const chosenFlock = choice("Flock", flocks, openings[0], () => touch(() => begin(chosenFlock.value)));
  const winnable = button("Deal a win", () => touch(deal));
  const footnote = html("p", { class: "play-small" });

  frame.stage.append(board.element);
  begin(openingOf(settings.geese));
  frame.open(
    row(...match.buttons, hints.element, retry),
    row(side.element, chosenFlock.element, first.element),
    row(setUp.element, winnable),
    footnote,
  );

  /** @param {() => void} action */
  function touch(action) {
    const wasWaiting = !touched;
    touched = true;
    action();
    if (wasWaiting && phase(match.state) === "computer") match.resume();
    const size = match.state.position.geese.length;
    if (!tables.covers(size)) load(size).then(draw, failed);
  }

  /** @param {number} geese */
  function load(geese) {
    return Promise.all(downloads.filter((_, i) => fewest + i <= geese).map((download) => download()));
  }

  function failed() {
    retry.hidden = false;
    frame.say("failed", "The table of moves did not load.", "Check your connection.");
  }

  /** @param {number} size */
  function openingOf(size) {
    return openings.find(({ geese }) => geese.length >= size) ?? openings[0];
  }

  /** @param {Position} position */
  function begin(position) {
    match.start({ position, ply: 0 });
    board.places.rest(side.value === "fox" ? position.fox : (position.geese[0] ?? 0));
  }

  function deal() {
    const { state } = match;
    const opening = openingOf(match.history[0].position.geese.length);
    load(opening.geese.length).then(() => {
      if (match.state === state) begin(tables.winnable(opening.geese.length, Math.random()) ?? opening);
    }, failed);
  }

  /** A reader who has changed nothing goes back to the game. */
  function switchEditor() {
    const { position, editing } = match.state;
    if (!editing) match.start({ position, ply: 0, editing: position });
    else if (JSON.stringify(position) === JSON.stringify(editing)) match.rewind((state) => !state.editing);
    else begin(position);
  }

  /** @param {State} state */
  function phase({ position, ply, editing }) {
    if (editing) return "reader";
    if (result(rules, position, ply, settings)) return "over";
    return position.side === side.value || !touched ? "reader" : "computer";
  }

  /** @type {(state: State, move: Move) => State} */
  function next({ position, ply }, move) {
    return { position: after(position, move), ply: ply + 1, last: move };
  }

  /** @param {State} state */
  async function reply(state) {
    await load(state.position.geese.length);
    return next(state, anyOf(testingMoves(rules, tables, state.position)));
  }

  /** @param {State} state */
  function show(state) {
    const { position, editing } = state;
    if (editing) {
      const changes = edits(position, variant.points.length, most);
      hand.offer(changes.map((edit) => ({ ...edit, move: { ...state, position: edit.move } })));
    } else {
      const moves = phase(state) === "reader" && position.side === side.value ? rules.moves(position) : [];
      hand.offer(moves.map((move) => ({ move: next(state, move), places: [move.from, ...move.path] })));
    }
    draw();
  }

  function draw() {
    const { state } = match;
    retry.hidden = true;
    setUp.on = chosenFlock.element.hidden = Boolean(state.editing);
    first.element.hidden = !state.editing;
    enable(winnable, !state.editing);
    if (state.editing) drawEditor(state.position);
    else drawGame(state);
  }

  /** @param {Position} position */
  function drawEditor(position) {
    const size = position.geese.length;
    first.value = position.side;
    board.draw(position, {});
    footnote.textContent = `${flock(size)}. Press Set up again to play from here.`;
    const isFull = size === most && hand.miss && !hand.miss.holding;
    frame.say(
      "reader",
      hand.held.length > 0 ? "Choose a point for it." : "Add or remove geese, or lift the fox.",
      isFull ? `This board takes at most ${flock(most)}: remove one first.` : "",
      tables.covers(size) ? outlook(tables.plies(position), settings.plies) : "",
    );
  }

  /** @param {State} state */
  function drawGame(state) {
    const { position, ply, last } = state;
    const size = position.geese.length;
    // Part way through a chain of jumps, the board shows the move so far.
    const shown = hand.whole[0] ?? state;
    const advising = hints.on && tables.covers(size);
    board.draw(shown.position, {
      trail: last && [last.from, ...last.path],
      taken: shown.last?.taken,
      ...(advising && hand.fitting.length > 0 ? advice(rules, tables, position, hand) : {}),
    });
    const opening = match.history[0].position;
    if (size < opening.geese.length) chosenFlock.showOther(`${flock(size)} left`);
    else if (openings.includes(opening)) chosenFlock.value = opening;
    else chosenFlock.showOther(`${flock(size)}, set up`);
    footnote.textContent = `Ply ${ply} of ${settings.plies}. ${hints.on ? KEY : ""}`;

    const news = last ? told(position.side === "fox" ? "geese" : "fox", last, (point) => board.name(point)) : "";
    const ended = result(rules, position, ply, settings);
    if (ended) {
      const winner = ended.winner === "fox" ? "The fox wins." : "The geese win.";
      frame.say("over", ended.winner === side.value ? `${winner} Well played!` : winner, news, ended.why);
    } else if (position.side === side.value) {
      const forecast = advising ? outlook(tables.plies(position), settings.plies - ply) : "";
      frame.say("reader", task(position, hand), objection(position, hand) || news, forecast);
    } else if (touched) {
      frame.say("computer", position.side === "fox" ? "The fox is thinking…" : "The geese are thinking…", news);
    } else {
      frame.say("reader", `You are the ${side.value}. Touch the board to begin.`);
    }
  }
}
