//! When a usage limit lifts, as its notice says.
//!
//! ```text
//! Claude AI usage limit reached|1767225600
//! Try again in 2 hours 5 minutes.
//! You've hit your limit · resets 3:30pm (Europe/London)
//! ```

use std::process::Command;
use std::time::Duration;

use common::child::Job;

const DAY: u64 = 24 * 60 * 60;

/// The seconds from `now`, if the notice states a moment or a span.
pub fn stated(notice: &str, now: u64) -> Option<u64> {
    let folded = notice.to_ascii_lowercase();
    let moment = after(&folded, &["limit reached|"]).and_then(|rest| rest.split(' ').next()?.parse::<u64>().ok());
    let spanned =
        || after(&folded, &["again in ", "retry in ", "retry after ", "reset after ", "resets in "]).and_then(span);
    moment.map(|moment| moment.saturating_sub(now)).or_else(spanned)
}

/// The seconds until the time of day that the notice names. It has no date and often no zone, so this is a guess.
pub fn guessed(notice: &str) -> Option<u64> {
    let folded = notice.to_ascii_lowercase();
    let rest = after(&folded, &["resets at ", "reset at ", "resets ", "again at "])?;
    let zone = notice[notice.len() - rest.len()..]
        .split(['(', ')'])
        .nth(1)
        .filter(|zone| zone.contains('/') || *zone == "UTC");
    let wait = (time_of_day(rest.trim_start())? + DAY - clock_in(zone)?) % DAY;
    // A time that has only just passed is today's, and the limit is about to lift.
    Some(if wait > DAY - 15 * 60 { 0 } else { wait })
}

fn after<'a>(text: &'a str, leads: &[&str]) -> Option<&'a str> {
    leads.iter().find_map(|lead| text.split_once(lead)).map(|(_, rest)| rest)
}

/// `2 hours 5 minutes`, `1h2m3s` or `20.5s`, rounded up.
fn span(mut text: &str) -> Option<u64> {
    let mut total = None;
    loop {
        let (number, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
        let rest = rest.trim_start();
        let (unit, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len()));
        let unit_seconds = match unit.as_bytes() {
            b"ms" => Some(0.001),
            [b's', ..] => Some(1.0),
            [b'm', ..] => Some(60.0),
            [b'h', ..] => Some(3600.0),
            [b'd', ..] => Some(DAY as f64),
            _ => None,
        };
        let Some((number, unit_seconds)) = number.parse::<f64>().ok().zip(unit_seconds) else {
            return total.map(|seconds: f64| seconds.ceil() as u64);
        };
        total = Some(total.unwrap_or(0.0) + number * unit_seconds);
        text = rest.trim_start_matches([' ', ',']);
    }
}

/// `3pm` or `3:30 pm`, in seconds after midnight.
fn time_of_day(text: &str) -> Option<u64> {
    let (clock, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != ':')?);
    let (hour, minute) = clock.split_once(':').unwrap_or((clock, "0"));
    let (hour, minute) = (hour.parse::<u8>().ok().filter(|hour| *hour <= 12)?, minute.parse::<u8>().ok()?);
    let half = ["am", "pm"].iter().position(|half| rest.trim_start().starts_with(half))?;
    Some((u64::from(hour) % 12 + 12 * half as u64) * 3600 + u64::from(minute) * 60)
}

/// The time of day in a zone, or here. `date` has the zones' rules, and we need not.
fn clock_in(zone: Option<&str>) -> Option<u64> {
    let mut date = Command::new("date");
    date.arg("+%H:%M:%S").envs(zone.map(|zone| ("TZ", zone)));
    let printed = Job::new(date, Duration::from_secs(10)).capture().ok()?.stdout;
    let mut parts = str::from_utf8(&printed).ok()?.trim().split(':');
    parts.try_fold(0, |seconds, part| Some(seconds * 60 + u64::from(part.parse::<u8>().ok()?))).filter(|&now| now < DAY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stated_waits() {
        assert_eq!(stated("Claude AI usage limit reached|1000", 400), Some(600));
        assert_eq!(stated("You've hit your usage limit. Try again in 2 hours, 5 minutes.", 0), Some(7500));
        assert_eq!(stated("Your quota will reset after 1h2m3.5s.", 0), Some(3724));
        assert_eq!(guessed("You've hit your limit · resets Jan 5, 3pm"), None);
        assert_eq!(stated("Try again in a while", 0), None);
    }

    #[test]
    fn times_of_day() {
        assert_eq!(time_of_day("12am (utc)"), Some(0));
        assert_eq!(time_of_day("3:30 pm."), Some(15 * 3600 + 1800));
        assert_eq!(time_of_day("15 files"), None);
    }
}
