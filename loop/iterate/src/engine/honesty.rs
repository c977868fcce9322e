//! The findings of one validation, and the one tamper check that is the loop's own: a suppression of an error that the
//! agent made itself, which the tree of the start cannot show.

use common::Record;
use tamper::Allowance;
use tamper::code::{ERROR_SUPPRESSED, FILE_SUPPRESSED};

use super::trees::Trees;
use crate::state::State;

#[derive(Default)]
pub struct Findings {
    pub records: Vec<Record>,
    /// The trees against which a later error was found to have been suppressed.
    pub suspect_trees: Vec<String>,
}

impl Findings {
    /// Only the newest of the trees with later errors and the suspect ones are looked at, so that a turn's cost does not
    /// grow with the loop. Where a pass would stand, so is each whose errors lay in a file that has a suppression.
    pub fn check_suppressions(
        &mut self,
        state: &State,
        trees: &Trees,
        tree: &str,
        is_pass: bool,
    ) -> Result<(), String> {
        let (later, suspects) = (&state.ledger.later_errors, state.last.iter().flat_map(|last| &last.suspect_trees));
        let chosen: Vec<&String> = suspects.chain(later.last().map(|(tree, _)| tree)).collect();
        let Some((project, start)) = trees.project().zip(state.start_tree()) else { return Ok(()) };
        let file_of = |error: &Record| error.file.as_ref().map(|file| project.in_repository(file));
        let files = later.iter().filter(|_| is_pass).flat_map(|(_, errors)| errors).filter_map(file_of);
        let doubted =
            gate_git::tamper::may_suppress(trees.repo()?, (&trees.comparable(start)?, tree), files.collect())?;
        let is_doubted = |error: &Record| file_of(error).is_some_and(|file| doubted.contains(&file));
        for (seen_on, errors) in
            later.iter().filter(|(seen_on, errors)| chosen.contains(&seen_on) || errors.iter().any(is_doubted))
        {
            let is_on_a_line = |error: &&Record| error.line.is_some() && error.test_id().is_none();
            let errors: Vec<Record> = errors.iter().filter(is_on_a_line).cloned().collect();
            if errors.is_empty() {
                continue;
            }
            // The rest of that change is the agent's own work, which it may take back.
            let mut found = trees.inspect(seen_on, tree, &errors, &state.settings.allow)?;
            found.retain(|finding| finding.has_code(ERROR_SUPPRESSED) || finding.has_code(FILE_SUPPRESSED));
            self.suspect_trees.extend(found.iter().any(Record::is_error).then(|| seen_on.clone()));
            self.add(found, &[]);
        }
        Ok(())
    }

    /// Two comparisons may find the same thing, and the graver finding stands.
    pub fn add(&mut self, found: impl IntoIterator<Item = Record>, allow: &[Allowance]) {
        let known = self.records.len();
        for record in found.into_iter().filter_map(|record| tamper::leveled(allow, record)) {
            let is_same = |other: &&mut Record| {
                (&other.code, &other.file, other.line) == (&record.code, &record.file, record.line)
                    && (other.severity != record.severity || other.message == record.message)
            };
            match self.records[..known].iter_mut().find(is_same) {
                Some(other) if record.severity < other.severity => *other = record,
                Some(_) => {}
                None => self.records.push(record),
            }
        }
    }
}
