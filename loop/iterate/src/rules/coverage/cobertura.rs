//! Cobertura XML. The root element has the totals, so no XML parser is needed.
//!
//! ```text
//! <coverage lines-valid="12" lines-covered="9" line-rate="0.75" branches-valid="4" branches-covered="1" …>
//! ```

use super::Share;
use crate::config::Scope;

pub fn share(text: &str, scope: Scope) -> Result<Share, String> {
    let text = without_comments(text);
    let root = elements(&text, "coverage").next().ok_or("it is not in Cobertura's format: it has no <coverage>")?;
    if !root.contains("</coverage") && !start_tag(root).ends_with('/') {
        return Err("it is cut short: <coverage> is not closed".to_owned());
    }
    let (counted, rate) = match scope {
        Scope::Lines | Scope::Statements => ("lines", "line-rate"),
        Scope::Branches => ("branches", "branch-rate"),
        Scope::Functions => return Ok(methods(&text)),
    };
    // The counts are exact where the rate is rounded, but old writers give only the rate.
    match (number(root, &format!("{counted}-covered")), number(root, &format!("{counted}-valid"))) {
        (Some(covered), Some(total)) => Ok(Share { covered, total }),
        _ => number(root, rate).map(|covered| Share { covered, total: 1.0 }).ok_or(format!("it gives no {rate}")),
    }
}

fn methods(text: &str) -> Share {
    let mut share = Share::default();
    for method in elements(text, "method") {
        let first_line = || elements(method, "line").next().and_then(|line| number(line, "hits"));
        let hits = number(method, "hits").or_else(|| number(method, "line-rate")).or_else(first_line);
        share.count(hits.is_some_and(|hits| hits > 0.0));
    }
    share
}

/// What follows each `<name`, up to the next.
fn elements<'a>(text: &'a str, name: &str) -> impl Iterator<Item = &'a str> {
    let after_name: Vec<&str> = text.split(&format!("<{name}")).skip(1).collect();
    after_name.into_iter().filter(|rest| rest.starts_with(|c: char| c.is_whitespace() || c == '>'))
}

fn start_tag(element: &str) -> &str {
    element.split('>').next().unwrap_or(element)
}

fn number(element: &str, attribute: &str) -> Option<f64> {
    let mut parts = start_tag(element).split(['"', '\'']);
    parts.find(|part| part.trim_end().strip_suffix('=').is_some_and(|name| name.trim() == attribute))?;
    // Some writers follow the machine's locale.
    parts.next()?.trim().replace(',', ".").parse().ok()
}

fn without_comments(text: &str) -> String {
    let mut pieces = text.split("<!--");
    let first = pieces.next().unwrap_or_default();
    std::iter::once(first).chain(pieces.filter_map(|piece| Some(piece.split_once("-->")?.1))).collect()
}
