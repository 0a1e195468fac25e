// Buttons and labelled fields.

import { html, set } from "./dom.js";

/**
 * @param {string} label
 * @param {() => void} press
 */
export function button(label, press) {
  const element = html("button", { type: "button" }, label);
  element.addEventListener("click", () => {
    if (element.getAttribute("aria-disabled") !== "true") press();
  });
  return element;
}

/**
 * Unlike the `disabled` attribute, this lets a button keep the focus when it runs out of things to do.
 * @param {HTMLButtonElement} element
 * @param {boolean} enabled
 */
export function enable(element, enabled) {
  set(element, { "aria-disabled": enabled ? undefined : true });
}

/**
 * A button that stays pressed.
 * @param {string} label
 * @param {() => void} changed
 */
export function toggle(label, changed) {
  const element = button(label, () => {
    control.on = !control.on;
    changed();
  });
  const control = {
    element,
    get on() {
      return element.getAttribute("aria-pressed") === "true";
    },
    set on(pressed) {
      set(element, { "aria-pressed": pressed });
    },
  };
  control.on = false;
  return control;
}

/**
 * @template T
 * @param {string} label
 * @param {[T, string][]} options
 * @param {T} initial
 * @param {() => void} changed
 */
export function choice(label, options, initial, changed) {
  const select = html("select", { "aria-label": label }, ...options.map(([, text]) => html("option", {}, text)));
  const other = html("option", { hidden: true, disabled: true });
  select.addEventListener("change", () => changed());
  const control = {
    element: html("label", {}, html("span", {}, label), select),
    get value() {
      return options[select.selectedIndex][0];
    },
    set value(chosen) {
      other.remove();
      select.selectedIndex = Math.max(
        0,
        options.findIndex(([value]) => value === chosen),
      );
    },
    /** @param {string} text Shown in place of a value that is not on offer. */
    showOther(text) {
      other.textContent = text;
      select.append(other);
      other.selected = true;
    },
  };
  control.value = initial;
  return control;
}

/**
 * A whole number, typed or stepped, and always within its range.
 * @param {string} label
 * @param {{least: number, most: number, initial: number}} range
 * @param {() => void} changed
 */
export function stepper(label, { least, most, initial }, changed) {
  let value = initial;
  const input = html("input", { type: "number", inputmode: "numeric", min: least, max: most, "aria-label": label });
  /** @param {number} wanted */
  const change = (wanted) => {
    const before = value;
    control.value = Number.isNaN(wanted) ? value : Math.round(wanted);
    if (value !== before) changed();
  };
  const down = set(
    button("−", () => change(value - 1)),
    { "aria-label": `Decrease ${label}` },
  );
  const up = set(
    button("+", () => change(value + 1)),
    { "aria-label": `Increase ${label}` },
  );
  input.addEventListener("change", () => change(input.valueAsNumber));
  const control = {
    element: html("div", { class: "play-stepper" }, html("span", {}, label), html("span", {}, down, input, up)),
    get value() {
      return value;
    },
    set value(wanted) {
      value = Math.min(most, Math.max(least, wanted));
      input.value = String(value);
      enable(down, value > least);
      enable(up, value < most);
    },
  };
  control.value = initial;
  return control;
}

/** @param {HTMLElement[]} controls */
export function row(...controls) {
  return html("div", { class: "play-row" }, ...controls);
}

/** @param {HTMLElement[]} rows They share a line where there is room. */
export function pair(...rows) {
  return html("div", { class: "play-pair" }, ...rows);
}
