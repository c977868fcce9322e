//! Decides from a delta report whether to fix, retry, stop or call a human.
