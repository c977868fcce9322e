//! One value of a config file, whatever its format.

use common::text;

pub(super) const MAX_DEPTH: usize = 16;
pub(super) const MAX_KEY: usize = 100;

#[derive(Clone)]
pub struct Setting {
    /// Never empty. An item of a list that holds keys is `#` and a number of its own.
    pub path: Vec<String>,
    /// One scalar, one item of a list, or one line of a long value. Empty for a section as such.
    pub value: String,
    pub line: u32,
}

impl Setting {
    pub fn key(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn parent(&self) -> &[String] {
        &self.path[..self.path.len() - 1]
    }

    /// The keys that lead to the innermost item of a list that it is in.
    pub fn item(&self) -> Option<&[String]> {
        self.path.iter().rposition(|key| key.starts_with('#')).map(|at| &self.path[..=at])
    }

    pub(super) fn new<'a>(keys: impl IntoIterator<Item = &'a str>, value: &str, line: u32) -> Setting {
        let mut path: Vec<String> =
            keys.into_iter().take(MAX_DEPTH).map(|key| text::cut(unquoted(key), MAX_KEY).into_owned()).collect();
        path.extend(path.is_empty().then(String::new));
        Setting { path, value: value.to_owned(), line }
    }
}

pub(super) fn unquoted(text: &str) -> &str {
    let text = text.trim();
    ['"', '\'', '`'].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}

/// What could be read of a text, and the first thing in it that its format does not allow.
#[derive(Default)]
pub(super) struct Reading {
    pub settings: Vec<Setting>,
    pub fault: Option<Fault>,
}

pub struct Fault {
    pub line: u32,
    pub cause: String,
}

impl From<Vec<Setting>> for Reading {
    fn from(settings: Vec<Setting>) -> Reading {
        Reading { settings, fault: None }
    }
}

/// A text, with where its lines end.
pub(super) struct Lines<'t> {
    text: &'t str,
    ends: Vec<usize>,
}

impl<'t> Lines<'t> {
    pub fn of(text: &'t str) -> Lines<'t> {
        Lines { text, ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect() }
    }

    pub fn number_at(&self, offset: usize) -> u32 {
        self.ends.partition_point(|&end| end < offset) as u32 + 1
    }

    /// The text from the start of this line on.
    pub fn from(&self, number: u32) -> &'t str {
        match number.checked_sub(2) {
            Some(before) => self.ends.get(before as usize).map_or("", |&end| &self.text[end + 1..]),
            None => self.text,
        }
    }

    /// The lines of a string that is written from `first` to `last`, each with the number of the line where it starts.
    /// Escapes and folding make the two counts differ.
    pub fn place<'v>(&self, value: &'v str, first: u32, last: u32) -> Vec<(u32, &'v str)> {
        const MAX_FOLDED: usize = 50;
        let mut next = first;
        let place = |line: &'v str| {
            let word = line.split_whitespace().next()?;
            let mut written = (next..=last).zip(self.from(next).lines()).take(MAX_FOLDED);
            let found = (first < last).then(|| written.find(|(_, text)| text.contains(word))).flatten();
            let number = found.map_or(next, |(number, _)| number).min(last);
            next = number + 1;
            Some((number, line))
        };
        value.lines().filter_map(place).collect()
    }
}
