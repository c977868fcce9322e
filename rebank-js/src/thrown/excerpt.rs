//! The line of source that node puts before an error. There is no caret at the end of the input, nor far along a long
//! line, and for TypeScript there are lines of context too.
//!
//! ```text
//! /app/src/cart.js:4
//!     sum += item.price * item.qty);
//!                                 ^
//!
//! SyntaxError: Unexpected token ')'
//! ```

use rebank_core::{Out, Place, Spot, is_absolute};

use crate::source;

/// The most lines between an excerpt's heading and its error.
pub const MAX_LINES: usize = 12;

pub struct Excerpt<'a> {
    pub heading: Place<'a>,
    /// The shown line, and how many UTF-16 units precede the caret under it.
    caret: Option<(&'a str, usize)>,
    /// The error itself.
    pub message: &'a str,
    /// The whole text, if something comes before the heading.
    quoted_in: Option<&'a str>,
}

impl<'a> Excerpt<'a> {
    pub fn find(text: &'a str) -> Option<Excerpt<'a>> {
        let mut lines = text.split_inclusive('\n').scan(0, |end, line| {
            *end += line.len();
            Some((line.trim_end(), *end - line.len(), *end))
        });
        let (heading, start, mut message_start) =
            lines.find_map(|(line, start, end)| Some((heading(line)?, start, end)))?;
        let (mut caret, mut shown) = (None, "");
        for (line, start, end) in lines.take(MAX_LINES) {
            if is_error_heading(line) {
                message_start = start;
                break;
            }
            if caret.is_none() && is_caret(line) {
                caret = Some((shown, line.len() - line.trim_start().len()));
                message_start = end;
            }
            shown = line;
        }
        Some(Excerpt { heading, caret, message: &text[message_start..], quoted_in: (start > 0).then_some(text) })
    }

    /// The error; or all the text, where another error's message quotes this one.
    pub fn message_with_lead(&self) -> &'a str {
        self.quoted_in.unwrap_or(self.message)
    }

    pub fn spot(&self, out: &mut Out) -> Spot {
        let spot = Spot::of(self.heading, out);
        let column = self.caret.and_then(|(shown, units)| {
            column_in_source(shown, units, out.source_line(&spot.file, self.heading.line).unwrap_or(shown))
        });
        Spot { column, ..spot }
    }
}

/// `/app/a.js:4`. node gives an absolute path, a URL, or the name of code that is in no file.
pub fn heading(line: &str) -> Option<Place<'_>> {
    const NO_FILE: [&str; 7] = ["node:", "file://", "<anonymous", "[eval", "[stdin]", "undefined:", "evalmachine."];
    if !line.as_bytes().last()?.is_ascii_digit() {
        return None;
    }
    let is_named = NO_FILE.iter().any(|start| line.starts_with(start));
    let place = (is_named || is_absolute(line)).then(|| Place::whole(line))??;
    let name = place.file.rsplit(['/', '\\']).next()?;
    let is_code = is_named || source::is_script(name) || name.ends_with(".json") || !name.contains(['.', ' ', ':']);
    (is_code && place.column.is_none()).then_some(place)
}

pub fn is_caret(line: &str) -> bool {
    let mark = line.trim_ascii();
    !mark.is_empty() && mark.bytes().all(|byte| byte == b'^')
}

/// `TypeError: …`, `Error [ERR_X]: …`, or a bare `Error`.
pub fn is_error_heading(line: &str) -> bool {
    if !line.as_bytes().first().is_some_and(u8::is_ascii_uppercase) {
        return false;
    }
    let (name, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_alphanumeric).count());
    (name.ends_with("Error") || name.ends_with("Exception"))
        && (rest.is_empty() || rest.starts_with([':', '[']) || rest.starts_with(" ["))
}

/// The shown line may be indented differently from the real one, or led by a module wrapper.
fn column_in_source(shown: &str, units: usize, real: &str) -> Option<u32> {
    let mut used = 0;
    let within = shown.chars().take_while(|c| {
        used += c.len_utf16();
        used <= units
    });
    let before = within.count() + units.saturating_sub(shown.encode_utf16().count());
    let real = real.trim_end();
    let code = real.trim_start();
    let before = match shown.trim_end().strip_suffix(code).filter(|_| !code.is_empty()) {
        Some(lead) => (before + real.chars().count() - code.chars().count()).checked_sub(lead.chars().count())?,
        None => before,
    };
    u32::try_from(before + 1).ok()
}
