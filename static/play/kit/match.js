import { button, enable } from "./controls.js";
import { beat } from "./dom.js";

/**
 * @template State
 * @typedef {object} Game
 * @property {(state: State) => "reader" | "computer" | "over"} phase
 * @property {(state: State) => State | undefined | Promise<State>} [reply] The computer's move, if it is ready to make one.
 * @property {(state: State) => void} show
 * @property {(state: State, live: () => boolean) => Promise<void>} [animate] Plays out the move that led to a state.
 * @property {() => void} [failed] Told when a reply needed a table that did not load.
 */

/**
 * The history of a board, with the computer's replies.
 *
 * Undo takes back the last thing that the reader did, whether a move, a new start or a reset, with any reply to it.
 * Reset goes back to the start of the game in play, whoever chose that start.
 * @template State
 */
export class Match {
  buttons = [
    button("Undo", () => this.rewind((state) => this.#game.phase(state) !== "computer")),
    button("Reset", () => this.start(this.history[0])),
  ];
  /** @type {{state: State, isStart: boolean}[]} */
  #entries = [];
  #game;
  /** Counts changes, so that a reply which is overtaken by undo or reset is dropped. */
  #version = 0;
  #animating = false;

  /** @param {Game<State>} game */
  constructor(game) {
    this.#game = game;
  }

  get state() {
    return this.#entries[this.#entries.length - 1].state;
  }

  /** The game in play, from its start. */
  get history() {
    return this.#entries.slice(this.#entries.findLastIndex(({ isStart }) => isStart)).map(({ state }) => state);
  }

  get isAnimating() {
    return this.#animating;
  }

  /** @param {State} state */
  start(state) {
    this.#entries.push({ state, isStart: true });
    this.resume();
  }

  /** @param {State} state */
  play(state) {
    this.#entries.push({ state, isStart: false });
    void this.#advance(true);
  }

  /** Shows the present state, and lets the computer move if it is its turn. */
  resume() {
    void this.#advance(false);
  }

  /** @param {(state: State) => boolean} isWanted Picks out the earlier states to which it may go back. */
  rewind(isWanted) {
    this.#entries.length = 1 + this.#entries.slice(0, -1).findLastIndex(({ state }) => isWanted(state));
    this.resume();
  }

  /** @param {boolean} moved */
  async #advance(moved) {
    const version = ++this.#version;
    const live = () => version === this.#version;
    const { state } = this;
    const [undo, reset] = this.buttons;
    enable(
      undo,
      this.#entries.slice(0, -1).some((entry) => this.#game.phase(entry.state) !== "computer"),
    );
    enable(reset, this.history.length > 1);
    if (moved && this.#game.animate) {
      this.#animating = true;
      await this.#game.animate(state, live);
      if (!live()) return;
    }
    this.#animating = false;
    this.#game.show(state);
    if (this.#game.phase(state) !== "computer") return;
    let next;
    try {
      await beat(550);
      if (live()) next = await this.#game.reply?.(state);
    } catch (error) {
      if (!this.#game.failed) throw error;
      if (live()) this.#game.failed();
    }
    if (next !== undefined && live()) this.play(next);
  }
}
