//! The ways in which a code block may be meant. Each keeps the block's lines, so that an error finds its way back.

use super::language::Language;
use super::outcome::Outcome;
use super::words::{has_word, typed};
use super::{placeholders, python};

/// What goes before and after an excerpt to make a file of it.
type Frame = (&'static str, &'static str);

pub struct Reading {
    pub text: String,
    /// The lines put before the code.
    added: usize,
    /// The blank lines between the fence and the code.
    skipped: usize,
    lines: usize,
}

/// The plainest comes first. There is always one.
pub fn of(language: Language, block: &str) -> Vec<Reading> {
    let blank = block[..block.len() - block.trim_start().len()].rfind('\n').map_or(0, |end| end + 1);
    let (skipped, code) = (block[..blank].lines().count(), block[blank..].trim_end());
    let code = match language {
        Language::Python => python::plain(code),
        Language::JavaScript if code.starts_with("> ") => typed(code, &["> ", "... "]),
        _ => code.to_owned(),
    };
    let filled = Some(placeholders::fill(language, &code)).filter(|filled| *filled != code);
    let mut readings = Vec::new();
    for code in std::iter::once(&code).chain(&filled) {
        let mut push = |before: &str, body: &str, after: &str| {
            let (added, lines) = (before.matches('\n').count(), code.lines().count().max(1));
            readings.push(Reading { text: format!("{before}{body}\n{after}"), added, skipped, lines });
        };
        match language {
            Language::Python => python::readings(code).iter().for_each(|(before, body)| push(before, body, "")),
            Language::JavaScript => javascript(code).iter().for_each(|(before, after)| push(before, code, after)),
            Language::Php => php(code).iter().for_each(|(before, after)| push(before, code, after)),
            Language::Json if is_json_member(code) => push("{", code.trim_end().trim_end_matches(','), "}"),
            Language::Json => push("", code, ""),
        }
    }
    readings
}

impl Reading {
    /// The outcome with its line counted from the fence.
    pub fn in_block(&self, outcome: Outcome) -> Outcome {
        match outcome {
            Outcome::Broken { line, message } => {
                Outcome::Broken { line: self.skipped + line.saturating_sub(self.added).clamp(1, self.lines), message }
            }
            other => other,
        }
    }
}

fn javascript(code: &str) -> Vec<Frame> {
    let first = first_line(code);
    let before_call = first.split_once('(').map(|(before, _)| before);
    let is_method =
        before_call.is_some_and(|name| !name.contains(['=', '.']) && !has_word(name, &["if", "for", "while"]));
    let is_member = is_method || has_word(first, &["static"]) || first.starts_with('#');
    let in_function = has_word(code, &["await", "yield", "break", "continue", "super"]) || code.contains("this.#");
    fitting([
        (true, ("", "")),
        (has_word(code, &["super"]), ("(class extends Object { constructor() {", "} })")),
        (in_function, ("(class extends Object { async *_() { for (;;) {", "} } })")),
        (is_member, ("(class extends Object {", "})")),
        (is_method || first.contains(':'), ("({", "})")),
        (first.starts_with('{') || has_word(before_call.unwrap_or_default(), &["function"]), ("(", ")")),
        (is_case(first), ("async function* _() { for (;;) switch (0) {", "} }")),
    ])
}

fn php(code: &str) -> Vec<Frame> {
    // Without an opening tag PHP takes anything for HTML, and passes it.
    if code.trim_start().starts_with('<') && code.contains("<?") || code.lines().any(|line| line.starts_with("<?")) {
        return vec![("", "")];
    }
    let first = first_line(code);
    let is_member = has_word(first, &["public", "protected", "private"]);
    let in_method = has_word(code, &["yield", "break", "continue"]);
    fitting([
        (!is_member, ("<?php ", "")),
        (is_member, ("<?php abstract class _ extends Base {", "}")),
        (in_method, ("<?php class _ extends Base { function _() { for (;;) {", "} } }")),
        (first.contains("=>") || first.starts_with('['), ("<?php [", "];")),
        (is_case(first), ("<?php switch (0) {", "}")),
    ])
}

fn fitting<const N: usize>(frames: [(bool, Frame); N]) -> Vec<Frame> {
    frames.into_iter().filter_map(|(fits, frame)| fits.then_some(frame)).collect()
}

/// The first line that is no comment or attribute.
fn first_line(code: &str) -> &str {
    let is_code =
        |line: &&str| !line.is_empty() && !["//", "/*", "*", "# ", "#["].iter().any(|mark| line.starts_with(mark));
    code.lines().map(str::trim).find(is_code).unwrap_or_default()
}

fn is_case(line: &str) -> bool {
    line.starts_with("case ") || line.starts_with("default:")
}

fn is_json_member(code: &str) -> bool {
    let after_key = code.trim_start().strip_prefix('"').and_then(|rest| rest.split_once('"'));
    after_key.is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}
