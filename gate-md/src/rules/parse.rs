//! The rule format: each type's keys, its default message, and the values that a message can use.

use regex::{Regex, RegexBuilder};

use super::fields::{self, Field};
use super::message::Message;
use super::rule::{Check, Level, Rule, Rules};
use crate::code::Language;
use crate::headings::Wanted;
use crate::search::Search;
use crate::spelling::Spelling;
use markdown::Place;

struct Kind {
    name: &'static str,
    keys: &'static [&'static str],
    message: &'static str,
    values: &'static [&'static str],
    read: fn(&Field) -> Result<Check, String>,
}

const SHARED_KEYS: &[&str] = &["type", "level", "message", "description", "ignore_numbers"];
const SEARCH_KEYS: &[&str] = &["phrases", "patterns", "section", "in", "match_case", "whole_words"];
const PLACES: [(&str, Place); 4] = [
    ("prose", Place::Prose),
    ("inline_code", Place::InlineCode),
    ("code_blocks", Place::CodeBlock),
    ("hidden", Place::Hidden),
];

const KINDS: [Kind; 7] = [
    Kind {
        name: "sections",
        keys: &["headings"],
        message: "Missing section: {section}",
        values: &["section"],
        read: |rule| Ok(Check::Sections(rule.needed("headings", |list| list.list(|it| heading(it, rule)))?)),
    },
    Kind {
        name: "forbidden",
        keys: SEARCH_KEYS,
        message: "Forbidden text: '{match}'",
        values: &["phrase", "match", "section"],
        read: |rule| {
            let mut search = search(rule, &[Place::Prose, Place::Hidden])?;
            search.places.push(Place::Unclosed);
            Ok(Check::Forbidden(search))
        },
    },
    Kind {
        name: "required",
        keys: SEARCH_KEYS,
        message: "Missing text in {section}: {phrase}",
        values: &["phrase", "section"],
        read: |rule| Ok(Check::Required(search(rule, &[Place::Prose, Place::InlineCode, Place::CodeBlock])?)),
    },
    Kind {
        name: "length",
        keys: &["min", "section"],
        message: "Fewer than {min} characters in {section}",
        values: &["min", "section"],
        read: |rule| match rule.needed("min", Field::count)? {
            0 => Err(rule.error("a \"min\" of 0 checks nothing")),
            min => Ok(Check::Length { min }),
        },
    },
    Kind {
        name: "repeated",
        keys: &["heading", "labels", "min"],
        message: "{heading} missing {label}",
        values: &["heading", "n", "label"],
        read: |rule| {
            let heading = rule.needed("heading", |it| heading(it, rule))?;
            let labels = rule.needed("labels", |list| list.list(label))?;
            Ok(Check::Repeated { heading, labels, min: rule.optional("min", Field::count)?.unwrap_or(1) })
        },
    },
    Kind {
        name: "tasks",
        keys: &["section", "if_none"],
        message: "Open task: {task}",
        values: &["task", "section"],
        read: |rule| {
            let choices = [("fail", Some(Level::Fail)), ("warn", Some(Level::Warn)), ("pass", None)];
            let if_none = rule.optional("if_none", |word| word.choice("level", &choices))?;
            Ok(Check::Tasks { if_none: if_none.unwrap_or(Some(Level::Warn)) })
        },
    },
    Kind {
        name: "code",
        keys: &["languages", "section"],
        message: "Invalid {language} in block {block}: {error}",
        values: &["language", "block", "error"],
        read: |rule| {
            let languages =
                rule.needed("languages", |list| list.list(|word| word.choice("language", &Language::TAGS)))?;
            Ok(Check::Code(Language::ALL.into_iter().filter(|language| languages.contains(language)).collect()))
        },
    },
];

pub fn rules(json: &str) -> Result<Rules, String> {
    let value = fields::read(json)?;
    let top = Field::top(&value);
    top.allow_only(&["title", "description", "missing_file", "rules"])?;
    Ok(Rules {
        title: top.optional("title", Field::text)?.unwrap_or("Document").to_owned(),
        missing_file: message(&top, "missing_file", "{file} not created", &["file"])?,
        rules: top.needed("rules", |list| list.list(rule))?,
        json: json.to_owned(),
    })
}

fn rule(rule: &Field) -> Result<Rule, String> {
    let kinds = KINDS.each_ref().map(|kind| (kind.name, kind));
    let Some(kind) = rule.optional("type", |word| word.choice("type", &kinds))? else {
        // A misspelt "type" is better named than missed.
        let mut keys: Vec<&str> = KINDS.iter().flat_map(|kind| kind.keys).chain(SHARED_KEYS).copied().collect();
        keys.sort_unstable();
        keys.dedup();
        rule.allow_only(&keys)?;
        return Err(rule.error(format!("needs a \"type\": {}", kinds.map(|(name, _)| name).join(", "))));
    };
    rule.allow_only(&[kind.keys, SHARED_KEYS].concat())?;
    let level = rule.optional("level", |word| word.choice("level", &[("fail", Level::Fail), ("warn", Level::Warn)]))?;
    Ok(Rule {
        check: (kind.read)(rule)?,
        level: level.unwrap_or(Level::Fail),
        message: message(rule, "message", kind.message, kind.values)?,
        section: rule.optional("section", |it| heading(it, rule))?,
    })
}

fn message(owner: &Field, key: &str, default: &str, values: &[&str]) -> Result<Message, String> {
    let given =
        owner.optional(key, |field| Message::new(field.text()?, values).map_err(|problem| field.error(problem)))?;
    given.map_or_else(|| Message::new(default, values), Ok)
}

/// A heading, or a list of alternatives.
fn heading(field: &Field, rule: &Field) -> Result<Wanted, String> {
    let ignores_numbers = rule.optional("ignore_numbers", Field::switch)?.unwrap_or(false);
    let spelling = |field: &Field| {
        Spelling::new(field.text()?, ignores_numbers)
            .ok_or_else(|| field.error("must be a heading, such as \"## Summary\""))
    };
    Ok(Wanted::new(if field.is_list() { field.list(spelling)? } else { vec![spelling(field)?] }))
}

fn label(field: &Field) -> Result<String, String> {
    let label = Some(field.text()?).filter(|label| label.contains(char::is_alphanumeric));
    label.map(str::to_owned).ok_or_else(|| field.error("must hold a word, such as \"**Before:**\""))
}

fn search(rule: &Field, usual_places: &[Place]) -> Result<Search, String> {
    let match_case = rule.optional("match_case", Field::switch)?.unwrap_or(false);
    let phrases = rule.optional("phrases", |list| list.list(|phrase| phrase.text().map(str::to_owned)))?;
    let patterns = rule.optional("patterns", |list| list.list(|field| pattern(field, match_case)))?;
    if phrases.is_none() && patterns.is_none() {
        return Err(rule.error("needs \"phrases\" or \"patterns\", or it checks nothing"));
    }
    let places = rule.optional("in", |list| list.list(|word| word.choice("place", &PLACES)))?;
    Ok(Search {
        phrases: phrases.unwrap_or_default(),
        patterns: patterns.unwrap_or_default(),
        places: places.unwrap_or_else(|| usual_places.to_vec()),
        match_case,
        whole_words: rule.optional("whole_words", Field::switch)?.unwrap_or(true),
    })
}

fn pattern(field: &Field, match_case: bool) -> Result<Regex, String> {
    let built = RegexBuilder::new(field.text()?).case_insensitive(!match_case).multi_line(true).build();
    match built {
        Ok(pattern) if pattern.is_match("") => Err(field.error("matches empty text, so it tells no documents apart")),
        Ok(pattern) => Ok(pattern),
        Err(error) => {
            // The lines before the last draw the pattern with a caret.
            let error = error.to_string();
            let reason = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
            Err(field.error(format!("not a valid pattern: {reason}")))
        }
    }
}
