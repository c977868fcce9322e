//! What to offer after a flag and as an operand, read from a `Spec`'s value names and usage lines.

use common::cli::{Flag, Spec};

use crate::catalog::{PROGRAM, subcommands, word_of};

/// `backpressure help TOPIC`, which is no `Tool`.
const HELP: Spec = Spec {
    name: "backpressure help",
    summary: "print a command's help",
    usage: &["[TOPIC]"],
    details: "",
    flags: &[],
    examples: &[],
};

#[derive(Debug, PartialEq)]
pub struct Value {
    pub words: Vec<&'static str>,
    pub names: Names,
}

/// The names that the shell itself can list.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Names {
    #[default]
    None,
    Files,
    Folders,
    Programs,
}

#[derive(Debug, Default, PartialEq)]
pub struct Operands {
    /// The fixed words that may stand first, second and so on.
    pub words: Vec<Vec<&'static str>>,
    pub takes_files: bool,
    /// Whether a command follows `--`.
    pub takes_command: bool,
}

/// What may follow `backpressure`.
pub fn commands() -> impl Iterator<Item = &'static Spec> {
    subcommands().chain([&HELP])
}

/// The commands and filters that a script for these programs must know.
pub fn reached_from(programs: &[&'static Spec]) -> Vec<&'static Spec> {
    if programs.iter().any(|spec| spec.name == PROGRAM) { commands().collect() } else { programs.to_vec() }
}

/// A switch has none. The choices may stand in the flag's value or, as `--rules plan|RULES.json`, in a usage line.
pub fn value(spec: &Spec, flag: &Flag) -> Option<Value> {
    let name = flag.value?;
    let in_usage = spec.usage.iter().find_map(|usage| {
        let next = usage_words(usage).skip_while(|word| word.strip_prefix("--") != Some(flag.name)).nth(1);
        next.filter(|word| word.contains('|'))
    });
    let choices = in_usage.unwrap_or(name).split('|');
    let names = choices.clone().map(names).find(|names| *names != Names::None).unwrap_or_default();
    Some(Value { words: choices.filter(|word| is_literal(word)).collect(), names })
}

pub fn operands(spec: &Spec) -> Operands {
    let mut operands = Operands::default();
    for usage in spec.usage {
        let (mut words, mut place) = (usage_words(usage), 0);
        while let Some(word) = words.next() {
            if word == "--" || word == "<" {
                operands.takes_command |= word == "--";
                break;
            }
            if let Some(name) = word.strip_prefix("--") {
                if spec.all_flags().any(|flag| flag.name == name && flag.value.is_some()) {
                    words.next();
                }
                continue;
            }
            operands.takes_files |= word.split('|').any(|choice| names(choice) == Names::Files);
            let fixed: Vec<&str> = match word {
                "TOPIC" => subcommands().map(word_of).collect(),
                _ => word.split('|').filter(|choice| is_literal(choice)).collect(),
            };
            if !fixed.is_empty() {
                operands.allow(place, fixed);
                place += 1;
            }
        }
    }
    operands
}

impl Operands {
    fn allow(&mut self, place: usize, words: Vec<&'static str>) {
        self.words.resize(self.words.len().max(place + 1), Vec::new());
        for word in words {
            if !self.words[place].contains(&word) {
                self.words[place].push(word);
            }
        }
    }
}

fn usage_words(usage: &'static str) -> impl Iterator<Item = &'static str> {
    usage.split_whitespace().map(|word| word.trim_matches(['[', ']', '.']))
}

fn is_literal(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_lowercase())
}

fn names(placeholder: &str) -> Names {
    match placeholder {
        "FILE" | "PATH" | "OLD" | "NEW" => Names::Files,
        "DIR" => Names::Folders,
        "CMD" | "PROGRAM" => Names::Programs,
        _ if placeholder.contains('.') => Names::Files,
        _ => Names::None,
    }
}
