// vitest. It hands itself to each reporter, and its state holds every result when it exits.
"use strict";

const { realpathSync } = require("fs");
const { pathToFileURL } = require("url");
const { hideQuestion, tell } = require("./answer.cjs");

/** @type {any} */
const Module = require("module");
const { runMain } = Module;
/** @type {any} */
let vitest;

/**
 * @param {any} task
 * @param {string} test
 * @param {string} file
 * @returns {import("./answer.cjs").Test[]}
 */
function testsOf(task, test, file) {
  if (task.tasks) return task.tasks.flatMap((/** @type {any} */ it) => testsOf(it, `${test} > ${it.name}`, file));
  const { state } = task.result || {};
  const isPassed = state === "pass" && !task.fails;
  const outcome = state === "fail" ? "failed" : isPassed ? "passed" : "skipped";
  return [{ test: test.split("\n")[0].trim(), outcome, file }];
}

function gather() {
  /** @type {any[]} */
  const files = vitest.state.getFiles();
  const head = (/** @type {any} */ file) => (file.projectName ? `${file.projectName} > ` : "") + file.filepath;
  return { tests: files.flatMap((file) => testsOf(file, head(file), file.filepath)) };
}

/** @param {any} instance */
function found(instance) {
  if (vitest) return;
  vitest = instance;
  hideQuestion();
  process.on("exit", () => tell("vitest", gather));
}

/** @param {string} name */
async function hookReporters(name) {
  const path = Module.createRequire(realpathSync(process.argv[1])).resolve(name);
  const { ReportersMap } = await import(pathToFileURL(path).href);
  for (const { prototype } of Object.values(ReportersMap)) {
    const { onInit } = prototype;
    prototype.onInit = function (/** @type {unknown[]} */ ...args) {
      found(args[0]);
      return onInit && onInit.apply(this, args);
    };
  }
}

// Its modules can only be imported, so its start waits for that. Where the reporters are depends on its version.
Module.runMain = (/** @type {unknown[]} */ ...args) => {
  const start = () => process.nextTick(() => runMain(...args));
  hookReporters("vitest/node")
    .catch(() => hookReporters("vitest/reporters"))
    .then(start, start);
};
