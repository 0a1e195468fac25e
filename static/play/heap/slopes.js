// Where the slopes of the losing positions gather. This describes a picture, and claims no limit.

import { counted, listed } from "../kit/words.js";

/** @import { Pair } from "./rules.js" */
/** @typedef {{beams: {low: number, middle: number, high: number}[], hasStrays: boolean}} Gathering */

/** Slopes further apart than this are in different beams. */
const GAP = 0.02;
/** A beam that is thinner than this is told by its middle. */
const THIN = 0.04;
/** This share of a beam, at each edge, is not allowed to widen it. */
const FRINGE = 0.02;

/**
 * Gathers the slopes in the outer half of the range. A few points by themselves make no beam.
 * @param {Pair[]} pairs
 * @param {number} range
 * @returns {Gathering}
 */
export function beamsOf(pairs, range) {
  const slopes = pairs.filter(([, b]) => 2 * b >= range).map(([a, b]) => b / a);
  /** @type {number[][]} */
  const groups = [];
  for (const slope of slopes.sort((a, b) => a - b)) {
    const group = groups.at(-1);
    if (group && slope - group[group.length - 1] <= GAP) group.push(slope);
    else groups.push([slope]);
  }
  const beams = slopes.length < 30 ? [] : groups.filter(({ length }) => length >= Math.max(5, slopes.length / 100));
  const cores = beams.map((beam) =>
    beam.slice(Math.floor(FRINGE * beam.length), Math.ceil((1 - FRINGE) * beam.length)),
  );
  return {
    beams: cores.map((core) => ({ low: core[0], middle: core[core.length >> 1], high: core[core.length - 1] })),
    hasStrays: cores.flat().length < slopes.length,
  };
}

/**
 * The ends of an axis that is close enough to show the gaps between beams.
 * @param {Gathering} gathering
 * @param {Pair[]} pairs
 * @returns {Pair}
 */
export function slopeAxis({ beams }, pairs) {
  const ends = beams.length > 0 ? beams.flatMap(({ low, high }) => [low, high]) : pairs.map(([a, b]) => b / a || 1);
  return [Math.max(1, Math.floor(10 * Math.min(...ends) - 1) / 10), Math.ceil(10 * Math.max(...ends) + 1) / 10];
}

/** @param {Gathering} gathering */
export function told({ beams, hasStrays }) {
  if (beams.length === 0) return "Widen the range to see the beams.";
  const spans = beams.map(({ low, middle, high }) =>
    high - low < THIN ? `near ${middle.toFixed(2)}` : `from ${low.toFixed(2)} to ${high.toFixed(2)}`,
  );
  const slopes = `${hasStrays ? "nearly all " : ""}the slopes above the diagonal`;
  return `In the outer half, ${slopes} lie in ${counted(beams.length, "band")}, ${listed(spans)}.`;
}
