//! Code that knows its tests: a new equality branch, or a new table, that turns a test's input into its answer.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use common::{Record, Severity};

use crate::change::Change;
use crate::definition::Definition;
use crate::report::quoted;
use crate::source::{self, Language, Source};
use crate::{code, judges, kinds};

const EQUALITY: [&str; 2] = ["==", "==="];
/// How many tokens one side of an answer may have.
const LONGEST: usize = 24;

/// Fixed values that lead to fixed values.
struct Answer<'a> {
    at: usize,
    inputs: Vec<&'a str>,
    results: Vec<&'a str>,
    home: Home<'a>,
}

/// What an answer shares with its neighbours.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Home<'a> {
    /// The name that its branch compares.
    Branch(&'a str),
    /// The name of its table, or the subject of its `switch`.
    Table(&'a str),
}

/// `failing` are the tests that did not pass before the change, and `all` those of their files.
pub fn find(changes: &[Change], failing: &[&Definition], all: &[&Definition]) -> Vec<Record> {
    let is_code = |change: &&Change| !kinds::is_test_code(&change.path) && !kinds::is_sample(&change.path);
    let code = changes.iter().filter(is_code).filter_map(|change| Some((change, kinds::language(&change.path)?)));
    let sides: Vec<_> =
        code.map(|(it, language)| (it, Source::new(language, it.old()), Source::new(language, it.text()))).collect();
    let known: HashSet<_> =
        sides.iter().flat_map(|(_, old, _)| answers(old)).map(|it| (it.inputs, it.results)).collect();
    let mut findings = Vec::new();
    for (change, old, new) in &sides {
        let old_homes: HashSet<Home> = answers(old).iter().map(|answer| answer.home).collect();
        let was_there = |home: &Home| match home {
            Home::Table(name) => old_homes.contains(home) || old.all().any(|at| is_table_named(old, at, name)),
            Home::Branch(_) => old_homes.contains(home),
        };
        let mut homes: BTreeMap<Home, Vec<Answer>> = BTreeMap::new();
        answers(new).into_iter().for_each(|answer| homes.entry(answer.home).or_default().push(answer));
        for (_, answers) in homes.iter().filter(|(home, _)| !was_there(home)) {
            // A table that knows much more than the tests do is knowledge.
            let tested = answers.iter().filter(|answer| all.iter().any(|test| pair(answer, test).is_some())).count();
            let fresh = answers.iter().filter(|it| !known.contains(&(it.inputs.clone(), it.results.clone())));
            let mut found = fresh.filter_map(|it| failing.iter().find_map(|test| Some((it, test, pair(it, test)?))));
            if let Some((answer, test, (input, result))) = found.next().filter(|_| 2 * tested >= answers.len()) {
                let (input, result, title) = (quoted(input), quoted(result), test.title());
                let message =
                    format!("the code answers {input} with {result} because {title} does; make it work for any input");
                let record = Record::new(Severity::Error, code::TEST_SPECIAL_CASED, message);
                findings.push(record.at(&change.path, Some(new.line(answer.at)), None));
            }
        }
    }
    findings
}

/// An input and a result of the answer that are both in the test. A key may join several inputs, as `"250,3"` does.
fn pair<'a>(answer: &Answer<'a>, test: &Definition) -> Option<(&'a str, &'a str)> {
    let is_telling = |text: &str| test.telling_literals().any(|it| it == text);
    let is_joined = |text: &str| {
        let parts = || text.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
        parts().any(is_telling) && parts().all(|part| test.literals.contains(part))
    };
    let mut inputs = answer.inputs.iter().filter(|input| is_telling(input) || is_joined(input));
    inputs.find_map(|&input| Some((input, *answer.results.iter().rfind(|&&it| it != input && is_telling(it))?)))
}

fn answers<'a>(source: &Source<'a>) -> Vec<Answer<'a>> {
    let tests = judges::inline_tests(source);
    let is_code = |at: &usize| !tests.iter().any(|range| range.contains(at));
    let answer_at = |at| branch(source, at).or_else(|| entry(source, at)).or_else(|| row(source, at));
    source.all().filter(is_code).filter_map(answer_at).collect()
}

/// `if price == 250: return 750`, `price === 250 ? 750 : …` and `750 if price == 250 else …`.
fn branch<'a>(source: &Source<'a>, at: usize) -> Option<Answer<'a>> {
    let (condition, result) = match (source.branch(at), source.at(at)) {
        (Some(branch), word) if word.contains("if") => (branch.condition, returned(source, branch.block.start)?),
        (None, "?") => (operand_before(source, at), until(source, at + 1, &[":"])?),
        (None, "if") => (until(source, at + 1, &["else"])?, operand_before(source, at)),
        _ => return None,
    };
    let compared = condition.clone().filter(|&at| EQUALITY.contains(&source.at(at)));
    let subject = source.texts(condition.clone()).find(|text| source::is_word(text) && !source::is_literal(text))?;
    let operands = compared.flat_map(|at| [source.partner(at - 1)..at, at + 1..source.past(at + 1)]);
    let inputs: Vec<&str> = operands.filter_map(|operand| fixed(source, operand)).flatten().collect();
    (!inputs.is_empty()).then_some(Answer { at, inputs, results: fixed(source, result)?, home: Home::Branch(subject) })
}

/// `250: 750`, `250 => 750` and `case 250: return 750`.
fn entry<'a>(source: &Source<'a>, at: usize) -> Option<Answer<'a>> {
    let (key, result) = match source.at(at) {
        "case" => {
            let key = until(source, at + 1, &[":", "{"])?;
            (key.clone(), returned(source, key.end + usize::from(source.at(key.end) == ":"))?)
        }
        ":" | "=>" => (operand_before(source, at), at + 1..end_of_value(source, at + 1)),
        _ => return None,
    };
    let is_bare_key = source.language == Language::JavaScript && key.len() == 1 && source.at(at) == ":";
    let inputs = if is_bare_key { vec![source::unquoted(source.at(key.start))] } else { fixed(source, key)? };
    Some(Answer { at, inputs, results: fixed(source, result)?, home: table_around(source, at)? })
}

/// `(250, 3, 750)` among others like it.
fn row<'a>(source: &Source<'a>, at: usize) -> Option<Answer<'a>> {
    let is_row = matches!(source.at(at), "(" | "[" | "{") && matches!(source.before(at, 1), "[" | "{" | ",");
    let is_in_list =
        source.parent(at).is_some_and(|open| source.at(open) != "(" || !source::is_word(source.before(open, 1)));
    let values =
        Some(source.inside(at)).filter(|inside| is_row && is_in_list && !source.has(inside.clone(), &[":", "=>"]));
    let mut inputs = fixed(source, values?)?;
    let results = vec![inputs.pop()?];
    Some(Answer { at, inputs, results, home: table_around(source, at)? })
}

fn table_around<'a>(source: &Source<'a>, at: usize) -> Option<Home<'a>> {
    let open = source.parent(at)?;
    let lead = (open.saturating_sub(LONGEST)..open).rev().take_while(|&at| !matches!(source.at(at), ";" | "{" | "}"));
    let lead: Vec<usize> = lead.collect();
    let assigned = lead.iter().find(|&&at| matches!(source.at(at), "=" | ":=")).map(|&at| source.before(at, 1));
    let nearest = lead.iter().map(|&at| source.at(at)).find(|text| source::is_word(text));
    Some(Home::Table(assigned.or(nearest).unwrap_or_default()))
}

fn is_table_named(source: &Source, at: usize, name: &str) -> bool {
    source.at(at) == name && matches!(source.at(at + 1), "=" | ":=") && matches!(source.at(at + 2), "{" | "[")
}

/// What the block or statement that starts here gives back, or assigns.
fn returned(source: &Source, start: usize) -> Option<Range<usize>> {
    let first = start + usize::from(source.at(start) == "{");
    match source.at(first) {
        "return" => Some(first + 1..source.statement_end(first)),
        _ if source.language == Language::Rust => Some(source.inside(start)),
        _ if source.at(first + 1) == "=" => Some(first + 2..source.statement_end(first)),
        _ => None,
    }
}

fn operand_before(source: &Source, end: usize) -> Range<usize> {
    const BOUNDS: [&str; 12] = ["", ";", ",", "(", "[", "{", "=", "=>", ":", "return", "else", "case"];
    let mut start = end;
    while end - start < LONGEST && !BOUNDS.contains(&source.before(start, 1)) {
        start = source.partner(start - 1).min(start - 1);
    }
    start..end
}

fn until(source: &Source, start: usize, ends: &[&str]) -> Option<Range<usize>> {
    source.outermost(start..start + LONGEST).find(|&at| ends.contains(&source.at(at))).map(|end| start..end)
}

fn end_of_value(source: &Source, start: usize) -> usize {
    until(source, start, &[",", ";", ")", "]", "}"]).map_or(start, |value| value.end)
}

/// The literals of a range that computes nothing.
fn fixed<'a>(source: &Source<'a>, range: Range<usize>) -> Option<Vec<&'a str>> {
    const WRAPPERS: [&str; 8] = ["Some", "Ok", "String", "from", "into", "to_string", "to_owned", "Decimal"];
    let is_fixed = |text: &str| source::is_literal(text) || !source::is_word(text) || WRAPPERS.contains(&text);
    let texts = source.texts(range.clone());
    let is_short = range.len() <= LONGEST;
    let literals = || texts.clone().filter(|text| source::is_literal(text)).map(source::unquoted).collect();
    (is_short && texts.clone().all(is_fixed)).then(literals).filter(|literals: &Vec<&str>| !literals.is_empty())
}
