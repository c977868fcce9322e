//! ESLint's default format, which `next lint`, `oxlint -f stylish` and yamllint imitate. A message may run over several
//! lines, and then the rule ends the last.
//!
//! ```text
//! /app/src/cart.js
//!   3:3   warning  Unexpected var, use let or const instead  no-var
//!   5:10  error    'summ' is not defined                     no-undef
//!
//! ✖ 2 problems (1 error, 1 warning)
//! ```

use common::Record;
use rebank_core::{Claim, Dialect, Line, Out, is_absolute, leading_number};

use super::findings::{ErrorCount, continue_message, severity};
use crate::syntax::syntax_error;

/// A message that has shown no rule after this many lines has none.
const MAX_MESSAGE_LINES: u64 = 100;
/// How the messages of oxlint's parser begin. In ESLint's formats nothing else marks them.
const PARSER_WORDS: [&str; 8] =
    ["Unexpected ", "Expected ", "Unterminated ", "Identifier ", "Invalid ", "Missing ", "Illegal ", "Duplicated "];
const WITHOUT_RULE: [&str; 3] = ["Parsing error: ", "Unused eslint-", "File ignored "];

#[derive(Default)]
pub struct Eslint {
    /// The last line that looked like a path.
    heading: String,
    /// The heading as a record holds it, once a row has needed it.
    file: Option<String>,
    /// A row whose rule is still to come, and its line.
    open: Option<(Record, u64)>,
    errors: ErrorCount,
}

struct Row<'a> {
    line: u32,
    column: u32,
    is_error: bool,
    words: &'a str,
}

/// What ESLint says, in any format. `rule` may be empty.
pub fn finding(is_error: bool, rule: &str, message: &str) -> Record {
    match message.strip_prefix("Parsing error: ") {
        Some(fault) if is_error && rule.is_empty() => syntax_error(fault),
        _ if is_error && rule.is_empty() && PARSER_WORDS.iter().any(|words| message.starts_with(words)) => {
            syntax_error(message)
        }
        _ => Record::new(severity(is_error), rule, message),
    }
}

impl Dialect for Eslint {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if let Some(row) = Row::of(line.trimmed) {
            self.finish(out);
            self.read_row(&row, line.number, out);
            return Claim::Block;
        }
        if let Some(errors) = summary_errors(line.text) {
            self.finish(out);
            self.errors.settle(errors, "pass on the linter's whole output", out);
            self.set_heading("");
            return Claim::Line;
        }
        if line.indent == 0 && is_heading(line.trimmed) {
            self.finish(out);
            self.set_heading(line.trimmed);
            return Claim::No;
        }
        let Some((record, start)) = &mut self.open else { return Claim::No };
        let (words, rule) = split_rule(line.trimmed);
        continue_message(&mut record.message, words);
        if let Some(rule) = rule {
            record.code = Some(rule.to_owned());
            record.severity = severity(record.is_error());
        }
        if rule.is_some() || line.number - *start > MAX_MESSAGE_LINES {
            self.finish(out);
        }
        Claim::Block
    }

    fn finish(&mut self, out: &mut Out) {
        if let Some((record, _)) = self.open.take() {
            self.errors.emit(record, out);
        }
    }
}

impl Eslint {
    fn set_heading(&mut self, text: &str) {
        text.clone_into(&mut self.heading);
        self.file = None;
    }

    fn read_row(&mut self, row: &Row, number: u64, out: &mut Out) {
        let (message, rule) = split_rule(row.words);
        let mut record = finding(row.is_error, rule.unwrap_or_default(), message);
        if !self.heading.is_empty() {
            let file = self.file.get_or_insert_with(|| out.path(&self.heading));
            record = record.at(file.clone(), Some(row.line), Some(row.column));
        }
        if rule.is_some() || WITHOUT_RULE.iter().any(|start| message.starts_with(start)) {
            self.errors.emit(record, out);
        } else {
            self.open = Some((record, number));
        }
    }
}

impl Row<'_> {
    fn of(text: &str) -> Option<Row<'_>> {
        if !text.as_bytes().first()?.is_ascii_digit() {
            return None;
        }
        let (line, rest) = leading_number(text)?;
        let (column, rest) = leading_number(rest.strip_prefix(':')?)?;
        let rest = rest.strip_prefix("  ")?.trim_ascii_start();
        let levels = [("error  ", true), ("warning  ", false), ("Error: ", true), ("Warning: ", false)];
        let (words, is_error) =
            levels.iter().find_map(|(name, is_error)| Some((rest.strip_prefix(name)?, *is_error)))?;
        Some(Row { line, column, is_error, words: words.trim_ascii_start() })
    }
}

/// The rule is the last word, after a gap of two spaces or more.
fn split_rule(text: &str) -> (&str, Option<&str>) {
    const IN_RULE: [bool; 256] = common::text::alphanumerics_and(b"-/@_()");
    let Some(space) = memchr::memrchr(b' ', text.as_bytes()) else { return (text, None) };
    let (message, rule) = (&text[..space], &text[space + 1..]);
    let rule = rule.strip_prefix('(').and_then(|yamllints| yamllints.strip_suffix(')')).unwrap_or(rule);
    let is_rule = rule.starts_with(|c: char| c.is_ascii_alphabetic() || c == '@')
        && rule.bytes().all(|byte| IN_RULE[usize::from(byte)]);
    if is_rule && message.ends_with(' ') { (without_padding(message), Some(rule)) } else { (text, None) }
}

/// Each message is padded to the longest of its file, so blanks are most of a log.
fn without_padding(mut message: &str) -> &str {
    while let Some(shorter) = message.strip_suffix("        ") {
        message = shorter;
    }
    message.trim_ascii_end()
}

/// A path, and not a place that a message quotes.
fn is_heading(text: &str) -> bool {
    let is_path = is_absolute(text) || text.starts_with("./") || text == "<text>" || is_yaml_file(text);
    is_path && !rebank_core::trailing_number(text).is_some_and(|(before, _)| before.ends_with(':'))
}

/// yamllint prints a path as it was given.
fn is_yaml_file(text: &str) -> bool {
    (text.ends_with(".yml") || text.ends_with(".yaml")) && !text.contains(' ')
}

fn summary_errors(text: &str) -> Option<u32> {
    let (_, words) = leading_number(text.strip_prefix("✖ ")?)?;
    let counts = words.strip_prefix(" problem")?.trim_start_matches('s').strip_prefix(" (")?;
    Some(leading_number(counts)?.0)
}
