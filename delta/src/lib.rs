//! Compares an attempt's errors with those of earlier attempts.
