// Copied beside the pinned packages before use, so that its import resolves.
import js from "@eslint/js";

const nodeGlobals = ["Buffer", "URL", "console", "module", "process", "require", "setTimeout", "clearTimeout"];

export default [
  js.configs.recommended,
  { languageOptions: { globals: Object.fromEntries(nodeGlobals.map((name) => [name, "readonly"])) } },
];
