//! XML: each attribute, and the text of each element, at the line where its tag starts.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

use super::setting::{Fault, Lines, Reading, Setting};

struct Element {
    name: String,
    line: u32,
    /// As written, with its entities.
    text: String,
}

pub fn read(text: &str) -> Reading {
    // A hunk may start among the attributes of a tag.
    let is_in_tag = text.find('>').is_some_and(|end| !text[..end].contains('<'));
    let text = if is_in_tag { &format!("<_ {text}") } else { text };
    let (lines, mut reader) = (Lines::of(text), Reader::from_str(text));
    reader.config_mut().check_end_names = false;
    reader.config_mut().allow_unmatched_ends = true;
    reader.config_mut().allow_dangling_amp = true;
    reader.config_mut().expand_empty_elements = true;
    let (mut settings, mut open, mut faults) = (Vec::new(), Vec::<Element>::new(), Vec::new());
    loop {
        let line = lines.number_at(reader.buffer_position() as usize);
        let mut fail = |cause: String| faults.push(Fault { line, cause });
        let written = match reader.read_event() {
            Ok(Event::Text(text)) => text.to_string(),
            Ok(Event::GeneralRef(name)) => format!("&{};", &*name),
            Ok(Event::CData(text)) => escape::escape(&*text).into_owned(),
            Ok(Event::Start(tag)) => {
                settings.extend(take_text(&mut open));
                open.push(Element { name: tag.name().0.to_owned(), line, text: String::new() });
                settings.extend(attributes(&tag, &open, line, &mut fail));
                continue;
            }
            Ok(Event::End(tag)) => {
                settings.extend(take_text(&mut open));
                if open.pop().is_none_or(|element| element.name != tag.name().0) {
                    fail(format!("`{}` is closed, and was not open", tag.name().0));
                }
                continue;
            }
            Ok(Event::Eof) => break,
            Ok(_) => continue,
            Err(error) => {
                fail(error.to_string());
                break;
            }
        };
        open.last_mut().into_iter().for_each(|element| element.text += &written);
    }
    faults.extend(open.pop().map(|last| Fault { line: last.line, cause: format!("`{}` is never closed", last.name) }));
    Reading { settings, fault: faults.into_iter().next() }
}

fn attributes(tag: &BytesStart, open: &[Element], line: u32, fail: &mut dyn FnMut(String)) -> Vec<Setting> {
    let attributes = tag.attributes().filter_map(|attribute| attribute.map_err(|error| fail(error.to_string())).ok());
    attributes.map(|it| setting(names(open).chain([it.key.0]), &it.value, line)).collect()
}

/// The text so far of the innermost element.
fn take_text(open: &mut [Element]) -> Option<Setting> {
    let element = open.last_mut()?;
    let (text, line) = (std::mem::take(&mut element.text), element.line);
    (!text.trim().is_empty()).then(|| setting(names(open), text.trim(), line))
}

fn names(open: &[Element]) -> impl Iterator<Item = &str> {
    open.iter().map(|element| element.name.as_str())
}

fn setting<'k>(keys: impl Iterator<Item = &'k str>, written: &str, line: u32) -> Setting {
    Setting::new(keys, &escape::unescape(written).unwrap_or(written.into()), line)
}
