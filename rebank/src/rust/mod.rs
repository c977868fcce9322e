//! Rust's tools.

mod cargo;
mod libtest;
mod lints;
mod nextest;
mod panic;
mod rustc;
mod rustfmt;

use rebank_core::{DialectKind, Out, Owner, Place, Spot};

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

/// Cargo's paths start at the workspace's root, which lies above ours when it was run inside a member.
fn spot(place: Place, out: &Out) -> Spot {
    let spot = Spot::of(place, out);
    if Owner::of(&spot.file) != Owner::Project || out.root().join(&spot.file).exists() {
        return spot;
    }
    let mut workspaces = out.root().ancestors().skip(1).filter(|folder| folder.join("Cargo.toml").is_file());
    let real = workspaces.find_map(|folder| Some(folder.join(place.file)).filter(|file| file.is_file()));
    real.map_or(spot, |file| Spot::in_file(out.path(&file.to_string_lossy()), place))
}
