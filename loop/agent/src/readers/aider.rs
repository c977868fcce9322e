//! aider prints plain text: a banner, and a line of usage after each reply. It exits 0 when no reply came.
//!
//! ```text
//! Aider v0.86.2
//! litellm.RateLimitError: slow down
//! Done.
//! Tokens: 2.4k sent, 90 received. Cost: $0.01 message, $0.03 session.
//! ```

use crate::event::Event;
use crate::trouble::Failure;
use crate::usage::Usage;

const OWN_FILES: [&str; 3] = [".aider.chat.history.md", ".aider.input.history", ".aider.tags.cache.v"];

/// Whether the path is one that an agent writes into the project on every call, whatever comes of the call.
pub fn is_agents_own_file(path: &str) -> bool {
    OWN_FILES.iter().any(|name| path.split('/').any(|part| part.starts_with(name)))
}

pub fn read(stdout: &str) -> Option<Vec<Event>> {
    let lines: Vec<&str> = stdout.lines().collect();
    let is_usage = |line: &str| line.starts_with("Tokens: ") && line.contains(" sent");
    let usages: Vec<usize> = (0..lines.len()).filter(|&at| is_usage(lines[at])).collect();
    let mut events = Vec::new();
    if let [.., last] = usages[..] {
        let start = usages.iter().rev().nth(1).map_or(0, |earlier| earlier + 1);
        let tokens = usages.iter().map(|&at| tokens(lines[at])).reduce(u64::saturating_add);
        let cost = lines[last..].iter().take(2).find_map(|line| session_cost(line));
        events.extend([Event::Says(lines[start..last].join("\n")), Event::Spends(Usage::new(cost, tokens))]);
    }
    let banner = lines.iter().position(|line| line.split(' ').next() == Some("Aider"));
    let unanswered = banner.map(|banner| &lines[usages.last().map_or(banner, |&last| last)..]).unwrap_or_default();
    if let Some(error) = unanswered.iter().rposition(|line| line.starts_with("litellm.")) {
        events.push(Event::Fails(Failure::new(&unanswered[error..].join("\n"))));
    }
    (!events.is_empty()).then_some(events)
}

fn session_cost(line: &str) -> Option<f64> {
    line.split_once(" session")?.0.rsplit('$').next()?.trim().parse().ok()
}

fn tokens(line: &str) -> u64 {
    let count = |label| {
        let number = line.split_once(label)?.0.rsplit(' ').next()?;
        let (digits, unit) = number.strip_suffix('k').map_or((number, 1.0), |thousands| (thousands, 1000.0));
        Some((digits.parse::<f64>().ok()? * unit).round() as u64)
    };
    [" sent", " received"].into_iter().filter_map(count).fold(0, u64::saturating_add)
}
