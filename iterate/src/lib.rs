//! The fix-it loop: rules, journal, runner and agent hooks.
