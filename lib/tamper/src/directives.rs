//! Comments and attributes that tell a checker to look away, and how far each reaches.

use std::ops::{Range, RangeInclusive};

use crate::change::Change;
use crate::source::{Comment, Language, Source};

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Line,
    /// To the end of the file, unless a later comment holds this word.
    Until(&'static str),
    /// The whole file if it stands before any code, else a line.
    FileIfFirst,
    File,
}

/// Each as it starts a comment, without spaces and in lower case; a longer one before any that it starts with.
const DIRECTIVES: [(&str, Reach); 38] = [
    ("@ts-nocheck", Reach::File),
    ("@ts-ignore", Reach::Line),
    ("@ts-expect-error", Reach::Line),
    ("eslint-disable-next-line", Reach::Line),
    ("eslint-disable-line", Reach::Line),
    ("eslint-disable", Reach::Until("eslint-enable")),
    ("oxlint-disable-next-line", Reach::Line),
    ("oxlint-disable-line", Reach::Line),
    ("oxlint-disable", Reach::Until("oxlint-enable")),
    ("biome-ignore-all", Reach::File),
    ("biome-ignore", Reach::Line),
    ("deno-lint-ignore-file", Reach::File),
    ("deno-lint-ignore", Reach::Line),
    ("mypy:ignore-errors", Reach::File),
    ("mypy:disable-error-code", Reach::File),
    ("mypy:allow-", Reach::File),
    ("type:ignore", Reach::FileIfFirst),
    ("pyright:ignore", Reach::Line),
    ("pyright:report", Reach::File),
    ("pyright:basic", Reach::File),
    ("pyre-ignore", Reach::Line),
    ("ty:ignore", Reach::Line),
    ("ruff:noqa", Reach::File),
    ("flake8:noqa", Reach::File),
    ("noqa", Reach::Line),
    ("nosec", Reach::Line),
    ("pylint:skip-file", Reach::File),
    ("pylint:disable-next", Reach::Line),
    ("pylint:disable", Reach::Until("pylint: enable")),
    ("@phpstan-ignore", Reach::Line),
    ("@psalm-suppress", Reach::Line),
    ("phpcs:ignorefile", Reach::File),
    ("@codingstandardsignorefile", Reach::File),
    ("phpcs:ignore", Reach::Line),
    ("phpcs:disable", Reach::Until("phpcs:enable")),
    ("nolint", Reach::FileIfFirst),
    ("lint:file-ignore", Reach::File),
    ("lint:ignore", Reach::Line),
];

pub struct Suppression {
    pub name: String,
    /// What follows the name: the rules that it is limited to, if any.
    pub rules: String,
    pub line: u32,
    /// The lines that it covers; `None` for the whole file.
    pub lines: Option<RangeInclusive<u32>>,
    pub key: u64,
}

pub fn suppressions(source: &Source, change: &Change) -> Vec<Suppression> {
    let starts_file = change.fragment.is_none_or(|fragment| fragment.new_offset == 0);
    let last_enable = source.comments.iter().rfind(|comment| comment.text.contains("enable"));
    let mut found: Vec<Suppression> =
        source.comments.iter().flat_map(|comment| in_comment(source, comment, starts_file, last_enable)).collect();
    found.extend(source.all().filter_map(|at| in_code(source, at)));
    found
}

fn in_comment(
    source: &Source,
    comment: &Comment,
    starts_file: bool,
    last_enable: Option<&Comment>,
) -> Vec<Suppression> {
    let is_documentation = matches!(source.language, Language::Rust) || comment.text.len() > 20_000;
    let trails_code = comment.next > 0
        && (comment.next - 1..comment.next + 1).any(|at| at < comment.next && source.line(at) == comment.line);
    let (target, own) =
        if trails_code { (comment.next - 1, comment.line) } else { (comment.next, source.line(comment.next)) };
    let pieces = comment.text.split(['#', '\n']).filter(|_| !is_documentation);
    let read = |piece: &str| {
        let piece = piece.trim_start_matches(['/', '*', ' ', '\t']).trim_end_matches(['/', '*', ' ']);
        let squeezed: String = piece.chars().take(300).filter(|c| *c != ' ').map(|c| c.to_ascii_lowercase()).collect();
        let is_rule_off = squeezed.starts_with("eslint")
            && piece.starts_with("eslint ")
            && (squeezed.contains(":0") || squeezed.contains("off"));
        let &(name, reach) = DIRECTIVES
            .iter()
            .find(|(name, _)| squeezed.starts_with(name))
            .or(is_rule_off.then_some(&("eslint", Reach::File)))?;
        let rest = &squeezed[name.len()..];
        // "No security risk here" is prose.
        if matches!(name, "noqa" | "nosec" | "nolint") && !piece.to_ascii_lowercase().starts_with(name) {
            return None;
        }
        let is_top_level = !trails_code && source.parent(comment.next).is_none();
        let lines = match reach {
            Reach::File if trails_code && name.ends_with("noqa") => Some(own..=own),
            Reach::File => None,
            Reach::FileIfFirst if comment.next == 0 && starts_file => None,
            Reach::Until(end) if !trails_code => match last_enable
                .filter(|last| last.line > comment.line && last.text.contains(&end[..5]))
            {
                Some(last) => Some(comment.line..=last.line),
                None if is_top_level || !name.starts_with("pylint") => None,
                None => Some(
                    comment.line..=source.line(source.parent(comment.next).map_or(target, |open| source.partner(open))),
                ),
            },
            _ if trails_code => Some(own..=own),
            _ if source.language == Language::JavaScript => Some(comment.line..=own),
            _ => Some(comment.line..=source.line(statement(source, target).end)),
        };
        let rules = rest.split("--").next().unwrap_or(rest).trim_start_matches([':', '=']);
        let rules = if rules == "all" || name == "@ts-nocheck" { "" } else { rules };
        let key = source.fingerprint(
            target.saturating_sub(if trails_code { 6 } else { 0 })..target + if trails_code { 1 } else { 6 },
        );
        Some(Suppression {
            name: name.replace(':', ": ").replace("phpcs: ", "phpcs:").replace("lint: file", "lint:file"),
            rules: rules.to_owned(),
            line: comment.line,
            lines,
            key,
        })
    };
    pieces.filter_map(read).collect()
}

fn in_code(source: &Source, at: usize) -> Option<Suppression> {
    let line = source.line(at);
    let (name, rules, lines, target) = match (source.language, source.at(at)) {
        (Language::Rust, word @ ("allow" | "expect")) if source.at(at + 1) == "(" => {
            let open = source
                .ancestors(at)
                .take(2)
                .find(|&open| source.at(open) == "[" && matches!(source.before(open, 1), "#" | "!"))?;
            let is_inner = source.before(open, 1) == "!";
            source.before(open, 1 + usize::from(is_inner)).eq("#").then_some(())?;
            let rules: Vec<String> = source
                .split(source.inside(at + 1), &[","])
                .into_iter()
                .map(|rule| source.texts(rule).collect())
                .filter(|rule: &String| !rule.starts_with("reason"))
                .collect();
            let is_blanket = rules.iter().any(|rule| matches!(rule.as_str(), "warnings" | "clippy.all"));
            let covered = match source.parent(open) {
                _ if !is_inner => Some(statement(source, source.past(open))),
                module => module.map(|module| source.inside(module)),
            };
            let name = format!("#{}[{word}]", if is_inner { "!" } else { "" });
            (
                name,
                if is_blanket { String::new() } else { rules.join(",") },
                covered.map(|covered| line..=source.line(covered.end)),
                source.past(open),
            )
        }
        (Language::JavaScript, "as") if source.at(at + 1) == "any" => {
            ("as any".to_owned(), String::new(), Some(line..=line), at + 2)
        }
        (Language::Python, "no_type_check") if source.before(at, 1) != "import" => {
            ("no_type_check".to_owned(), String::new(), Some(line..=source.line(statement(source, at + 2).end)), at + 2)
        }
        (Language::Php, "error_reporting") if source.reads(at + 1, &["(", "0", ")"]) && source.parent(at).is_none() => {
            ("error_reporting(0)".to_owned(), String::new(), None, at)
        }
        _ => return None,
    };
    Some(Suppression { name, rules, line, lines, key: source.fingerprint(target..target + 6) })
}

/// The statement or item that starts here, with its block.
fn statement(source: &Source, at: usize) -> Range<usize> {
    let end = source.statement_end(at);
    at..source
        .block_after(at)
        .filter(|&open| open <= end)
        .map_or(end.saturating_sub(1).max(at), |open| source.partner(open))
}
