//! When a usage limit lifts, as its notice says.
//!
//! ```text
//! Claude AI usage limit reached|1767225600
//! Try again in 2 hours 5 minutes.
//! You've hit your limit · resets Mon 3:30pm (Europe/London)
//! Try again at Jan 3rd, 2027 3:45 PM.
//! ```

use std::sync::LazyLock;

use jiff::civil::{Date, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ToSpan};
use regex::{Captures, Regex};

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const UNITS: [(&str, f64); 6] =
    [("ms", 0.001), ("milli", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("d", 86_400.0)];
/// A time that has only just passed is today's, and the limit is about to lift.
const JUST_PASSED: i64 = 15 * 60;

const LEAD: &str = r"(?i)\b(?:resets?|again|retry|retrying|until|available|access|renews?)\b";
const LENGTH: &str =
    r"([0-9]+(?:\.[0-9]+)?)\s?(ms|milliseconds?|seconds?|secs?|s|minutes?|mins?|m|hours?|hrs?|h|days?|d)";
const MOMENT: &str = r"(?x)
    :?\s+(?:(?:at|on|after)\s+)?
    (?:(?<weekday>mon|tue|wed|thu|fri|sat|sun|today|tomorrow)(?:day|s|sday|nesday|r|rs|rsday|urday)?\b,?\s*)?
    (?: (?<iso>[0-9]{4}-[0-9]{2}-[0-9]{2})T?
      | (?: (?<month>MONTH)[a-z]*\.?\s+(?<day>[0-9]{1,2})(?:st|nd|rd|th)?
          | (?<day_first>[0-9]{1,2})(?:st|nd|rd|th)?\s+(?<month_last>MONTH)[a-z]* )\b
        (?:,?\s+(?<year>[0-9]{4})\b)? )?
    ,?\s*(?:at\s+)?
    (?: (?<hour>[0-9]{1,2}) (?::(?<minute>[0-9]{2})(?::(?<second>[0-9]{2})(?:\.[0-9]+)?)?)? \s?(?<half>[ap]\.?m\b\.?)? )?
    \s*\(?(?: (?<zone>[a-z_]+(?:/[a-z0-9_+-]+)+)
            | (?<utc>utc|gmt|z\b)?(?<offset>[+-][0-9]{1,2}(?::?[0-9]{2})?)? )";

struct Patterns {
    epoch: Regex,
    header: Regex,
    span: Regex,
    length: Regex,
    moment: Regex,
}

static PATTERNS: LazyLock<Option<Patterns>> = LazyLock::new(|| {
    let span = format!(r"(?:{LEAD} (?:in|after)|(?i)\bwait)(?i) (?:about |~)?((?:{LENGTH}(?:,? (?:and )?)?)+)\b");
    Some(Patterns {
        epoch: Regex::new(r"(?i)limit reached\|([0-9]+)").ok()?,
        header: Regex::new(r"(?i)retry-after\W{1,4}([0-9]+)\b").ok()?,
        span: Regex::new(&span).ok()?,
        length: Regex::new(&format!("(?i){LENGTH}")).ok()?,
        moment: Regex::new(&format!("{LEAD}{}", MOMENT.replace("MONTH", &MONTHS.join("|")))).ok()?,
    })
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reset {
    /// In seconds since 1970.
    pub at: u64,
    /// The notice has a time of day, with no day and no zone.
    pub is_guess: bool,
}

impl Reset {
    pub(crate) fn exact(at: u64) -> Reset {
        Reset { at, is_guess: false }
    }
}

pub fn find(notice: &str, now: u64) -> Option<Reset> {
    find_in_zone(notice, now, TimeZone::system)
}

fn find_in_zone(notice: &str, now: u64, local: impl Fn() -> TimeZone) -> Option<Reset> {
    let patterns = PATTERNS.as_ref()?;
    let number = |pattern: &Regex| pattern.captures(notice)?[1].parse::<u64>().ok();
    let span = || {
        let found = patterns.span.captures(notice)?;
        patterns.length.captures_iter(&found[1]).map(|length| seconds(&length)).sum::<Option<f64>>()
    };
    let wait = || number(&patterns.header).or_else(|| span().map(|seconds| seconds.ceil() as u64));
    let exact = number(&patterns.epoch).or_else(|| wait().map(|wait| now.saturating_add(wait)));
    let now = Timestamp::from_second(now.try_into().ok()?).ok()?;
    let named = || patterns.moment.captures_iter(notice).find_map(|found| moment(&found, now, &local));
    exact.map(Reset::exact).or_else(named)
}

fn seconds(length: &Captures) -> Option<f64> {
    let unit = length[2].to_ascii_lowercase();
    Some(length[1].parse::<f64>().ok()? * UNITS.iter().find(|(start, _)| unit.starts_with(start))?.1)
}

/// The first such moment that has not passed.
fn moment(found: &Captures, now: Timestamp, local: impl Fn() -> TimeZone) -> Option<Reset> {
    let has_day = ["weekday", "iso", "month", "month_last"].iter().any(|name| found.name(name).is_some());
    let time = time(found).or(has_day.then(Time::midnight))?;
    let named_zone = zone(found);
    let is_guess = !has_day && named_zone.is_none();
    let zone = named_zone.unwrap_or_else(local);
    let days = days(found, zone.to_datetime(now).date())?;
    let mut moments = days.into_iter().filter_map(|day| zone.to_timestamp(day.to_datetime(time)).ok());
    let at = moments.find(|at| at.as_second() > now.as_second() - JUST_PASSED)?;
    Some(Reset { at: at.as_second().try_into().ok()?, is_guess })
}

/// The days that the notice can mean, in order.
fn days(found: &Captures, today: Date) -> Option<Vec<Date>> {
    let group = |names: &[&str]| names.iter().find_map(|name| found.name(name)).map(|it| it.as_str().to_lowercase());
    let from_today = |count: i64| (0..count).filter_map(|days| today.checked_add(days.days()).ok());
    if let Some(date) = group(&["iso"]) {
        return Some(vec![date.parse().ok()?]);
    }
    if let Some((month, day)) = group(&["month", "month_last"]).zip(group(&["day", "day_first"])) {
        let (month, day) = (MONTHS.iter().position(|name| *name == month)? as i8 + 1, day.parse().ok()?);
        return Some(match group(&["year"]) {
            Some(year) => vec![Date::new(year.parse().ok()?, month, day).ok()?],
            // No limit is longer, and a day that has passed is not next year's.
            None => from_today(62).filter(|date| (date.month(), date.day()) == (month, day)).collect(),
        });
    }
    Some(match group(&["weekday"]).as_deref() {
        None => today.yesterday().into_iter().chain(from_today(2)).collect(),
        Some("today") => vec![today],
        Some("tomorrow") => vec![today.tomorrow().ok()?],
        Some(name) => {
            let weekday = WEEKDAYS.iter().position(|known| *known == name)? as i8;
            from_today(8).filter(|date| date.weekday().to_monday_zero_offset() == weekday).collect()
        }
    })
}

/// `3pm`, `3:30 PM` or `15:30`. A bare number is none.
fn time(found: &Captures) -> Option<Time> {
    let number = |name| found.name(name).and_then(|digits| digits.as_str().parse::<i8>().ok());
    let hour = match (number("hour")?, found.name("half")) {
        (hour @ 0..=12, Some(half)) => hour % 12 + if half.as_str().starts_with(['p', 'P']) { 12 } else { 0 },
        (hour, _) => number("minute").map(|_| hour)?,
    };
    Time::new(hour, number("minute").unwrap_or(0), number("second").unwrap_or(0), 0).ok()
}

fn zone(found: &Captures) -> Option<TimeZone> {
    if let Some(name) = found.name("zone") {
        return TimeZone::get(name.as_str()).ok();
    }
    let Some(offset) = found.name("offset") else { return found.name("utc").map(|_| TimeZone::UTC) };
    let digits: i32 = offset.as_str().replace(':', "").parse().ok()?;
    let minutes = if offset.len() <= 3 { digits * 60 } else { digits / 100 * 60 + digits % 100 };
    Offset::from_seconds(minutes * 60).ok().map(TimeZone::fixed)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// At noon UTC on Wednesday 30 December 2026, two hours east of Greenwich.
    fn lifts(notice: &str) -> Option<(String, bool)> {
        let now = "2026-12-30T12:00:00Z".parse::<Timestamp>().unwrap().as_second() as u64;
        let reset = find_in_zone(notice, now, || TimeZone::fixed(Offset::constant(2)))?;
        Some((common::clock::timestamp(reset.at), reset.is_guess))
    }

    #[test]
    fn a_moment_or_a_span_that_is_stated() {
        for (notice, at) in [
            ("Claude AI usage limit reached|1798761600", "2027-01-01T00:00:00Z"),
            ("You've hit your usage limit. Try again in 2 hours, 5 minutes.", "2026-12-30T14:05:00Z"),
            ("Your quota will reset after 1h2m3.5s.", "2026-12-30T13:02:04Z"),
            ("Please retry in 20.5s", "2026-12-30T12:00:21Z"),
            ("Please wait 1 day and 30 mins for your limit to reset", "2026-12-31T12:30:00Z"),
            ("Too Many Requests (retry-after: 90)", "2026-12-30T12:01:30Z"),
            ("Try again at Jan 3rd, 2027 3:45 PM.", "2027-01-03T13:45:00Z"),
            ("limit · resets Jan 5, 3pm", "2027-01-05T13:00:00Z"),
            ("limit · resets Jan 5 at 12am (America/New_York)", "2027-01-05T05:00:00Z"),
            ("It resets on 2 January 2027 at 09:30", "2027-01-02T07:30:00Z"),
            ("Your allowance renews on January 1.", "2026-12-31T22:00:00Z"),
            ("limit · resets Mon 12:00am", "2027-01-03T22:00:00Z"),
            ("limit · resets Wednesday at 9am", "2027-01-06T07:00:00Z"),
            ("limit · resets Wed 4pm", "2026-12-30T14:00:00Z"),
            ("Try again tomorrow at 1:15\u{202f}PM", "2026-12-31T11:15:00Z"),
            ("limit · resets 2027-08-09 00:00 UTC", "2027-08-09T00:00:00Z"),
            ("You will regain access on 2027-01-01 at 00:00 UTC.", "2027-01-01T00:00:00Z"),
            ("blocked until 2027-01-01T05:30:00.000+05:30", "2027-01-01T00:00:00Z"),
            ("Access resets at 3:45 PM GMT-3.", "2026-12-30T18:45:00Z"),
            ("limit · resets 11am (Europe/London)", "2026-12-31T11:00:00Z"),
            ("limit · resets 11:50am (UTC)", "2026-12-30T11:50:00Z"),
        ] {
            assert_eq!(lifts(notice), Some((at.to_owned(), false)), "{notice}");
        }
    }

    #[test]
    fn a_bare_time_of_day_is_a_guess() {
        assert_eq!(lifts("Try again later, or try again at 3:45 PM."), Some(("2026-12-30T13:45:00Z".to_owned(), true)));
        assert_eq!(lifts("resets 1am (Mars/Olympus)"), Some(("2026-12-30T23:00:00Z".to_owned(), true)));
    }

    #[test]
    fn other_numbers_are_no_time() {
        for notice in [
            "Try again in a while",
            "It resets 15 files",
            "retry in 3 steps",
            "resets monthly",
            "resets Dec 29, 3pm",
            "resets Feb 30, 2027",
            "again at 25:00",
        ] {
            assert_eq!(lifts(notice), None, "{notice}");
        }
    }
}
