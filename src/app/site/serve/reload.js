// Reloads a previewed page when a build ends, and lets the author put its messages away.

import { keepPlace, returnToPlace } from "./place.js";

const shown = Number(document.querySelector("script[data-version]")?.getAttribute("data-version"));
const errors = document.querySelector("dialog#quod-errors");
const warnings = document.querySelector("details#quod-warnings");

/**
 * A browser allows few connections to one host, so one tab listens and tells the others.
 * @param {(version: number) => void} hear
 */
function followVersions(hear) {
  const tabs = new BroadcastChannel("quod-versions");
  tabs.addEventListener("message", ({ data }) => hear(data));
  const listen = () => {
    let latest = 0;
    new EventSource("/__quod/versions").addEventListener("message", ({ data }) => {
      latest = Number(data);
      tabs.postMessage(latest);
      hear(latest);
    });
    // A tab that was loading may have missed the news.
    tabs.addEventListener("message", ({ data }) => data < latest && tabs.postMessage(latest));
    // The lock passes on when this page goes.
    return new Promise(() => {});
  };
  navigator.locks.request("quod-versions", listen);
  tabs.postMessage(shown);
}

function reloadWhenStale() {
  let newest = shown;
  let isLeaving = false;
  const reload = () => {
    if (newest === shown || document.hidden || isLeaving) return;
    isLeaving = true;
    keepPlace();
    location.reload();
  };
  document.addEventListener("visibilitychange", reload);
  followVersions((version) => {
    newest = Math.max(newest, version);
    reload();
  });
}

/** Warnings that the author has folded stay folded from one save to the next. */
function offerToDismiss() {
  const FOLDED = "quod-warnings-folded";
  if (warnings instanceof HTMLDetailsElement) {
    warnings.open = !sessionStorage.getItem(FOLDED);
    warnings.addEventListener("toggle", () => sessionStorage.setItem(FOLDED, warnings.open ? "" : "yes"));
  }
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    if (errors instanceof HTMLDialogElement) errors.close();
    warnings?.removeAttribute("open");
  });
}

returnToPlace(errors !== null);
offerToDismiss();
reloadWhenStale();
