//! Source code as tokens, in one shape for all five languages: comments stand apart, a string is one token, brackets
//! know their partners, `->` and `::` read as `.`, and Python's indentation reads as braces and semicolons. So a word
//! in a comment or a string is never taken for code, and reformatting changes nothing.

mod lexer;
mod literal;
mod token;

use std::ops::Range;

use common::hash;

pub use token::{Comment, Language, Token, is_literal, is_string, is_word, unquoted};

/// How far a search for the end of a statement goes, in steps. It keeps the work linear on any input.
const MAX_STEPS: usize = 400;

pub struct Source<'a> {
    pub language: Language,
    pub tokens: Vec<Token<'a>>,
    pub comments: Vec<Comment<'a>>,
}

/// An `if`, `while` or `for`, and what it governs.
pub struct Branch {
    pub condition: Range<usize>,
    pub block: Range<usize>,
}

impl<'a> Source<'a> {
    pub fn new(language: Language, text: &'a str) -> Source<'a> {
        let (tokens, comments) = lexer::read(language, text);
        Source { language, tokens, comments }
    }

    pub fn all(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    /// The token's text; empty past either end.
    pub fn at(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    pub fn before(&self, at: usize, steps: usize) -> &'a str {
        self.at(at.wrapping_sub(steps))
    }

    pub fn texts(&self, range: Range<usize>) -> impl Iterator<Item = &'a str> + Clone {
        self.tokens
            .get(range.start..range.end.min(self.tokens.len()))
            .unwrap_or_default()
            .iter()
            .map(|token| token.text)
    }

    pub fn reads(&self, at: usize, words: &[&str]) -> bool {
        words.iter().zip(at..).all(|(word, at)| self.at(at) == *word)
    }

    pub fn has(&self, range: Range<usize>, words: &[&str]) -> bool {
        self.texts(range).any(|text| words.contains(&text))
    }

    pub fn line(&self, at: usize) -> u32 {
        self.tokens.get(at).or(self.tokens.last()).map_or(1, |token| token.line)
    }

    pub fn partner(&self, at: usize) -> usize {
        self.tokens.get(at).map_or(at, |token| token.partner as usize)
    }

    pub fn parent(&self, at: usize) -> Option<usize> {
        self.tokens.get(at)?.parent.map(|parent| parent as usize)
    }

    /// The brackets around a token, from the innermost.
    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(at), |&open| self.parent(open))
    }

    /// The next token that is not inside this one.
    pub fn past(&self, at: usize) -> usize {
        self.partner(at).max(at) + 1
    }

    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..self.partner(open).max(open + 1)
    }

    /// The tokens of a range that no bracket in it encloses.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let end = range.end.min(self.tokens.len());
        std::iter::successors(Some(range.start), |&at| Some(self.past(at))).take_while(move |&at| at < end)
    }

    pub fn split(&self, range: Range<usize>, separators: &[&str]) -> Vec<Range<usize>> {
        let (mut parts, mut start) = (Vec::new(), range.start);
        for at in self.outermost(range.clone()).filter(|&at| separators.contains(&self.at(at))) {
            parts.push(start..at);
            start = at + 1;
        }
        parts.extend((start < range.end).then_some(start..range.end));
        parts
    }

    /// `a` for the `b` of `a.b`; empty for a name that stands alone.
    pub fn owner(&self, at: usize) -> &'a str {
        if self.before(at, 1) == "." { self.before(at, 2) } else { "" }
    }

    /// The bracket that opens the arguments, if the word here is called.
    pub fn call(&self, at: usize) -> Option<usize> {
        let defined = matches!(self.before(at, 1), "def" | "function" | "fn" | "func" | "class");
        match (self.at(at + 1), self.at(at + 2)) {
            ("(", _) if !defined => Some(at + 1),
            ("!", "(" | "[" | "{") if self.language == Language::Rust => Some(at + 2),
            _ => None,
        }
    }

    pub fn starts_statement(&self, at: usize) -> bool {
        matches!(self.before(at, 1), "" | ";" | "{" | "}") || self.breaks_before(at)
    }

    /// Where the statement or argument that holds this token ends.
    pub fn statement_end(&self, from: usize) -> usize {
        let commas_end = self.language != Language::Python && self.language != Language::Go;
        let mut at = self.past(from);
        for _ in 0..MAX_STEPS {
            let text = self.at(at);
            if matches!(text, "" | ";" | ")" | "]" | "}") || (text == "," && commas_end) || self.breaks_before(at) {
                break;
            }
            at = self.past(at);
        }
        at.min(self.tokens.len())
    }

    /// The brace that opens the block of the declaration or statement here.
    pub fn block_after(&self, from: usize) -> Option<usize> {
        let ends = |text: &str| matches!(text, "{" | "}" | ")") || (text == ";" && self.language != Language::Go);
        // In Go's `[]int{1}` and `interface{}` the brace opens no block.
        let is_literal = |at: usize| {
            self.language == Language::Go
                && (self.before(at, 2) == "]" && self.before(at, 3) == "["
                    || matches!(self.before(at, 1), "interface" | "struct" | "}"))
        };
        let mut steps = self.outermost(from..usize::MAX).take(MAX_STEPS);
        steps.find(|&at| ends(self.at(at)) && !is_literal(at)).filter(|&at| self.at(at) == "{")
    }

    pub fn branch(&self, at: usize) -> Option<Branch> {
        if !matches!(self.at(at), "if" | "elif" | "elseif" | "while" | "for" | "foreach") || self.before(at, 1) == "." {
            return None;
        }
        if matches!(self.language, Language::JavaScript | Language::Php) {
            let start = (self.at(at + 1) == "(").then(|| self.past(at + 1))?;
            let end = if self.at(start) == "{" { self.past(start) } else { self.statement_end(start) };
            return Some(Branch { condition: self.inside(at + 1), block: start..end });
        }
        let open = self.block_after(at).filter(|_| self.language != Language::Python || self.starts_statement(at))?;
        Some(Branch { condition: at + 1..open, block: open..self.past(open) })
    }

    /// The value of a condition that does not depend on anything.
    pub fn constant(&self, range: Range<usize>) -> Option<bool> {
        let term = |range: Range<usize>| {
            let mut words = self.texts(range).filter(|text| !matches!(*text, "(" | ")"));
            let (mut negated, mut word) = (false, words.next()?);
            while matches!(word, "not" | "!") {
                (negated, word) = (!negated, words.next()?);
            }
            let value = match (word, words.next(), words.next(), words.next()) {
                ("True" | "true" | "TRUE" | "1", None, ..) => true,
                ("False" | "false" | "FALSE" | "0" | "None" | "null" | "undefined" | "TYPE_CHECKING", None, ..) => {
                    false
                }
                ("cfg", Some("!"), Some("not"), Some("test")) | ("cfg", Some("!"), Some("any" | "false"), None) => {
                    false
                }
                ("cfg", Some("!"), Some("test"), None) => true,
                (a, Some("==" | "==="), Some(b), None) if a == b || (is_literal(a) && is_literal(b)) => a == b,
                (a, Some("!=" | "!=="), Some(b), None) if a == b || (is_literal(a) && is_literal(b)) => a != b,
                _ => return None,
            };
            Some(value != negated)
        };
        // `decisive` is the value with which one part settles the whole.
        let fold = |values: Vec<Option<bool>>, decisive: bool| match values.contains(&Some(decisive)) {
            true => Some(decisive),
            false => (!values.is_empty() && !values.contains(&None)).then_some(!decisive),
        };
        let all_of = |range| fold(self.split(range, &["and", "&&"]).into_iter().map(term).collect(), false);
        fold(self.split(range, &["or", "||"]).into_iter().map(all_of).collect(), true)
    }

    /// A hash that a formatter does not change.
    pub fn fingerprint(&self, range: Range<usize>) -> u64 {
        hash::of_parts(self.significant(range).map(unquoted))
    }

    /// The tokens of a range, less those that a formatter adds or drops.
    pub fn significant(&self, range: Range<usize>) -> impl Iterator<Item = &'a str> {
        self.texts(range).filter(|text| !matches!(*text, "(" | ")" | "," | ";"))
    }

    /// Whether a line break ends the statement before this token, as it may where semicolons are optional.
    fn breaks_before(&self, at: usize) -> bool {
        let (last, next) = (self.before(at, 1), self.at(at));
        matches!(self.language, Language::JavaScript | Language::Go)
            && at > 0
            && self.line(at) > self.line(at - 1)
            && (is_word(last) || is_literal(last) || matches!(last, ")" | "]" | "}"))
            && is_word(next)
    }
}
