//! The one engine behind the runner, the steps, the hook and the MCP server.

mod backlog;
mod checking;
mod cleared;
mod evidence;
mod fingerprint;
mod honesty;
pub(crate) mod inbox;
mod log_file;
mod night;
mod open_loop;
mod opening;
pub(crate) mod own_agent;
mod own_output;
pub(crate) mod review;
mod settling;
mod setup;
mod steps;
mod tolerance;
mod trees;
mod upkeep;
mod user_commands;
mod validate;
mod work;

pub(crate) use log_file::LogFile;
pub use open_loop::Loop;
pub(crate) use opening::no_loop;
pub use opening::{Opening, Standing};
pub(crate) use upkeep::{CANCEL_REQUEST, cancel, prune, restore_from, stray_saves};
