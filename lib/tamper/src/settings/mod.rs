//! A config file of any common format as a flat list of values, each with the keys that lead to it. The readers are
//! lenient on purpose: they must make sense of one hunk, of a config that is a program, and of a broken file.

use common::text;

use crate::kinds;
use crate::source::{self, Language, Source};

const MAX_DEPTH: usize = 16;
const MAX_KEY: usize = 100;

pub struct Setting {
    /// Never empty. An item of a YAML list that holds keys is `#` and its line.
    pub path: Vec<String>,
    /// One scalar, one item of a list, or one line of a long value.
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

    fn new<'a>(keys: impl IntoIterator<Item = &'a str>, value: &str, line: u32) -> Setting {
        let mut path: Vec<String> =
            keys.into_iter().take(MAX_DEPTH).map(|key| text::cut(unquoted(key), MAX_KEY).into_owned()).collect();
        path.extend(path.is_empty().then(String::new));
        Setting { path, value: value.to_owned(), line }
    }
}

pub fn read(path: &str, text: &str) -> Vec<Setting> {
    let name = kinds::name(path).trim_end_matches(".dist");
    match kinds::extension(name) {
        "yml" | "yaml" | "neon" => yaml(text),
        "toml" => sections(text, true),
        "xml" => xml(text),
        "json" | "jsonc" | "json5" | "js" | "cjs" | "mjs" | "ts" | "cts" | "mts" => {
            braces(text, Language::JavaScript, &[], 0)
        }
        "eslintignore" => (1..)
            .zip(text.lines())
            .filter(|(_, line)| !line.starts_with(['#', '!']))
            .map(|(line, text)| Setting::new(["ignores"], text.trim(), line))
            .collect(),
        "eslintrc" | "mocharc" if text.trim_start().starts_with(['{', '/']) => {
            braces(text, Language::JavaScript, &[], 0)
        }
        "eslintrc" | "mocharc" => yaml(text),
        _ => sections(text, false),
    }
}

fn unquoted(text: &str) -> &str {
    let text = text.trim();
    ['"', '\'', '`'].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}

/// JSON, an object in JavaScript, or one value of TOML.
fn braces(text: &str, language: Language, outer: &[&str], lines_before: u32) -> Vec<Setting> {
    let source = Source::new(language, text);
    let separator = if language == Language::Python { "=" } else { ":" };
    let key_of = |at: usize| match source.before(at, 1) {
        last if last == separator => Some(source.before(at, 2)),
        "(" if source.before(at, 2) == "globalIgnores" => Some("ignores"),
        _ => None,
    };
    let is_value = |&at: &usize| {
        let is_preset = source.at(at - usize::from(at > 0)) == "."
            && matches!(source.at(at + 1), "," | "]" | ")")
            && source.before(at, 2) == "configs";
        (source::is_literal(source.at(at))
            && source.at(at + 1) != separator
            && source.before(at, 1) != "from"
            && source.before(at, 2) != "require")
            || is_preset
    };
    let setting = |at: usize| {
        let mut keys: Vec<&str> = [at].into_iter().chain(source.ancestors(at)).filter_map(key_of).collect();
        keys.reverse();
        keys.extend((source.before(at, 2) == "configs").then_some("extends"));
        let value = unquoted(source.at(at)).replace("\\\"", "\"");
        Setting::new(outer.iter().copied().chain(keys), &value, source.line(at) + lines_before)
    };
    source.all().filter(is_value).map(setting).collect()
}

/// INI and TOML.
fn sections(text: &str, is_toml: bool) -> Vec<Setting> {
    let (mut settings, mut section) = (Vec::new(), Vec::new());
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim_start().starts_with(['#', ';'])).peekable();
    let is_header =
        |line: &str| line.starts_with('[') && line.split('#').next().is_some_and(|line| line.trim_end().ends_with(']'));
    while let Some((number, line)) = lines.next() {
        if is_header(line) {
            section = line
                .split(']')
                .next()
                .unwrap_or(line)
                .trim_start_matches('[')
                .split(['.', ':'])
                .take(MAX_DEPTH)
                .collect();
        }
        let Some((key, value)) =
            line.split_once('=').or(line.split_once(':').filter(|_| !is_toml)).filter(|_| !is_header(line))
        else {
            continue;
        };
        let mut keys = section.clone();
        if key.trim().starts_with(['"', '\'']) {
            keys.push(key)
        } else {
            keys.extend(key.split('.').take(MAX_DEPTH))
        }
        let starts_key = |line: &str| {
            line.split_once('=')
                .is_some_and(|(key, _)| !unquoted(key).contains(['"', '\'', '{']) && !key.trim_start().starts_with('-'))
        };
        let goes_on = |(_, line): &(u32, &str)| {
            if is_toml {
                !is_header(line) && !starts_key(line)
            } else {
                line.starts_with([' ', '\t']) || line.is_empty()
            }
        };
        let parts: Vec<(u32, &str)> =
            [(number, value)].into_iter().chain(std::iter::from_fn(|| lines.next_if(goes_on))).collect();
        if is_toml && !value.trim_start().starts_with("\"\"\"") && !value.trim_start().starts_with("'''") {
            let value = parts.iter().map(|part| part.1).collect::<Vec<_>>().join("\n");
            settings.extend(braces(value.trim_start(), Language::Python, &keys, number - 1));
        } else {
            let values = parts.into_iter().map(|(number, part)| {
                (
                    number,
                    part.split(" #")
                        .next()
                        .unwrap_or(part)
                        .trim()
                        .trim_start_matches("\"\"\"")
                        .trim_end_matches("\"\"\""),
                )
            });
            settings.extend(
                values
                    .filter(|(_, part)| !part.is_empty())
                    .map(|(number, part)| Setting::new(keys.iter().copied(), part, number)),
            );
        }
    }
    settings
}

fn yaml(text: &str) -> Vec<Setting> {
    let (mut settings, mut open) = (Vec::new(), Vec::<(usize, String)>::new());
    // The indentation of the key whose text goes on below it, and of that text.
    let mut block: Option<(usize, Option<usize>)> = None;
    for (number, line) in
        (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
    {
        let mut rest = line.trim_start_matches([' ', '\t']);
        let mut indent = line.len() - rest.len();
        let mut add = |open: &[(usize, String)], value: &str| {
            settings.push(Setting::new(open.iter().map(|key| key.1.as_str()), value, number))
        };
        block.take_if(|(key, _)| indent <= *key);
        if let Some((_, margin)) = &mut block {
            add(&open, &line[indent.min(*margin.get_or_insert(indent))..]);
            continue;
        }
        let is_item = rest == "-" || rest.starts_with("- ");
        while open
            .pop_if(|(depth, key)| *depth > indent || (*depth == indent && (!is_item || key.starts_with('#'))))
            .is_some()
        {}
        if is_item {
            rest = rest[1..].trim_start();
        }
        rest = rest.split(" #").next().unwrap_or(rest).trim_end();
        let pair = rest
            .split_once(": ")
            .or(rest.strip_suffix(':').map(|key| (key, "")))
            .filter(|(key, _)| !key.contains(' ') && open.len() < MAX_DEPTH);
        if is_item && (pair.is_some() || rest.is_empty()) {
            open.push((indent, format!("#{number}")));
            indent += 2;
        }
        open.extend(pair.map(|(key, _)| (indent, key.to_owned())));
        match pair.map_or(rest, |(_, value)| value.trim()) {
            "" => {}
            "|" | "|-" | "|+" | ">" | ">-" => block = Some((indent, None)),
            list if list.starts_with('[') => {
                list.trim_matches(['[', ']']).split(',').for_each(|item| add(&open, unquoted(item)))
            }
            value => add(&open, unquoted(value)),
        }
    }
    settings
}

fn xml(text: &str) -> Vec<Setting> {
    let (mut settings, mut open, mut line, mut commented) = (Vec::new(), Vec::new(), 1, false);
    for piece in text.split('<') {
        commented |= piece.starts_with("!--");
        if let Some((tag, content)) = piece.split_once('>').filter(|_| !commented && !piece.starts_with(['?', '!'])) {
            if tag.starts_with('/') {
                open.pop();
            } else {
                let (name, attributes) = tag.split_once(char::is_whitespace).unwrap_or((tag.trim_end_matches('/'), ""));
                open.push(name);
                let mut parts = attributes.split(['"', '\'']);
                while let (Some(key), Some(value)) = (parts.next(), parts.next()) {
                    settings.push(Setting::new(
                        open.iter().copied().chain([key.trim().trim_end_matches('=')]),
                        value,
                        line,
                    ));
                }
                settings.extend(
                    (!content.trim().is_empty()).then(|| Setting::new(open.iter().copied(), content.trim(), line)),
                );
                open.pop_if(|_| tag.ends_with('/'));
            }
        }
        commented &= !piece.contains("-->");
        line += piece.matches('\n').count() as u32;
    }
    settings
}
