//! TOML. The parser reads on past a fault, so it makes sense of a hunk too.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::setting::{Fault, Lines, Reading, Setting};

const MAX_STRAY_LINES: u32 = 30;

struct Walk<'t> {
    text: &'t str,
    lines: Lines<'t>,
    /// Each with its offset, since a table does not keep the order of the file.
    found: Vec<(usize, Setting)>,
}

pub fn read(text: &str) -> Reading {
    let lines = Lines::of(text);
    let mut reading = read_from(&lines, 1);
    // A hunk may start inside a list or a string, which would throw the parser off what follows.
    let mut fault_line = reading.fault.as_ref().map(|fault| fault.line);
    for first in 2..=MAX_STRAY_LINES {
        if fault_line != Some(first - 1) {
            break;
        }
        let rest = read_from(&lines, first);
        (reading.settings, fault_line) = (rest.settings, rest.fault.map(|fault| fault.line));
    }
    reading
}

fn read_from(lines: &Lines, first: u32) -> Reading {
    let text = &("\n".repeat(first as usize - 1) + lines.from(first));
    let (table, errors) = DeTable::parse_recoverable(text);
    let mut walk = Walk { text, lines: Lines::of(text), found: Vec::new() };
    walk.table(table.get_ref(), &[]);
    walk.found.sort_by_key(|&(offset, _)| offset);
    let faults = errors.iter().map(|error| (error.span().map_or(text.len(), |span| span.start), error.message()));
    let fault =
        faults.min().map(|(offset, cause)| Fault { line: walk.lines.number_at(offset), cause: cause.to_owned() });
    Reading { settings: walk.found.into_iter().map(|(_, setting)| setting).collect(), fault }
}

impl Walk<'_> {
    fn table(&mut self, table: &DeTable, keys: &[&str]) {
        for (key, value) in table {
            self.value(value, &[keys, &[key.get_ref().as_ref()]].concat());
        }
    }

    fn item(&mut self, item: &Spanned<DeValue>, keys: &[&str]) {
        let mark = item.get_ref().is_table().then(|| format!("#{}", item.span().start));
        self.value(item, &[keys, mark.as_deref().as_slice()].concat());
    }

    fn value(&mut self, value: &Spanned<DeValue>, keys: &[&str]) {
        let span = value.span();
        let first = self.lines.number_at(span.start);
        let parts = match value.get_ref() {
            DeValue::Table(table) if table.is_empty() => vec![(first, "")],
            DeValue::Table(table) => return self.table(table, keys),
            DeValue::Array(items) => return items.iter().for_each(|item| self.item(item, keys)),
            DeValue::String(string) => self.lines.place(string, first, self.lines.number_at(span.end)),
            _ => vec![(first, self.text.get(span.clone()).unwrap_or_default())],
        };
        let setting = |(line, part): (u32, &str)| (span.start, Setting::new(keys.iter().copied(), part.trim(), line));
        self.found.extend(parts.into_iter().map(setting));
    }
}
