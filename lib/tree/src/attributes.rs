//! What git would do to a file between the disk and its store.

use std::collections::HashMap;

use crate::git::{self, Git};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Conversion {
    /// Each attribute that can change more than line ends, with its value.
    pub rewrites: Vec<(Vec<u8>, Vec<u8>)>,
    pub line_ends: bool,
}

/// Only for the paths that an attribute converts. `flags` are those of `git check-attr`.
pub fn conversions(git: &Git, flags: &[&str], paths: &[&[u8]]) -> Result<HashMap<Vec<u8>, Conversion>, String> {
    let mut conversions = HashMap::<_, Conversion>::new();
    if paths.is_empty() {
        return Ok(conversions);
    }
    let output = git.run(&[&["check-attr", "-z", "--stdin", "--all"], flags].concat(), &git::joined(paths))?;
    let fields: Vec<&[u8]> = output.split(|&byte| byte == 0).collect();
    for &[path, name, value] in fields.as_chunks().0 {
        match (name, value) {
            (_, b"unset") => {}
            (b"filter" | b"ident" | b"working-tree-encoding", _) => {
                let rewrites = &mut conversions.entry(path.to_vec()).or_default().rewrites;
                rewrites.push((name.to_vec(), value.to_vec()));
                rewrites.sort();
            }
            (b"text" | b"eol" | b"crlf", _) => conversions.entry(path.to_vec()).or_default().line_ends = true,
            _ => {}
        }
    }
    Ok(conversions)
}
