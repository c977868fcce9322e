//! `cargo fmt --check`: one record for each stretch that would change.
//!
//! ```text
//! Diff in /app/shop/src/lib.rs:1:
//! -pub fn a( ) {}
//! +pub fn a() {}
//! ```

use common::{Record, Severity, text};
use rebank_core::{Claim, Dialect, Line, Out, Place, Spot, trailing_number};

#[derive(Default)]
pub struct Rustfmt {
    in_diff: bool,
    /// The line that the diff has reached, until its first change is reported.
    next: Option<Spot>,
}

impl Dialect for Rustfmt {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if let Some(place) = line.text.strip_prefix("Diff in ").and_then(header_place) {
            self.finish(out);
            (self.in_diff, self.next) = (true, Some(Spot::of(place, out)));
            return Claim::Block;
        }
        if !self.in_diff {
            return Claim::No;
        }
        match line.text.as_bytes().first() {
            _ if line.opens_other_output() || line.text.starts_with("--- ") => return self.leave(out),
            Some(b'-' | b'+') => self.report(line.text[1..].trim(), out),
            // A log may have lost the space before an empty line of context.
            Some(b' ') | None if self.next.is_some() || !line.text.is_empty() => {
                self.next.iter_mut().for_each(|spot| spot.line = spot.line.map(|line| line.saturating_add(1)));
            }
            _ => return self.leave(out),
        }
        Claim::Block
    }

    fn finish(&mut self, out: &mut Out) {
        self.in_diff = false;
        self.report("", out);
    }
}

impl Rustfmt {
    fn leave(&mut self, out: &mut Out) -> Claim {
        self.finish(out);
        Claim::No
    }

    fn report(&mut self, changed: &str, out: &mut Out) {
        if let Some(spot) = self.next.take() {
            let message = format!("not formatted, run `cargo fmt`: {}", text::cut(changed, 200));
            out.emit(spot.mark(Record::new(Severity::Error, "rustfmt", message.trim_end_matches([':', ' ']))));
        }
    }
}

/// `FILE:12:`, or `FILE at line 12:` from older versions.
fn header_place(text: &str) -> Option<Place<'_>> {
    let (before, line) = trailing_number(text.strip_suffix(':')?)?;
    let file = before.strip_suffix(':').or_else(|| before.strip_suffix(" at line "))?;
    Some(Place { file, line, column: None, rest: "" })
}
