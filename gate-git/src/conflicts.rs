//! Merges that are not finished, and conflict markers in any file, committed or not.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use common::{Record, gate, input};

use crate::repo::{Repo, is_source};

const DETECTED: &str = "Merge conflicts detected";
const OPENING: &str = "<<<<<<<";
/// Markers and fences stand at the start of a line.
const LINE_START: u64 = 64;

pub fn find(repo: &Repo) -> Result<Vec<Record>, String> {
    let (mut findings, mut marked) = (Vec::new(), BTreeSet::new());
    for path in repo.visible()? {
        // A file that cannot be read is named by the snapshot.
        if let Ok(Some(line)) = first_conflict_in(&repo.root().join(OsStr::from_bytes(&path))) {
            findings.push(gate::failure(DETECTED).at(String::from_utf8_lossy(&path), Some(line), None));
            marked.insert(path);
        }
    }
    for path in repo.unmerged()?.difference(&marked) {
        findings.push(gate::failure(DETECTED).at(String::from_utf8_lossy(path), None, None));
    }
    if let Some(operation) = repo.unfinished_operation() {
        let advice = format!("end it with `git {operation} --continue` or `--abort`");
        findings.push(gate::failure(format!("{DETECTED}: `git {operation}` is not finished; {advice}")));
    }
    Ok(findings)
}

fn first_conflict_in(file: &Path) -> io::Result<Option<u32>> {
    let found = fs::symlink_metadata(file)?;
    if !found.is_file() {
        return Ok(None);
    }
    let mut reader = BufReader::new(File::open(file)?);
    if tree::is_binary(reader.fill_buf()?) && !is_source(&file.to_string_lossy()) {
        return Ok(None);
    }
    let is_markdown = file.extension().is_some_and(|extension| extension == "md" || extension == "mdx");
    if found.len() > tree::MAX_TEXT {
        return Ok(first_conflict(std::iter::from_fn(|| start_of_line(&mut reader)), is_markdown));
    }
    let mut bytes = Vec::with_capacity(found.len() as usize);
    reader.read_to_end(&mut bytes)?;
    let text = input::decode(&bytes);
    Ok(text.contains(OPENING).then(|| first_conflict(text.lines(), is_markdown)).flatten())
}

fn start_of_line(reader: &mut impl BufRead) -> Option<String> {
    let mut start = Vec::new();
    reader.take(LINE_START).read_until(b'\n', &mut start).ok()?;
    if *start.last()? != b'\n' {
        reader.skip_until(b'\n').ok()?;
    }
    Some(String::from_utf8_lossy(start.trim_ascii_end()).into_owned())
}

/// The line of the first opening marker that another marker follows. A fence in a document may show a conflict.
fn first_conflict(lines: impl Iterator<Item = impl AsRef<str>>, is_markdown: bool) -> Option<u32> {
    let (mut opened, mut fenced) = (None, false);
    for (line, number) in lines.zip(1..=u32::MAX) {
        let line = line.as_ref();
        let is_marker =
            |marker: &str| line.strip_prefix(marker).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
        if is_markdown && (line.starts_with("```") || line.starts_with("~~~")) {
            fenced = !fenced;
        } else if is_marker(OPENING) && !fenced {
            opened = opened.or(Some(number));
        } else if opened.is_some() && (is_marker("=======") || is_marker(">>>>>>>")) {
            return opened;
        }
    }
    None
}
