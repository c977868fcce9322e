//! A JSON document that arrives in pieces. It is kept until its keys show its format, and then read again from its
//! start, a part at a time.

mod ctrf;
mod format;
mod rdjson;
mod sarif;
mod signs;
mod walk;

pub use format::{Format, Parts, parse};

use crate::item::{Item, Sink};
use crate::syntax::{MAX_PIECE, Step, Syntax, too_long};
use signs::Signs;
use walk::{Token, Walk};

pub(crate) const FORMATS: [&Format; 4] = [&sarif::FORMAT, &ctrf::FORMAT, &rdjson::FORMAT, &rdjson::LINES];

/// What several linters print when they find nothing.
const EMPTY_LIST: Format =
    Format { name: "JSON", signs: &[], parts: &[], start: || Box::new(|_: &str, _: Sink| Ok(())) };

enum Json {
    Unknown { walk: Walk, signs: Signs, kept: String, has_values: bool },
    Report(Report),
}

struct Report {
    walk: Walk,
    format: &'static Format,
    parts: Box<dyn Parts>,
    /// The depth around the part that is open.
    part_depth: Option<usize>,
    /// What earlier pieces held of it.
    part: String,
}

/// An indented bracket is inside something else.
pub(crate) fn start(text: &str, tools: &[&'static Format]) -> Option<Box<dyn Syntax>> {
    let (bracket, rest) = text.split_at_checked(1)?;
    let next = rest.trim_ascii_start().as_bytes().first();
    let is_start = matches!((bracket, next), ("{", None | Some(b'"')) | ("[", None | Some(b'{' | b']')));
    is_start.then(|| {
        let signs = Signs::of(FORMATS.iter().chain(tools).copied().collect());
        Box::new(Json::Unknown { walk: Walk::default(), signs, kept: String::new(), has_values: false }) as _
    })
}

impl Syntax for Json {
    fn read(&mut self, text: &str, sink: Sink) -> Result<Step, String> {
        let (walk, signs, kept, has_values) = match self {
            Json::Report(report) => return report.read(text, sink),
            Json::Unknown { walk, signs, kept, has_values } => (walk, signs, kept, has_values),
        };
        let mut at = 0;
        let format = loop {
            let Some((token, _)) = walk.next(text, &mut at)? else {
                kept.push_str(&text[..at]);
                return if kept.len() > MAX_PIECE { Err(too_long()) } else { Ok(Step::More(at)) };
            };
            *has_values |= !walk.path.is_empty();
            let known = match token {
                Token::Close if walk.depth() > 0 => None,
                // `[] done` is a line of some log.
                Token::Close if *has_values || !text[at..].trim_ascii().is_empty() => return Ok(Step::Ended(at)),
                Token::Close => Some(&EMPTY_LIST),
                Token::Open => signs.see(&walk.path, ""),
                Token::Scalar(text) => signs.see(&walk.path, &text),
            };
            if let Some(format) = known {
                break format;
            }
        };
        let (kept, parts) = (std::mem::take(kept), (format.start)());
        sink(Item::Start(format.name));
        *self = Json::Report(Report { walk: Walk::default(), format, parts, part_depth: None, part: String::new() });
        // What was kept may end in a number, whose end only the next piece shows.
        let (Step::More(read) | Step::Ended(read)) = self.read(&kept, sink)?;
        if read == kept.len() {
            return self.read(text, sink);
        }
        let again = kept.len() - read;
        Ok(match self.read(&[&kept[read..], text].concat(), sink)? {
            Step::More(read) => Step::More(read.saturating_sub(again)),
            Step::Ended(read) => Step::Ended(read.saturating_sub(again)),
        })
    }

    fn format(&self) -> Option<&'static str> {
        match self {
            Json::Report(report) => Some(report.format.name),
            Json::Unknown { .. } => None,
        }
    }

    fn has_begun(&self, _pending: &str) -> bool {
        true
    }
}

impl Report {
    fn read(&mut self, text: &str, sink: Sink) -> Result<Step, String> {
        let (mut at, mut part_start) = (0, 0);
        while let Some((token, start)) = self.walk.next(text, &mut at)? {
            let depth = self.walk.depth();
            match (self.part_depth, &token) {
                (None, Token::Close) => self.parts.close(&self.walk.path, sink),
                (None, _) if self.format.parts.contains(&&*self.walk.path) => {
                    self.part_depth = Some(depth - usize::from(matches!(token, Token::Open)));
                    part_start = at - text[start..at].trim_start_matches([' ', '\t', '\r', '\n', ',', ':']).len();
                }
                _ => {}
            }
            if self.part_depth.take_if(|around| *around == depth).is_some() {
                self.part.push_str(&text[part_start..at]);
                self.parts.read(&self.walk.path, &self.part, sink)?;
                self.part.clear();
            }
            if depth == 0 {
                return Ok(Step::Ended(at));
            }
        }
        if self.part_depth.is_some() {
            self.part.push_str(&text[part_start..at]);
        }
        if self.part.len() > MAX_PIECE { Err(too_long()) } else { Ok(Step::More(at)) }
    }
}
