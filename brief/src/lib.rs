//! Writes records as short text for an agent or a person, and in CI formats.
