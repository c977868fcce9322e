//! What every backpressure tool shares: the record and gate lines, exit codes, the command line, bounded reading,
//! whole-line writing, child processes and state files. Nothing here knows about any one tool.

pub mod child;
pub mod cli;
pub mod clock;
pub mod collector;
pub mod exit;
pub mod foreign;
pub mod gate;
pub mod glob;
pub mod hash;
pub mod inert;
pub mod input;
pub mod outcome;
pub mod output;
pub mod paths;
pub mod random;
mod ready;
pub mod record;
pub mod signals;
pub mod state;
pub mod steady;
pub mod stream;
pub mod temp;
pub mod text;

pub use exit::Exit;
pub use record::{Record, Severity, code};
