//! Tells a turn that never happened, because of a usage limit, an outage or a login, from one that only speaks of
//! such things. The caller also checks that the tree did not change.

use common::child::Ending;
use common::text;

use crate::reply::Reply;
use crate::reset;
use crate::turn::Spoken;

#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// It may pass. The waits are in seconds: one that the notice states, and one that it only lets us guess.
    Outage { notice: String, stated: Option<u64>, guessed: Option<u64> },
    /// It cannot start or is not logged in.
    Fatal(String),
}

const LIMITS: [&str; 14] = [
    "you've hit your",
    "you've reached your",
    "you're out of",
    "you have exhausted your",
    "claude ai usage limit reached",
    "usage limit reached",
    "credit balance is too low",
    "quota exceeded",
    "exceeded retry limit",
    "api error: 429",
    "api error: 5",
    "ratelimiterror",
    "serviceunavailableerror",
    "internalservererror",
];
/// These never open a notice, so they count only where the agent is known to have failed.
const LIMITS_WITHIN: [&str; 7] = [
    "hit your usage limit",
    "out of credits",
    "spend cap",
    "exhausted your",
    "unexpected status 429",
    "unexpected status 5",
    "api error: connection error",
];
const LOGINS: [&str; 8] = [
    "not logged in",
    "invalid api key",
    "please run /login",
    "please set an auth method",
    "unexpected status 401",
    "last status: 401",
    "api error: 401",
    "authenticationerror",
];
/// gemini's: not logged in, bad input, bad config, an untrusted folder. Then a shell's: cannot run, not found.
const FATAL_STATUSES: [i32; 6] = [41, 42, 52, 55, 126, 127];
/// HTTP 429, as an exit status holds it.
const TOO_MANY_REQUESTS: i32 = 429 % 256;

pub fn find(spoken: &Spoken, reply: &Reply, prompt: &str, now: u64) -> Option<Obstacle> {
    let Ending::Exited(status) = spoken.ending else { return None };
    let failed = status != 0 || reply.failure.is_some();
    let lines = candidates(spoken, reply, prompt, failed);
    let find = |phrases: &[&str]| lines.iter().find(|line| says(line, phrases, failed)).map(|line| shown(line));
    if let Some(notice) = find(&LOGINS) {
        return Some(Obstacle::Fatal(notice));
    }
    let last_words = || shown(&lines.join(" "));
    let stated = reply.resets_at.filter(|_| failed);
    let notice = find(&LIMITS).or_else(|| find(&LIMITS_WITHIN).filter(|_| failed));
    if let Some(notice) = notice.or_else(|| (stated.is_some() || status == TOO_MANY_REQUESTS).then(last_words)) {
        let (words, is_ahead) = (lines.join(" "), |seconds: &u64| *seconds > 0);
        let stated = stated.map(|at| at.saturating_sub(now)).or_else(|| reset::stated(&words, now)).filter(is_ahead);
        return Some(Obstacle::Outage { notice, stated, guessed: reset::guessed(&words).filter(is_ahead) });
    }
    FATAL_STATUSES.contains(&status).then(|| Obstacle::Fatal(format!("it {}: {}", spoken.ending, last_words())))
}

/// The lines in which a notice could stand.
fn candidates<'a>(spoken: &'a Spoken, reply: &'a Reply, prompt: &str, failed: bool) -> Vec<&'a str> {
    const LONGEST_NOTICE: usize = 3;
    const LAST_LINES: usize = 12;
    // codex echoes the prompt, and a failing test there may speak of quotas.
    let last = |text: &'a str| {
        let said = text.lines().map(str::trim).rev().filter(|line| !line.is_empty()).take(LAST_LINES);
        let mut lines: Vec<&str> = said.filter(|line| !prompt.contains(line)).collect();
        lines.reverse();
        lines
    };
    if let Some(failure) = &reply.failure {
        return failure.lines().collect();
    }
    let stdout = if reply.is_structured { Vec::new() } else { last(&spoken.stdout) };
    if failed || spoken.stdout.trim().is_empty() {
        return [stdout, last(&spoken.stderr)].concat();
    }
    // aider exits 0 after an API failure, and prints no usage line since no reply came.
    let is_aider_failure = stdout.iter().any(|line| line.starts_with("litellm.")) && reply.cost.is_none();
    let is_short = spoken.stdout.lines().filter(|line| !line.trim().is_empty()).count() <= LONGEST_NOTICE;
    if is_aider_failure || (is_short && !spoken.stdout.contains("</promise>")) { stdout } else { Vec::new() }
}

/// After a success, only a line that opens with the phrase is a notice.
fn says(line: &str, phrases: &[&str], failed: bool) -> bool {
    let line = line.to_lowercase().replace('’', "'");
    let opening = line.trim_start_matches(|c: char| !c.is_alphanumeric());
    let opening =
        ["error: ", "error] ", "litellm."].iter().fold(opening, |rest, lead| rest.strip_prefix(lead).unwrap_or(rest));
    phrases.iter().any(|phrase| if failed { line.contains(phrase) } else { opening.starts_with(phrase) })
}

fn shown(line: &str) -> String {
    text::cut(&text::one_line(line), 600).into_owned()
}
