//! Turns the output of any known compiler, linter or test runner into records.
