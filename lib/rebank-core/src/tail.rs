//! The end of an output that no dialect could read, for the record that stands in for it.

use std::collections::VecDeque;
use std::path::Path;

use common::{input, steady, text};

use crate::prefix;

const KEPT: usize = 16 * 1024;
const LINES: usize = 20;
const SHOWN: usize = 1500;

#[derive(Default)]
pub struct Tail(VecDeque<u8>);

impl Tail {
    pub fn add(&mut self, bytes: &[u8]) {
        self.0.extend(&bytes[bytes.len().saturating_sub(KEPT)..]);
        self.0.drain(..self.0.len().saturating_sub(KEPT));
    }

    pub fn is_blank(&mut self) -> bool {
        input::decode(self.0.make_contiguous()).lines().all(|line| text::as_displayed(line).trim().is_empty())
    }

    /// The words and then the last lines, without what changes from run to run, so that the same failure is the same
    /// record.
    pub fn after(&mut self, words: &str, root: &Path) -> String {
        let (root, mut lines) = (format!("{}/", root.display()), Vec::new());
        let kept = input::decode(self.0.make_contiguous());
        for raw in kept.lines().rev().filter(|line| !line.trim().is_empty()).take(LINES) {
            let line = text::as_displayed(raw);
            let line = prefix::without_timestamp(line.trim_end());
            lines.push(
                steady::scrub(&if root == "//" { line.to_owned() } else { line.replace(&root, "") }).into_owned(),
            );
        }
        lines.reverse();
        match text::tail(&lines.join("\n"), SHOWN) {
            "" => words.to_owned(),
            tail => format!("{words}:\n{tail}"),
        }
    }
}
