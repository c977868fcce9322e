//! An error's text and stack, as they are read, and the place that they point to.

use std::path::Path;

use common::{Record, paths, text};
use rebank_core::{Out, Owner, Place, Spot, is_absolute};

use super::excerpt::Excerpt;
use super::frame;
use crate::source;

/// What is kept of the text before the stack. A compiler's list of errors is the longest that matters.
const MAX_TEXT: usize = 256 * 1024;
const MAX_LINE: usize = 2000;
const MAX_MESSAGE: usize = 1000;

#[derive(Default)]
pub struct Thrown {
    /// The lines before the stack.
    pub(super) text: String,
    /// The innermost frame, wherever it lies.
    pub(super) top_frame: Option<String>,
    /// The stack or a cause has begun.
    text_ended: bool,
    best: Option<(Owner, Spot)>,
    /// A file that helps to find relative frames.
    neighbour: String,
}

impl Thrown {
    /// For a stack whose paths start from some folder above this file, as jest's do from each project's `rootDir`.
    pub fn near(file: &str) -> Thrown {
        Thrown { neighbour: file.to_owned(), ..Thrown::default() }
    }

    pub fn forget_text(&mut self) {
        self.text.clear();
    }

    /// Takes the next line, without the indent that a runner gave the whole error.
    pub fn read(&mut self, line: &str, out: &Out) {
        let trimmed = line.trim_ascii();
        if let Some(call) = frame::call(trimmed) {
            return self.read_frame(call, frame::place(call), out);
        }
        let starts_cause = trimmed == "Cause:" || trimmed.starts_with("Caused by: ");
        self.text_ended |= starts_cause && !self.text.is_empty();
        if !self.text_ended && self.text.len() < MAX_TEXT && !(trimmed.is_empty() && self.text.is_empty()) {
            self.text.extend([&text::cut(line.trim_ascii_end(), MAX_LINE), "\n"]);
        }
    }

    pub fn read_frame(&mut self, call: &str, place: Option<Place>, out: &Out) {
        self.text_ended = true;
        self.top_frame.get_or_insert_with(|| text::cut(call, MAX_LINE).into_owned());
        let best = self.best.as_ref().map_or(Owner::Library, |(owner, _)| *owner);
        if let Some(spot) = place.filter(|_| best < Owner::Project).map(|place| self.resolve(place, out)) {
            let owner = Owner::of(&spot.file);
            if owner > best {
                self.best = Some((owner, spot));
            }
        }
    }

    /// For a report that gives the message apart from the stack.
    pub fn with_text(self, text: &str) -> Thrown {
        Thrown { text: text.to_owned(), ..self }
    }

    /// The last line of text so far.
    pub fn last_words(&self) -> &str {
        self.text.lines().next_back().unwrap_or_default()
    }

    /// What was thrown is a quoted string, so no stack will follow.
    pub fn is_string(&self) -> bool {
        self.text.starts_with('\'')
    }

    /// Whether the innermost frame's file is called so.
    pub fn is_from(&self, file: &str) -> bool {
        self.top_frame.as_ref().is_some_and(|frame| frame.contains(file))
    }

    pub fn has_stack(&self) -> bool {
        self.top_frame.is_some()
    }

    /// The error's type and text, without quoted source.
    pub fn message(&self) -> String {
        let words = Excerpt::find(&self.text).map_or(&*self.text, |excerpt| excerpt.message_with_lead());
        // playwright heads quoted source with its place.
        let is_place =
            |line: &str| line.strip_prefix("at ").and_then(Place::whole).is_some_and(|at| source::is_script(at.file));
        let is_aside = |line: &str| is_code_frame(line) || is_place(line) || line.starts_with("(Use `node --trace-");
        let is_said = |line: &&str| !line.is_empty() && !is_aside(line);
        let lines: Vec<&str> = words.lines().map(str::trim).filter(is_said).collect();
        let longest = MAX_MESSAGE.max(lines.first().map_or(0, |first| first.len()));
        text::cut(&lines.join("\n"), longest).into_owned()
    }

    /// Puts the record at the innermost frame in the project, or failing that wherever else the error points.
    pub fn locate(&self, record: Record, fallback: Option<Spot>, out: &mut Out) -> Record {
        let in_stack = |wanted| self.best.clone().filter(|(owner, _)| *owner == wanted).map(|(_, spot)| spot);
        let is_ours = |spot: &Spot| Owner::of(&spot.file) != Owner::Library;
        let spot = in_stack(Owner::Project)
            .or_else(|| Excerpt::find(&self.text).map(|excerpt| excerpt.spot(out)).filter(is_ours))
            .or_else(|| self.importer().map(|file| Spot::file(out.path(file))).filter(is_ours))
            .or(fallback.clone().filter(|spot| Owner::of(&spot.file) == Owner::Project))
            .or_else(|| in_stack(Owner::Unknown))
            .or(fallback);
        match spot {
            Some(spot) => spot.mark(record),
            None => record,
        }
    }

    pub fn as_test_failure(&self, id: &str, fallback: Option<Spot>, out: &mut Out) -> Record {
        let message = self.message();
        let what = if message.is_empty() { "no reason was printed" } else { &message };
        self.locate(Record::test_failure(id, what), fallback, out)
    }

    fn resolve(&self, place: Place, out: &Out) -> Spot {
        // Each try costs the path's length, so without a bound a huge path takes quadratic time.
        const MOST_FOLDERS: usize = 16;
        let spot = Spot::of(place, out);
        if self.neighbour.is_empty() || Owner::of(&spot.file) == Owner::Library || is_absolute(place.file) {
            return spot;
        }
        let folders = self.neighbour.match_indices('/').take(MOST_FOLDERS).map(|(at, _)| &self.neighbour[..=at]);
        let mut files = folders.map(|folder| paths::shown(out.root(), Path::new(&[folder, place.file].concat())));
        match out.root().join(&spot.file).exists() {
            true => spot,
            false => Spot { file: files.find(|file| out.root().join(file).is_file()).unwrap_or(spot.file), ..spot },
        }
    }

    /// An ES module that cannot be resolved has no frame in the project, but its importer is named.
    fn importer(&self) -> Option<&str> {
        let (_, importer) = self.text.lines().find_map(|line| line.rsplit_once(" imported from "))?;
        Some(importer.trim_matches('\'')).filter(|file| source::is_script(file))
    }
}

/// `> 3 | source` and the `|   ^` below it.
fn is_code_frame(line: &str) -> bool {
    let numbered = line.trim_start_matches(['>', ' ']);
    let after_number = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    let Some(shown) = after_number.trim_start().strip_prefix('|') else { return false };
    after_number.len() < numbered.len() || shown.trim_start().starts_with('^')
}
