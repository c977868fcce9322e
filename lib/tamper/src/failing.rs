//! Which test a failure's id names. Every runner spells ids in its own way:
//!
//! ```text
//! tests/test_cart.py::TestCart::test_total[2]     test_total (tests.test_cart.TestCart.test_total)
//! cart › adds 2 items                             src/cart.test.ts > cart > adds 2 items
//! Tests\CartTest::testTotal with data set #1      cart::tests::total          TestTotal/two_items
//! ```

use common::Record;

use crate::kinds;
use crate::source::Language;
use crate::suite::{Function, Suite};

/// Whether one of the records is a failure of this test, which was in the file at `path`.
pub fn includes(records: &[Record], path: &str, suite: &Suite, test: &Function) -> bool {
    let lines = test.line..=suite.source.line(test.block.end);
    records.iter().any(|record| {
        let Some((id, _)) = record.failed_test() else { return false };
        let file = record.file.as_deref().unwrap_or_default();
        let is_here = same_file(file, path);
        if is_here && record.line.is_some_and(|line| lines.contains(&line)) {
            return true;
        }
        let is_named = match suite.source.language {
            _ if test.name.is_empty() => false,
            Language::JavaScript => has_title(id, test),
            Language::Php if test.name.contains(' ') => has_title(id, test),
            language => id.contains(test.name) && has_name(id, path, language, test),
        };
        is_named && (is_here || !kinds::has_test_name(file)) && file_in(id).is_none_or(|file| same_file(file, path))
    })
}

/// A runner in a subfolder prints paths from there.
fn same_file(printed: &str, path: &str) -> bool {
    let printed = printed.trim_start_matches("./");
    !printed.is_empty() && path.strip_suffix(printed).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

fn file_in(id: &str) -> Option<&str> {
    let first = id.split_once("::").or(id.split_once(" > ")).or(id.split_once(" › "))?.0;
    (kinds::language(first).is_some() && kinds::is_test_code(first)).then_some(first)
}

fn has_name(id: &str, path: &str, language: Language, test: &Function) -> bool {
    let id = id.split(" with data set").next().unwrap_or(id);
    let id = id.rfind(".py::").map_or(id, |at| &id[at + ".py::".len()..]);
    let id = id.split('[').next().unwrap_or(id);
    let words: Vec<&str> =
        id.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    let Some(at) = words.iter().rposition(|&word| word == test.name) else { return false };
    match language {
        Language::Rust => {
            let module = match kinds::stem(path) {
                "mod" => kinds::name(kinds::folder(path)),
                stem => stem,
            };
            let outer = words[..at].strip_suffix(&test.scope[..]);
            outer.is_some_and(|outer| {
                outer.last().is_none_or(|&last| last == module || matches!(module, "lib" | "main"))
            })
        }
        _ => test.scope.last().is_none_or(|class| words.contains(class) || words.len() == 1),
    }
}

fn has_title(id: &str, test: &Function) -> bool {
    let is_in_group = test.scope.last().is_none_or(|group| id.contains(fixed_part(group)) || !id.contains(['›', '>']));
    let fixed = fixed_part(test.name);
    let is_named = match id.strip_suffix(test.name) {
        Some(before) => {
            before.is_empty() || before.ends_with("> ") || before.ends_with("› ") || follows_group(before, test)
        }
        None => fixed.len() < test.name.len() && !fixed.trim().is_empty() && id.contains(fixed),
    };
    is_named && is_in_group
}

/// mocha joins the titles with spaces alone.
fn follows_group(before: &str, test: &Function) -> bool {
    before.ends_with(' ') && test.scope.last().is_none_or(|group| before.contains(fixed_part(group)))
}

/// The longest piece of a title that is the same for each of its cases: `adds ` of `adds %d and ${b}`.
fn fixed_part(title: &str) -> &str {
    let mut pieces = title.split(['%', '$', '\\']);
    let first = pieces.next().unwrap_or_default();
    let after_placeholders = pieces.map(|piece| piece.find([' ', '}']).map_or("", |end| &piece[end + 1..]));
    after_placeholders.chain([first]).max_by_key(|piece| piece.len()).unwrap_or(first)
}
