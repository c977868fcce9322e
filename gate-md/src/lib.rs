//! Checks markdown documents against rules.
