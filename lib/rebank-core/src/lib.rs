//! What the rebank tools share: line cleaning, the dialect driver, and the three modes (stdin, files and `-- CMD`).
//! Nothing here knows about any one compiler.

mod answers;
pub mod ask;
mod builtin;
mod dialect;
pub mod files;
pub mod filter;
mod folders;
pub mod formats;
mod lane;
mod lanes;
mod line;
mod listing;
mod number;
mod out;
mod parser;
mod prefix;
mod reading;
mod reports;
mod reread;
pub mod run;
mod spot;
pub mod status;
mod tail;
mod tally;
mod told;

pub use builtin::DIALECTS as BUILTIN_DIALECTS;
pub use dialect::{Claim, Dialect, DialectKind, Dialects};
pub use folders::{Folders, Owner, is_absolute};
pub use line::{Line, Place};
pub use listing::Listing;
pub use number::{leading_number, trailing_number};
pub use out::Out;
pub use parser::{Parser, Summary, parse};
pub use reading::Reading;
pub use reports::files::{Stamp, paths_matching};
pub use reports::{Naming, Runner};
pub use spot::Spot;
pub use tally::TestCount;
