//! Tells the text of an HTML block from its comments and tags.

use std::ops::Range;

use crate::parts::Place;

pub fn parts(html: &str) -> Vec<(Place, Range<usize>)> {
    let shows_code = ["<pre", "<script", "<style"].iter().any(|tag| html.trim_start().starts_with(tag));
    let text = if shows_code && html.contains("</") { Place::CodeBlock } else { Place::Prose };
    let (mut parts, mut done) = (Vec::new(), 0);
    for (open, _) in html.match_indices('<') {
        if open < done {
            continue;
        }
        let rest = &html[open + 1..];
        let (place, end) = if rest.starts_with("!--") {
            rest.find("-->").map_or((Place::Unclosed, html.len()), |close| (Place::Hidden, open + close + 4))
        } else if rest.starts_with(|c: char| c == '/' || c.is_ascii_alphabetic())
            && let Some(close) = rest.find(['<', '>']).filter(|&close| rest[close..].starts_with('>'))
        {
            (Place::Hidden, open + close + 2)
        } else {
            continue;
        };
        parts.extend([(text, done..open), (place, open..end)]);
        done = end;
    }
    parts.push((text, done..html.len()));
    parts
}
