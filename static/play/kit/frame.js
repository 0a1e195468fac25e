import { html } from "./dom.js";

/** @typedef {"reader" | "computer" | "over" | "failed"} Phase */

/**
 * What every game has: a stage for its board, a status that is read aloud, and controls. The style sheet has kept room
 * for them, so a change to a game's rows of controls needs a change to its `--panel` there.
 */
export class Frame {
  stage = html("div", { class: "play-stage" });
  #status = html("p", { class: "play-status", role: "status" });
  #panel = html("div", { class: "play-panel" }, this.#status);
  #host;

  /** @param {HTMLElement} host */
  constructor(host) {
    this.#host = host;
  }

  /**
   * Takes the place of the opening picture. Call it last, so that the first status is not read aloud.
   * @param {HTMLElement[]} controls
   */
  open(...controls) {
    this.#panel.append(...controls);
    this.#host.replaceChildren(html("div", { class: "play-frame" }, this.stage, this.#panel));
  }

  /**
   * @param {Phase} phase
   * @param {string} headline What to do now, or how the game ended.
   * @param {string[]} details
   */
  say(phase, headline, ...details) {
    this.#host.dataset.phase = phase;
    const detail = details.filter(Boolean).join(" ");
    if (this.#status.textContent === `${headline} ${detail}`) return;
    this.#status.replaceChildren(html("strong", {}, headline), " ", html("span", {}, detail));
  }
}
