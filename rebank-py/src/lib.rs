//! Turns the output of Python, its linters and its test runners into records.
