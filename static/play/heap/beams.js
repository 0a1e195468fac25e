// The losing positions of (p, q)-GDWN from far away, and their slopes.

import { button, enable, pair, row, stepper } from "../kit/controls.js";
import { beat, html, isStill, set, svg } from "../kit/dom.js";
import { Frame } from "../kit/frame.js";
import { Match } from "../kit/match.js";
import { counted } from "../kit/words.js";
import { gdwnPairs } from "./rules.js";
import { beamsOf, slopeAxis, told } from "./slopes.js";

/** @import { Settings } from "../heap.js" */
/** @import { Pair } from "./rules.js" */
/** @typedef {{p: number, q: number, range: number, grownFrom?: number}} State */

const RANGES = [20, 30, 50, 100, 200, 300, 500, 1000, 2000, 3000, 5000, 10000, 20000];
const SIDE = 270;

/** @type {(host: HTMLElement, settings: Settings) => void} */
export function mountBeams(host, { size, start }) {
  const frame = new Frame(host);
  const ranges = [...new Set([...RANGES, size])].sort((a, b) => a - b);
  /** @type {Match<State>} */
  const match = new Match({ phase: () => "reader", show, animate });
  const slider = html("input", { type: "range", min: 0, max: ranges.length - 1 });
  const chosen = () => ({ p: p.value, q: q.value, range: ranges[slider.valueAsNumber] });
  /** @type {(label: string, initial: number) => {element: HTMLElement, value: number}} */
  const part = (label, initial) => stepper(label, { least: 1, most: 99, initial }, () => match.play(chosen()));
  const [p, q] = [part("p", start[0]), part("q", start[1])];
  const grow = button("Zoom out", () => {
    const { range } = match.state;
    const wider = ranges.find((each) => each >= 2 * range) ?? ranges[ranges.length - 1];
    match.play({ ...match.state, range: wider, grownFrom: range });
  });

  slider.addEventListener("input", () => plot(chosen(), gdwnPairs(p.value, q.value, chosen().range)));
  slider.addEventListener("change", () => match.play(chosen()));
  match.start({ p: start[0], q: start[1], range: size });
  frame.open(
    pair(row(p.element, q.element), row(html("label", { class: "play-slider" }, html("span", {}, "Range"), slider))),
    row(grow, ...match.buttons),
  );

  /** @type {(state: State, live: () => boolean) => Promise<void>} */
  async function animate(state, live) {
    if (!state.grownFrom || isStill()) return;
    const pairs = gdwnPairs(state.p, state.q, state.range);
    for (let range = state.grownFrom; range < state.range && live(); range = Math.ceil(range * 1.04)) {
      plot({ ...state, range }, pairs);
      await beat(30);
    }
  }

  /** @param {State} state */
  function show(state) {
    const pairs = gdwnPairs(state.p, state.q, state.range);
    [p.value, q.value, slider.valueAsNumber] = [state.p, state.q, ranges.indexOf(state.range)];
    set(slider, { "aria-valuetext": counted(state.range, "cell") });
    enable(grow, state.range < ranges[ranges.length - 1]);
    plot(state, pairs);
    const game = state.p === state.q ? "Wythoff's game" : `(${state.p}, ${state.q})-GDWN`;
    frame.say(
      "reader",
      `${game}, with heaps below ${state.range.toLocaleString("en")}.`,
      told(beamsOf(pairs, state.range)),
    );
  }

  /** @type {(state: State, pairs: Pair[]) => void} */
  function plot({ range }, pairs) {
    const seen = pairs.filter(([, b]) => b < range);
    const found = beamsOf(seen, range);
    const [low, high] = slopeAxis(found, seen);
    /** @param {number} slope */
    const height = (slope) => (slope - low) / (high - low);
    const cells = seen.flatMap(([a, b]) => [
      [a / range, b / range],
      [b / range, a / range],
    ]);
    const ratios = seen.map(([a, b]) => [b / range, height(b / a)]).filter(([, share]) => share >= 0 && share <= 1);
    const bands = found.beams.map((beam) => band(height(beam.low), height(beam.high)));
    const dot = Math.min(9, Math.max(1.8, (1.4 * SIDE) / range));
    frame.stage.replaceChildren(
      chart("Losing positions", [0, range], [0, range], cells, dot),
      chart("Slope, by larger heap", [0, range], [low, high], ratios, dot, ...bands),
    );
  }
}

/**
 * Shades a beam in the outer half of a chart.
 * @type {(low: number, high: number) => SVGElement}
 */
function band(low, high) {
  const [y, height] = [SIDE * (1 - high) - 3, SIDE * (high - low) + 6];
  return svg("rect", { class: "play-band", x: SIDE / 2, y, width: SIDE / 2, height, rx: 3 });
}

/**
 * @param {string} title
 * @param {Pair} across The ends of the horizontal axis.
 * @param {Pair} up
 * @param {number[][]} points From 0 to 1 on each axis.
 * @param {number} dot
 * @param {SVGElement[]} bands
 */
function chart(title, across, up, points, dot, ...bands) {
  const dots = new Set(
    points.map(([x, y]) => `M${Math.round(2 * SIDE * x) / 2} ${Math.round(2 * SIDE * (1 - y)) / 2}h0`),
  );
  /** @type {(ends: Pair, share: number) => string} */
  const tick = ([low, high], share) => (low + share * (high - low)).toLocaleString("en");
  const axes = [0, 0.5, 1].flatMap((share) => [
    svg("path", { class: "play-rule", d: `M0 ${SIDE * share}h${SIDE}M${SIDE * share} 0v${SIDE}` }),
    svg("text", { x: SIDE * share, y: SIDE + 19, "text-anchor": share < 1 ? "middle" : "end" }, tick(across, share)),
    svg("text", { x: -6, y: SIDE * (1 - share), dy: ".35em", "text-anchor": "end" }, tick(up, share)),
  ]);
  return svg(
    "svg",
    {
      class: "picture play-board play-chart",
      role: "img",
      "aria-label": title,
      viewBox: `-52 -30 ${SIDE + 58} ${SIDE + 56}`,
    },
    svg("g", { class: "play-axis" }, svg("text", { class: "play-title", y: -13 }, title), ...axes),
    ...bands,
    svg("path", { class: "play-dots", "stroke-width": dot, d: [...dots].join("") }),
  );
}
