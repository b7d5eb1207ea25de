// Boxes that narrow a long list of names.

/** A list that is shorter needs no search. */
export const LONG_LIST = 10;

/** Whether a text has every word that is typed in a box. One that is hidden asks for nothing.
 * @param {HTMLInputElement} box @param {string} text */
export const isFound = (box, text) =>
  box.hidden ||
  box.value
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.toLowerCase().includes(word));
