// What the hooks share: taking the question, and writing the answer.
"use strict";

// Taken early, since a test may mock them.
const { closeSync, openSync, writeSync } = require("fs");
const { parse, stringify } = JSON;

/** @typedef {{test: string, outcome: "passed" | "failed" | "skipped", file?: string}} Test */

const request = parse(process.env.BACKPRESSURE_ANSWERS || "");

/** Gives the user's own environment back, so that a run which a test starts is not asked. */
function hideQuestion() {
  delete process.env.BACKPRESSURE_ANSWERS;
  for (const [name, [ours, theirs]] of Object.entries(request.changed)) {
    const value = process.env[name];
    if (value === ours && theirs === null) delete process.env[name];
    else if (value) process.env[name] = value.replace(ours, () => theirs || "");
  }
}

/**
 * Without tests, it says that a run has started.
 * @param {string} runner
 * @param {() => {tests?: Test[], folder?: string}} gather
 */
function tell(runner, gather = () => ({})) {
  try {
    const answer = { runner, format: runner === "jest" ? undefined : "TAP", ...gather() };
    // Half of a surrogate pair is no text.
    const line = stringify(answer, (_, it) => (typeof it === "string" ? `${Buffer.from(it)}` : it));
    const descriptor = openSync(request.file, "a", 0o600);
    writeSync(descriptor, `${line}\n`);
    closeSync(descriptor);
  } catch {
    // The outcomes are then unknown.
  }
}

/**
 * Calls `found` with the first emitter that `isWanted` picks by one of its events, and then leaves `emit` as it was.
 * @param {any} prototype
 * @param {(emitter: any, event: unknown) => boolean} isWanted
 * @param {(emitter: any) => void} found
 */
function findEmitter(prototype, isWanted, found) {
  const own = Object.getOwnPropertyDescriptor(prototype, "emit");
  let isFound = false;
  /** @type {(this: any, ...args: unknown[]) => boolean} */
  const emit = function (...args) {
    if (!isFound && isWanted(this, args[0])) {
      isFound = true;
      if (prototype.emit === emit && own) Object.defineProperty(prototype, "emit", own);
      else if (prototype.emit === emit) delete prototype.emit;
      found(this);
    }
    return (own ? own.value : Object.getPrototypeOf(prototype).emit).apply(this, args);
  };
  Object.defineProperty(prototype, "emit", { value: emit, writable: true, configurable: true });
}

module.exports = { findEmitter, hideQuestion, tell };
