// What a query asks for, and where a text has it. The search page and the page of a hit share this.

/** @typedef {{key: string, start: number, end: number, continues: boolean}} Token */
/** @typedef {{keys: string[], isExact: boolean}} Term */
/** @typedef {[start: number, end: number]} Hit */

function decimalMark() {
  try {
    return (0.5).toLocaleString(document.documentElement.lang || "en").includes(",") ? "," : ".";
  } catch {
    return ".";
  }
}

const POINT = decimalMark();
const GROUP = `[${POINT === "." ? "," : "."}'’_\u00a0\u2009\u202f]`;
const NUMBER = String.raw`(?:[1-9]\d{0,2}(?:${GROUP}\d{3})+(?!\d)|\d+)(?:[${POINT}]\d+)?`;
// These scripts put no space between words, so each letter is matched as a word.
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const WORD = String.raw`(?:(?!${UNSPACED})[\p{L}\p{M}\u00ad])+(?:['’][sS](?!\p{L}))?`;
const TOKEN = new RegExp(String.raw`${NUMBER}|${UNSPACED}|${WORD}|\p{Nd}+|[\p{N}\p{S}]`, "gu");
const SEPARATORS = new RegExp(String.raw`${GROUP}|[\u00ad\u0300-\u036f\u0591-\u05c7\u064b-\u065f]`, "g");

/**
 * The words, numbers and signs of a text, each without case, accents or separators.
 * @param {string} text
 * @returns {Token[]}
 */
export function tokens(text) {
  return [...text.replaceAll("−", "-").matchAll(TOKEN)].map(({ 0: word, index: start }) => ({
    key: word.normalize("NFKD").replace(SEPARATORS, "").toLowerCase(),
    start,
    end: start + word.length,
    continues: /^\d \d{3}$/.test(text.slice(start - 2, start) + word.split(POINT)[0]),
  }));
}

/**
 * Words in quotes, or joined as by a hyphen, are one term and must stand together.
 * @param {string} query
 * @returns {Term[]}
 */
export function terms(query) {
  const plain = query
    .replace(/[“”„«»]/g, '"')
    .replace(/(?<=\p{L})['’]s(?!\p{L})/giu, "")
    .replace(/(?<![\d.,])[1-9]\d{0,2}( \d{3})+(?!\d)/g, (number) => number.replaceAll(" ", ""));
  return [...plain.matchAll(/"[^"]*("?)|[^\s"]+/g)]
    .map(([words, closer]) => ({ keys: tokens(words).map(({ key }) => key), isExact: Boolean(closer) }))
    .filter(({ keys }) => keys.length > 0);
}

/**
 * How many tokens from `at` spell `key`, or zero. A number must be whole, and a word may differ by a final s.
 * @param {Token[]} text
 * @param {number} at
 * @param {string} key
 * @param {boolean} mayGoOn
 */
function spell(text, at, key, mayGoOn) {
  let found = text[at]?.key;
  if (found === undefined) return 0;
  if (!/^\p{N}/u.test(key)) {
    const isAlike = found === key || found === `${key}s` || (found.length > 2 && `${found}s` === key);
    return Number(isAlike || (mayGoOn && found.startsWith(key)));
  }
  // A plain space may part thousands, or two numbers.
  let length = 1;
  while (found !== key && key.startsWith(found) && text[at + length]?.continues) found += text[at + length++].key;
  return found === key ? length : 0;
}

/**
 * @param {Token[]} text
 * @param {Term} term
 */
export function hits(text, { keys, isExact }) {
  /** @type {Hit[]} */
  const found = [];
  for (let first = 0; first < text.length; first++) {
    let next = first;
    const isThere = keys.every((key, place) => {
      const length = spell(text, next, key, !isExact && place === keys.length - 1);
      next += length;
      return length > 0;
    });
    if (isThere) found.push([text[first].start, text[next - 1].end]);
  }
  return found;
}

/**
 * The hits of all the terms, in order, with those that overlap made one.
 * @param {Token[]} text
 * @param {Term[]} wanted
 */
export function allHits(text, wanted) {
  /** @type {Hit[]} */
  const merged = [];
  for (const hit of wanted.flatMap((term) => hits(text, term)).sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && hit[0] <= last[1]) last[1] = Math.max(last[1], hit[1]);
    else merged.push(hit);
  }
  return merged;
}
