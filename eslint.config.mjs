import { readdirSync, readFileSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

const FOLDERS = ["arena/spline_arena/report/assets", "arena/spline_arena/web/assets"];

// These are older than the linter. Whoever rewrites one takes it off the list.
const NOT_LINTED = [
  "address.js",
  "dom.js",
  "levels.js",
  "main.js",
  "shelf.js",
  "tables.js",
  "theme.js",
];

// A page's scripts are joined into one module, so each may use what another declares at its top level.
const declared = FOLDERS.flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`))
  .filter((path) => path.endsWith(".js"))
  .flatMap((path) => [...readFileSync(path, "utf8").matchAll(/^(?:async function|function\*?|class|const|let) (\w+)/gm)])
  .map(([, name]) => [name, "writable"]);

export default [
  { ignores: NOT_LINTED.map((name) => `**/assets/${name}`) },
  {
    files: ["arena/spline_arena/starters/templates/*/*.js"],
    languageOptions: { globals: globals.node },
    rules: js.configs.recommended.rules,
  },
  {
    files: FOLDERS.map((folder) => `${folder}/*.js`),
    languageOptions: {
      sourceType: "script",
      parserOptions: { ecmaFeatures: { impliedStrict: true } },
      globals: { ...globals.browser, ...Object.fromEntries(declared) },
    },
    rules: {
      ...js.configs.recommended.rules,
      "array-callback-return": "error",
      eqeqeq: "error",
      "no-redeclare": ["error", { builtinGlobals: false }],
      "no-shadow": "error",
      "no-unused-vars": ["error", { vars: "local" }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
