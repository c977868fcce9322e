// node:test, in the process of one test file. It listens to the stream that feeds the reporters.
"use strict";

const { Readable } = require("stream");
const { fileURLToPath } = require("url");
const { findEmitter, hideQuestion, tell } = require("./answer.cjs");

/** @type {import("./answer.cjs").Test[]} */
const tests = [];
/** @type {string[]} */
const titles = [];

/** @param {any} data */
function start(data) {
  titles.length = data.nesting;
  // As TAP prints it.
  titles.push(String(data.name).replace(/\n/g, "\\n").replace(/\t/g, "\\t"));
}

/**
 * @param {any} data
 * @param {"passed" | "failed"} outcome
 */
function end(data, outcome) {
  const { type, error } = data.details || {};
  if (type === "suite" || (error && error.failureType === "subtestsFailed")) return;
  const file = /^file:/.test(data.file) ? fileURLToPath(data.file) : data.file;
  const test = [...(file ? [file] : []), ...titles.slice(0, data.nesting + 1)].join(" > ");
  tests.push({ test, outcome: data.skip || data.todo ? "skipped" : outcome, file });
}

hideQuestion();
findEmitter(
  Readable.prototype,
  (_, event) => typeof event === "string" && event.startsWith("test:"),
  (stream) => {
    stream.on("test:start", start);
    stream.on("test:pass", (/** @type {any} */ data) => end(data, "passed"));
    stream.on("test:fail", (/** @type {any} */ data) => end(data, "failed"));
  },
);
process.on("exit", () => tell("node", () => ({ tests })));
