//! Scratch copies: a tree laid out outside the project, with its installed dependencies usable.
