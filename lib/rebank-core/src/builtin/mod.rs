//! The dialects that every filter has, since any checker may be run by a shell, by make or by npm, and beside our own
//! tools.

mod make;
mod npm;
mod ours;
mod shell;
pub mod workspace;

use crate::DialectKind;

pub const DIALECTS: &[DialectKind] = &[
    DialectKind::of::<ours::Ours>("records"),
    DialectKind::of::<shell::Shell>("shell"),
    DialectKind::of::<make::Make>("make"),
    DialectKind::of::<npm::Npm>("npm"),
];
