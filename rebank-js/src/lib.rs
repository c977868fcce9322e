//! Turns the output of JavaScript runtimes, linters and test runners into records.
