//! A source file as spots. It goes by indentation and a few keywords, so it needs no language's grammar, and by words
//! alone, so a formatter's blanks, quotes and commas change nothing.

use crate::spot::{AROUND, Spot};
use crate::stem::{BRANCHING, EDGE, Stem, digest, stem_of, words};

const DECLARING: &str = "def class function fn func impl interface enum struct trait type namespace mod module sub";
const MODIFYING: &str = "export default async pub crate super unsafe extern declare abstract final public private \
    protected static readonly const let var";
const COMMENTS: [&str; 4] = ["#", "//", "/*", "*"];

pub(crate) struct Outline {
    /// The lines that have words, in their order.
    lines: Vec<Line>,
    length: usize,
}

struct Line {
    number: u32,
    scope: u32,
    outer: u32,
    text: u32,
    stem: Stem,
}

impl Outline {
    pub fn of(source: &str) -> Outline {
        // The indentation and the scope of each definition that is open.
        let mut open: Vec<(usize, u32)> = Vec::new();
        let (mut lines, mut length) = (Vec::new(), 0);
        for (whole, number) in source.lines().zip(1..) {
            length += 1;
            let code = whole.trim();
            if words(code).next().is_none() {
                continue;
            }
            let indent = whole.len() - whole.trim_start().len();
            let is_comment = COMMENTS.iter().any(|start| code.starts_with(start));
            // The end of a signature that was wrapped is no deeper than its start.
            let starts_anew = !is_comment && !code.starts_with([')', ']', '}', '>']);
            while open.pop_if(|(depth, _)| starts_anew && *depth >= indent).is_some() {}
            let name = starts_anew.then(|| defined_by(code, indent == 0)).flatten().map(|name| digest(words(name)));
            if let Some(name) = name {
                let around = open.last().map_or(0, |&(_, scope)| scope);
                open.push((indent, digest([around.to_le_bytes(), name.to_le_bytes()].into_iter())));
            }
            let mut scopes = open.iter().rev().map(|&(_, scope)| scope);
            let start = code.split(['=', '(']).find(|part| words(part).next().is_some()).unwrap_or(code);
            lines.push(Line {
                number,
                scope: scopes.next().unwrap_or(0),
                outer: scopes.next().unwrap_or(0),
                text: name.unwrap_or_else(|| digest(words(code))),
                stem: stem_of(name.unwrap_or_else(|| digest(words(start)))),
            });
        }
        Outline { lines, length }
    }

    /// A line without words goes with the last one that has some. `None` past the end of the file.
    pub fn spot(&self, number: u32) -> Option<Spot> {
        let at = self.lines.partition_point(|line| line.number <= number).saturating_sub(1);
        let Line { scope, outer, text, stem, .. } = *self.lines.get(at).filter(|_| number as usize <= self.length)?;
        let (above, below) = (nearest(self.lines[..at].iter().rev()), nearest(self.lines[at + 1..].iter()));
        Some(Spot { scope, outer, text, stem, above, below })
    }

    /// Sorted.
    pub fn scopes(&self) -> Vec<u32> {
        let mut scopes: Vec<u32> = self.lines.iter().map(|line| line.scope).collect();
        scopes.sort_unstable();
        scopes.dedup();
        scopes
    }
}

fn nearest<'a>(lines: impl Iterator<Item = &'a Line>) -> [Stem; AROUND] {
    let mut stems = lines.map(|line| line.stem).chain([EDGE]);
    std::array::from_fn(|_| stems.next().unwrap_or(0))
}

/// The name of the function, type, test or top-level value whose definition starts on this line.
fn defined_by(code: &str, is_top_level: bool) -> Option<&str> {
    let (head, rest) = code.split_at(code.find(['(', '=', ':', '{']).unwrap_or(code.len()));
    let mut names = words(head).skip_while(|word| is_among(MODIFYING, word));
    let opens_a_block = code.ends_with('{');
    match (names.next(), names.next()) {
        (Some(first), _) if is_among(BRANCHING, first) => None,
        (Some("impl"), Some(_)) => Some(head),
        (Some(first), Some(name)) if is_among(DECLARING, first) && code.contains(&format!("{first} ")) => Some(name),
        // Go's `func (c *Cart) Total(`, and Rust's `pub(crate) fn total(`.
        (Some("func") | None, None) if rest.starts_with('(') => rest.split_once(')')?.1.split(['(', '{']).next(),
        (Some(name), None) if is_top_level && rest.starts_with(['=', ':']) => Some(name),
        (Some(_), _) if opens_a_block && rest.contains('(') => title(rest).or(words(head).last()),
        _ => None,
    }
}

/// The `adds` of `('adds', () => {`.
fn title(arguments: &str) -> Option<&str> {
    let quoted = arguments.strip_prefix('(')?;
    let quote = quoted.chars().next().filter(|c| "'\"`".contains(*c))?;
    quoted[1..].split(quote).next()
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_in_many_languages() {
        for (code, name) in [
            ("async def total(a,", Some("total")),
            ("export default class Cart extends Bag {", Some("Cart")),
            ("private async total(a: number): Promise<void> {", Some("total")),
            ("const total = (a) => {", Some("total")),
            ("it('adds up', () => {", Some("adds up")),
            ("public static function total($a)", Some("total")),
            ("func (c *Cart) Total() int {", Some(" Total")),
            ("pub(crate) fn total() {", Some(" fn total")),
            ("if (a) {", None),
            ("type = kind(a)", None),
            ("module.exports.total = total;", None),
            ("total(a, b)", None),
        ] {
            assert_eq!(defined_by(code, false), name, "{code}");
        }
    }
}
