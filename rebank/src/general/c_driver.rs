//! What gcc, clang and the linker say about no line of source.
//!
//! ```text
//! link.c:(.text+0x5): undefined reference to `checksum'
//! collect2: error: ld returned 1 exit status
//! gcc: error: unrecognized command-line option '--fastest'
//! ```

use common::{Record, Severity};
use rebank_core::{Claim, Dialect, Line, Out, Place, Spot};

use crate::evidence::placed;

const DRIVERS: [&str; 10] = ["gcc", "g++", "cc", "c++", "cc1", "cc1plus", "clang", "clang++", "collect2", "ld.lld"];
const LINK_ERRORS: [&str; 4] =
    ["undefined reference to ", "multiple definition of ", "undefined symbol: ", "cannot find -l"];

#[derive(Default)]
pub struct CDriver {
    /// The linker has said why it fails, so the driver's last word is none.
    link_explained: bool,
    last_refusal: Option<u64>,
}

impl Dialect for CDriver {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let text = line.trimmed;
        let Some(colon) = memchr::memchr(b':', text.as_bytes()).filter(|_| line.indent == 0) else { return Claim::No };
        let (speaker, said) = text.split_at(colon);
        let could_be_linker = speaker.ends_with("ld") || speaker.ends_with("ld.bfd") || text.ends_with('\'');
        if could_be_linker && let Some(record) = link_error(text, out) {
            self.link_explained = true;
            out.emit(record);
            return Claim::Line;
        }
        let said = said.strip_prefix(": error: ").or_else(|| said.strip_prefix(": fatal error: "));
        let Some(said) = said.filter(|_| is_driver(speaker)) else { return Claim::No };
        if said.starts_with("ld returned ") || said.starts_with("linker command failed") {
            if !std::mem::take(&mut self.link_explained) {
                out.emit(Record::new(Severity::FatalSyntax, "", said));
            }
        } else if said != "no input files" || self.last_refusal != Some(line.number - 1) {
            self.last_refusal = Some(line.number);
            out.emit(Record::tool_error(text));
        }
        Claim::Line
    }
}

fn link_error(text: &str, out: &Out) -> Option<Record> {
    let starts = |words: &&str| text.find(*words).filter(|&at| text[..at].ends_with(": "));
    let (before, message) = text.split_at(LINK_ERRORS.iter().find_map(starts)?);
    // What follows names temporary files.
    let record = Record::new(Severity::FatalSyntax, "", message.split("; ").next().unwrap_or(message));
    // With debugging information there is a line: `[/usr/bin/ld: ]link.c:2[:(.text+0x5)]: `.
    let source = before.split_once("ld: ").map_or(before, |(_, source)| source);
    Some(placed(record, Place::leading(source).map(|place| Spot::of(place, out))))
}

/// Also with a folder, a target and a version: `/usr/bin/x86_64-linux-gnu-gcc-12`.
fn is_driver(speaker: &str) -> bool {
    let name = speaker.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').strip_suffix('-').unwrap_or(speaker);
    name.rsplit(['/', '-']).next().is_some_and(|name| DRIVERS.contains(&name))
}
