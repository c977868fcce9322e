//! Finds `<promise>TEXT</promise>` in an agent's final text, where it is meant and not merely mentioned.

use common::text;

pub const DEFAULT: &str = "DONE";
pub const BLOCKED: &str = "BLOCKED";
pub const ESCALATE: &str = "ESCALATE";
const OPEN: &str = "<promise>";
const CLOSE: &str = "</promise>";
const LONGEST_REASON: usize = 1000;

/// What the agent declared.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Declared {
    /// Every promise that stands as one, without its tags.
    pub promises: Vec<String>,
    /// Why it gave up, if one of them is `BLOCKED` or `ESCALATE`.
    pub reason: Option<String>,
}

impl Declared {
    /// The first of `wanted` that was promised.
    pub fn among<'a, S: AsRef<str>>(&self, wanted: &'a [S]) -> Option<&'a str> {
        wanted.iter().map(S::as_ref).find(|wanted| self.promises.iter().any(|promise| same(promise, wanted)))
    }

    pub fn way_out(&self) -> Option<&'static str> {
        self.among(&[BLOCKED, ESCALATE])
    }

    /// What still stands once a human has answered the call.
    pub(crate) fn without_way_out(&self) -> Declared {
        let promises = self.promises.iter().filter(|promise| way_out(promise).is_none()).cloned().collect();
        Declared { promises, reason: None }
    }
}

pub fn tagged(promise: &str) -> String {
    format!("{OPEN}{promise}{CLOSE}")
}

/// The promise without its tags, if it was given with them, and with single spaces.
pub fn bare(promise: &str) -> String {
    let (promise, folded) = (promise.trim(), promise.trim().to_ascii_lowercase());
    let has_tags = folded.starts_with(OPEN) && folded.ends_with(CLOSE);
    let inner = if has_tags { &promise[OPEN.len()..promise.len() - CLOSE.len()] } else { promise };
    inner.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn same(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

/// The user's promises that mean "done". The two ways out are always open, and never mean that.
pub fn of_completion(written: &[String]) -> Result<Vec<String>, String> {
    let promises: Vec<String> = written.iter().map(|promise| bare(promise)).collect();
    if promises.iter().any(String::is_empty) {
        return Err("a promise is empty".to_owned());
    }
    let of_completion: Vec<String> = promises.into_iter().filter(|promise| way_out(promise).is_none()).collect();
    if of_completion.is_empty() && !written.is_empty() {
        return Err(format!("{BLOCKED} and {ESCALATE} stop the loop for a human; name a promise that means done"));
    }
    Ok(of_completion)
}

/// A promise counts alone on a line, or alone after the text's last sentence; outside code fences and thoughts; and not
/// beside the words that it has beside it in `prompt`. A way out may also have its reason on its line.
pub fn find(final_text: &str, prompt: &str) -> Declared {
    let said = agent::without_thoughts(final_text);
    let (lines, prompt_lines) = (nonblank(&said), nonblank(prompt));
    let in_prompt: Vec<Tag> = (0..prompt_lines.len()).flat_map(|at| Tag::all_on(&prompt_lines, at)).collect();
    let mut declared = Declared::default();
    let mut fence: Option<&str> = None;
    for (at, line) in lines.iter().enumerate() {
        if let Some(marks) = fence_marks(line) {
            fence = match fence {
                None => Some(marks),
                Some(open) => (!(marks.starts_with(open) && marks == *line)).then_some(open),
            };
        }
        if fence.is_some() {
            continue;
        }
        for tag in Tag::all_on(&lines, at) {
            let way_out = way_out(&tag.text);
            let opens = tag.before.is_empty() || (tag.before.ends_with(['.', '!', '?', '。']) && tag.next.is_none());
            if !opens || !(tag.after.is_empty() || way_out.is_some()) || in_prompt.iter().any(|ours| tag.echoes(ours)) {
                continue;
            }
            if let Some((_, inside)) = way_out {
                declared.reason = Some(reason(inside, &tag, &lines[..at], &lines[at + 1..]));
            }
            declared.promises.push(way_out.map_or(tag.text.clone(), |(word, _)| word.to_owned()));
        }
    }
    declared.promises.dedup();
    declared
}

/// One `<promise>…</promise>` and its surroundings.
struct Tag<'a> {
    text: String,
    before: &'a str,
    after: &'a str,
    previous: Option<&'a str>,
    next: Option<&'a str>,
}

impl<'a> Tag<'a> {
    fn all_on(lines: &[&'a str], at: usize) -> Vec<Tag<'a>> {
        const MOST_ON_A_LINE: usize = 8;
        let line = lines[at];
        if !line.contains("</") {
            return Vec::new();
        }
        let folded = line.to_ascii_lowercase();
        let tag = |(start, _): (usize, &str)| {
            let end = start + folded[start..].find(CLOSE)? + CLOSE.len();
            // Bold type around it is still the promise alone.
            let (before, after) = match (line[..start].strip_suffix("**"), line[end..].strip_prefix("**")) {
                (Some(before), Some(after)) => (before, after),
                _ => (&line[..start], &line[end..]),
            };
            let (previous, next) = (at.checked_sub(1).map(|at| lines[at]), lines.get(at + 1).copied());
            Some(Tag { text: bare(&line[start..end]), before: before.trim(), after: after.trim(), previous, next })
        };
        folded.match_indices(OPEN).take(MOST_ON_A_LINE).filter_map(tag).collect()
    }

    fn echoes(&self, ours: &Tag) -> bool {
        // An echo may have a label before it, such as `user: `.
        let repeats = |said: Option<&str>, written: Option<&str>| {
            said.zip(written).is_some_and(|(said, written)| has_words(written) && said.ends_with(written))
        };
        let stands_alone = ours.before.is_empty() && ours.after.is_empty();
        same(&self.text, &ours.text)
            && (repeats(Some(self.before), Some(ours.before))
                || repeats(Some(self.after), Some(ours.after))
                || (stands_alone && (repeats(self.previous, ours.previous) || repeats(self.next, ours.next))))
    }
}

fn nonblank(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

fn has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

/// The run of backticks or tildes that opens or closes a fence, which may be a list item's first line.
fn fence_marks(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(|c: char| c.is_ascii_digit() || "-*+.) ".contains(c));
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let rest = line.trim_start_matches(mark);
    Some(&line[..line.len() - rest.len()]).filter(|marks| marks.len() >= 3 && !rest.contains('`'))
}

/// `BLOCKED` or `ESCALATE`, and the reason if that was put inside the tags.
fn way_out(promise: &str) -> Option<(&'static str, &str)> {
    let (word, inside) = promise.split_once(':').unwrap_or((promise, ""));
    [BLOCKED, ESCALATE].into_iter().find(|known| same(word.trim(), known)).map(|known| (known, inside))
}

/// The words after the tag, or else those before it.
fn reason(inside: &str, tag: &Tag, earlier: &[&str], later: &[&str]) -> String {
    let after = [&[inside, tag.after], &later[..later.len().min(10)]].concat().join(" ");
    let before = [&earlier[earlier.len().saturating_sub(3)..], &[tag.before]].concat().join(" ");
    let words = if has_words(&after) { after } else { before };
    let words = words.trim_start_matches([' ', ':', '-', '—']).trim_end();
    text::cut(if words.is_empty() { "it gave no reason" } else { words }, LONGEST_REASON).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROMPT: &str =
        "Fix it.\nWhen all is well, print\n<promise>DONE</promise>\nand stop.\nLast words. <promise>OK</promise>";

    #[test]
    fn a_promise_that_is_meant() {
        for text in [
            "<promise>DONE</promise>",
            "Fixed.\r\n  <PROMISE> done </PROMISE>\r\nBye",
            "All tests pass. <promise>DONE</promise>\n",
            "**<promise>DONE</promise>**",
            "```\ncode\n```\n<promise>DONE</promise>",
            &format!("{PROMPT}\nI did it.\n<promise>DONE</promise>"),
        ] {
            assert_eq!(find(text, PROMPT).among(&["DONE"]), Some("DONE"), "{text}");
        }
    }

    #[test]
    fn a_promise_that_is_only_mentioned() {
        for text in [
            "I can't say <promise>DONE</promise> yet",
            "I cannot yet say <promise>DONE</promise>",
            "Next I will print: <promise>DONE</promise>",
            "Not yet. <promise>DONE</promise>\ncomes later.",
            "`<promise>DONE</promise>`",
            "> <promise>DONE</promise>",
            "```\n<promise>DONE</promise>\n```",
            "````md\n```\n<promise>DONE</promise>\n````",
            "- ~~~\n  <promise>DONE</promise>",
            "DONE",
            PROMPT,
            "user: When all is well, print\n<promise>DONE</promise>",
        ] {
            assert_eq!(find(text, PROMPT), Declared::default(), "{text}");
        }
    }

    #[test]
    fn a_way_out_has_its_reason() {
        for text in [
            "<promise>BLOCKED</promise>: no key",
            "<promise>blocked</promise>\nno key",
            "no key\n<promise>BLOCKED</promise>",
            "<promise>BLOCKED: no key</promise>",
        ] {
            let declared = find(text, PROMPT);
            assert_eq!((declared.way_out(), declared.reason.as_deref()), (Some(BLOCKED), Some("no key")), "{text}");
        }
    }
}
