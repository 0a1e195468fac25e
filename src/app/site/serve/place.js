// Keeps the author's place from one build to the next.
//
// A place is the blocks of text near the top of the window, and how far down each stands. A count of
// pixels would not do: boards, fonts and the edit itself all change the height of what lies above.

/** @typedef {{name: string, top: number}} Landmark */
/** @typedef {{landmarks: Landmark[], scrolled: number}} Place */

const KEY = `quod-place:${location.pathname}`;
const MOST_LANDMARKS = 12;
const BLOCKS = "h1, h2, h3, h4, h5, h6, p, li, pre, tr, figcaption";
/** What floats over the page, or changes as it runs. */
const UNSTEADY = "nav, .play, .evidence, .quod-notice";

/**
 * A page with errors may lack the place, which then waits for the next, unless the author scrolls.
 * @type {Place | undefined}
 */
let waiting;

/** Each block that is shown, by its opening words and the number of blocks before it that open alike. */
function blocks() {
  /** @type {Map<string, Element>} */
  const named = new Map();
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const block of document.querySelectorAll(BLOCKS)) {
    if (block.closest(UNSTEADY) || !block.checkVisibility()) continue;
    const words = block.textContent.slice(0, 60);
    counts.set(words, (counts.get(words) ?? 0) + 1);
    named.set(`${counts.get(words)} ${words}`, block);
  }
  return named;
}

/** @returns {Place} */
function present() {
  const all = [...blocks()].map(([name, block]) => ({ name, top: block.getBoundingClientRect().top }));
  /** @param {Landmark} landmark */
  const distance = ({ top }) => (top < 0 ? innerHeight - top : top);
  const landmarks = scrollY > 0 ? all.sort((a, b) => distance(a) - distance(b)).slice(0, MOST_LANDMARKS) : [];
  return { landmarks, scrolled: scrollY };
}

export function keepPlace() {
  sessionStorage.setItem(KEY, JSON.stringify(waiting ?? present()));
  // Otherwise the browser would go to a place of its own choosing.
  history.scrollRestoration = "manual";
  if (document.querySelector(":target")) history.replaceState(history.state, "", location.pathname + location.search);
}

/**
 * Holds the place while the page settles, until the author does anything.
 * @param {boolean} hasErrors
 */
export function returnToPlace(hasErrors) {
  const saved = sessionStorage.getItem(KEY);
  if (saved === null) return;
  sessionStorage.removeItem(KEY);
  /** @type {Place} */
  const place = JSON.parse(saved);
  const named = blocks();
  const landmark = place.landmarks.find(({ name }) => named.has(name));
  const block = named.get(landmark?.name ?? "");
  const page = document.documentElement;
  let held = scrollY;
  // A page that shrinks moves the window too.
  const hasScrolled = () => Math.abs(scrollY - Math.min(held, page.scrollHeight - page.clientHeight)) > 1;
  const hold = () => {
    const top = landmark && block ? scrollY + block.getBoundingClientRect().top - landmark.top : place.scrolled;
    scrollTo({ top, behavior: "instant" });
    held = scrollY;
  };
  const settling = new ResizeObserver(() => (hasScrolled() ? release() : hold()));
  const release = () => {
    settling.disconnect();
    page.style.overflowAnchor = "";
    history.scrollRestoration = "auto";
  };
  page.style.overflowAnchor = "none";
  hold();
  settling.observe(document.body);
  if (hasErrors) waiting = place;
  for (const act of ["pointerdown", "keydown"]) addEventListener(act, release, { once: true });
  addEventListener("scroll", () => {
    if (!hasScrolled()) return;
    waiting = undefined;
    release();
  });
}
