// Wins, kept in this browser alone. Storage may be forbidden or full, and then nothing is kept.

import { counted } from "../kit/words.js";

/** @import { Setup } from "./setup.js" */
/** @typedef {[Setup, number, string]} Contest The board and rules, how far the opponent looks, and who moves first. */

const LAST = "quod-tsoro last";

/** @param {Contest} contest */
const key = (contest) => `quod-tsoro ${JSON.stringify(contest)}`;

/** @param {string} name */
function read(name) {
  try {
    return localStorage.getItem(name);
  } catch {
    return null;
  }
}

/** @param {Contest} contest */
function shortestWin(contest) {
  const turns = Number(read(key(contest)));
  return Number.isInteger(turns) && turns > 0 ? turns : undefined;
}

/**
 * @param {Contest} contest
 * @param {number} turns
 * @param {string} opponent
 */
export function recordWin(contest, turns, opponent) {
  const [{ holes, pebbles }] = contest;
  try {
    localStorage.setItem(key(contest), String(Math.min(turns, shortestWin(contest) ?? turns)));
    const board = `${counted(holes, "hole")} of ${pebbles}`;
    localStorage.setItem(LAST, `${counted(turns, "turn")}, on ${board}, against a ${opponent} opponent`);
  } catch {
    // The game goes on without a record.
  }
}

/** @param {Contest} contest */
export function score(contest) {
  const [record, last] = [shortestWin(contest), read(LAST)];
  if (record) return `Your shortest win with these settings: ${counted(record, "turn")}.`;
  return `No win yet with these settings.${last ? ` Your last win took ${last}.` : ""}`;
}
