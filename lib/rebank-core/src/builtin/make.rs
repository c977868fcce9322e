//! make: the folders it enters, a recipe that could not run, and one that failed without a word we know.
//!
//! ```text
//! make[1]: Entering directory '/app/lib'
//! make: *** No rule to make target 'tset'.  Stop.
//! make: *** [Makefile:2: test] Error 1
//! ```

use common::Record;

use crate::{Claim, Dialect, Line, Out, status};

const MAX_DEPTH: usize = 100;

#[derive(Default)]
pub struct Make;

impl Dialect for Make {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let Some(words) = words_of_make(line.trimmed) else {
            // `Makefile:2: *** missing separator.  Stop.`
            if line.trimmed.ends_with(".  Stop.") && line.place().is_some_and(|at| at.rest.starts_with(": *** ")) {
                out.emit(Record::tool_error(line.trimmed));
                return Claim::Line;
            }
            return Claim::No;
        };
        if let Some(folder) = words.strip_prefix("Entering directory ") {
            let base = base_of(folder, out);
            out.source.entered.truncate(MAX_DEPTH);
            out.enter(base);
        } else if let Some(folder) = words.strip_prefix("Leaving directory ") {
            // Under `-j`, folders are left in any order.
            let base = base_of(folder, out);
            if let Some(at) = out.source.entered.iter().rposition(|entered| *entered == base) {
                out.source.entered.remove(at);
            }
        } else if could_not_run(words) {
            // The shell may have said the same a line earlier.
            if !out.seen.blind && !out.waiting.iter().flatten().any(|record| record.has_code(common::code::TOOL_ERROR))
            {
                out.emit_unless_succeeded(Record::tool_error(line.trimmed));
            }
        } else if words.starts_with("*** [") {
            out.note_failure(line.trimmed);
        }
        Claim::Line
    }
}

fn base_of(quoted: &str, out: &Out) -> String {
    out.folders.base(quoted.trim_matches(['\'', '`', '‘', '’']))
}

/// What follows `make: ` or `make[2]: `.
fn words_of_make(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("make").or_else(|| text.strip_prefix("gmake"))?;
    let after_level =
        rest.strip_prefix('[').and_then(crate::leading_number).and_then(|(_, rest)| rest.strip_prefix(']'));
    after_level.unwrap_or(rest).strip_prefix(": ")
}

fn could_not_run(words: &str) -> bool {
    const ENDINGS: [&str; 8] = [
        "  Stop.",
        ": No such file or directory",
        ": Command not found",
        ": Permission denied",
        "] Killed",
        "] Terminated",
        "] Interrupt",
        "] Segmentation fault",
    ];
    let words = words.strip_suffix(" (core dumped)").unwrap_or(words);
    let status = words.rsplit_once("] Error ").and_then(|(_, status)| status.parse().ok());
    status.is_some_and(status::is_unfinished)
        || ENDINGS.iter().any(|ending| words.ends_with(ending))
        || words.starts_with("*** No rule to make target")
}
