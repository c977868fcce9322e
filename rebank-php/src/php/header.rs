//! The start of one of PHP's own messages, in each form that php.ini can give it.

use memchr::memmem::Finder;
use rebank_core::trailing_number;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Parse,
    Fatal,
    Warning,
    Deprecated,
}

const LEVELS: [(&str, Level); 8] = [
    ("Parse error", Level::Parse),
    ("Fatal error", Level::Fatal),
    ("Recoverable fatal error", Level::Fatal),
    ("Catchable fatal error", Level::Fatal),
    ("Warning", Level::Warning),
    ("Notice", Level::Warning),
    ("Strict Standards", Level::Warning),
    ("Deprecated", Level::Deprecated),
];

pub struct Header<'a> {
    pub level: Level,
    pub is_html: bool,
    /// No other tool would print this. The displayed form is in common words, and only its place proves it.
    pub is_sure: bool,
    pub rest: &'a str,
}

pub struct Headers(Finder<'static>);

impl Default for Headers {
    fn default() -> Headers {
        Headers(Finder::new("PHP "))
    }
}

impl Headers {
    pub fn find<'a>(&self, text: &'a str) -> Option<Header<'a>> {
        let displayed = match text.as_bytes().first_chunk::<3>()? {
            b"Par" | b"Fat" | b"Rec" | b"Cat" | b"War" | b"Not" | b"Str" | b"Dep" => header(text, ": ", false),
            b"<b>" => text.strip_prefix("<b>").and_then(|text| header(text, "</b>:  ", true)),
            _ => None,
        };
        // A log line follows a time, or whatever the program had printed last.
        let logged = || self.0.find_iter(text.as_bytes()).find_map(|at| header(&text[at + 4..], ":  ", true));
        displayed.or_else(logged).or_else(|| after_output(text))
    }
}

pub fn without_html(text: &str) -> String {
    const PLAIN: [(&str, &str); 8] = [
        ("<b>", ""),
        ("</b>", ""),
        ("<br />", ""),
        ("&quot;", "\""),
        ("&#039;", "'"),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&amp;", "&"),
    ];
    PLAIN.iter().fold(text.to_owned(), |text, (html, plain)| text.replace(html, plain))
}

/// With `display_errors=stderr`, no line feed parts a message from what the program had printed last.
fn after_output(text: &str) -> Option<Header<'_>> {
    let (before, _) = trailing_number(text)?;
    before.strip_suffix(".php on line ").or_else(|| before.strip_suffix(".php:"))?;
    let start = LEVELS.iter().filter_map(|(name, _)| text.find(&format!("{name}: "))).min()?;
    header(&text[start..], ": ", false)
}

fn header<'a>(text: &'a str, joint: &str, is_sure: bool) -> Option<Header<'a>> {
    LEVELS.iter().find_map(|&(name, level)| {
        let rest = text.strip_prefix(name)?.strip_prefix(joint)?.trim_ascii_start();
        let is_sure = is_sure || (level == Level::Fatal && rest.starts_with("Uncaught "));
        Some(Header { level, is_html: joint.starts_with('<'), is_sure, rest })
    })
}
