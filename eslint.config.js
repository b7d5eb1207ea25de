import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Names from brains and traces must stay text: build elements with dom.js.",
}));

export default [
  { ignores: ["build", "**/vendor"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, uPlot: "readonly" } },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-restricted-properties": ["error", ...markup],
      "prefer-const": "error",
    },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
