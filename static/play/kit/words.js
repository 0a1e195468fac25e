/**
 * @param {number} n
 * @param {string} one
 * @param {string} many
 */
export function counted(n, one, many = `${one}s`) {
  return `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
}

/**
 * @param {string[]} items
 * @param {"and" | "or"} joint
 */
export function listed(items, joint = "and") {
  return new Intl.ListFormat("en-GB", { type: joint === "or" ? "disjunction" : "conjunction" }).format(items);
}
