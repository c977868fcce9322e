//! The shapes of pytest's single lines.

use rebank_core::{Line, leading_number};

/// What a run's last line says, or its progress marks.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub failed: u64,
    pub errors: u64,
    /// Expected failures too.
    pub passed: u64,
    pub expected_failures: u64,
    pub skipped: u64,
    pub only_collected: bool,
}

/// The two lists in which pytest reports what went wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Failure,
    Error,
}

/// A test that the short summary or `-v` names as failed.
pub struct Named<'a> {
    pub kind: Kind,
    /// The id, and maybe ` - ` and a message.
    pub text: &'a str,
    /// `[message] (i=2)`, or empty.
    pub subtest: &'a str,
}

/// The title in `==== title ====`.
#[inline]
pub fn title(text: &str, mark: u8) -> Option<&str> {
    text.as_bytes().first().filter(|&&first| first == mark)?;
    let start = text.bytes().position(|byte| byte != mark)?;
    let end = text.bytes().rposition(|byte| byte != mark).filter(|&last| last + 1 < text.len())?;
    let title = text.get(start..=end)?.strip_prefix(' ')?.strip_suffix(' ')?;
    title.bytes().any(|byte| byte != mark && byte != b' ').then_some(title)
}

/// `2 failed, 1 passed in 0.14s`, with or without its banner.
pub fn counts(text: &str) -> Option<Counts> {
    if !matches!(text.as_bytes(), [b'0'..=b'9' | b'n', .., b's' | b')']) {
        return None;
    }
    if !text.starts_with("no ") {
        leading_number(text)?;
    }
    let (parts, time) = text.rsplit_once(" in ")?;
    let seconds = time.split(' ').next()?;
    seconds.strip_suffix('s').unwrap_or(seconds).parse::<f32>().ok()?;
    let (mut counts, mut is_known) = (Counts::default(), false);
    for part in parts.split(", ") {
        if part == "no tests ran" || part.contains("tests collected") || part.contains("test collected") {
            (counts.only_collected, is_known) = (part != "no tests ran", true);
            continue;
        }
        let (count, word) = leading_number(part)?;
        let total = match word {
            " failed" | " subtests failed" => &mut counts.failed,
            " error" | " errors" => &mut counts.errors,
            " passed" | " xfailed" | " xpassed" => &mut counts.passed,
            " skipped" => &mut counts.skipped,
            " deselected" | " warning" | " warnings" => &mut 0,
            _ => continue,
        };
        *total += u64::from(count);
        counts.expected_failures += if word == " xfailed" { count.into() } else { 0 };
        is_known = true;
    }
    is_known.then_some(counts)
}

/// What precedes `[ 40%]` or `[2/5]`, and whether that says that the run is complete.
pub fn progress(text: &str) -> Option<(&str, bool)> {
    let inner = text.strip_suffix(']')?;
    let open = inner.bytes().rposition(|byte| byte == b'[')?;
    let (before, share) = (&inner[..open], &inner[open + 1..]);
    let (done, rest) = leading_number(share.trim_ascii_start())?;
    let all = if rest == "%" { 100 } else { rest.strip_prefix('/')?.parse().ok()? };
    Some((before.strip_suffix(' ')?.trim_ascii_end(), done == all))
}

/// `tests/test_a.py ..F  [ 40%]`.
pub fn file_marks(text: &str) -> Option<(&str, &str)> {
    let text = progress(text).map_or(text, |(before, _)| before);
    let (file, row) = text.split_at(text.len() - text.bytes().rev().take_while(is_mark).count());
    Some((file.strip_suffix(' ').filter(|file| file.ends_with(".py"))?, row))
}

/// A row of `-q`'s progress marks, and whether it is the last.
pub fn marks<'a>(line: &Line<'a>) -> Option<(&'a str, bool)> {
    progress(line.text).filter(|(row, _)| Counts::default().add_marks(row))
}

pub fn is_interruption(said: &str) -> bool {
    ["KeyboardInterrupt", "_pytest.outcomes.Exit", "session-timeout"].iter().any(|start| said.starts_with(start))
}

pub fn is_coverage_failure(text: &str) -> bool {
    text.starts_with("FAIL Required test coverage of ")
        || text.strip_prefix("ERROR: ").unwrap_or(text).starts_with("Coverage failure: total of ")
}

pub fn is_absolute(file: &str) -> bool {
    file.starts_with('<') || rebank_core::is_absolute(file)
}

impl Counts {
    /// Adds a row of progress marks. Returns false, and adds nothing, if the text is anything else.
    pub fn add_marks(&mut self, marks: &str) -> bool {
        if marks.is_empty() || !marks.bytes().all(|mark| is_mark(&mark)) {
            return false;
        }
        let count = |wanted: &[u8]| marks.bytes().filter(|mark| wanted.contains(mark)).count() as u64;
        self.failed += count(b"F");
        self.errors += count(b"E");
        self.passed += count(b".xX");
        self.skipped += count(b"s");
        true
    }
}

impl<'a> Named<'a> {
    /// `FAILED id - message`, `SUBFAILED(i=2) id`, or the subtests plugin's `(i=2) SUBFAIL id`.
    pub fn in_summary(text: &'a str) -> Option<Named<'a>> {
        let named = |kind, text, subtest| Some(Named { kind, text, subtest });
        if let Some(text) = text.strip_prefix("FAILED ") {
            return named(Kind::Failure, text, "");
        }
        if let Some(text) = text.strip_prefix("ERROR ").filter(|text| !text.starts_with(' ')) {
            return named(Kind::Error, text, "");
        }
        let Some(rest) = text.strip_prefix("SUBFAIL") else {
            let (subtest, text) = text.starts_with(['(', '[']).then(|| text.split_once(" SUBFAIL "))??;
            return named(Kind::Failure, text, subtest);
        };
        let rest = rest.strip_prefix("ED").unwrap_or(rest);
        let before_id = &rest[..rest.find(".py::").or_else(|| rest.find("::"))?];
        let end = before_id.rfind(") ").max(before_id.rfind("] ")).map_or(0, |at| at + 1);
        named(Kind::Failure, rest[end..].trim_ascii_start(), &rest[..end])
    }

    /// `id FAILED [ 8%]`, or xdist's `[gw0] [ 8%] FAILED id`.
    pub fn in_progress(text: &'a str) -> Option<Named<'a>> {
        if let Some(worker) = text.strip_prefix("[gw") {
            let rest = worker.split_once("] ")?.1;
            let rest = if rest.starts_with('[') { rest.split_once("] ")?.1 } else { rest };
            return Named::in_summary(rest);
        }
        let text = progress(text).map_or(text, |(before, _)| before);
        let failed = text.strip_suffix(" FAILED").map(|id| (Kind::Failure, id));
        let (kind, id) = failed.or_else(|| text.strip_suffix(" ERROR").map(|id| (Kind::Error, id)))?;
        // `-vv` adds the file that an inherited test comes from.
        let text = id.split(" <- ").next().filter(|id| id.contains("::"))?;
        Some(Named { kind, text, subtest: "" })
    }

    /// The id and the message. Both a path and a parameter may hold ` - `.
    pub fn split(&self) -> (&'a str, &'a str) {
        let text = self.text;
        let dash = |from: usize| memchr::memchr_iter(b'-', &text.as_bytes()[from..]).map(move |at| from + at);
        let dashes = |from| dash(from).filter(|&at| text[..at].ends_with(' ') && text[at..].starts_with("- "));
        let end = match name_start(text) {
            None => dashes(0).find(|&at| text[..at].ends_with(".py ")).or_else(|| dashes(0).next()),
            Some(name) => dashes(name).find(|&at| is_whole_name(&text[name..at - 1])),
        };
        end.map_or((text, ""), |at| (&text[..at - 1], &text[at + 2..]))
    }
}

/// Where the id goes on after its file, unless it is only a file.
pub fn name_start(text: &str) -> Option<usize> {
    let colon = memchr::memchr_iter(b':', text.as_bytes()).find(|&at| !text[at + 1..].starts_with(['\\', '/']))?;
    text[colon..].starts_with("::").then_some(colon + 2)
}

fn is_mark(byte: &u8) -> bool {
    matches!(byte, b'.' | b'F' | b'E' | b's' | b'x' | b'X' | b'R' | b'u' | b'y' | b',' | b'-')
}

pub fn is_whole_name(name: &str) -> bool {
    // xdist appends `@group`.
    !name.contains('[') || name.ends_with(']') || name.rsplit_once(']').is_some_and(|(_, end)| end.starts_with('@'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_ends_at_the_right_dash() {
        for (id, message) in [
            ("a - b/test_x.py::test_p[a - b]", "x[0] - 1"),
            ("t.py::A::test_p[x::y]@group", "assert 1"),
            ("tests/test_par.py", "Failed: In tests/test_par.py::test_a: no"),
        ] {
            let text = format!("{id} - {message}");
            assert_eq!(Named { kind: Kind::Failure, text: &text, subtest: "" }.split(), (id, message));
            assert_eq!(Named { kind: Kind::Failure, text: id, subtest: "" }.split(), (id, ""));
        }
    }
}
