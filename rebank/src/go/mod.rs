//! Go's tools.

mod build;
mod crash;
mod package;
mod test;

use rebank_core::DialectKind;

pub const DIALECTS: &[DialectKind] =
    &[DialectKind::of::<build::Build>("go build"), DialectKind::of::<test::GoTest>("go test")];
