//! What one run of a SARIF log says besides its results, and the record that a result makes with it.

use std::collections::HashMap;

use common::{Record, Severity, paths};

use super::shapes::{ArtifactLocation, Finding, Message, Rule, Templates};
use crate::syntax::Held;

/// A base may have a base of its own, and a log may make a circle of them.
const MAX_BASES: usize = 8;
const LONGEST_MESSAGE: usize = 4000;

#[derive(Default)]
pub struct Run {
    rules: Held<Rule>,
    rule_by_id: HashMap<String, usize>,
    pub artifacts: Held<ArtifactLocation>,
    pub bases: HashMap<String, ArtifactLocation>,
    pub templates: Templates,
}

/// A record, and whether the run has yet to say something that it needs.
pub struct Judged {
    pub record: Record,
    pub is_incomplete: bool,
}

impl Run {
    pub fn add_rule(&mut self, rule: Rule, bytes: usize) -> Result<(), String> {
        self.rule_by_id.insert(rule.id.clone(), self.rules.entries().len());
        self.rules.push(rule, bytes)
    }

    pub fn judge(&self, result: &Finding) -> Judged {
        let rule = self.rule(result);
        let is_failure = matches!(result.kind.as_deref(), None | Some("fail"));
        let level = result.level.as_deref().or_else(|| rule?.default_configuration.as_ref()?.level.as_deref());
        let severity = if is_failure && level == Some("error") { Severity::Error } else { Severity::Warning };
        let code = result.rule_id().or(rule.map(|rule| &*rule.id)).unwrap_or_default();
        let message = self.message(result, rule);
        let lacks_rule = rule.is_none() && (result.level.is_none() || code.is_empty());
        let is_incomplete = lacks_rule || message.is_none();
        let record = Record::new(severity, code, message.unwrap_or_else(|| code.to_owned()));
        let Some(location) = result.location() else { return Judged { record, is_incomplete } };
        let (file, is_whole) = match &location.artifact_location {
            Some(artifact) => self.file(artifact),
            None => (location.uri.clone().unwrap_or_default(), true),
        };
        let number = |number: Option<i64>| u32::try_from(number?).ok();
        let (line, column) = location.region.as_ref().map_or((None, None), |it| (it.start_line, it.start_column));
        Judged {
            record: record.at(path_of(file), number(line), number(column)),
            is_incomplete: is_incomplete || !is_whole,
        }
    }

    fn rule(&self, result: &Finding) -> Option<&Rule> {
        // A result's id may name a part of its rule, as `CA1/unsafe` does.
        let by_id = |id: &str| self.rule_by_id.get(id).or_else(|| self.rule_by_id.get(id.rsplit_once('/')?.0)).copied();
        let at = result.rule_id().and_then(by_id).or_else(|| usize::try_from(result.rule_index?).ok())?;
        self.rules.entries().get(at)
    }

    fn message(&self, result: &Finding, rule: Option<&Rule>) -> Option<String> {
        let (text, id, arguments) = match result.message.as_ref()? {
            Message::Text(text) => return Some(text.clone()),
            Message::Object { text, id, arguments } => (text.as_ref(), id.as_ref(), arguments),
        };
        let templates = rule.and_then(|rule| rule.message_strings.as_ref()).into_iter().chain([&self.templates]);
        let text = text.or_else(|| templates.filter_map(|templates| Some(&templates.get(id?)?.text)).next())?;
        Some(if arguments.is_empty() { text.clone() } else { filled(text, arguments) })
    }

    /// The URI, and whether all that it refers to is known.
    fn file(&self, location: &ArtifactLocation) -> (String, bool) {
        let listed = || self.artifacts.entries().get(usize::try_from(location.index?).ok()?);
        let Some(location) = location.uri.as_ref().map_or_else(listed, |_| Some(location)) else {
            return (String::new(), false);
        };
        let (mut uri, mut base_id) = (location.uri.clone().unwrap_or_default(), location.uri_base_id.as_ref());
        for _ in 0..MAX_BASES {
            let Some(id) = base_id.filter(|_| !uri.starts_with('/') && !uri.starts_with("file:")) else { break };
            let Some(base) = self.bases.get(id) else { return (uri, false) };
            if let Some(folder) = base.uri.as_ref().filter(|folder| !folder.is_empty()) {
                uri = format!("{}/{uri}", folder.strip_suffix('/').unwrap_or(folder));
            }
            base_id = base.uri_base_id.as_ref();
        }
        (uri, true)
    }
}

/// The template with each `{0}` replaced by that argument.
fn filled(template: &str, arguments: &[String]) -> String {
    let mut pieces = template.split('{');
    let mut message = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let argument =
            piece.split_once('}').and_then(|(at, rest)| Some([arguments.get(at.parse::<usize>().ok()?)?, rest]));
        message.extend(argument.unwrap_or(["{", piece]));
        if message.len() > LONGEST_MESSAGE {
            break;
        }
    }
    message
}

/// A path, or a `file://` URL as other tools print them.
fn path_of(uri: String) -> String {
    match uri.strip_prefix("file:") {
        Some(rest) if rest.starts_with("//") => uri,
        Some(rest) => format!("file://{rest}"),
        None => paths::percent_decoded(&uri).into_owned(),
    }
}
