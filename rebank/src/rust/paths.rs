//! Where a path that cargo's tools print lies.

use rebank_core::{Out, Owner, Place, Spot};

/// Cargo's paths start at the workspace's root, which lies above ours when it was run inside a member.
pub fn spot(place: Place, out: &Out) -> Spot {
    let spot = Spot::of(place, out);
    if Owner::of(&spot.file) != Owner::Project || out.root().join(&spot.file).exists() {
        return spot;
    }
    let mut workspaces = out.root().ancestors().skip(1).filter(|folder| folder.join("Cargo.toml").is_file());
    let real = workspaces.find_map(|folder| Some(folder.join(place.file)).filter(|file| file.is_file()));
    real.map_or(spot, |file| Spot::in_file(out.path(&file.to_string_lossy()), place))
}
