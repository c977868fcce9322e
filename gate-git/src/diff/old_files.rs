//! The whole old version of each file of a diff. It is known by the id in the diff's `index` line.

use std::path::Path;

use super::edits::apply;
use super::parse::FileDiff;

/// Most diffs end at the files on disk, and then git need not be started.
pub fn find(files: &[FileDiff], dir: &Path) -> Vec<Option<String>> {
    let dir = dir.canonicalize().unwrap_or_else(|_| dir.to_owned());
    let top = common::paths::repository_around(&dir);
    let mut found: Vec<_> = files.iter().map(|file| from_disk(file, top.unwrap_or(&dir))).collect();
    let lacking = found.iter_mut().zip(files).filter(|(text, _)| text.is_none() && top.is_some());
    let (texts, ids): (Vec<_>, Vec<String>) =
        lacking.filter_map(|(text, file)| Some((text, file.old_blob?.to_owned()))).unzip();
    // Where git cannot answer, the hunks are judged by themselves, as outside a repository.
    for (text, blob) in texts.into_iter().zip(tree::blobs_near(&dir, &ids).unwrap_or_default()) {
        *text = blob;
    }
    found
}

fn from_disk(file: &FileDiff, top: &Path) -> Option<String> {
    let (id, path) = (file.old_blob?, top.join(&file.path));
    path.symlink_metadata().ok().filter(|facts| facts.is_file() && facts.len() <= tree::MAX_TEXT)?;
    let undone = file.hunks.iter().map(|hunk| (hunk.new_start, &hunk.after[..], &hunk.before[..]));
    let old = apply(undone, &std::fs::read_to_string(path).ok()?)?;
    let mut blob = sha1_smol::Sha1::from(format!("blob {}\0", old.len()));
    blob.update(old.as_bytes());
    // Git reads such a file as binary, or without its byte order mark.
    let is_plain = !tree::is_binary(old.as_bytes()) && !old.starts_with('\u{feff}');
    (is_plain && blob.digest().to_string().starts_with(id)).then_some(old)
}
