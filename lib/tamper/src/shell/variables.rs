//! The variables of a Makefile. Conditions and functions are not worked out, so each holds all that is assigned to it.

use std::collections::HashMap;

/// An expansion stops at this length.
const MAX_EXPANDED: usize = 4000;

pub struct Variables(HashMap<String, String>);

impl Variables {
    pub fn assigned_in<'l>(lines: impl Iterator<Item = &'l str>) -> Variables {
        let mut values = HashMap::from([("MAKE".to_owned(), "make".to_owned())]);
        for (name, value) in lines.filter_map(assignment) {
            values.entry(name.to_owned()).or_default().extend([" ", value]);
        }
        Variables(values)
    }

    /// By words of make's command line, such as `PYTHON=python3`.
    pub fn overridden_by(mut self, words: &[String]) -> Variables {
        let assigned = words.iter().filter_map(|word| assignment(word));
        self.0.extend(assigned.map(|(name, value)| (name.to_owned(), value.to_owned())));
        self
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| value.trim_start())
    }

    pub fn of_the_shell(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|(name, _)| name.contains("SHELL")).map(|(_, value)| value.as_str())
    }

    /// Two levels deep.
    pub fn expand(&self, text: &str) -> String {
        self.expand_once(&self.expand_once(text))
    }

    fn expand_once(&self, text: &str) -> String {
        let mut pieces = text.split('$');
        let mut expanded = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let reference = piece.strip_prefix(['(', '{']).and_then(|rest| rest.split_once([')', '}']));
            let known = reference.and_then(|(name, rest)| Some((self.get(name)?, rest)));
            match known.filter(|(value, _)| expanded.len() + value.len() < MAX_EXPANDED) {
                Some((value, rest)) => expanded.extend([value, rest]),
                None => expanded.extend(["$", piece]),
            }
        }
        expanded
    }
}

pub fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once('=').filter(|_| !line.starts_with(['\t', ' ', '#']))?;
    let name = name.trim_end_matches([':', '?', '+', ' ', '\t']);
    Some((name.trim_start_matches("override ").trim_start_matches("export "), value.trim()))
}
