//! The one engine behind the runner, the steps, the hook and the MCP server.

mod backlog;
mod checking;
mod evidence;
mod fingerprint;
mod honesty;
mod log_file;
mod open_loop;
mod opening;
mod own_output;
mod settling;
mod steps;
mod task_list;
mod tolerance;
mod trees;
mod upkeep;
mod validate;
mod work;

pub(crate) use log_file::LogFile;
pub use open_loop::Loop;
pub(crate) use opening::no_loop;
pub use opening::{Opening, Standing};
pub(crate) use upkeep::{CANCEL_REQUEST, cancel, prune, restore_from, stray_saves};
