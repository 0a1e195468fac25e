// Any game or puzzle that an author defines, played from the table of all its positions.

import { perfectMoves, testingMoves } from "./graph/atlas.js";
import { Board } from "./graph/board.js";
import { guidance, note, objection, outlook, solved } from "./graph/commentary.js";
import { Offers } from "./graph/offers.js";
import { mathsOf } from "./graph/maths.js";
import { picture, thumbnail } from "./graph/pictures.js";
import { anyOf } from "./kit/choose.js";
import { button, choice, row, toggle } from "./kit/controls.js";
import { Frame } from "./kit/frame.js";
import { Hand, movesOf } from "./kit/hand.js";
import { once, unpacked } from "./kit/load.js";
import { Match } from "./kit/match.js";
import { counted } from "./kit/words.js";

/** @import { Atlas, Position } from "./graph/atlas.js" */
/** @import { Layout } from "./graph/board.js" */
/** @typedef {"reader" | "computer"} Player */

/**
 * @typedef {object} Settings
 * @property {"game" | "puzzle" | "sandbox"} kind A sandbox is a puzzle with no goal.
 * @property {boolean} longest Whether a puzzle asks for the longest route to its goal.
 * @property {Atlas} opening The start and the positions one move on, so that the first move needs no download.
 * @property {string} atlas
 * @property {Layout | null} board
 * @property {boolean} thumbnails
 * @property {[string, string] | null} players
 * @property {Player} first
 */

/** @typedef {{first: Player, at: number, ply: number, previous?: State, move?: number}} State */

const REPEATS = 3;

/** @type {(host: HTMLElement, settings: Settings, root: string) => void} */
export function mount(host, settings, root) {
  const { kind, players } = settings;
  const alone = kind !== "game";
  const aim = !alone ? "win" : settings.longest ? "longest" : "shortest";
  const frame = new Frame(host);
  const maths = mathsOf(host);
  /** @type {Atlas} */
  let atlas = Object.assign(settings.opening, { maths });
  let touched = false;
  const load = once(async () => {
    atlas = { ...(await (await unpacked(root + settings.atlas)).json()), maths };
  });
  /** @type {Match<State>} */
  const match = new Match({ phase, reply, show });
  /** @param {number} move */
  const play = (move) => touch(() => match.play(next(match.state, move)));
  const hand = new Hand(play, () => touch(draw));
  const board = new Board(settings.board, hand);
  const begin = () => match.start({ first: first.value, at: 0, ply: 0 });
  const hints = toggle("Hints", () => touch(draw));
  /** @type {[Player, string][]} */
  const seats = [
    ["reader", players?.[0] ?? "first"],
    ["computer", players?.[1] ?? "second"],
  ];
  const first = choice("You play", seats, settings.first, () => touch(begin));
  const start = button("Start", () => touch(draw));
  const retry = button("Try again", () => touch(draw));
  const offers = new Offers(play, (move) => board.preview(placesOf(match.state.at, move)), start, retry);

  hints.element.hidden = kind === "sandbox";
  first.element.hidden = alone;
  frame.stage.append(board.element);
  begin();
  frame.open(offers.element, row(...match.buttons, hints.element, first.element));

  /** @param {() => void} action */
  function touch(action) {
    touched = true;
    action();
    if (atlas !== settings.opening) return;
    load().then(
      // A reader who is part way through the first move keeps what is in hand.
      () => (match.state.ply === 0 && phase(match.state) === "reader" ? draw() : match.resume()),
      () => {
        retry.hidden = false;
        frame.say("failed", "The table of moves did not load.", "Check your connection.");
      },
    );
  }

  /** @type {(state: State) => Player} */
  function mover({ first: opener, ply }) {
    return alone || (ply % 2 === 0) === (opener === "reader") ? "reader" : "computer";
  }

  /** @param {State} state */
  function isRepetition(state) {
    let seen = 0;
    for (let /** @type {State | undefined} */ past = state; past; past = past.previous?.previous) {
      if (past.at === state.at) seen++;
    }
    return !alone && seen >= REPEATS && atlas.positions[state.at].value === "draw";
  }

  /** @param {State} state */
  function phase(state) {
    if (state.ply > 0 && atlas === settings.opening) return "computer";
    return atlas.positions[state.at].moves.length === 0 || isRepetition(state) ? "over" : mover(state);
  }

  /** @type {(state: State, move: number) => State} */
  function next(state, move) {
    return { ...state, at: atlas.positions[state.at].moves[move], ply: state.ply + 1, previous: state, move };
  }

  /**
   * Waits for the atlas, whose arrival resumes the match.
   * @param {State} state
   */
  function reply(state) {
    return atlas === settings.opening ? undefined : next(state, anyOf(testingMoves(atlas, state.at)));
  }

  /** @type {(at: number, move?: number) => number[]} */
  function placesOf(at, move) {
    return atlas.positions[at].gestures?.find((gesture) => gesture.move === move)?.places ?? [];
  }

  /** @param {State} state */
  function show(state) {
    const { gestures = [] } = atlas.positions[state.at];
    first.value = state.first;
    hand.offer(phase(state) === "reader" ? gestures : [], settings.board?.eager);
    draw();
  }

  function draw() {
    const { state } = match;
    const { at, previous } = state;
    const position = atlas.positions[at];
    const now = phase(state);
    const advised = hints.on && position.value !== "loss" ? perfectMoves(atlas, at, aim) : [];
    const moves = hand.held.length > 0 ? movesOf(hand.fitting) : now === "reader" ? [...position.moves.keys()] : [];
    // Moves that differ only in what becomes of the chosen place show that place alone.
    const part = hand.whole.length > 1 && hand.held.length === 1 ? board.share(hand.held[0]) : undefined;
    start.hidden = touched || now !== "computer";
    retry.hidden = true;
    offers.draw(
      moves.map((move) => {
        const to = position.moves[move];
        return {
          move,
          name: atlas.positions[to].name,
          thumbnail: settings.thumbnails ? thumbnail(picture(atlas, to), part) : undefined,
          label: position.labels?.[move],
          note: hints.on ? note(settings, atlas.positions[to]) : undefined,
          advised: advised.includes(move),
        };
      }),
    );
    board.draw(atlas, at, {
      past: previous && mover(previous) === "computer" ? placesOf(previous.at, state.move) : [],
      advised: hand.fitting.filter(({ move }) => advised.includes(move)).flatMap((gesture) => hand.next(gesture)),
    });
    tell(state, position);
  }

  /** @type {(state: State, position: Position) => void} */
  function tell(state, position) {
    const now = phase(state);
    const news = told(state, position);
    if (now === "over") return frame.say(now, ...ending(state, position), news);
    if (now === "computer" && !touched) return frame.say("reader", "The computer moves first.");
    if (now === "computer") return frame.say(now, alone ? "Loading…" : "The computer is thinking…", news);
    const yours = players && !alone ? `Your move, as ${players[state.first === "reader" ? 0 : 1]}.` : "Your move.";
    const [task, options] = guidance(hand, position.labels) ?? [yours, ""];
    const tally = alone && state.ply > 0 ? `${counted(state.ply, "move")} so far.` : "";
    frame.say(now, task, objection(hand) || options || news, tally, hints.on ? outlook(settings, position) : "");
  }

  /** @type {(state: State, position: Position) => string} */
  function told({ previous, move = 0 }, { picture: drawn, name }) {
    if (!previous) return "";
    const who = mover(previous) === "computer" ? "The computer" : "You";
    const label = atlas.positions[previous.at].labels?.[move];
    return label ? `${who}: ${label}.` : `${who} moved${drawn ? "" : ` to ${name}`}.`;
  }

  /** @type {(state: State, position: Position) => [string, string]} */
  function ending(state, { value, moves }) {
    if (alone) return value === "win" ? solved(settings, state.ply) : ["No move is left.", ""];
    if (value === "draw") return ["A draw.", moves.length > 0 ? "The same position has come up three times." : ""];
    return [(value === "win") === (mover(state) === "reader") ? "You win!" : "The computer wins.", ""];
  }
}
