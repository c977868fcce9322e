//! A hash that is the same in every release and on every machine, since fingerprints are stored. It is 64-bit FNV-1a,
//! and no defence against someone who sets out to make a collision.

/// Hashes the parts, keeping their boundaries: `["ab", "c"]` differs from `["a", "bc"]`.
pub fn of_parts<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> u64 {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    parts.into_iter().fold(0xcbf2_9ce4_8422_2325, |hash, part| step(part.as_ref().iter().fold(hash, step), &0xff))
}

pub fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}
