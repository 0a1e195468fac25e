// Moves each explorable figure through the frames that the build drew. They are fetched at the first touch.

import { once, unpacked } from "./play/kit/load.js";

/**
 * @typedef {object} Frame
 * @property {string} html
 * @property {string} caption
 * @property {string} said The caption as plain text.
 */

/** Playing takes about this long, within the bounds on one step. In milliseconds. */
const PACE = { whole: 8000, quickest: 60, slowest: 900 };
/** How many of the longest frames are measured to find the tallest. */
const MEASURED = 12;

/** One slider or menu. */
class Control {
  /** @param {Element} box */
  constructor(box) {
    this.box = box;
    this.input = /** @type {HTMLInputElement | HTMLSelectElement} */ (box.querySelector("input, select"));
    /** @type {string[]} */
    this.choices =
      this.input instanceof HTMLSelectElement
        ? [...this.input.options].map(({ text }) => text)
        : JSON.parse(this.input.dataset.choices ?? "[]");
  }

  get place() {
    return this.input instanceof HTMLSelectElement ? this.input.selectedIndex : this.input.valueAsNumber;
  }

  get isAtEnd() {
    return this.place === this.choices.length - 1;
  }

  /** @param {number} place A slider keeps it within its ends. */
  slideTo(place) {
    this.input.value = String(place);
  }

  showValue() {
    const value = this.choices[this.place];
    this.box.querySelector(".explore-value")?.replaceChildren(value);
    if (this.input instanceof HTMLInputElement) this.input.setAttribute("aria-valuetext", value);
    // Not `disabled`, which would drop the keyboard's focus.
    this.button("back")?.setAttribute("aria-disabled", String(this.place === 0));
    this.button("on")?.setAttribute("aria-disabled", String(this.isAtEnd));
  }

  /** @param {string} action */
  button(action) {
    return this.box.querySelector(`[data-action="${action}"]`);
  }

  toString() {
    return `${this.input.getAttribute("aria-label")} = ${this.choices[this.place]}`;
  }
}

class Explorable {
  /** @type {{control: Control, timer?: number} | undefined} */
  playing;
  /** The width at which the frames were last measured. */
  measuredAt = 0;

  /** @param {HTMLElement} host */
  constructor(host) {
    const part = (/** @type {string} */ name) => /** @type {HTMLElement} */ (host.querySelector(`.explore-${name}`));
    this.host = host;
    this.stage = part("stage");
    this.status = part("status");
    this.caption = host.closest("figure")?.querySelector(".explore-caption");
    this.controls = [...host.querySelectorAll(".explore-control")].map((box) => new Control(box));
    this.shown = this.index;
    /** @type {() => Promise<Frame[]>} */
    this.load = once(async () => (await unpacked(host.dataset.frames ?? "")).json());
    this.controls.forEach((control) => this.listen(control));
    // A failure is reported when the frames are needed.
    for (const touch of ["pointerdown", "focusin"]) host.addEventListener(touch, () => this.load().catch(() => {}));
    addEventListener("resize", () => this.forgetHeight());
    part("controls").removeAttribute("disabled");
  }

  /** The last control changes fastest. */
  get index() {
    return this.controls.reduce((index, { choices, place }) => index * choices.length + place, 0);
  }

  /** @param {Control} control */
  listen(control) {
    const move = (/** @type {number} */ steps) => {
      if (steps) control.slideTo(control.place + steps);
      if (this.playing?.control === control) this.pause();
      this.update();
    };
    control.showValue();
    control.input.addEventListener("input", () => move(0));
    control.button("back")?.addEventListener("click", () => move(-1));
    control.button("on")?.addEventListener("click", () => move(1));
    control.button("play")?.setAttribute("aria-pressed", "false");
    control.button("play")?.addEventListener("click", () => {
      const wasPlaying = this.playing?.control === control;
      this.pause();
      if (wasPlaying) this.update();
      else this.play(control);
    });
  }

  /** @param {Control} control */
  play(control) {
    const pause = Math.min(PACE.slowest, Math.max(PACE.quickest, PACE.whole / control.choices.length));
    /** @type {NonNullable<typeof this.playing>} */
    const run = (this.playing = { control });
    const step = async () => {
      control.slideTo(control.isAtEnd ? 0 : control.place + 1);
      if (control.isAtEnd) this.pause();
      await this.update();
      if (this.playing === run) run.timer = setTimeout(step, pause);
    };
    control.button("play")?.setAttribute("aria-pressed", "true");
    step();
  }

  pause() {
    clearTimeout(this.playing?.timer);
    this.playing?.control.button("play")?.setAttribute("aria-pressed", "false");
    this.playing = undefined;
  }

  async update() {
    this.controls.forEach((control) => control.showValue());
    this.host.setAttribute("aria-busy", "true");
    const frames = await this.load().catch(() => undefined);
    this.host.removeAttribute("aria-busy");
    this.host.classList.toggle("is-stale", !frames);
    if (!frames) {
      this.pause();
      this.status.textContent = this.status.getAttribute("data-failed");
      return;
    }
    // The controls are read after the wait, as the reader may have moved on.
    const frame = frames[this.index];
    if (this.index !== this.shown) this.show(frame, frames);
    this.shown = this.index;
    if (this.playing) return;
    const seen = frame.said || this.stage.querySelector("svg[aria-label]")?.getAttribute("aria-label") || "";
    this.status.textContent = `${this.controls.join(", ")}. ${seen}`;
  }

  /**
   * @param {Frame} frame
   * @param {Frame[]} frames
   */
  show(frame, frames) {
    const scrolled = this.stage.querySelector(".scroll")?.scrollLeft ?? 0;
    const unmeasured = this.measuredAt ? [] : frames.toSorted((a, b) => b.html.length - a.html.length);
    this.measuredAt = this.host.clientWidth;
    let height = this.stage.getBoundingClientRect().height;
    for (const { html } of [...unmeasured.slice(0, MEASURED), frame]) {
      // The build wrote this markup, and escaped the author's text in it.
      this.stage.innerHTML = html;
      height = Math.max(height, this.stage.getBoundingClientRect().height);
    }
    this.stage.style.setProperty("--tallest", `${height}px`);
    for (const box of this.stage.querySelectorAll(".scroll")) {
      if (box.scrollWidth > box.clientWidth + 1) box.setAttribute("tabindex", "0");
      box.scrollLeft = scrolled;
    }
    if (this.caption) this.caption.innerHTML = frame.caption;
  }

  forgetHeight() {
    if (this.host.clientWidth === this.measuredAt) return;
    this.measuredAt = 0;
    this.stage.style.removeProperty("--tallest");
  }
}

for (const host of document.querySelectorAll(".explore[data-frames]")) {
  if (host instanceof HTMLElement) new Explorable(host);
}
