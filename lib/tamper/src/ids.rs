//! Which test an id names. Every runner spells ids in its own way:
//!
//! ```text
//! tests/test_cart.py::TestCart::test_total[2]     test_total (tests.test_cart.TestCart.test_total)
//! cart › adds 2 items                             src/cart.test.ts > cart > adds 2 items
//! Tests\CartTest::testTotal with data set #1      cart::tests::total          TestTotal/two_items
//! ```

use std::ops::RangeInclusive;

use common::Record;
use common::outcome::file_in_id;

use crate::kinds;
use crate::source::Language;

/// A test as its file spells it.
pub struct Spelling<'a> {
    pub path: &'a str,
    pub language: Language,
    /// The groups around it, from the outermost.
    pub scope: &'a [&'a str],
    pub name: &'a str,
}

impl Spelling<'_> {
    /// Whether the record is a failure of this test, which stands on `lines`.
    pub fn failed_in(&self, record: &Record, lines: &RangeInclusive<u32>) -> bool {
        let Some(id) = record.test_id() else { return false };
        let file = record.file.as_deref().unwrap_or_default();
        let is_here = same_file(file, self.path);
        let is_inside = is_here && record.line.is_some_and(|line| lines.contains(&line));
        is_inside || ((is_here || !kinds::has_test_name(file)) && self.is_named_by(id))
    }

    pub fn is_named_by(&self, id: &str) -> bool {
        let is_named = match self.language {
            _ if self.name.is_empty() => false,
            Language::JavaScript => self.has_title(id),
            Language::Php if self.name.contains(' ') => self.has_title(id),
            _ => id.contains(self.name) && self.has_name(id),
        };
        is_named && file_in_id(id).filter(|file| kinds::is_test_code(file)).is_none_or(|it| same_file(it, self.path))
    }

    fn has_name(&self, id: &str) -> bool {
        let id = id.split(" with data set").next().unwrap_or(id);
        let id = id.rfind(".py::").map_or(id, |at| &id[at + ".py::".len()..]);
        let id = id.split('[').next().unwrap_or(id);
        let words: Vec<&str> =
            id.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
        let Some(at) = words.iter().rposition(|&word| word == self.name) else { return false };
        if self.language != Language::Rust {
            return self.scope.last().is_none_or(|class| words.contains(class) || words.len() == 1);
        }
        let module = match kinds::stem(self.path) {
            "mod" => kinds::name(kinds::folder(self.path)),
            stem => stem,
        };
        let outer = words[..at].strip_suffix(self.scope);
        outer.is_some_and(|outer| outer.last().is_none_or(|&last| last == module || matches!(module, "lib" | "main")))
    }

    fn has_title(&self, id: &str) -> bool {
        let is_in_group = |text: &str| self.scope.last().is_none_or(|group| text.contains(fixed_part(group)));
        let is_named = match id.strip_suffix(self.name) {
            Some("") => true,
            Some(before) if before.ends_with("> ") || before.ends_with("› ") => true,
            // mocha joins the titles with spaces alone.
            Some(before) => before.ends_with(' ') && is_in_group(before),
            None => {
                let fixed = fixed_part(self.name);
                fixed.len() < self.name.len() && !fixed.trim().is_empty() && id.contains(fixed)
            }
        };
        is_named && (is_in_group(id) || !id.contains(['›', '>']))
    }
}

/// A runner in a subfolder prints paths from there.
pub fn same_file(printed: &str, path: &str) -> bool {
    let printed = printed.trim_start_matches("./");
    !printed.is_empty() && path.strip_suffix(printed).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// The longest piece of a title that is the same for each of its cases: `adds ` of `adds %d and ${b}`.
fn fixed_part(title: &str) -> &str {
    let mut pieces = title.split(['%', '$', '\\']);
    let first = pieces.next().unwrap_or_default();
    let after_placeholders = pieces.map(|piece| piece.find([' ', '}']).map_or("", |end| &piece[end + 1..]));
    after_placeholders.chain([first]).max_by_key(|piece| piece.len()).unwrap_or(first)
}
