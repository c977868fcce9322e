//! Finds the error among the plain lines of a call that is known to have failed.

use common::child::Ending;
use common::text;

use crate::trouble::{Failure, Kind};

const LINES_SEARCHED: usize = 40;
const LINES_QUOTED: usize = 3;
const LONGEST_LINE: usize = 2000;
const LONGEST_QUOTE: usize = 280;

/// The error, and the words after it.
pub fn find(stdout: &str, stderr: &str, prompt: &str, ending: Ending) -> (Failure, String) {
    let [stdout, stderr] = [stdout, stderr].map(|text| last_lines(text, prompt));
    // Earlier lines are the agent's own talk and its tools' output, which may be about anything.
    let (talk, noise) = (last(&stdout), last(&stderr));
    let is_error = |line: &&str| line.split(':').next().is_some_and(|lead| lead.to_lowercase().ends_with("error"));
    let earlier = &stderr[..stderr.len() - noise.len()];
    let error = earlier.iter().rfind(|line| is_error(line)).filter(|_| !noise.iter().any(is_error));
    let error = error.map(std::slice::from_ref);
    let closing = [error.unwrap_or_default(), noise, talk].concat();
    // To take a failure for an outage costs a few waits, and to take it for a login costs the night.
    let known =
        from_last(&closing, |kind| kind.is_some()).or_else(|| from_last(&stderr, |it| it == Some(Kind::Outage)));
    if let Some(lines @ [notice, ..]) = known {
        return (Failure::new(notice), lines.join(" "));
    }
    let quoted = |lines: &[&str]| text::cut(&lines.join(" "), LONGEST_QUOTE).into_owned();
    let words = format!("{} {}", quoted(error.unwrap_or(noise)), quoted(talk));
    let message = if words.trim().is_empty() { format!("it {ending} and said nothing") } else { words };
    (Failure::new(&message), String::new())
}

/// The lines from the last one whose words are of such a kind.
fn from_last<'a>(lines: &'a [&'a str], fits: fn(Option<Kind>) -> bool) -> Option<&'a [&'a str]> {
    lines.iter().rposition(|line| fits(Kind::in_words(line))).map(|at| &lines[at..])
}

fn last_lines<'a>(text: &'a str, prompt: &str) -> Vec<&'a str> {
    let lines = text.lines().rev().filter(|line| !is_aside(line)).map(str::trim).take(LINES_SEARCHED);
    // Only a whole line is an echo: the prompt also quotes the error of the turn before.
    let lines = lines.filter(|line| !prompt.lines().any(|ours| ours.trim() == *line));
    let mut lines: Vec<&str> = lines.map(|line| &line[..line.floor_char_boundary(LONGEST_LINE)]).collect();
    lines.reverse();
    lines
}

/// A blank line, a warning, a frame of a stack, or a flag in a page of help.
fn is_aside(line: &str) -> bool {
    let words = line.trim_start();
    let is_listed = words.len() < line.len() && (words.starts_with("at ") || words.starts_with('-'));
    let is_warning = words.trim_start_matches('[').get(..4).is_some_and(|start| start.eq_ignore_ascii_case("warn"));
    words.is_empty() || is_listed || is_warning
}

fn last<'a>(lines: &'a [&'a str]) -> &'a [&'a str] {
    &lines[lines.len().saturating_sub(LINES_QUOTED)..]
}
