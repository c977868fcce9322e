//! An XML document that arrives in pieces. Its root element says which format it has. No entity is ever expanded but
//! XML's own five.

mod checkstyle;
mod junit;
mod linted;
mod tag;
mod trx;
mod unread;

use quick_xml::errors::{Error, SyntaxError};
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesRef, Event};

use crate::item::{Item, Sink};
use crate::syntax::{MAX_DEPTH, Step, Syntax, too_deep};
use tag::{Elements, Tag, malformed};

pub const FORMATS: [&str; 3] = [JUNIT, CHECKSTYLE, TRX];
const JUNIT: &str = "JUnit XML";
const CHECKSTYLE: &str = "checkstyle XML";
const TRX: &str = "TRX";
const CDATA: (&str, &str) = ("<![CDATA[", "]]>");
const COMMENT: (&str, &str) = ("<!--", "-->");
/// `&#x10FFFF;`
const LONGEST_REFERENCE: usize = 10;

#[derive(Default)]
struct Xml {
    format: Option<(&'static str, Box<dyn Elements>)>,
    /// The open elements' names, each after a slash.
    path: String,
    depth: usize,
    /// Either may be of any length, so it is read as it comes.
    inside: Option<(&'static str, &'static str)>,
    is_declared: bool,
    declares_entities: bool,
}

pub fn start(text: &str) -> Option<Box<dyn Syntax>> {
    let name = text.trim_ascii_start().strip_prefix('<')?.split([' ', '\t', '\n', '>', '/']).next()?;
    let is_start = ["?xml", "!DOCTYPE"].contains(&name) || name.starts_with("!--") || format_of(name).is_some();
    is_start.then(|| Box::<Xml>::default() as _)
}

fn format_of(root: &str) -> Option<(&'static str, Box<dyn Elements>)> {
    Some(match root {
        "testsuites" | "testsuite" | "testcase" | "testrun" => (JUNIT, Box::<junit::Junit>::default()),
        "checkstyle" => (CHECKSTYLE, Box::<checkstyle::Checkstyle>::default()),
        "TestRun" => (TRX, Box::<trx::Trx>::default()),
        _ => (unread::format_of(root)?, Box::new(unread::Unread)),
    })
}

impl Syntax for Xml {
    fn read(&mut self, text: &str, sink: Sink) -> Result<Step, String> {
        let mut at = 0;
        if let Some(marks @ (_, end)) = self.inside {
            let found = text.find(end);
            // The end's first bytes may be the text's last.
            let length = found.unwrap_or(text.floor_char_boundary(text.len().saturating_sub(end.len() - 1)));
            if marks == CDATA {
                self.text(&text[..length])?;
            }
            let Some(found) = found else { return Ok(Step::More(length)) };
            (self.inside, at) = (None, found + end.len());
        }
        let step = self.read_events(without_broken_reference(&text[at..]), sink)?;
        Ok(match step {
            Step::More(read) => Step::More(at + read),
            Step::Ended(read) => Step::Ended(at + read),
        })
    }

    fn format(&self) -> Option<&'static str> {
        self.format.as_ref().map(|(name, _)| *name)
    }

    fn has_begun(&self, pending: &str) -> bool {
        self.format.is_some() || self.is_declared || !(pending.trim_ascii().is_empty() || pending.starts_with("<!"))
    }
}

impl Xml {
    fn read_events(&mut self, text: &str, sink: Sink) -> Result<Step, String> {
        // The parser would drop it without counting its bytes.
        let skipped = text.len() - text.trim_start_matches('\u{feff}').len();
        let mut reader = quick_xml::Reader::from_str(&text[skipped..]);
        let config = reader.config_mut();
        // It sees one piece of the document, so the names are matched here.
        (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) = (false, true, true);
        loop {
            let at = skipped + reader.buffer_position() as usize;
            match reader.read_event() {
                Ok(Event::Start(tag)) => self.open(&Tag(tag), sink)?,
                Ok(Event::Empty(tag)) => {
                    let tag = Tag(tag);
                    self.open(&tag, sink)?;
                    self.close(tag.0.local_name().as_ref(), sink)?;
                }
                Ok(Event::End(tag)) => self.close(tag.local_name().as_ref(), sink)?,
                Ok(Event::Text(text)) => self.text(&text)?,
                Ok(Event::CData(text)) => self.text(&text)?,
                Ok(Event::GeneralRef(reference)) => self.reference(&reference)?,
                Ok(Event::DocType(text)) => self.declares_entities |= text.contains("<!ENTITY"),
                Ok(Event::Decl(_)) if self.depth > 0 => return Err("it is cut short by another document".to_owned()),
                Ok(Event::Decl(_)) => self.is_declared = true,
                Ok(Event::Comment(_) | Event::PI(_)) => {}
                Ok(Event::Eof) => return Ok(Step::More(text.len())),
                Err(Error::Syntax(error)) => return self.wait_for_end(error, text, at),
                Err(error) => return Err(malformed(error)),
            }
            if self.depth == 0 && self.format.is_some() {
                return Ok(Step::Ended(skipped + reader.buffer_position() as usize));
            }
        }
    }

    /// The token at `at` is not complete.
    fn wait_for_end(&mut self, error: SyntaxError, text: &str, at: usize) -> Result<Step, String> {
        let token = text.get(at..).unwrap_or_default();
        if error == SyntaxError::InvalidBangMarkup && token.len() > "<!".len() {
            return Err(malformed(error));
        }
        self.inside = [CDATA, COMMENT].into_iter().find(|(start, _)| token.starts_with(start));
        Ok(Step::More(text.len() - token.len() + self.inside.map_or(0, |(start, _)| start.len())))
    }

    fn open(&mut self, tag: &Tag, sink: Sink) -> Result<(), String> {
        let name = tag.0.local_name();
        let (_, elements) = match &mut self.format {
            Some(format) => format,
            None => {
                let format = self.format.insert(format_of(name.as_ref()).ok_or("it is no report")?);
                sink(Item::Start(format.0));
                format
            }
        };
        if self.declares_entities {
            return Err("it declares entities, which are not expanded".to_owned());
        }
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        self.path.extend(["/", name.as_ref()]);
        elements.open(name.as_ref(), tag, sink)
    }

    fn close(&mut self, name: &str, sink: Sink) -> Result<(), String> {
        let outer = self.path.strip_suffix(name).and_then(|outer| outer.strip_suffix('/'));
        let (Some(outer), Some((_, elements))) = (outer, &mut self.format) else {
            return Err(malformed(format!("</{name}> ends <{}>", innermost(&self.path))));
        };
        self.path.truncate(outer.len());
        self.depth = self.depth.saturating_sub(1);
        elements.close(name, sink)
    }

    fn text(&mut self, text: &str) -> Result<(), String> {
        match &mut self.format {
            Some((_, elements)) => elements.text(innermost(&self.path), text),
            None if text.trim_ascii().is_empty() => {}
            None => return Err("it is no report".to_owned()),
        }
        Ok(())
    }

    fn reference(&mut self, reference: &BytesRef) -> Result<(), String> {
        if let Some(letter) = reference.resolve_char_ref().map_err(malformed)? {
            return self.text(letter.encode_utf8(&mut [0; 4]));
        }
        let name: &str = reference;
        self.text(resolve_predefined_entity(name).ok_or_else(|| malformed(format!("&{name}; is not defined")))?)
    }
}

fn innermost(path: &str) -> &str {
    &path[path.bytes().rposition(|byte| byte == b'/').map_or(0, |at| at + 1)..]
}

/// A piece of a long line may end in the middle of `&amp;`.
fn without_broken_reference(text: &str) -> &str {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'#';
    let name = text.bytes().rev().take(LONGEST_REFERENCE).take_while(is_in_name).count();
    text[..text.len() - name].strip_suffix('&').unwrap_or(text)
}
