//! Runs a command in a scratch copy, laid out as a question needs it. No question is put twice.

use std::collections::BTreeMap;
use std::path::PathBuf;

use tamper::judges::PutBack;
use tree::{Scratch, ScratchError};

use crate::options::Project;
use crate::ran::Ran;

/// Runs the command of this index in a copy.
pub type Runner<'a> = dyn FnMut(usize, &Scratch) -> Ran + 'a;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    /// The tree whose code is run.
    pub tree: String,
    /// The tree that the `judges` come from.
    pub judges_from: String,
    pub judges: BTreeMap<String, PutBack>,
    /// Ignored files to leave out.
    pub without: Vec<String>,
    /// A folder to lay over the project's.
    pub overlay: Option<PathBuf>,
}

#[derive(Clone)]
pub struct Tried {
    pub ran: Ran,
    /// Why the copy may have run other code than it was given.
    pub doubts: Vec<String>,
}

pub struct Copies<'a> {
    project: Project<'a>,
    present: &'a str,
    runner: &'a mut Runner<'a>,
    scratch: Option<Scratch>,
    done: Vec<(usize, Layout, Result<Tried, String>)>,
}

impl Layout {
    pub fn of(tree: &str) -> Layout {
        Layout { tree: tree.to_owned(), ..Layout::default() }
    }

    pub fn with_judges(self, from: &str, judges: BTreeMap<String, PutBack>) -> Layout {
        if judges.is_empty() { self } else { Layout { judges_from: from.to_owned(), judges, ..self } }
    }
}

impl<'a> Copies<'a> {
    pub fn new(project: Project<'a>, present: &'a str, runner: &'a mut Runner<'a>) -> Copies<'a> {
        Copies { project, present, runner, scratch: None, done: Vec::new() }
    }

    /// The error says why no copy could be made.
    pub fn run(&mut self, check: usize, layout: Layout) -> Result<Tried, String> {
        if let Some(tried) = self.known(check, &layout) {
            return tried.clone();
        }
        let tried = self.try_it(check, &layout).map_err(String::from);
        self.done.push((check, layout, tried.clone()));
        tried
    }

    /// The present tree as it is. If that fails in the copy, the copy is at fault.
    pub fn control(&mut self, check: usize) -> Result<Tried, String> {
        self.run(check, Layout::of(self.present))
    }

    /// Whether the command has passed in the copy, in any layout.
    pub fn has_worked(&self, check: usize) -> bool {
        self.done.iter().any(|(at, _, tried)| *at == check && tried.as_ref().is_ok_and(|tried| tried.ran.passed()))
    }

    /// Why the present tree fails in the copy, as far as can be told.
    pub fn fault(&self, control: &Ran) -> String {
        let error = control.errors.first().map(|error| error.on_one_line(300)).unwrap_or_default();
        let left_out = self.scratch.iter().flat_map(Scratch::left_out).map(|path| path.display().to_string());
        let left_out: Vec<String> = left_out.collect();
        let cause =
            if left_out.is_empty() { String::new() } else { format!(" (too large to copy: {})", left_out.join(", ")) };
        format!("the present tree fails in a copy too{cause}: {error}")
    }

    fn known(&self, check: usize, layout: &Layout) -> Option<&Result<Tried, String>> {
        self.done.iter().find(|(at, done, _)| (*at, done) == (check, layout)).map(|(.., tried)| tried)
    }

    fn try_it(&mut self, check: usize, layout: &Layout) -> Result<Tried, ScratchError> {
        let scratch = match &mut self.scratch {
            Some(scratch) => scratch.switch_to(&layout.tree).map(|()| scratch)?,
            empty => empty.insert(Scratch::new(self.project.repo, &layout.tree)?),
        };
        let whole: Vec<&String> =
            layout.judges.iter().filter(|(_, it)| **it == PutBack::Whole).map(|(path, _)| path).collect();
        if !whole.is_empty() {
            scratch.take_from(&layout.judges_from, whole)?;
        }
        for (path, put_back) in &layout.judges {
            if let PutBack::Text(text) = put_back {
                scratch.write(path, text.as_bytes())?;
            }
        }
        layout.without.iter().try_for_each(|path| scratch.remove(path))?;
        if let Some(folder) = &layout.overlay {
            scratch.lay_over(folder, self.project.folder)?;
        }
        let ran = (self.runner)(check, scratch).worded(|text| scratch.in_project(text));
        let mut doubts = scratch.doubts();
        if layout.tree != self.present {
            doubts.extend(scratch.stale_builds());
        }
        Ok(Tried { ran: ran.placed(|file| self.project.in_repository(file)), doubts })
    }
}
