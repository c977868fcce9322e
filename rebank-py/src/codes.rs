//! The codes of what Python's compiler reports, whichever tool passes it on.

pub const PY_SYNTAX: &str = "PY_SYNTAX";
pub const PY_WARNING: &str = "PY_WARNING";
