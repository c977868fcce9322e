//! The one reader of task lists. All but `cli` is pure: `markdown` and `listed` read a list, `order` picks the next
//! task, and `follow` finds each task again in a later version.

mod asides;
mod cli;
mod data;
mod follow;
mod listed;
mod markdown;
mod order;
mod read;
mod task;
mod verdict;

pub use cli::TOOL;
pub use follow::{Fate, Slip, follow, rewordings, slips};
pub use markdown::in_document;
pub use order::next;
pub use read::{USUAL_PLACES, is_data_list, read, read_plan};
pub use task::{State, Task};
pub use verdict::{findings, open_task};
