//! Shell commands: where a project keeps them, and what each one runs.

pub mod line;
pub mod make;
pub mod scripts;
pub mod step;
pub mod tools;
pub mod variables;
mod wrappers;
