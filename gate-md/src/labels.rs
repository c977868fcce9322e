//! Finds a label such as `**Before:**` however it is spelled: `**Before**:`, `__Before:__`, `**Before (lines 3-9):**`.

use crate::search::is_word_edge;

const EMPHASIS: [char; 2] = ['*', '_'];
/// The longest aside between a label's word and its colon.
const MAX_ASIDE: usize = 200;

pub fn has_label(written: &str, label: &str) -> bool {
    let is_bold = label.starts_with("**") || label.starts_with("__");
    let word = label.trim_matches(|c: char| EMPHASIS.contains(&c) || c == ':' || c == ' ');
    written.match_indices(word).any(|(start, _)| {
        let (before, end) = (&written[..start], start + word.len());
        (!is_bold || before.ends_with("**") || before.ends_with("__"))
            && is_word_edge(written, start)
            && is_word_edge(written, end)
            && (!label.contains(':') || word.contains(':') || leads_to_colon(&written[end..]))
    })
}

fn leads_to_colon(text: &str) -> bool {
    let is_filler = |c: char| EMPHASIS.contains(&c) || c == ' ';
    let mut rest = text.trim_start_matches(is_filler);
    if rest.starts_with('(') {
        let mut depth = 0;
        let close = rest.bytes().take(MAX_ASIDE).position(|byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth == 0
        });
        rest = close.map_or(rest, |close| rest[close + 1..].trim_start_matches(is_filler));
    }
    rest.starts_with(':')
}
