//! The dialects that every filter has, since any checker may be run by a shell, by make, by npm or by pre-commit, and beside our own
//! tools.

mod make;
mod npm;
mod ours;
mod pre_commit;
mod shell;
pub mod workspace;

use crate::DialectKind;

/// Where in `DIALECTS` those are that speak for a checker which they ran, and whose lines do not show that it is known.
pub const WRAPPERS: std::ops::Range<usize> = 1..DIALECTS.len();

pub const DIALECTS: &[DialectKind] = &[
    DialectKind::of::<ours::Ours>("records"),
    DialectKind::of::<shell::Shell>("shell"),
    DialectKind::of::<make::Make>("make"),
    DialectKind::of::<npm::Npm>("npm"),
    DialectKind::of::<pre_commit::PreCommit>("pre-commit"),
];
