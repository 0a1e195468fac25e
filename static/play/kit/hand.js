// How a reader chooses a move, on every board: by naming places, one after another.

/**
 * @template Move
 * @typedef {object} Gesture
 * @property {Move} move
 * @property {number[]} places
 * @property {boolean} [loose] The places may come in any order, and need only tell this move from the others.
 * @property {boolean} [dragged] A tap on its first place means some other move.
 */

/** What a tap names when it is on no place at all. */
export const NOWHERE = -1;

/**
 * A move that the reader has begun, among those on offer.
 * @template Move
 */
export class Hand {
  /** The places named so far. @type {number[]} */
  held = [];
  /**
   * The last choice, if it was refused, and whether a piece was in hand.
   * @type {{place: number, holding: boolean} | undefined}
   */
  miss;
  /** Whether the last choice only repeated where a piece had just gone. */
  echoed = false;
  /** @type {Gesture<Move>[]} */
  #gestures = [];
  /** @type {number[]} */
  #lifted = [];
  #eager = false;
  /** The rest of a move that was made before the reader had named it all. @type {number[]} */
  #unsaid = [];
  #play;
  #changed;

  /**
   * @param {(move: Move) => void} play
   * @param {() => void} changed Told of each choice that makes no move.
   */
  constructor(play, changed) {
    this.#play = play;
    this.#changed = changed;
  }

  /**
   * If one piece makes all the moves, it starts in hand.
   * @param {Gesture<Move>[]} gestures
   * @param {boolean} eager Whether a piece with one destination goes there as soon as it is chosen.
   */
  offer(gestures, eager = false) {
    const piece = gestures[0]?.places[0];
    const isOnly = gestures.every((gesture) => isCarry(gesture) && gesture.places[0] === piece);
    this.#gestures = gestures;
    this.#eager = eager;
    this.#lifted = isOnly && !eager && piece !== undefined ? [piece] : [];
    this.#hold(this.#lifted);
  }

  /** The gestures that agree with the places named so far. */
  get fitting() {
    return this.#gestures.filter(({ places, loose }) =>
      this.held.every((place, i) => (loose ? places.includes(place) : places[i] === place)),
    );
  }

  /** The moves that the places named so far already make. */
  get whole() {
    return movesOf(this.fitting.filter(({ places }) => places.length === this.held.length));
  }

  /** Where a move may begin. */
  get starts() {
    return new Set(this.#gestures.flatMap(({ places, loose }) => (loose ? places : places[0])));
  }

  /** Where the move in hand may go on. */
  get open() {
    return new Set(this.held.length > 0 ? this.fitting.flatMap((gesture) => this.next(gesture)) : []);
  }

  /** @param {Gesture<Move>} gesture One that is fitting. */
  next({ places, loose }) {
    const { length } = this.held;
    return loose ? places.filter((place) => !this.held.includes(place)) : places.slice(length, length + 1);
  }

  /** What each place is to the reader now. The names are classes in the style sheet. */
  marks() {
    const { held, starts, open } = this;
    const pieces = new Set(held.length > 0 ? [] : this.#gestures.filter(isCarry).map(({ places }) => places[0]));
    /** @param {number} place */
    return (place) => ({
      chosen: held.includes(place),
      open: open.has(place),
      movable: starts.has(place) && !held.includes(place),
      liftable: pieces.has(place),
    });
  }

  /** @param {number} place */
  press(place) {
    const isEcho = this.#unsaid.includes(place) && this.held.length === this.#lifted.length;
    this.#unsaid = [];
    if (this.open.has(place)) return this.#name([...this.held, place]);
    if (isEcho) {
      this.#hold(this.#lifted);
      this.echoed = this.starts.has(place);
      return this.#changed();
    }
    if (place === this.held.at(-1)) return this.whole.length === 1 ? this.#play(this.whole[0]) : this.putDown();
    if (this.starts.has(place)) return this.#name([place]);
    this.#refuse(place);
  }

  /** @param {number} place */
  canDrag(place) {
    if (place === this.held.at(-1)) return this.open.size > 0;
    return this.#gestures.some((gesture) =>
      gesture.loose
        ? gesture.places.length === 2 && gesture.places.includes(place)
        : isCarry(gesture) && gesture.places[0] === place,
    );
  }

  /** @param {number} place */
  lift(place) {
    this.#unsaid = [];
    this.#hold(place === this.held.at(-1) ? this.held : [place]);
    this.#changed();
  }

  /** @param {number} place Where a drag ends. */
  drop(place) {
    if (this.open.has(place)) this.#name([...this.held, place]);
    else if (place !== this.held.at(-1)) this.#refuse(place);
  }

  putDown() {
    this.#hold(this.#lifted);
    this.#changed();
  }

  /** @param {number[]} places */
  #hold(places) {
    this.held = places;
    this.miss = undefined;
    this.echoed = false;
  }

  /** @param {number[]} places */
  #name(places) {
    this.#hold(places);
    const fitting = this.fitting.filter(({ dragged }) => !dragged || places.length > 1);
    const [gesture] = fitting;
    const isSure = gesture && (gesture.loose || this.#eager || gesture.places.length === places.length);
    if (!isSure || movesOf(fitting).length > 1) return this.#changed();
    this.#unsaid = gesture.places.filter((place) => !places.includes(place));
    this.#play(gesture.move);
  }

  /** @param {number} place */
  #refuse(place) {
    const holding = this.held.length > 0;
    this.#hold(this.#lifted);
    if (this.#gestures.length > 0) this.miss = { place, holding };
    this.#changed();
  }
}

/** @param {Gesture<unknown>} gesture */
const isCarry = ({ places, loose }) => !loose && places.length > 1;

/**
 * @template Move
 * @param {Gesture<Move>[]} gestures
 */
export const movesOf = (gestures) => [...new Set(gestures.map(({ move }) => move))];

/**
 * Gestures for moves that are each one place.
 * @param {Iterable<number>} places
 */
export const taps = (places) => [...places].map((place) => ({ move: place, places: [place] }));
