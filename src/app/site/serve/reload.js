// Reloads a previewed page when a build ends, and returns to the same place in it.

const key = `quod-scroll:${location.pathname}`;
const version = document.querySelector("script[data-version]")?.getAttribute("data-version");

const saved = sessionStorage.getItem(key);
if (saved !== null) {
  sessionStorage.removeItem(key);
  const restore = () => scrollTo({ top: Number(saved), behavior: "instant" });
  restore();
  // Fonts change the height of what lies above.
  document.fonts.ready.then(restore);
}

/** @type {EventSource | undefined} */
let versions;

// A browser allows few connections to one host, so a tab out of sight gives up its own.
function listen() {
  versions?.close();
  if (document.hidden) return;
  versions = new EventSource("/__quod/versions");
  versions.onmessage = ({ data }) => {
    if (data === version) return;
    sessionStorage.setItem(key, String(scrollY));
    location.reload();
  };
}

document.addEventListener("visibilitychange", listen);
listen();
