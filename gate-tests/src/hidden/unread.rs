//! Old errors use up a command's exit status, so a new failure in a format that no dialect reads would leave no trace.
//! What is left to go by is a line that reads like a failure, that the start did not print, and that no record explains.

use std::collections::HashMap;

use common::{Record, hash, steady, text};

const MOST_LINES: usize = 50_000;
const LONGEST_LINE: usize = 300;
/// How much of a message shows that a line is its own.
const TELLING_START: usize = 40;
const WORDS_OF_FAILURE: &str =
    "error fail failed failing failure fatal panic exception violation problem offense issue";
const MARKS_OF_FAILURE: [&str; 5] = ["not ok", "✗", "✘", "✖", "❌"];

/// The lines of an output that read like a failure.
#[derive(Clone, Debug, Default)]
pub struct Alarms(Vec<String>);

impl Alarms {
    pub(super) fn read(&mut self, line: &str) {
        let line = text::cut(line, LONGEST_LINE);
        if self.0.len() < MOST_LINES && is_alarming(&line) {
            self.0.push(line.into_owned());
        }
    }

    pub fn extend(&mut self, other: Alarms) {
        self.0.extend(other.0);
    }

    /// What to keep of the start's. A loop's journal stores these hashes.
    pub fn usual(&self) -> Vec<u64> {
        self.0.iter().map(|line| shape(line)).collect()
    }

    /// The first line that is neither usual nor about one of the records.
    pub fn unexplained<'r>(&self, usual: &[u64], records: impl Iterator<Item = &'r Record> + Clone) -> Option<&str> {
        let mut spare: HashMap<u64, usize> = HashMap::new();
        usual.iter().for_each(|&shape| *spare.entry(shape).or_default() += 1);
        let mut is_usual = |line: &str| spare.get_mut(&shape(line)).filter(|it| **it > 0).map(|it| *it -= 1).is_some();
        let mut unusual = self.0.iter().map(String::as_str).filter(|line| !is_usual(line));
        unusual.find(|line| !records.clone().any(|record| is_about(line, record)))
    }
}

/// How many words of failure the line has, leaving out those beside a 0 or a "no".
fn failures(line: &str) -> usize {
    let words: Vec<&str> = words(line).collect();
    let is_failure = |word: &str| {
        WORDS_OF_FAILURE.split(' ').any(|known| known.eq_ignore_ascii_case(word.trim_end_matches(['s', 'S'])))
    };
    let is_none = |word: &&str| ["0", "no", "No", "without"].contains(word);
    // The count of `1 fail, 0 skip` comes before its word, and that of `errors: 0` after.
    let count_of = |at: usize| {
        let before = words.get(at.wrapping_sub(1));
        let is_count = |word: &&&str| is_none(word) || word.parse::<u64>().is_ok();
        let is_labelled = [':', '='].iter().any(|mark| line.contains(&format!("{}{mark}", words[at])));
        before.filter(|word| !is_labelled && is_count(word)).or(words.get(at + 1))
    };
    (0..words.len()).filter(|&at| is_failure(words[at]) && !count_of(at).is_some_and(is_none)).count()
}

fn is_alarming(line: &str) -> bool {
    // Source that a checker quotes has a gutter.
    let is_excerpt = line.trim_start_matches(|c: char| c.is_ascii_digit() || " >".contains(c)).starts_with(['|', '│']);
    let is_mild = words(line).any(|word| ["warning", "note", "help"].iter().any(|it| it.eq_ignore_ascii_case(word)));
    !is_excerpt
        && (failures(line) > 0
            || MARKS_OF_FAILURE.iter().any(|mark| line.contains(mark))
            || (names_a_line(line) && !is_mild))
}

/// `a.py:3`, `a.py(3,1)` or `a.py line 3`.
fn names_a_line(line: &str) -> bool {
    line.split('.').skip(1).any(|after| {
        let rest = after.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let number = [":", "(", " line ", ", line "].iter().find_map(|mark| rest.strip_prefix(mark));
        rest.len() < after.len() && number.is_some_and(|number| number.starts_with(|c: char| c.is_ascii_digit()))
    })
}

/// The same whatever its numbers are, unless a count of failures turns from 0, and whether its nouns are one or many.
fn shape(line: &str) -> u64 {
    let (steady, failures) = (steady::scrub(line), failures(line).to_string());
    let plain = words(&steady).map(|word| if word.parse::<u64>().is_ok() { "<n>" } else { word.trim_end_matches('s') });
    hash::of_parts(plain.chain([&*failures]))
}

fn is_about(line: &str, record: &Record) -> bool {
    let file = record.file.as_deref().and_then(|file| file.rsplit('/').next());
    let has_place = |(file, number): (&str, u32)| {
        line.split_once(file).and_then(|(_, rest)| words(rest).find_map(|word| word.parse().ok())) == Some(number)
    };
    let first_line = record.message.lines().next().unwrap_or_default();
    let start = &first_line[..first_line.floor_char_boundary(TELLING_START)];
    file.zip(record.line).is_some_and(has_place)
        || record.message.contains(line)
        || (!start.is_empty() && line.contains(start))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_news(before: &str, now: &str) -> bool {
        let [mut start, mut later] = [Alarms::default(), Alarms::default()];
        start.read(before);
        later.read(now);
        later.unexplained(&start.usual(), [].iter()).is_some()
    }

    #[test]
    fn a_count_is_news_only_when_it_is_of_failures_and_leaves_zero() {
        assert!(is_news("0 fail, 0 skip", "1 fail, 0 skip"));
        assert!(is_news("Tests: 3, Failures: 0, Errors: 0", "Tests: 3, Failures: 0, Errors: 1"));
        assert!(is_news("2 errors, 0 failures", "2 errors, 1 failure"));
        assert!(is_news("", "shop.sql line 3: keyword in lower case"));
        assert!(!is_news("✖ 3 problems (3 errors, 0 warnings)", "✖ 2 problems (1 error, 1 warning)"));
        assert!(!is_news("", "Checked 4 files, no problems"));
        assert!(!is_news("", "12 |     raise Exception('error')"));
    }
}
