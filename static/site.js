// Small comforts. Every page can be read in full without them.

/** Lets the reader choose light or dark, and keeps the choice. */
function offerThemes() {
  const button = document.querySelector(".theme-switch");
  if (!(button instanceof HTMLElement)) return;
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (dataset.theme ? dataset.theme === "dark" : system.matches);
  const show = () => button.setAttribute("aria-pressed", String(isDark()));
  button.addEventListener("click", () => {
    dataset.theme = isDark() ? "light" : "dark";
    show();
    try {
      localStorage.setItem("theme", dataset.theme);
    } catch {
      // With storage switched off, the choice lasts for this page.
    }
  });
  system.addEventListener("change", show);
  show();
  button.hidden = false;
}

/** A page prints each definition once. An opening panel gets its own copy in place of a link. */
function unfoldDefinitions() {
  /** @param {Event} event */
  const unfold = ({ target }) => {
    if (!(target instanceof Element) || !target.matches(".evidence")) return;
    for (const link of target.querySelectorAll("a.code-link")) {
      const code = document.querySelector(`${link.getAttribute("href")} > pre`);
      if (code) link.replaceWith(code.cloneNode(true));
    }
  };
  document.addEventListener("beforetoggle", unfold, { capture: true });
}

/** The open panel of evidence, and the button that opened it. */
function openEvidence() {
  const panel = document.querySelector(".evidence:popover-open");
  if (!(panel instanceof HTMLElement)) return;
  const button = document.querySelector(`[popovertarget="${panel.id}"]:not(.close)`);
  return button ? { panel, button } : undefined;
}

/** Closes a panel when its claim is pressed again, and when the keyboard leaves it. */
function dismissEvidence() {
  // Pressing the words closes the panel, like any press outside it, and their click would open it again.
  /** @type {Element | undefined} */
  let wasOpen;
  document.addEventListener("pointerdown", () => (wasOpen = openEvidence()?.button), { capture: true });
  document.addEventListener("click", (event) => {
    const label = event.target instanceof Element ? event.target.closest("label") : null;
    if (!wasOpen || label?.control !== wasOpen) return;
    event.preventDefault();
    openEvidence()?.panel.hidePopover();
  });
  document.addEventListener("focusin", ({ target }) => {
    const open = openEvidence();
    if (!open || !(target instanceof Element) || target.contains(open.panel)) return;
    if (target !== open.button && !open.panel.contains(target)) open.panel.hidePopover();
  });
}

/** Where a panel is a sheet at the foot of the screen, moves its claim out from under it. */
function keepClaimsInView() {
  const MARGIN = 12;
  const uncover = () => {
    const open = openEvidence();
    const claim = open?.button.closest("[data-verdict]")?.getBoundingClientRect();
    const sheet = open?.panel.getBoundingClientRect();
    if (!claim || !sheet || sheet.bottom < innerHeight - 1) return;
    const distance = Math.min(claim.bottom + MARGIN - sheet.top, claim.top - MARGIN);
    if (distance > 0) scrollBy(0, distance);
  };
  document.addEventListener("toggle", uncover, { capture: true });
}

/** Marks the words that led here from the search page. */
async function markSearch() {
  const key = `quod-search:${location.pathname}`;
  let query;
  try {
    query = localStorage.getItem(key);
    localStorage.removeItem(key);
  } catch {
    // With storage switched off, nothing was left.
  }
  if (query) await (await import("./search-hits.js")).showHits(query);
}

/** Not every browser lets a keyboard reach a box that scrolls. */
function reachScrollers() {
  const observer = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth + 1) target.setAttribute("tabindex", "0");
      else target.removeAttribute("tabindex");
    }
  });
  const boxes = ".formula, .scroll, pre, p.value, .prose :is(p, ul, ol):has(.katex), figure";
  for (const box of document.querySelectorAll(boxes)) observer.observe(box);
}

/** Shows in the contents which section is being read. */
function followSections() {
  const sections = [...document.querySelectorAll(".contents a")].map((link) => {
    const id = decodeURIComponent(link.getAttribute("href") ?? "").slice(1);
    return { link, heading: document.getElementById(id) };
  });
  const update = () => {
    const reached = sections.filter(({ heading }) => {
      return heading && heading.getBoundingClientRect().top < innerHeight / 3;
    });
    for (const { link } of sections) link.removeAttribute("aria-current");
    reached.at(-1)?.link.setAttribute("aria-current", "location");
  };
  addEventListener("scroll", update, { passive: true });
}

/** Spells dates out in the page's language. */
function spellDates() {
  for (const time of document.querySelectorAll("time")) {
    if (time.textContent !== time.dateTime) continue;
    const { lang } = document.documentElement;
    const style = /** @type {const} */ ({ dateStyle: "long", timeZone: "UTC" });
    try {
      time.textContent = new Intl.DateTimeFormat(lang, style).format(new Date(time.dateTime));
    } catch {
      // An unknown language keeps the date as it is.
    }
  }
}

offerThemes();
unfoldDefinitions();
dismissEvidence();
keepClaimsInView();
followSections();
spellDates();
markSearch().catch(reportError);
document.fonts.ready.then(reachScrollers);
