//! The baselines that rules name, as `check` reads, saves and shrinks them.

use common::cli::Args;
use common::{Record, text};
use delta::{Baseline, SavedBaseline};

use crate::config::{Config, Rule};
use crate::rules::{Known, Outcome, describe};

#[derive(Clone, Copy, PartialEq)]
enum Upkeep {
    Save,
    Shrink,
}

pub struct Saved<'a> {
    config: &'a Config,
    upkeep: Option<Upkeep>,
    /// For each rule, the file that it names, and what that holds unless it is to be saved.
    files: Vec<Option<(String, Option<SavedBaseline>)>>,
}

impl<'a> Saved<'a> {
    pub fn open(rules: &[&Rule], config: &'a Config, args: &Args) -> Result<Saved<'a>, String> {
        let upkeep = match (args.has("save"), args.has("shrink")) {
            (true, true) => return Err("give --save or --shrink, not both".to_owned()),
            (true, false) => Some(Upkeep::Save),
            (false, shrink) => shrink.then_some(Upkeep::Shrink),
        };
        let names: Vec<String> = rules.iter().filter_map(|rule| rule.baseline()).collect();
        if upkeep.is_some() && names.is_empty() {
            return Err("no rule names a baseline; add \"baseline\": FILE to a rule's config".to_owned());
        }
        if let Some((_, name)) = names.iter().enumerate().find(|(at, name)| names[..*at].contains(name)) {
            return Err(format!("two rules name the baseline {name}; give each a file of its own"));
        }
        let open = |rule: &&Rule| {
            let held = if upkeep == Some(Upkeep::Save) { None } else { Known::saved_for(rule, &config.root)? };
            Ok(rule.baseline().map(|name| (name, held)))
        };
        Ok(Saved { config, upkeep, files: rules.iter().map(open).collect::<Result<_, String>>()? })
    }

    /// Those of a rule's errors that its baseline lacks.
    pub fn beyond(&self, rule: usize, errors: Vec<Record>) -> Vec<Record> {
        match &self.files[rule] {
            None => errors,
            Some((_, None)) => Vec::new(),
            Some((_, Some(held))) => held.baseline().sift(errors, &[], &self.config.root).rest,
        }
    }

    /// Excuses what the rule's baseline holds. Returns a line on what became of the file, if that was to change.
    pub fn apply(&self, rule: usize, outcome: &mut Outcome) -> Result<Option<String>, String> {
        let (Some((name, held)), root) = (&self.files[rule], &self.config.root) else { return Ok(None) };
        let known = held.as_ref().map_or_else(|| Known::seen_in(outcome, root), |it| Known::of(it.baseline().clone()));
        let sifted = known.excuse(outcome, root, &self.config.allow, self.upkeep.is_some());
        let doubt = outcome.errors().find(|error| !Baseline::can_excuse(error)).map(describe);
        let left_alone = |why: &str| format!("  {name} is left as it was: {why}");
        Ok(Some(match (self.upkeep, held, doubt) {
            (None, ..) => return Ok(None),
            _ if outcome.put_off => left_alone("the rule did not run"),
            (_, _, Some(doubt)) => left_alone(&doubt),
            (_, None, None) => {
                SavedBaseline::write(&root.join(name), known.baseline())?;
                format!("  {name} now holds {}", text::plural(known.baseline().records().len(), "error"))
            }
            (_, Some(held), None) if held.shrink(&sifted)? => format!("  {} dropped from {name}", sifted.mended),
            _ => left_alone("a syntax or load error may hide others"),
        }))
    }
}
