import { readFileSync, readdirSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

const TEMPLATES = "src/beggar/page/templates";

/** A page joins several files into one script, so each may use what the others declare at the top. */
function declaredIn(...patterns) {
  const files = readdirSync(TEMPLATES, { recursive: true }).filter((file) =>
    patterns.some((pattern) => pattern.test(file)),
  );
  const text = files.map((file) => readFileSync(`${TEMPLATES}/${file}`, "utf8")).join("\n");
  const declared = text.matchAll(/^(const|let|class|(?:async )?function\*?) (?:\{ |\[)?(\w+(?:, \w+)*)/gm);
  const entries = ([, kind, names]) =>
    names.split(", ").map((name) => [name, kind === "let" ? "writable" : "readonly"]);
  return { ...globals.browser, ...Object.fromEntries([...declared].flatMap(entries)) };
}

const SHARED = /^(base|engine)\.js$/;
const REPLAY = /^replay\/.*\.js$/;

export default [
  js.configs.recommended,
  {
    languageOptions: { sourceType: "script" },
    rules: { "no-redeclare": ["error", { builtinGlobals: false }], "no-unused-vars": ["error", { vars: "local" }] },
  },
  // engine.js is in none of these, so it may use neither the page nor another script.
  { files: ["**/base.js", "**/index.js"], languageOptions: { globals: declaredIn(/^base\.js$/) } },
  { files: ["**/replay/*.js"], languageOptions: { globals: declaredIn(SHARED, REPLAY) } },
  {
    files: ["**/any_game/*.js", "**/hunt/*.js"],
    languageOptions: { globals: declaredIn(SHARED, /^replay\/controls\.js$/, /^(any_game|hunt)\/\w+\.js$/) },
  },
  // A hunt's worker has no page. It has engine.js, and what hunt/hunting.js lends it.
  {
    files: ["**/hunt/worker/*.js"],
    languageOptions: {
      globals: { ...globals.worker, dealText: false, shuffle: false, diceFor: false, joined: false },
    },
  },
];
