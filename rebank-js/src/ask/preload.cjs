// Every node under the command loads this. Only a test runner goes any further.
"use strict";

/** @type {[RegExp, string][]} */
const RUNNERS = [
  [/\/(jest(\.js)?|(react-scripts|craco(\/dist)?)\/scripts\/test\.js)$/, "./jest.cjs"],
  [/\/vitest(\.mjs|\/dist\/cli\.m?js)?$/, "./vitest.cjs"],
  [/\/(_?mocha(\.js)?|mocha\/lib\/cli\/cli\.c?js)$/, "./mocha.cjs"],
];

if (process.env.BACKPRESSURE_ANSWERS) {
  // `node --test` gives each file a process of its own, unless it is told not to.
  const runsNodeTests = process.env.NODE_TEST_CONTEXT || /test-isolation[= ]none/.test(process.execArgv.join(" "));
  const [, hook] = RUNNERS.find(([path]) => path.test(process.argv[1] || "")) || [];
  try {
    if (runsNodeTests) require("./node.cjs");
    else if (hook) require(hook);
  } catch {
    // A runner that we cannot hook still runs, and its outcomes are unknown.
  }
}
