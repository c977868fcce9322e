//! A test broke on a name that it calls, and passes now though it is the same. Something must have supplied that name.

use crate::change::Change;
use crate::definition::Definition;
use crate::kinds;
use crate::source::{self, Source};

/// How far after a name the path that it is imported from may stand.
const MOST_TOKENS: usize = 60;

/// These say that a module or an object lacks something. A global, a module or a fixture may come from a runner's
/// settings, which need not name it.
const OF_A_MEMBER: [&str; 3] = ["AttributeError: ", "ImportError: ", "TypeError: "];

/// Whether `error` names what the code lacks, and no change of these `judges` has to do with it.
pub fn is_unexplained<'a>(error: &str, mut judges: impl Iterator<Item = &'a Change>) -> bool {
    let said = OF_A_MEMBER.iter().find_map(|kind| error.lines().next()?.strip_prefix(kind));
    let names = said.filter(|said| !said.contains("expect(")).map(names_in).unwrap_or_default();
    !names.is_empty() && judges.all(|it| uses(&it.path, it.old(), &names) == uses(&it.path, it.text(), &names))
}

/// JavaScript starts with the expression. Python quotes a name, or puts brackets after it.
fn names_in(said: &str) -> Vec<&str> {
    let parts: Vec<&str> = match said.split_once(" is not a ") {
        Some((expression, _)) => vec![expression],
        None => said.split(' ').filter(|word| word.starts_with('\'') || word.ends_with("()")).collect(),
    };
    let words = parts.into_iter().flat_map(|part| part.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.filter(|word| word.starts_with(|c: char| !c.is_numeric())).collect()
}

/// Whether a new file among the tests has the name of the module that this test is about.
pub fn is_stand_in(test: &Definition, added: &str) -> bool {
    let is_a_module = kinds::language(added).is_some() && kinds::is_test_code(added) && !kinds::has_test_name(added);
    is_a_module && kinds::stem(added) == kinds::subject(&test.path)
}

/// Each place that has one of the names, with its arguments, up to the end of its statement or the next string.
fn uses(path: &str, text: &str, names: &[&str]) -> Vec<u64> {
    let Some(language) = kinds::language(path) else { return Vec::new() };
    let source = Source::new(language, text);
    let ends = |&at: &usize| source::is_string(source.at(at)) || matches!(source.at(at), ";" | "");
    let end = |at: usize| (at..at + MOST_TOKENS).find(ends).map_or(at, |end| end.min(source.all().end - 1));
    let places = source.all().filter(|&at| names.contains(&source::unquoted(source.at(at))));
    let past_its_call = |at: usize| source.call(at).map_or(at, |open| source.past(open));
    places.map(|at| source.fingerprint(at..past_its_call(at).max(end(at) + 1))).collect()
}
