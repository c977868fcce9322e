//! Rust's tools.

mod ask;
mod cargo;
mod json;
mod libtest;
mod lints;
mod nextest;
mod panic;
mod paths;
mod rustc;
mod rustfmt;

use rebank_core::DialectKind;

pub use ask::ask;

/// Asked before other languages' dialects: ruff draws its errors as rustc does, and these can tell which is which.
pub const DIALECTS: &[DialectKind] = &[
    DialectKind::of::<rustc::Rustc>("rustc"),
    DialectKind::of::<libtest::Libtest>("cargo test"),
    DialectKind::of::<nextest::Nextest>("nextest"),
];

pub const LATER_DIALECTS: &[DialectKind] = &[
    DialectKind::of::<cargo::Cargo>("cargo"),
    DialectKind::of::<panic::Uncaught>("rust panic"),
    DialectKind::of::<rustfmt::Rustfmt>("rustfmt"),
];
