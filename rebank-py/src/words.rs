//! Small tests on text that several dialects need.

use common::{Record, text};
use rebank_core::{Out, Place, leading_number};

const LONGEST_FIRST_LINE: usize = 2000;
/// Further lines are added to a message only while it stays within this.
const LONGEST_DETAIL: usize = 500;
/// A count in a summary adds no more records than this.
const MOST_UNNAMED: u64 = 1000;

/// Adds a line to a message of bounded size.
pub fn add_line(message: &mut String, line: &str) {
    let line = line.trim_ascii_end();
    if message.is_empty() {
        message.push_str(&text::cut(line.trim_ascii_start(), LONGEST_FIRST_LINE));
    } else if !line.is_empty() && message.len() < LONGEST_DETAIL {
        message.push('\n');
        message.push_str(&text::cut(line, (LONGEST_DETAIL + 1).saturating_sub(message.len()).max(80)));
    }
}

pub fn indent(text: &str) -> usize {
    text.len() - text.trim_ascii_start().len()
}

/// `ValueError`, `store.Order.DoesNotExist`, `main.<locals>.Stop`.
pub fn is_dotted_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '<')
        && !text.ends_with('.')
        && text.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.' | '<' | '>'))
}

pub fn is_python_file(file: &str) -> bool {
    [".py", ".pyi", ".pyw", ".ipynb"].iter().any(|extension| file.ends_with(extension))
}

/// The number in `Found 3 errors`, and what follows the noun.
pub fn found_errors(text: &str) -> Option<(u32, &str)> {
    let (count, rest) = leading_number(text.strip_prefix("Found ")?)?;
    let rest = rest.strip_prefix(" error")?;
    Some((count, rest.strip_prefix('s').unwrap_or(rest)))
}

pub fn at_place(record: Record, place: &Place, out: &Out) -> Record {
    record.at(out.path(place.file), Some(place.line), place.column.filter(|_| place.line > 0))
}

/// Makes up for failures that a runner counted and did not name.
pub fn report_unnamed(runner: &str, missing: u64, out: &mut Out) {
    for _ in 0..missing.min(MOST_UNNAMED) {
        let what = format!("{runner} counted a failure that its output does not name");
        out.emit(Record::test_failure("(unnamed test)", &what));
    }
}

/// `test_add (test_calc.SumTest.test_add) ... `, which unittest's `-v` prints before a test runs. A docstring puts the dots on
/// the next line.
pub fn is_verbose_start(text: &str) -> bool {
    let Some((name, rest)) = text.strip_prefix("test").and_then(|text| text.split_once(" (")) else { return false };
    let Some((class, rest)) = rest.split_once(')').filter(|_| !name.contains(' ')) else { return false };
    class.contains('.') && is_dotted_name(class) && (rest.is_empty() || rest.starts_with(" ..."))
}
