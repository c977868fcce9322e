// jest. Whatever its reporters, it adds each file's result to the total through one function of one package.
"use strict";

const { hideQuestion, tell } = require("./answer.cjs");

/** @type {any} */
const Module = require("module");
const load = Module._load;
const folder = process.cwd();
/** @type {import("./answer.cjs").Test[]} */
const tests = [];
let isAsked = false;

/** @param {any} result */
function note({ displayName, testFilePath: file, testResults = [] }) {
  const project = displayName ? [displayName.name || displayName] : [];
  for (const { ancestorTitles, title, status, failing } of testResults) {
    // A failure's heading is read up to its first line's end.
    const test = [...project, file, ...ancestorTitles, title].join(" › ").split("\n")[0].trim();
    const isPassed = status === "passed" && !failing;
    tests.push({ test, outcome: status === "failed" ? "failed" : isPassed ? "passed" : "skipped", file });
  }
}

Module._load = function (/** @type {unknown[]} */ ...args) {
  const loaded = load.apply(this, args);
  if (args[0] !== "@jest/test-result") return loaded;
  if (!isAsked) {
    isAsked = true;
    hideQuestion();
    process.on("exit", () => tell("jest", () => ({ tests, folder })));
  }
  const addResult = (/** @type {unknown} */ total, /** @type {unknown} */ result) => {
    loaded.addResult(total, result);
    note(result);
  };
  return { ...loaded, addResult, __esModule: true };
};
