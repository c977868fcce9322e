//! Cobertura XML. The root element has the totals of lines and branches.
//!
//! ```text
//! <coverage lines-valid="12" lines-covered="9" line-rate="0.75" branches-valid="4" branches-covered="1" …>
//! ```

use quick_xml::Reader;
use quick_xml::errors::Error;
use quick_xml::events::{BytesStart, Event};

use super::share::{Scope, Share};

const CUT_SHORT: &str = "it is cut short: <coverage> is not closed";

pub fn share(text: &str, scope: Scope) -> Result<Share, String> {
    let (root, methods) = read(text)?;
    let (counted, rate) = match scope {
        Scope::Lines | Scope::Statements => ("lines", "line-rate"),
        Scope::Branches => ("branches", "branch-rate"),
        Scope::Functions => return Ok(methods),
    };
    // The counts are exact where the rate is rounded, but old writers give only the rate.
    match (number(&root, &format!("{counted}-covered")), number(&root, &format!("{counted}-valid"))) {
        (Some(covered), Some(total)) => Ok(Share { covered, total }),
        _ => number(&root, rate).map(|covered| Share { covered, total: 1.0 }).ok_or(format!("it gives no {rate}")),
    }
}

/// The `<coverage>` tag, and the share of the methods in it.
fn read(text: &str) -> Result<(BytesStart<'_>, Share), String> {
    let mut reader = Reader::from_str(text);
    let config = reader.config_mut();
    // Writers that paste names into a template leave `<anonymous>` and `&` as they are, and the figures are still good.
    (config.expand_empty_elements, config.check_end_names, config.allow_dangling_amp) = (true, false, true);
    let mut root = None;
    // Each method's hits. One that states none has those of its first line.
    let mut hits: Vec<Option<f64>> = Vec::new();
    let mut awaits_line = false;
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag)) => match tag.name().0 {
                "coverage" if root.is_none() => root = Some(tag),
                "method" => {
                    hits.push(number(&tag, "hits").or_else(|| number(&tag, "line-rate")));
                    awaits_line = true;
                }
                "line" if std::mem::take(&mut awaits_line) => {
                    hits.last_mut().into_iter().for_each(|hits| *hits = hits.or(number(&tag, "hits")));
                }
                _ => {}
            },
            Ok(Event::End(tag)) if tag.name().0 == "coverage" => break,
            Ok(Event::End(tag)) => awaits_line &= tag.name().0 != "method",
            Ok(Event::Eof) | Err(_) if root.is_none() => break,
            Ok(Event::Eof) | Err(Error::Syntax(_)) => return Err(CUT_SHORT.to_owned()),
            Err(error) => return Err(format!("it is not XML: {error}")),
            Ok(_) => {}
        }
    }
    let mut methods = Share::default();
    hits.into_iter().for_each(|hits| methods.count(hits.is_some_and(|hits| hits > 0.0)));
    Ok((root.ok_or("it is not in Cobertura's format: it has no <coverage>")?, methods))
}

fn number(tag: &BytesStart, attribute: &str) -> Option<f64> {
    // Some writers follow the machine's locale.
    tag.try_get_attribute(attribute).ok()??.value.trim().replace(',', ".").parse().ok()
}
