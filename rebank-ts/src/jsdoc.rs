//! A mistake in a JSDoc comment has a code of the parser's, yet tsc goes on to check types after it.

use rebank_core::Out;

/// "'*/' expected": the comment has swallowed the rest of the file.
const NEVER_CLOSED: u32 = 1010;

/// `false` if the file cannot be read, and for a comment whose lines do not start with `*`.
pub fn holds_error(code: u32, file: &str, line: u32, column: u32, out: &mut Out) -> bool {
    for number in (1..=line).rev().filter(|_| code != NEVER_CLOSED) {
        let Some(whole) = out.source_line(file, number) else { return false };
        let end = whole.char_indices().nth(column.saturating_sub(1) as usize).filter(|_| number == line);
        let text = &whole[..end.map_or(whole.len(), |(at, _)| at)];
        // A glob such as 'src/**' opens none.
        let opens = |at: &usize| text[at + 3..].chars().next().is_none_or(|next| next.is_whitespace() || next == '@');
        let (opened, closed) = (text.rfind("/**").filter(opens), text.rfind("*/"));
        if opened.or(closed).is_some() || !whole.trim_start().starts_with('*') {
            return opened > closed;
        }
    }
    false
}
