// What this tab was looking at, which outlasts a reload. A browser may forbid storage, or have no
// room; the page then starts afresh.
import { bare, finite } from "./api.js";

/** @param {string} key @returns {any} */
export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null", bare) ?? undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} key @param {unknown} value */
export function remember(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value, finite));
  } catch {
    // It lasts until the page is reloaded.
  }
}
