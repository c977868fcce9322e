// mocha. It listens to the runner, as a reporter does.
"use strict";

const { EventEmitter } = require("events");
const { findEmitter, hideQuestion, tell } = require("./answer.cjs");

/** @type {import("./answer.cjs").Test[]} */
const tests = [];
let hasStarted = false;

/** @param {"passed" | "failed" | "skipped"} outcome */
const note = (outcome) => (/** @type {any} */ test) => {
  // A hook's failure comes as a test's does, and so does an error outside any.
  if (test.type === "hook" || typeof test.titlePath !== "function" || !test.file) return;
  /** @type {string[]} */
  const titles = test.titlePath();
  tests.push({ test: titles.map((title) => title.trim()).join(" ").trim(), outcome, file: test.file });
};

findEmitter(
  EventEmitter.prototype,
  (emitter, event) => event === "start" && Boolean(emitter.suite && emitter.suite.root),
  (runner) => {
    hasStarted = true;
    hideQuestion();
    tell("mocha");
    runner.on("pass", note("passed")).on("fail", note("failed")).on("pending", note("skipped"));
    runner.prependOnceListener("end", () => tell("mocha", () => ({ tests })));
  },
);
process.on("exit", () => {
  // Its interface is global once it has begun to load the test files, and one of those may end the process.
  if (!hasStarted && ("it" in globalThis || "suite" in globalThis)) tell("mocha");
});
