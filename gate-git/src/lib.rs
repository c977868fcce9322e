//! Checks a repository: tests, a clean tree, conflicts, tampering and safety.
