// A row of tabs. The tab of the panel with the id NAME has the id NAME-tab.
import { byId, setAttributes } from "./dom.js";

/** Returns what shows a panel. @param {string[]} names @param {() => void} onChoose By the designer. */
export function tabs(names, onChoose) {
  const show = (/** @type {string} */ shown) => {
    for (const name of names) {
      byId(name).hidden = name !== shown;
      setAttributes(byId(`${name}-tab`), {
        "aria-selected": String(name === shown),
        tabindex: name === shown ? 0 : -1,
      });
    }
  };
  names.forEach((name, place) => {
    byId(`${name}-tab`).onclick = () => {
      show(name);
      onChoose();
    };
    byId(`${name}-tab`).onkeydown = ({ key }) => {
      const step = Number(key === "ArrowRight") - Number(key === "ArrowLeft");
      const next = byId(`${names[(place + step + names.length) % names.length]}-tab`);
      if (step === 0) return;
      next.click();
      next.focus();
    };
  });
  return show;
}
