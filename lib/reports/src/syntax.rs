//! What XML's and JSON's readers have in common.

use crate::item::Sink;

pub const MAX_DEPTH: usize = 120;
/// In bytes: one tag, one string, or one entry of a JSON report.
pub const MAX_PIECE: usize = 16 * 1024 * 1024;
/// In bytes: the entries that wait for what their report says later.
const MAX_HELD: usize = 128 * 1024 * 1024;

pub trait Syntax {
    /// Reads as far as whole tokens go.
    fn read(&mut self, text: &str, sink: Sink) -> Result<Step, String>;

    /// `None` until the document has shown that it is a report.
    fn format(&self) -> Option<&'static str>;

    /// Whether an output that ends here may have lost a report. `pending` is the token that has not ended.
    fn has_begun(&self, pending: &str) -> bool;
}

/// With the number of bytes that were read.
pub enum Step {
    More(usize),
    Ended(usize),
}

pub fn too_deep() -> String {
    format!("it is nested more than {MAX_DEPTH} deep")
}

pub fn too_long() -> String {
    format!("one piece of it is over {} MiB", MAX_PIECE >> 20)
}

/// Entries that cannot be judged before the report has said more.
pub struct Held<T> {
    entries: Vec<T>,
    bytes: usize,
}

impl<T> Default for Held<T> {
    fn default() -> Held<T> {
        Held { entries: Vec::new(), bytes: 0 }
    }
}

impl<T> Held<T> {
    /// `bytes` is what the entry's texts take.
    pub fn push(&mut self, entry: T, bytes: usize) -> Result<(), String> {
        self.bytes += size_of::<T>() + bytes;
        self.entries.push(entry);
        if self.bytes > MAX_HELD {
            return Err(format!("over {} MiB of it depends on what comes later", MAX_HELD >> 20));
        }
        Ok(())
    }

    pub fn entries(&self) -> &[T] {
        &self.entries
    }

    pub fn take(&mut self) -> Vec<T> {
        std::mem::take(self).entries
    }
}
