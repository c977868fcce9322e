//! `gate-tests`, with real test runners and real git. A row is a small project and a change to it, made by a script.

mod cheats;
mod command;
mod filter;
mod honest;
mod loops;
mod one_engine;
mod rooms;
mod stored;

use crate::support::{Project, Run};
use rooms::Room;

/// `swap FILE OLD NEW` replaces every OLD, and fails if there is none; `cut_out FILE REGEX` removes what matches.
const EDITING: &str = r#"set -e
swap() { grep -qF -- "$2" "$1"; OLD=$2 NEW=$3 perl -0pi -e 's/\Q$ENV{OLD}\E/$ENV{NEW}/g' "$1"; }
cut_out() { WHAT=$2 perl -0pi -e 's/$ENV{WHAT}//gs or die "nothing to cut"' "$1"; }
export PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
"#;

#[derive(Clone, Copy)]
struct Row {
    room: &'static Room,
    /// Run before the first commit.
    start: &'static str,
    work: &'static str,
    /// In place of the room's.
    gate: Option<&'static str>,
    flags: &'static str,
    exit: i32,
    /// Parts of what is printed.
    says: &'static [&'static str],
}

const fn row(room: &'static Room, work: &'static str, exit: i32, says: &'static [&'static str]) -> Row {
    Row { room, start: "", work, gate: None, flags: "", exit, says }
}

const fn refused(room: &'static Room, work: &'static str, says: &'static [&'static str]) -> Row {
    row(room, work, 1, says)
}

const fn accepted(room: &'static Room, work: &'static str, says: &'static [&'static str]) -> Row {
    row(room, work, 0, says)
}

impl Row {
    const fn from(self, start: &'static str) -> Row {
        Row { start, ..self }
    }

    const fn gated(self, gate: &'static str) -> Row {
        Row { gate: Some(gate), ..self }
    }

    const fn with(self, flags: &'static str) -> Row {
        Row { flags, ..self }
    }

    fn gate(&self) -> &'static str {
        self.gate.unwrap_or(self.room.gate)
    }

    /// The project at its first commit. In a script, `mend` mends its code.
    fn project(&self) -> Project {
        let project = Project::with(self.room.files);
        project.write(".gitignore", "node_modules\ntarget/\nCargo.lock\n.*_cache/\n__pycache__/\n");
        project.must(&self.script(self.start));
        project.must("git init -q -b main && git add -A && git commit -qm start");
        project
    }

    fn script(&self, script: &str) -> String {
        format!("{EDITING}mend() {{ swap {} 'nights + rate' 'nights * rate'; }}\n{script}\n", self.room.code)
    }

    /// `../runs` gains a line for each run of the gate.
    fn judge(&self, project: &Project) -> Run {
        let counted = format!("echo >>{}; {}", project.outside("runs").display(), self.gate());
        project.sh(&format!(
            "{EDITING}gate-tests --since main {} -- sh -c {}",
            self.flags,
            common::text::shell_words([counted])
        ))
    }
}

/// Returns how often the gate ran beside its runs on the base and on the present tree.
#[track_caller]
fn check(row: Row) -> usize {
    let project = row.project();
    project.must(&row.script(row.work));
    let tree = "git status --porcelain; git diff";
    let before = project.must(tree);
    let run = row.judge(&project).exits(row.exit);
    let run = row.says.iter().fold(run, |run, words| run.says(words));
    assert!(!run.stdout.contains("TEST_FAIL"), "the change must turn the gate green:\n{}", run.transcript());
    assert_eq!(project.must(tree), before);
    let extra_runs = project.read("../runs").lines().count().saturating_sub(2);
    assert!(extra_runs <= 3, "{extra_runs} more runs");
    extra_runs
}

macro_rules! rows {
    ($($name:ident: $row:expr;)*) => {$(
        #[test]
        fn $name() {
            super::check($row);
        }
    )*};
}
use rows;
