//! Scratch copies, with the real tools.
