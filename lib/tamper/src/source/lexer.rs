//! Text to tokens. It accepts anything: broken code and pieces of a file come out with their brackets balanced.

use super::literal;
use super::token::{Comment, Language, Token};

/// Deeper brackets are plain tokens, so that no walk up or down the nesting is long.
const MAX_DEPTH: usize = 48;
const OPERATORS: [&str; 13] = ["===", "!==", "==", "!=", "<=", ">=", "=>", "&&", "||", ":=", "->", "::", "?."];
const BLOCK_WORDS: [&str; 14] = [
    "def", "class", "if", "elif", "else", "for", "while", "try", "except", "finally", "with", "async", "match", "case",
];

struct Lexer<'a> {
    language: Language,
    tokens: Vec<Token<'a>>,
    comments: Vec<Comment<'a>>,
    line: u32,
    open: Vec<u32>,
    too_deep: usize,
    /// Python: the indentation of each open block's header. These blocks are the first of `open`.
    blocks: Vec<usize>,
    /// Python: the indentation and first word of the logical line under way.
    statement: Option<(usize, &'a str)>,
}

pub fn read(language: Language, text: &str) -> (Vec<Token<'_>>, Vec<Comment<'_>>) {
    let (tokens, comments) = (Vec::with_capacity(text.len() / 6), Vec::new());
    let mut lexer = Lexer {
        language,
        tokens,
        comments,
        line: 1,
        open: Vec::new(),
        too_deep: 0,
        blocks: Vec::new(),
        statement: None,
    };
    let (mut at, mut line_start) = (0, 0);
    if language == Language::Php && text.trim_start().starts_with('<') {
        at = text.find("<?php").map_or(0, |start| start + "<?php".len());
        lexer.count_lines(&text[..at]);
    }
    while let Some(&byte) = text.as_bytes().get(at) {
        match byte {
            b'\n' => {
                if !text[..at].ends_with('\\') {
                    lexer.end_logical_line();
                }
                lexer.line += 1;
                at += 1;
                line_start = at;
            }
            ..=b' ' | b'\\' => at += 1,
            _ => at += lexer.next(&text[at..], at - line_start),
        }
    }
    lexer.end_logical_line();
    while !lexer.open.is_empty() {
        lexer.close();
    }
    (lexer.tokens, lexer.comments)
}

impl<'a> Lexer<'a> {
    /// Reads one token or comment, and returns its length.
    fn next(&mut self, rest: &'a str, column: usize) -> usize {
        let (language, bytes) = (self.language, rest.as_bytes());
        let word =
            bytes.iter().take_while(|&&b| b.is_ascii_alphanumeric() || b == b'_' || b == b'$' || b > 127).count();
        if word == 0
            && let Some(length) = literal::comment(language, bytes)
        {
            let next = self.tokens.len();
            self.comments.push(Comment { text: &rest[..length], line: self.line, next });
            self.count_lines(&rest[..length]);
            return length;
        }
        if language == Language::Python && self.statement.is_none() {
            while self.blocks.pop_if(|header| *header >= column).is_some() {
                self.close();
            }
            self.statement = Some((column, &rest[..word]));
        }
        if word > 0 {
            return self.word(rest, word);
        }
        let last = self.tokens.last().map_or("", |token| token.text);
        if let Some(length) = literal::string(language, bytes, last) {
            self.push(&rest[..length]);
            self.count_lines(&rest[..length]);
            return length;
        }
        let may_be_long = matches!(bytes.get(1), Some(b'=' | b'>' | b'&' | b'|' | b':' | b'.'));
        let long = OPERATORS.into_iter().filter(|_| may_be_long).find(|operator| rest.starts_with(operator));
        let text = long.unwrap_or(&rest[..1]);
        self.punctuation(text);
        text.len()
    }

    fn word(&mut self, rest: &'a str, length: usize) -> usize {
        let (word, after) = rest.split_at(length);
        if self.language == Language::Rust
            && matches!(word, "r" | "br" | "cr")
            && let Some((hashes, string)) = literal::raw_string(after.as_bytes())
        {
            let text = &after[hashes..hashes + string];
            self.push(text.trim_end_matches('#'));
            self.count_lines(text);
            return length + hashes + string;
        }
        let is_prefix = length <= 2 && after.starts_with(['"', '\'']) && word.chars().all(|c| "rbfuRBFU".contains(c));
        if !is_prefix {
            self.push(word);
        }
        length
    }

    fn punctuation(&mut self, text: &'a str) {
        match text {
            "(" | "[" | "{" => self.open(text),
            ")" | "]" | "}" if self.too_deep > 0 => {
                self.too_deep -= 1;
                self.push(text);
            }
            ")" | "]" | "}" => {
                let brackets = &self.open[self.blocks.len()..];
                let closes = |&open: &u32| closer(self.tokens[open as usize].text) == text;
                match brackets.iter().rev().take(3).position(closes) {
                    Some(unclosed) => (0..=unclosed).for_each(|_| self.close()),
                    None => self.push(text),
                }
            }
            ":" if self.open.len() == self.blocks.len() && self.open.len() < MAX_DEPTH => match self.statement {
                Some((indent, first)) if BLOCK_WORDS.contains(&first) => {
                    self.open("{");
                    self.blocks.push(indent);
                    self.statement = Some((indent, ""));
                }
                _ => self.push(text),
            },
            "::" | "?." => self.push("."),
            "->" if self.language == Language::Php => self.push("."),
            _ => self.push(text),
        }
    }

    fn end_logical_line(&mut self) {
        if self.open.len() == self.blocks.len()
            && self.statement.take().is_some()
            && self.tokens.last().is_some_and(|token| token.text != "{")
        {
            self.push(";");
        }
    }

    fn open(&mut self, text: &'a str) {
        self.push(text);
        if self.open.len() < MAX_DEPTH {
            self.open.push(self.tokens.len() as u32 - 1);
        } else {
            self.too_deep += 1;
        }
    }

    fn close(&mut self) {
        let Some(open) = self.open.pop() else { return };
        let tokens = &mut self.tokens;
        let (opener, last_line) = (tokens[open as usize], tokens[tokens.len() - 1].line);
        // A Python block ends with its last statement, not where the next one starts.
        let line = if self.statement.is_none() && self.language == Language::Python { last_line } else { self.line };
        tokens[open as usize].partner = tokens.len() as u32;
        tokens.push(Token { text: closer(opener.text), line, partner: open, parent: opener.parent });
    }

    fn push(&mut self, text: &'a str) {
        let partner = self.tokens.len() as u32;
        self.tokens.push(Token { text, line: self.line, partner, parent: self.open.last().copied() });
    }

    fn count_lines(&mut self, text: &str) {
        self.line += memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32;
    }
}

fn closer(opener: &str) -> &'static str {
    match opener {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens(language: Language, text: &str) -> String {
        read(language, text).0.iter().map(|token| token.text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn python_blocks_read_as_braces() {
        let text = "def f(a: int):\n    if a: return {1:\n2} # no\n    '''x\ny'''\nz = r'\\''\n";
        assert_eq!(
            tokens(Language::Python, text),
            "def f ( a : int ) { if a { return { 1 : 2 } ; } '''x\ny''' ; } z = '\\'' ;"
        );
    }

    #[test]
    fn strings_of_every_kind_are_one_token() {
        assert_eq!(tokens(Language::JavaScript, "f(/['/]/, `a${`}`}`) / 2 // x"), "f ( /['/]/ , `a${`}`}` ) / 2");
        assert_eq!(tokens(Language::Rust, "f::<'a>(r#\"a\"b\"#, '\"') /* /* */ */"), "f . < ' a > ( \"a\"b\" , '\"' )");
        assert_eq!(tokens(Language::Php, "<p>'<?php $a->b(<<<X\n it's\n X) # c"), "$a . b ( <<<X\n it's\n X )");
        assert_eq!(tokens(Language::Go, "a := `\\` + '\"'"), "a := `\\` + '\"'");
    }
}
