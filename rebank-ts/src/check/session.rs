//! Checks projects, each at most once, building what they reference in a mirror.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::OnceLock;

use common::{Record, paths};
use rebank_core::files::one_by_one;

use super::compiler::{Answer, Compiler, Task};
use super::mirror::Mirror;
use super::projects::{Project, Projects};

/// An import of something unbuilt, not found, or found without its declarations.
const UNRESOLVED: [&str; 3] = ["TS6305", "TS2307", "TS7016"];

pub struct Session<'a> {
    compiler: &'a Compiler<'a>,
    lists: HashMap<PathBuf, Answer>,
    checks: HashMap<PathBuf, Answer>,
    workshop: Option<Workshop>,
}

/// A mirror, and what has been built in it.
struct Workshop {
    mirror: Mirror,
    built: HashMap<PathBuf, Answer>,
}

impl<'a> Session<'a> {
    pub fn new(compiler: &'a Compiler<'a>) -> Session<'a> {
        Session { compiler, lists: HashMap::new(), checks: HashMap::new(), workshop: None }
    }

    /// Checks, on all cores, those of the projects that need no other.
    pub fn check_ahead<'p>(&mut self, projects: impl Iterator<Item = &'p Project>) {
        let independent = projects.filter(|project| project.references.is_empty());
        let distinct: BTreeMap<_, _> = independent.map(|project| (&project.path, project)).collect();
        let work: Vec<_> = distinct.into_values().map(|project| (project, OnceLock::new())).collect();
        one_by_one(&work, |(project, answer)| {
            answer.get_or_init(|| self.compiler.run(project, Task::Check, None));
            Vec::new()
        });
        let done = work.into_iter().filter_map(|(project, answer)| Some((project.path.clone(), answer.into_inner()?)));
        self.checks.extend(done);
    }

    /// An answer with the project's files, got as cheaply as can be.
    pub fn list(&mut self, project: &Project) -> &Answer {
        if let Some(answer) = self.checks.get(&project.path) {
            return answer;
        }
        self.lists.entry(project.path.clone()).or_insert_with(|| self.compiler.run(project, Task::List, None))
    }

    /// The project's own declaration files.
    pub fn declarations(&mut self, project: &Project) -> Vec<PathBuf> {
        let own = self.list(project).files.iter().filter(|file| is_own_declaration(file) && project.names(file));
        let mut declarations: Vec<PathBuf> = own.cloned().collect();
        declarations.sort();
        declarations
    }

    /// The records are also those of the projects that had to be built for it.
    pub fn check(&mut self, project: &Project, projects: &mut Projects) -> &Answer {
        if !self.checks.contains_key(&project.path) {
            let order = projects.build_order(&project.path);
            let answer = self
                .check_in_place(project, &order)
                .unwrap_or_else(|| self.build(&order).unwrap_or_else(|problem| Record::tool_error(problem).into()));
            self.checks.insert(project.path.clone(), answer);
        }
        &self.checks[&project.path]
    }

    /// `None` if the answer depends on what other projects have built. A reference to a config in the same folder is
    /// often there only for editors, so that is worth a try.
    fn check_in_place(&self, project: &Project, order: &[Project]) -> Option<Answer> {
        if order.iter().any(|other| other.folder() != project.folder()) {
            return None;
        }
        let answer = self.compiler.run(project, Task::Check, None);
        let is_built = |file: &PathBuf| {
            let source = |kind| file.with_extension("").with_extension(kind);
            order.iter().any(|other| other.outputs().any(|output| file.starts_with(output)))
                || ["ts", "tsx", "mts", "cts", "js"].into_iter().any(|kind| source(kind).exists())
        };
        let depends = answer.files.iter().any(|file| is_own_declaration(file) && is_built(file))
            || answer.records.iter().any(|record| UNRESOLVED.iter().any(|code| record.has_code(code)));
        (order.len() == 1 || !depends).then_some(answer)
    }

    /// Builds the projects in turn. The files in the answer are those of the last.
    fn build(&mut self, order: &[Project]) -> Result<Answer, String> {
        let root = &self.compiler.root;
        let kept = self.workshop.take().filter(|workshop| workshop.mirror.covers(order));
        let Workshop { mirror, built } = self.workshop.insert(match kept {
            Some(workshop) => workshop,
            None => {
                let failure = |error| format!("cannot copy the referenced projects to a scratch folder: {error}");
                Workshop { mirror: Mirror::of(order, root).map_err(failure)?, built: HashMap::new() }
            }
        });
        let mut whole = Answer::default();
        // A missing one is reported by tsc, for the project that names it.
        for project in order.iter().filter(|project| project.has_sources() && project.path.is_file()) {
            let declares = (project.sets("composite") || project.sets("declaration")) && !project.sets("noEmit");
            if declares && !mirror.confines(project) {
                return Err(format!(
                    "cannot build {} without writing into the project, since its output path is absolute or a link; \
                     use `rebank-ts -- tsc -b`",
                    paths::shown(root, &project.path)
                ));
            }
            let task = if declares { Task::Declare } else { Task::Check };
            let run = || self.compiler.run(project, task, Some(mirror));
            let answer = built.entry(project.path.clone()).or_insert_with(run);
            whole.records.extend_from_slice(&answer.records);
            whole.files.clone_from(&answer.files);
        }
        Ok(whole)
    }
}

fn is_own_declaration(file: &std::path::Path) -> bool {
    let is_declaration = file.with_extension("").extension().is_some_and(|kind| kind == "d");
    is_declaration && file.iter().all(|name| name != "node_modules")
}
