//! Go's tools.

mod ask;
mod build;
mod crash;
mod gotestsum;
mod package;
mod reported;
mod test;

use rebank_core::DialectKind;

pub use ask::ask;

pub const DIALECTS: &[DialectKind] =
    &[DialectKind::of::<build::Build>("go build"), DialectKind::of::<gotestsum::MaybeWrapped>("go test")];
