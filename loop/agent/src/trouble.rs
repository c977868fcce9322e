//! What kind of trouble a call had. That it failed is never told from its words: they only say what sort of failure it
//! is, and when it may pass.

use std::sync::LazyLock;

use common::text;
use regex::Regex;

use crate::reset;
pub use crate::reset::Reset;

const LONGEST_MESSAGE: usize = 600;

static LOGIN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    any_of(&[
        r"not (logged|signed) in|(sign|log) ?in again|please (run \S*\s?)?(sign|log) ?in|run .{0,24}login",
        r"(invalid|incorrect|missing|no) (x-)?api.?key|api.?key (is )?(not valid|invalid|missing|not set|expired)",
        r"missing environment variable|set an auth method|(token|session) (has )?(expired|been revoked|revoked)",
        r"failed to authenticate|authentication.?(error|failed|required)|no authentication|unauthori[sz]ed",
        r"(status|error|http|code)\W{0,3}401\b",
    ])
});
static OUTAGE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    any_of(&[
        r"rate.?limit|too many requests|quota|(usage|retry) limit|limit reached|(hit|reached|exhausted) your|throttl",
        r"credit balance|out of (\w+ )?(credits|usage)|spend cap|limiting requests",
        r"overloaded|capacity|high demand|unavailable|server.?error|bad.?gateway",
        r"timed out|timeout\b|connection.?(error|refused|reset|lost)|unable to connect|disconnected|fetch failed",
        r"(status|error|http|code)\W{0,3}(429|5\d\d)\b",
    ])
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A usage limit, or a service that is down.
    Outage,
    Login,
    /// The call went well, but it was refused a tool.
    Denied,
    /// Any other failure.
    Failed,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trouble {
    pub kind: Kind,
    /// One line, in the agent's words.
    pub message: String,
    pub resets: Option<Reset>,
    /// No wait will mend it.
    pub is_lasting: bool,
}

/// An error, as an agent reports it.
#[derive(Clone, Debug, Default)]
pub struct Failure {
    pub message: String,
    /// What the agent's own fields say.
    kind: Option<Kind>,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::Outage => "outage",
            Kind::Login => "login",
            Kind::Denied => "denied",
            Kind::Failed => "failed",
        }
    }

    pub(crate) fn in_words(words: &str) -> Option<Kind> {
        let says = |phrases: &Option<Regex>| phrases.as_ref().is_some_and(|phrases| phrases.is_match(words));
        if says(&LOGIN) { Some(Kind::Login) } else { says(&OUTAGE).then_some(Kind::Outage) }
    }
}

impl Failure {
    pub fn new(message: &str) -> Failure {
        Failure { message: message.trim().to_owned(), kind: None }
    }

    pub fn of_kind(self, kind: Option<Kind>) -> Failure {
        Failure { kind: self.kind.or(kind), ..self }
    }

    pub fn with_status(mut self, status: Option<u64>) -> Failure {
        let Some(status @ 400..600) = status else { return self };
        if !self.message.contains(&status.to_string()) {
            self.message = format!("{} (HTTP {status})", self.message).trim().to_owned();
        }
        self.of_kind(match status {
            401 => Some(Kind::Login),
            408 | 429 | 500.. => Some(Kind::Outage),
            _ => None,
        })
    }

    /// A closing event repeats an error with less of its detail.
    pub fn after(self, earlier: Option<Failure>) -> Failure {
        match earlier {
            Some(earlier) if self.message.is_empty() => earlier,
            Some(earlier) if self.message.starts_with(&earlier.message) => self.of_kind(earlier.kind),
            _ => self,
        }
    }
}

impl Trouble {
    /// `resets` is what the agent's own fields say, and `context` more words in which a reset time may stand.
    pub(crate) fn of(failure: &Failure, resets: Option<u64>, context: &str, now: u64) -> Trouble {
        let in_words = || reset::find(&failure.message, now).or_else(|| reset::find(context, now));
        let resets = resets.map(Reset::exact).or_else(in_words).filter(|reset| reset.at > now);
        let kind = failure.kind.or_else(|| Kind::in_words(&failure.message));
        let kind = kind.unwrap_or(if resets.is_some() { Kind::Outage } else { Kind::Failed });
        Trouble { resets: resets.filter(|_| kind == Kind::Outage), ..Trouble::new(kind, &failure.message) }
    }

    /// A command that could not be started.
    pub fn of_launch(message: &str) -> Trouble {
        Trouble { is_lasting: true, ..Trouble::new(Kind::Failed, message) }
    }

    pub(crate) fn new(kind: Kind, message: &str) -> Trouble {
        let message = text::cut(&text::one_line(message), LONGEST_MESSAGE).into_owned();
        Trouble { kind, message, resets: None, is_lasting: kind == Kind::Login }
    }
}

fn any_of(phrases: &[&str]) -> Option<Regex> {
    Regex::new(&format!("(?i){}", phrases.join("|"))).ok()
}
