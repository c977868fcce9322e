//! What a long journal folds to, kept beside it, so that a step need not read every turn again. It holds only for this
//! very program and for the journal's file as we left it; otherwise the journal is read.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use common::{hash, state};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Journal, stamp_of};

/// A shorter journal is read as fast.
const WORTHWHILE: u64 = 256 * 1024;

impl Journal {
    /// A failure only costs time.
    pub fn keep_folded(&self, folded: &impl Serialize) {
        let is_as_left =
            self.torn.is_empty() && self.ends_with_line_feed && stamp_of(&self.path).ok() == Some(self.stamp);
        let text = (is_as_left && self.length >= WORTHWHILE).then(|| serde_json::to_string(&(&self.seal, folded)));
        if let Some((text, seal)) =
            text.and_then(Result::ok).and_then(|text| seal_of(&self.path, &text).map(|seal| (text, seal)))
        {
            let _ = state::write_atomically(&place(&self.path), format!("{seal}\n{text}").as_bytes());
        }
    }

    pub fn read_folded<T: DeserializeOwned>(path: &Path) -> Option<(T, Journal)> {
        let (stamp, kept) = (stamp_of(path).ok()?, fs::read_to_string(place(path)).ok()?);
        let (_, text) =
            kept.split_once('\n').filter(|&(seal, text)| seal_of(path, text).is_some_and(|it| it == seal))?;
        let (seal, folded) = serde_json::from_str(text).ok()?;
        Some((
            folded,
            Journal {
                path: path.to_owned(),
                seal,
                length: stamp.1,
                torn: Vec::new(),
                ends_with_line_feed: true,
                stamp,
            },
        ))
    }
}

fn place(journal: &Path) -> PathBuf {
    journal.with_extension("folded")
}

/// No edit of a file leaves its time of change as it was.
fn seal_of(journal: &Path, text: &str) -> Option<String> {
    let stamp = |file: &Path| {
        fs::metadata(file).ok().map(|it| format!("{:?}", (it.ino(), it.size(), it.ctime(), it.ctime_nsec())))
    };
    Some(hash::hex(hash::of_parts([&stamp(journal)?, &stamp(&std::env::current_exe().ok()?)?, text])))
}
