//! Lines of the project's files. Tool output can name any path, so nothing outside the project is read.

use std::collections::HashMap;
use std::path::Path;

use common::{Record, paths};

/// Reads each file once.
pub(crate) struct Sources<'a> {
    root: &'a Path,
    files: HashMap<&'a str, Vec<String>>,
}

impl<'a> Sources<'a> {
    pub fn under(root: &'a Path) -> Sources<'a> {
        Sources { root, files: HashMap::new() }
    }

    /// In characters. Go's tools count bytes, and a record keeps its tool's column.
    pub fn column(&mut self, record: &'a Record) -> Option<u32> {
        let column = record.column?;
        let Some(line) = counts_bytes(record).then(|| self.line(record)).flatten() else { return Some(column) };
        let before = &line[..line.floor_char_boundary((column as usize).saturating_sub(1))];
        Some(column - (before.len() - before.chars().count()) as u32)
    }

    pub fn byte_column(&mut self, record: &'a Record) -> Option<usize> {
        let column = record.column? as usize;
        let line = (!counts_bytes(record)).then(|| self.line(record)).flatten().unwrap_or_default();
        Some(column + line.chars().take(column.saturating_sub(1)).map(|c| c.len_utf8() - 1).sum::<usize>())
    }

    pub fn line(&mut self, record: &'a Record) -> Option<&str> {
        let (file, index) = (record.file.as_deref()?, record.line?.checked_sub(1)?);
        let read = || paths::source_text(self.root, file).unwrap_or_default().lines().map(str::to_owned).collect();
        self.files.entry(file).or_insert_with(read).get(index as usize).map(String::as_str)
    }
}

fn counts_bytes(record: &Record) -> bool {
    record.file.as_deref().is_some_and(|file| file.ends_with(".go"))
}
