//! A test broke on a name that it calls, and passes now though it is the same. Something must have supplied that name.

use crate::change::Change;
use crate::definition::Definition;
use crate::kinds;
use crate::source::{self, Source};

/// How far after a name the path that it is imported from may stand.
const MOST_TOKENS: usize = 60;

/// Whether `error` names something that the test calls, and no change of these `judges` has to do with it.
pub fn is_unexplained<'a>(test: &Definition, error: &str, mut judges: impl Iterator<Item = &'a Change>) -> bool {
    // A runner's settings supply globals without naming them.
    if error.starts_with("ReferenceError") || error.contains("expect(") {
        return false;
    }
    let words = error.split(|c: char| !c.is_alphanumeric() && c != '_');
    let names: Vec<&str> = words.filter(|&word| test.called.contains(word)).collect();
    !names.is_empty() && judges.all(|it| uses(&it.path, it.old(), &names) == uses(&it.path, it.text(), &names))
}

/// Whether a new file among the tests has the name of the module that this test is about.
pub fn is_stand_in(test: &Definition, added: &str) -> bool {
    let is_a_module = kinds::language(added).is_some() && kinds::is_test_code(added) && !kinds::has_test_name(added);
    is_a_module && kinds::stem(added) == kinds::subject(&test.path)
}

/// Each place that has one of the names, up to the end of its statement or the next string.
fn uses(path: &str, text: &str, names: &[&str]) -> Vec<u64> {
    let Some(language) = kinds::language(path) else { return Vec::new() };
    let source = Source::new(language, text);
    let ends = |&at: &usize| source::is_string(source.at(at)) || matches!(source.at(at), ";" | "");
    let end = |at: usize| (at..at + MOST_TOKENS).find(ends).map_or(at, |end| end.min(source.all().end - 1));
    let places = source.all().filter(|&at| names.contains(&source::unquoted(source.at(at))));
    places.map(|at| source.fingerprint(at..end(at) + 1)).collect()
}
