//! Formats that many tools share. They are asked last, since each language's own dialect knows its lines better.

mod c_driver;
mod gnu;
mod json;
mod shellcheck;

use rebank_core::DialectKind;

pub const DIALECTS: &[DialectKind] = &[
    DialectKind::of::<shellcheck::Shellcheck>("shellcheck"),
    DialectKind::of::<c_driver::CDriver>("C driver"),
    DialectKind::of::<gnu::Gnu>("file:line:column"),
];
