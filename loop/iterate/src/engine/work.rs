//! Which of the differences between two trees are work, and what is said when there is none.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use common::{Record, Severity, paths};
use tamper::code::{NO_CHANGE, WORK_ELSEWHERE};
use tree::{FileChange, Place};

use super::night::name_of_plan;
use super::open_loop::Loop;
use super::own_output::OwnOutput;
use super::settling::is_source;
use super::setup::names_dependencies;
use crate::journal::Home;
use crate::remarks::CHECKPOINTS_GROW;

/// What agents that work through a plan are often told to write to in every turn.
const NOTES: &str = "progress.txt";
const LARGE: u64 = 1 << 20;
const FILES_NAMED: usize = 5;
/// How many earlier trees are compared file by file, so that a turn's cost does not grow with the loop.
const TREES_RECALLED: usize = 4;

pub struct Work<'a> {
    open: &'a Loop,
    own_output: LazyCell<OwnOutput>,
    /// The rules' output, and our own where it has been met.
    pub not_work: BTreeSet<String>,
}

impl<'a> Work<'a> {
    pub fn of(open: &'a Loop) -> Work<'a> {
        Work { open, own_output: LazyCell::new(OwnOutput::find), not_work: open.state.ledger.not_work.clone() }
    }

    pub fn without_own_output(&self, mut files: Vec<String>) -> Vec<String> {
        files.retain(|file| !self.is_own_output(file));
        files
    }

    pub fn is_work(&self, file: &str) -> bool {
        !self.not_work.contains(file) && !self.is_own_output(file)
    }

    /// Those files of our own output that are not as they were in this tree.
    pub fn own_output_since(&self, tree: &str) -> Result<Vec<String>, String> {
        let mut files = self.open.trees.differing(tree, &self.open.trees.snapshot()?).unwrap_or_default();
        files.retain(|file| self.is_own_output(file));
        Ok(files)
    }

    /// Whether nothing differs but our own output. An edit of the rules' output counts: a test may read it.
    pub fn is_untouched(&self, from: &str, to: &str) -> bool {
        self.open.trees.differing(from, to).is_some_and(|files| files.iter().all(|file| self.is_own_output(file)))
    }

    /// What the agent printed is no change to the project. A tamper finding stands wherever it is.
    pub fn is_about_own_output(&self, record: &Record) -> bool {
        record.severity == Severity::FatalSafety && record.file.as_ref().is_some_and(|file| self.is_own_output(file))
    }

    /// The files that the agent changed, as a short phrase. `None` if there are none.
    pub fn phrase(&mut self, from: &str, to: &str) -> Option<String> {
        // The tree that the rules left is not kept, and the names are only a courtesy.
        let Some(files) = self.open.trees.differing(from, to) else { return Some("some files".to_owned()) };
        let (own, files): (Vec<String>, Vec<String>) = files.into_iter().partition(|file| self.is_own_output(file));
        self.not_work.extend(own);
        (!files.is_empty()).then(|| named(&files))
    }

    /// A warning for each large file of data that has changed, since git then stores all of it again.
    pub fn growth(&self, from: &str, to: &str) -> Vec<Record> {
        let warning = |file: String| {
            let size = self.path_of(&file).symlink_metadata().ok()?.len();
            let message = "each change of this large file adds a copy of it to .git; if it is not to be committed, list it in .gitignore";
            let is_data = !is_source(&file) && !names_dependencies(&file);
            (size >= LARGE && is_data)
                .then(|| Record::new(Severity::Warning, CHECKPOINTS_GROW, message).at(file, None, None))
        };
        let changed = self.open.trees.project().and_then(|_| self.open.trees.differing(from, to));
        changed.into_iter().flatten().filter_map(warning).collect()
    }

    /// Whether the project is as it has not been before in this loop.
    pub fn is_new(&self, tree: &str) -> bool {
        let state = &self.open.state;
        let recent = state.rows.iter().rev().take(TREES_RECALLED).map(|row| &row.tree);
        let mut earlier = state.last.iter().map(|last| &last.tree_after).chain(recent);
        let is_alike = |earlier: &String| self.between(earlier, tree).is_some_and(|files| files.is_empty());
        !state.trees_seen.contains(tree) && (self.not_work.is_empty() || !earlier.any(is_alike))
    }

    /// `WORK_ELSEWHERE`, or where a pass would stand `NO_CHANGE`, if no work has been done here since the start.
    pub fn absence(&self, tree: &str, is_pass: bool) -> Result<Option<Record>, String> {
        let Some(start) = self.open.state.start_tree() else { return Ok(None) };
        let Some(files) = self.between(start, tree).filter(|files| is_pass || files.is_empty()) else {
            return Ok(None);
        };
        if !files.is_empty() && !self.is_mere_upkeep((start, tree), &files)? {
            return Ok(None);
        }
        let nothing = match files.is_empty() {
            true => "no file was changed".to_owned(),
            false if files.iter().all(|file| !is_source(file)) => {
                format!("only the task list was changed: {}", named(&files))
            }
            false => format!("only blank lines and task lists were changed: {}", named(&files)),
        };
        let places = self.elsewhere()?;
        if places.is_empty() {
            return Ok(is_pass.then(|| Record::new(Severity::Warning, NO_CHANGE, nothing)));
        }
        let message = format!(
            "there is new work in {}, but the rules judge {}, where {nothing}; bring the work there",
            named(&places),
            self.open.state.settings.root.display()
        );
        Ok(Some(Record::new(Severity::Error, WORK_ELSEWHERE, message)))
    }

    fn between(&self, from: &str, to: &str) -> Option<Vec<String>> {
        let mut files = self.open.trees.differing(from, to)?;
        files.retain(|file| self.is_work(file));
        Some(files)
    }

    /// Ours, or the log that an agent keeps of its calls.
    fn is_own_output(&self, file: &str) -> bool {
        !is_source(file) && (agent::is_agents_own_file(file) || self.own_output.holds(&self.path_of(file)))
    }

    /// Whether these files differ only in task lists and blank lines.
    fn is_mere_upkeep(&self, (from, to): (&str, &str), files: &[String]) -> Result<bool, String> {
        let state = &self.open.state;
        let Some(repo) = &self.open.home.repo else { return Ok(false) };
        let is_upkeep = |change: &FileChange| {
            let [before, after] = [&change.before, &change.after].map(|text| text.as_deref().unwrap_or_default());
            let is_filled = |line: &&str| !line.trim().is_empty();
            let is_respaced = || before.lines().filter(is_filled).eq(after.lines().filter(is_filled));
            (before.lines().count() != after.lines().count() && is_respaced())
                || tamper::plans::is_upkeep(&change.path, before, after)
        };
        let changes = repo.changes(from, to)?;
        let changes: HashMap<PathBuf, &FileChange> =
            changes.iter().map(|it| (repo.root().join(&it.path), it)).collect();
        let plan = state.night.as_ref().map(|_| self.path_of(&name_of_plan(&state.settings)));
        let is_kept_up = |path: PathBuf| changes.get(&path).copied().is_some_and(is_upkeep) || Some(path) == plan;
        Ok(files.iter().all(|file| tamper::kinds::name(file) == NOTES || is_kept_up(self.path_of(file))))
    }

    fn path_of(&self, file: &str) -> PathBuf {
        paths::normalize(&self.open.state.settings.root.join(file))
    }

    fn elsewhere(&self) -> Result<Vec<String>, String> {
        let state = &self.open.state;
        let Some((repo, at_start)) = self.open.home.repo.as_ref().zip(state.elsewhere.as_ref()) else {
            return Ok(Vec::new());
        };
        // Loops run side by side in separate worktrees, and each has its own agent.
        let has_own_loop = |folder: &Path| Home::of(folder).is_ok_and(|home| home.was_used_since(state.started_at));
        let places = repo.work_since(at_start)?.into_iter();
        let places = places.filter(|place| !matches!(place, Place::Worktree(folder) if has_own_loop(folder)));
        Ok(places.map(|place| place.to_string()).collect())
    }
}

fn named(items: &[String]) -> String {
    match items.split_at_checked(FILES_NAMED) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => items.join(", "),
    }
}
