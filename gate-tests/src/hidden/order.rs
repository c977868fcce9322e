//! A command of several steps: which of them gave the errors, and what that did to the others.

use common::{paths, text};
use tamper::reach::{self, Step};

use super::shown::Shown;

/// The dialects that read a tool, where they do not go by its name.
const READ_AS: [(&str, &[&str]); 11] = [
    ("py.test", &["pytest"]),
    ("ruff", &["flake8"]),
    ("vue-tsc", &["tsc"]),
    ("standard", &["eslint"]),
    ("node --test", &["node"]),
    ("pest", &["phpunit"]),
    ("paratest", &["phpunit"]),
    ("gotestsum", &["go test"]),
    ("go vet", &["go build"]),
    ("cargo test", &["nextest"]),
    ("cargo clippy", &["rustc"]),
];

pub struct Order<'a> {
    shown: &'a Shown<'a>,
    steps: Vec<Step>,
    /// The steps that may have given the errors. Of several that could, the first is taken, since it hides the most.
    blamed: Vec<usize>,
}

impl<'a> Order<'a> {
    pub fn of(shown: &'a Shown<'a>) -> Order<'a> {
        let command = reach::from_root(shown.command, shown.root);
        let steps = reach::steps(&command, shown.folder, &|file| paths::source_text(shown.root, file));
        let first = |is_it: &dyn Fn(&Step) -> bool| steps.iter().position(is_it);
        let reporting = shown.summary.dialects.iter().filter_map(|dialect| first(&|step| is_read_as(step, dialect)));
        let mut blamed: Vec<usize> = reporting.collect();
        if shown.has_failed_tests() && !blamed.iter().any(|&at| steps[at].runs_tests) {
            blamed.extend(first(&|step| step.runs_tests));
        }
        if blamed.is_empty() {
            blamed.extend(first(&|step| !step.runs_tests || step.tool.is_none()).or(first(&|_| true)));
        }
        Order { shown, steps, blamed }
    }

    pub fn blamed(&self) -> Vec<&Step> {
        self.blamed.iter().map(|&at| &self.steps[at]).collect()
    }

    pub fn cause(&self) -> Option<String> {
        let remedy = "give each step a rule of its own";
        let stopping = self.blamed().into_iter().find(|step| self.kept_the_rest_from_running(step));
        if let Some(step) = stopping {
            let next = name(&self.steps[step.guards.start]);
            return Some(format!("it stops when `{}` fails, so `{next}` does not run; {remedy}", name(step)));
        }
        let (_, stranger) = self.strangers().find(|(at, step)| step.is_heeded && !self.blamed.contains(at))?;
        let (stranger, failing) = (name(stranger), name(self.blamed().first()?));
        Some(format!("it fails already for `{failing}`, so a failure of `{stranger}` may not show; {remedy}"))
    }

    /// A test runner's output is too lively for one line of it to mean a failure.
    pub fn has_a_stranger(&self) -> bool {
        self.strangers().any(|(at, step)| !(step.runs_tests && self.shown.has_failed_tests() && self.blamed == [at]))
    }

    fn kept_the_rest_from_running(&self, step: &Step) -> bool {
        let first_tests = self.steps.iter().position(|step| step.runs_tests).filter(|_| self.shown.has_run_tests());
        let has_run = |at: usize| self.blamed.contains(&at) || first_tests == Some(at);
        !step.guards.is_empty() && !step.guards.clone().any(has_run)
    }

    /// The steps that are no known tool. One that must pass for the errors to show at all is left out.
    fn strangers(&self) -> impl Iterator<Item = (usize, &Step)> {
        let comes_first = |step: &Step| self.blamed.iter().all(|at| step.guards.contains(at));
        self.steps.iter().enumerate().filter(move |(_, step)| step.tool.is_none() && !comes_first(step))
    }
}

fn is_read_as(step: &Step, dialect: &str) -> bool {
    let program = step.words.first().and_then(|word| word.rsplit('/').next());
    let is_other_name =
        |tool: &str| READ_AS.iter().any(|(known, dialects)| *known == tool && dialects.contains(&dialect));
    match step.tool.as_deref() {
        Some(tool) => tool == dialect || is_other_name(tool),
        // `node build.js` and `php cli.php` are not what prints their dialects' test failures.
        None => program == Some(dialect) && !matches!(dialect, "node" | "php" | "cargo" | "make" | "npm"),
    }
}

pub fn name(step: &Step) -> String {
    text::cut(&text::one_line(&step.words.join(" ")), 80).into_owned()
}
