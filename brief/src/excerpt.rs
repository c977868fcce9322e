//! A source line, with a caret under the column.

use common::inert;

/// In characters. Of a longer line, the part around the column is shown.
const WINDOW: usize = 120;

/// One or two lines, each with its line end; nothing for a blank line.
pub(crate) fn quote(source: &str, line: u32, column: Option<u32>) -> String {
    let source = source.trim_end();
    let code = source.trim_start();
    if code.is_empty() {
        return String::new();
    }
    let (indent, length) = (source[..source.len() - code.len()].chars().count(), code.chars().count());
    // A column far past the end means that the file has changed, and a caret would mislead.
    let caret = column.map(|column| (column as usize).saturating_sub(indent + 1)).filter(|&at| at <= length + 1);
    let start = caret.unwrap_or(0).saturating_sub(WINDOW / 2).min(length.saturating_sub(WINDOW));
    let shown = |count: usize| {
        let part: String = code.chars().skip(start).take(count).map(|c| if c == '\t' { ' ' } else { c }).collect();
        format!("{}{}", if start > 0 { "…" } else { "" }, inert::inline(&part))
    };
    let gutter = line.to_string();
    let mut lines = format!("  {gutter} | {}{}\n", shown(WINDOW), if start + WINDOW < length { "…" } else { "" });
    if let Some(caret) = caret {
        let offset = shown(caret - start).chars().map(cells).sum();
        lines += &format!("  {} | {}^\n", " ".repeat(gutter.len()), " ".repeat(offset));
    }
    lines
}

/// A character's width in a terminal, right for the common combining marks, East Asian scripts and emoji.
fn cells(c: char) -> usize {
    match u32::from(c) {
        0x300..=0x36f | 0x200b..=0x200f | 0xfe00..=0xfe0f => 0,
        0x1100..=0x115f | 0x2e80..=0xa4cf | 0xac00..=0xd7a3 | 0xf900..=0xfaff | 0xff00..=0xff60 => 2,
        0x1f300..=0x1faff | 0x20000..=0x3fffd => 2,
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caret_allows_for_indents_tabs_and_wide_characters() {
        assert_eq!(quote("\t\tx =\t'名' + y", 12, Some(13)), "  12 | x = '名' + y\n     |            ^\n");
        assert_eq!(quote("x", 1, Some(50)), "  1 | x\n");
    }

    #[test]
    fn of_a_long_line_the_part_around_the_column_is_shown() {
        let quoted = quote(&format!("{0}!{0}", "é".repeat(5000)), 1, Some(5001));
        let places: Vec<_> = quoted.lines().map(|line| line.chars().position(|c| "!^".contains(c))).collect();
        assert_eq!(places, [Some(67), Some(67)]);
        assert!(quoted.chars().count() < 200);
    }
}
