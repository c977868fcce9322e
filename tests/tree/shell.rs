//! The words that the tables of this folder are written in.

use crate::support::{Project, Run};

const WORDS: &str = r#"
set -e; umask 022
put() { mkdir -p "$(dirname "$1")"; printf '%b\n' "$2" > "$1"; }
has() { [ "$(cat "$1")" = "$(printf '%b' "$2")" ] || { echo "$1 holds: $(cat "$1")"; false; }; }
gone() { [ ! -e "$1" ] && [ ! -L "$1" ] || { echo "$1 is there"; false; }; }
mode() { [ "$(ls -ld "$1" | cut -c2-10)" = "$2" ] || { ls -ld "$1"; false; }; }
commit() { git add -A 2>/dev/null; git commit -q --allow-empty -m work; }
clone() { (cd "$1"; git init -q; commit); }
submodule() { mv "$1" "../$1"; clone "../$1"; git -c protocol.file.allow=always submodule -q add "$PWD/../$1" "$1"; commit; }
filter() { git config "filter.$1.clean" "$2"; git config "filter.$1.smudge" "$3"; }
# Whether the text is under a ref.
saved() { git rev-list --all --objects | cut -d' ' -f1 | git cat-file --batch | grep -aF "$1" >/dev/null; }
# Root passes every check of permissions unless it gives that right up.
mortal() { if [ "$(id -u)" = 0 ]; then setpriv --bounding-set=-dac_override,-dac_read_search "$@"; else "$@"; fi; }
# A loop that stops after one turn of this agent.
turn() { mortal backpressure run --gate "${2:-false}" --max-iterations 1 -- bash -c "$1" || [ $? = 3 ]; }
back() { mortal backpressure restore --turn 0; }
a_test() { put "$1" 'import unittest\n\nclass T(unittest.TestCase):\n    def test_f(self):\n        self.assertEqual(len([]), 2)'; }
gut() { sed -i.old 's/self.assertEqual(.*)/pass/' "$1"; rm "$1.old"; }
export -f put commit clone gut
"#;

pub fn repository() -> Project {
    Project::repository(&[("a.txt", "a\n")])
}

/// Runs a script, which stops at its first failure.
pub fn run(project: &Project, script: &str) -> Run {
    let run = project.sh(&format!("{WORDS}\n{script}"));
    project.sh("chmod -R u+rwX ..");
    run
}

/// Each row is a title, a script that must succeed in a new repository, and what it must print.
#[track_caller]
pub fn check(rows: &[(&str, &str, &str)]) {
    let judge = |&(title, script, said): &(&str, &str, &str)| {
        let run = run(&repository(), script);
        let is_right = run.code == 0 && run.transcript().contains(said);
        (!is_right).then(|| format!("=== {title}: wanted {said:?}\n{}", run.transcript()))
    };
    let wrong: Vec<String> = rows.iter().filter_map(judge).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
