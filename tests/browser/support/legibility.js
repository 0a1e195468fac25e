// Each of these runs in the page, and lists what a reader could not make out. Live boards have tests of their own.

/** Text in a picture that is under 10 pixels on the screen. */
export function smallLabels() {
  const labels = [...document.querySelectorAll("svg.picture :is(text, foreignObject):not(.play *)")];
  return labels.flatMap((label) => {
    if (!label.checkVisibility()) return [];
    const { a, b } = label.getScreenCTM();
    const pixels = parseFloat(getComputedStyle(label).fontSize) * Math.hypot(a, b);
    return pixels < 9.95 ? [`${label.closest("figure[id]")?.id}: ${pixels.toFixed(1)}px`] : [];
  });
}

/** Text, pieces and arrowheads whose contrast with what lies beneath is under 3 to 1. */
export function faintMarks() {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const paint = (colour, opacity) => {
    Object.assign(canvas, { fillStyle: colour, globalAlpha: Number(opacity) });
    canvas.fillRect(0, 0, 1, 1);
  };
  const luminance = () => {
    const shares = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) => byte / 255);
    const [red, green, blue] = shares.map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const faults = [];
  for (const picture of document.querySelectorAll("svg.drawing:not(.play *)")) {
    const grounds = [...picture.querySelectorAll(".tiles path:not(.seams), :is(rect, circle, path):is(.tint, .wash, .solid)")];
    for (const mark of picture.querySelectorAll("text, foreignObject, .piece, .head")) {
      const { x, y, width, height } = mark.getBoundingClientRect();
      const centre = new DOMPoint(x + width / 2, y + height / 2);
      paint(getComputedStyle(picture).getPropertyValue("--paper"), 1);
      for (const ground of grounds) {
        if (ground.matches(".head") || !(ground.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_FOLLOWING)) continue;
        // Such as the dot that a piece stands on, and hides.
        if (ground.getBoundingClientRect().width < width / 2) continue;
        const [point, style] = [centre.matrixTransform(ground.getScreenCTM().inverse()), getComputedStyle(ground)];
        if (style.fill === "none" && ground.isPointInStroke(point)) paint(style.stroke, style.strokeOpacity);
        if (style.fill !== "none" && ground.isPointInFill(point)) paint(style.fill, style.fillOpacity);
      }
      const beneath = luminance();
      paint(getComputedStyle(mark).fill, getComputedStyle(mark).fillOpacity);
      const contrast = Math.max(luminance() / beneath, beneath / luminance());
      if (contrast < 3) faults.push(`${picture.closest("figure[id]")?.id}: ${mark.classList} ${contrast.toFixed(1)}`);
    }
  }
  return faults;
}

/** Pictures and tables that are wider than their room, with no shade to say that they scroll. */
export function cutOff() {
  const parts = [...document.querySelectorAll(".prose :is(svg.picture, table):not(.play *)")];
  const isCut = (part) => {
    const room = part.parentElement;
    const isShaded = room.matches(".scroll") && getComputedStyle(room).backgroundImage.includes("gradient");
    return part.getBoundingClientRect().width > room.clientWidth + 1 && !isShaded;
  };
  return parts.filter(isCut).map((part) => part.closest("figure[id]")?.id);
}

/** Tuples of numbers in a table that break across lines. */
export function splitTuples() {
  const faults = [];
  for (const table of document.querySelectorAll(".prose figure table")) {
    const texts = document.createTreeWalker(table, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      for (const { 0: tuple, index } of texts.currentNode.textContent.matchAll(/\(\d+(, \d+){1,3}\)/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, index);
        range.setEnd(texts.currentNode, index + tuple.length);
        if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) faults.push(tuple);
      }
    }
  }
  return faults;
}
