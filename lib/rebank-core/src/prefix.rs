//! Takes off what CI systems and process runners put before each line.
//!
//! ```text
//! 2026-03-04T10:15:07.1234567Z text      GitHub Actions, Azure, GitLab, `docker logs -t`
//! web-1  | text                          docker compose, foreman
//! web:build: text                        turbo
//! packages/web build: text               pnpm -r
//! web: text                              nx
//! web build: text                        bun run --filter
//! [web] text                             concurrently
//! #12 3.456 text                         docker build
//! ```

use crate::number::leading_number;

const LONGEST_LABEL: usize = 100;

/// The line without a CI system's time and mark-up.
pub fn without_timestamp(line: &str) -> &str {
    // A CI job may print `docker logs -t`.
    let once = without_one_timestamp(line);
    if once.len() == line.len() { line } else { without_one_timestamp(without_one_timestamp(once)) }
}

/// The name of the process that printed the line, and what it printed.
pub fn split_label(line: &str, is_package: impl Fn(&str) -> bool) -> Option<(&str, &str)> {
    match line.as_bytes().first()? {
        b'[' => bracket_label(line),
        b'#' => build_step_label(line),
        b'a'..=b'z' | b'A'..=b'Z' | b'@' => {
            let (word, rest) = line.split_at(word_length(line));
            rest.strip_prefix([' ', ':'])?;
            let by_shape = compose_label(word, rest).or_else(|| turbo_label(line, word, rest));
            by_shape.or_else(|| pnpm_label(word, rest)).or_else(|| package_label(word, rest, is_package))
        }
        _ => None,
    }
}

fn without_one_timestamp(line: &str) -> &str {
    let rest = match line.as_bytes() {
        [b'0'..=b'9', ..] => after_timestamp(line),
        [b'[', b'0'..=b'9', ..] => after_timestamp(&line[1..]),
        _ => None,
    };
    let Some(rest) = rest.or_else(|| after_job_and_step(line)) else { return line };
    // GitLab names the stream: `01O `, or `00E+` for a line that goes on.
    if let [b'0', b'0'..=b'9', b'O' | b'E', b' ' | b'+', ..] = rest.as_bytes() {
        return &rest[4..];
    }
    ["##[error]", "##[warning]"].iter().find_map(|mark| rest.strip_prefix(mark)).unwrap_or(rest)
}

fn after_timestamp(text: &str) -> Option<&str> {
    let [_, _, _, _, b'-', _, _, b'-', _, _, b'T', _, _, b':', _, _, b':', ..] = text.as_bytes() else { return None };
    let length = text.bytes().take_while(|byte| byte.is_ascii_digit() || b"-T:.Z+]".contains(byte)).count();
    after_space(&text[length..])
}

/// `gh run view --log` puts the job and the step first, between tabs.
fn after_job_and_step(line: &str) -> Option<&str> {
    let second_tab = memchr::memchr_iter(b'\t', line.as_bytes()).nth(1)?;
    after_timestamp(line[second_tab + 1..].trim_start_matches('\u{feff}'))
}

/// On an empty line, the space after a prefix may have been trimmed.
fn after_space(text: &str) -> Option<&str> {
    if text.is_empty() { Some(text) } else { text.strip_prefix(' ') }
}

fn word_length(text: &str) -> usize {
    const IN_WORD: [bool; 256] = common::text::alphanumerics_and(b"_-.@/");
    let start = &text.as_bytes()[..text.len().min(LONGEST_LABEL)];
    start.iter().position(|&byte| !IN_WORD[usize::from(byte)]).unwrap_or(start.len())
}

/// A script's name, such as `build` or `test:unit`, with the colon that ends it. Returns the rest.
fn after_task(text: &str) -> Option<&str> {
    if !text.as_bytes().first()?.is_ascii_lowercase() {
        return None;
    }
    let in_task = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b':');
    let (task, rest) = text.split_at(text.bytes().take(LONGEST_LABEL).take_while(in_task).count());
    let task = task.strip_suffix(':')?;
    after_space(rest).filter(|_| !["error", "warning", "note", "fatal", "line"].contains(&task))
}

fn compose_label<'a>(word: &'a str, rest: &'a str) -> Option<(&'a str, &'a str)> {
    // One letter before a bar is pytest's `E`, and a stream's name heads a vitest test's output.
    let rest = rest.strip_prefix(' ').filter(|_| word.len() > 1 && word != "stdout" && word != "stderr")?;
    Some((word, after_space(rest.trim_start_matches(' ').strip_prefix('|')?)?))
}

fn turbo_label<'a>(line: &'a str, package: &str, rest: &'a str) -> Option<(&'a str, &'a str)> {
    let text = after_task(rest.strip_prefix(':')?)?;
    // With a dot it is a file, and in capitals a log level.
    let is_package = !package.contains('.') && !package.starts_with(|c: char| c.is_ascii_uppercase());
    is_package.then(|| (line[..line.len() - text.len()].trim_end(), text))
}

fn pnpm_label<'a>(folder: &'a str, rest: &'a str) -> Option<(&'a str, &'a str)> {
    let text = after_task(rest.strip_prefix(' ')?)?;
    (folder.contains('/') && !folder.contains('.')).then_some((folder, text))
}

/// Any program may start a line so, which is why the word must be known for a package's name.
fn package_label<'a>(name: &'a str, rest: &'a str, is_package: impl Fn(&str) -> bool) -> Option<(&'a str, &'a str)> {
    let text = rest.strip_prefix(':').map_or_else(|| after_task(rest.strip_prefix(' ')?), after_space)?;
    let is_scoped = name.starts_with('@') && name.contains('/') && !name.contains('.');
    (is_scoped || is_package(name)).then_some((name, text))
}

fn bracket_label(line: &str) -> Option<(&str, &str)> {
    let in_name = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"_-:".contains(byte);
    let (name, rest) = line[1..].split_at(line[1..].bytes().take(LONGEST_LABEL).take_while(in_name).count());
    // pytest-xdist's `[gw0]` and log levels are part of what their tools say.
    let is_label = !["", "error", "warn", "warning", "info", "debug"].contains(&name) && !name.starts_with("gw");
    Some((name, after_space(rest.strip_prefix(']').filter(|_| is_label)?)?))
}

fn build_step_label(line: &str) -> Option<(&str, &str)> {
    let (_, after_step) = leading_number(&line[1..])?;
    let (_, fraction) = leading_number(after_step.strip_prefix(' ')?)?;
    let (_, rest) = leading_number(fraction.strip_prefix('.')?)?;
    Some((&line[..line.len() - after_step.len()], after_space(rest)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timestamps_go_and_the_indent_stays() {
        for line in [
            "2026-03-04T10:15:07.1234567Z   x",
            "[2026-03-04T10:15:07.123Z]   x",
            "2026-03-04T10:15:07.123456Z 01O   x",
            "2026-03-04T10:15:07.1234567Z ##[error]  x",
            "test\tRun make\t2026-03-04T10:15:07.1234567Z   x",
        ] {
            assert_eq!(without_timestamp(line), "  x", "{line}");
        }
        assert_eq!(without_timestamp("2026-03-04T10:15:07Z"), "");
        assert_eq!(without_timestamp("2026-03-04T10:15:07.py:1: x"), "2026-03-04T10:15:07.py:1: x");
    }

    #[test]
    fn labels() {
        assert_eq!(split_label("web-1  |   x", |name| name == "web"), Some(("web-1", "  x")));
        assert_eq!(split_label("@shop/web:test:unit:", |name| name == "web"), Some(("@shop/web:test:unit:", "")));
        assert_eq!(split_label("packages/web build: x", |name| name == "web"), Some(("packages/web", "x")));
        assert_eq!(split_label("web: x", |name| name == "web"), Some(("web", "x")));
        assert_eq!(split_label("web build: x", |name| name == "web"), Some(("web", "x")));
        assert_eq!(split_label("[0] x", |name| name == "web"), Some(("0", "x")));
        assert_eq!(split_label("#12 3.456 x", |name| name == "web"), Some(("#12", "x")));
    }

    #[test]
    fn a_tools_own_words_are_no_label() {
        for line in [
            "E   | x",
            "12 | x",
            "stdout | a.test.js > adds",
            "Makefile:12: x",
            "make: x",
            "a.py:error: x",
            "tests::adds: x",
            "WARNING:root: x",
            "[gw0] linux",
            "#0 /a.php(3): f()",
            "bin/run line: 3",
        ] {
            assert_eq!(split_label(line, |name| name == "web"), None, "{line}");
        }
    }
}
