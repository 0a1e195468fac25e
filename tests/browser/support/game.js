/**
 * One playable figure, driven as a reader would drive it.
 * @param {import("playwright-core").Page} page
 * @param {string} id
 */
export function game(page, id) {
  const host = page.locator(`#${id} .play`);
  /** @param {string | RegExp} name */
  const button = (name) => host.getByRole("button", { name, exact: true });
  /** Waits for the computer, and says whose turn it is then. */
  const settled = async () => {
    await host.and(page.locator(':not([data-phase="computer"])')).waitFor();
    return host.getAttribute("data-phase");
  };
  return {
    host,
    button,
    settled,
    status: () => host.getByRole("status").textContent(),
    settings: async () => JSON.parse(await host.getAttribute("data-settings")),
    /** @param {RegExp} text */
    says: (text) => host.getByRole("status").filter({ hasText: text }).waitFor(),
    /** @param {string | RegExp} name */
    press: (name) => button(name).first().click(),
    /** @param {string | RegExp} name */
    names: (name) =>
      button(name).evaluateAll((all) => all.map((one) => one.getAttribute("aria-label") ?? one.textContent)),
    /** @type {(field: string, label: string) => Promise<unknown>} */
    select: (field, label) => host.getByRole("combobox", { name: field }).selectOption({ label }),
    /**
     * Makes the reader's moves until the game ends, and counts them.
     * @param {() => Promise<unknown>} move
     */
    async playOut(move) {
      let moves = 0;
      for (; (await settled()) === "reader"; moves++) {
        if (moves > 200) throw new Error("the game does not end");
        await move();
      }
      return moves;
    },
  };
}

/**
 * Whole numbers below a bound, the same on every run.
 * @param {number} seed
 */
export function seeded(seed) {
  /** @param {number} bound */
  return (bound) => (seed = (seed * 48271) % 2147483647) % bound;
}

/**
 * Where a point of a game's picture is on the screen, once that is in view.
 * @param {ReturnType<typeof game>} figure
 * @param {string} part Selects the shapes that the point is measured against.
 * @param {[number, number]} shares How far across and down the box round those shapes.
 */
export function pointOf({ host }, part, [across, down]) {
  return host.evaluate(
    (element, [selector, x, y]) => {
      element.querySelector(".play-stage").scrollIntoView({ block: "center" });
      const boxes = [...element.querySelectorAll(selector)].map((shape) => shape.getBoundingClientRect());
      const [left, top] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])));
      const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...boxes.map((box) => box[side])));
      return [left + x * (right - left), top + y * (bottom - top)];
    },
    [part, across, down],
  );
}

/**
 * A mouse or a finger.
 * @param {import("playwright-core").Page} page
 * @param {boolean} isFinger
 */
export function pointer(page, isFinger) {
  return {
    /** @param {number[]} point */
    tap: (point) => (isFinger ? page.touchscreen.tap(...point) : page.mouse.click(...point)),
    /** @type {(from: number[], to: number[], midway?: () => Promise<unknown>) => Promise<void>} */
    async drag(from, to, midway) {
      const session = isFinger && (await page.context().newCDPSession(page));
      const touch = (type, ...points) =>
        session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y]) => ({ x, y })) });
      await (isFinger ? touch("touchStart", from) : page.mouse.move(...from).then(() => page.mouse.down()));
      for (const share of [0.4, 0.7, 1]) {
        const point = from.map((start, axis) => start + share * (to[axis] - start));
        await (isFinger ? touch("touchMove", point) : page.mouse.move(...point));
      }
      await midway?.();
      await (isFinger ? touch("touchEnd") : page.mouse.up());
    },
  };
}

/** A desktop with a mouse, and a phone. */
export const SCREENS = [
  { viewport: { width: 1280, height: 800 }, hasTouch: false },
  { viewport: { width: 360, height: 640 }, hasTouch: true },
];
