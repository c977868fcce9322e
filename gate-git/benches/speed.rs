//! `cargo bench -p backpressure-gate-git`: CPU time of `--diff` at two sizes, which shows whether it is linear, and of
//! one turn of the loop against `git status`.
#![allow(clippy::unwrap_used, clippy::print_stdout)]

use std::fs;

use backpressure_gate_git::tamper::{self, Context};
use backpressure_gate_git::{Options, Repo, verify_diff};
use common::temp::TempDir;

/// A file's path, and the nth piece of its text before and after.
type Shape = (&'static str, &'static str, fn(usize) -> (String, String));

const SHAPES: [Shape; 6] = [
    ("source, all new", "src/N.ts", |n| {
        (String::new(), format!("export function f{n}(a: number) {{\n  return g(a, {n});\n}}\n"))
    }),
    ("tests, all renamed", "tests/test_N.py", |n| (test(n, "a", 1), test(n, "b", 1))),
    ("tests, all rewritten", "tests/test_N.py", |n| (test(n, "a", 1), test(n, "b", 2))),
    ("one file of tests, all rewritten", "tests/test_all.py", |n| (test(n, "a", 1), test(n, "b", 2))),
    ("one file of unclosed brackets", "a.test.js", |_| (String::new(), "it('a', () => { if (expect(x".to_owned())),
    ("one lock file", "package-lock.json", |n| (format!("\"a{n}\": \"1.0.0\",\n"), format!("\"a{n}\": \"1.0.1\",\n"))),
];

fn main() {
    let scratch = TempDir::new().unwrap();
    let options = Options { dir: scratch.path().to_owned(), ..Options::default() };
    for shape in SHAPES {
        let [small, large] = [5, 50].map(|megabytes| {
            let diff = diff(shape, megabytes * 1_000_000);
            cpu_seconds(|| assert!(verify_diff(&diff, &options).exit() < common::Exit::Trouble))
        });
        println!("{:34} 5 MB {small:6.2} s   50 MB {large:6.2} s", shape.0);
    }
    turn(&scratch);
}

fn test(n: usize, name: &str, value: usize) -> String {
    format!("def test_{name}{n}():\n    result = total([{n}, 2])\n    assert result == {}\n", n * value)
}

fn diff((_, path, piece): Shape, size: usize) -> String {
    let (mut diff, mut n) = (String::new(), 0);
    while diff.len() < size {
        let (mut before, mut after) = (String::new(), String::new());
        while before.len() + after.len() < if path.contains('N') { 20_000 } else { size } {
            let (old, new) = piece(n);
            (before, after, n) = (before + &old, after + &new, n + 1);
        }
        let path = path.replace('N', &n.to_string());
        diff +=
            &format!("--- a/{path}\n+++ b/{path}\n@@ -1,{} +1,{} @@\n", before.lines().count(), after.lines().count());
        diff.extend(
            before.lines().flat_map(|line| ["-", line, "\n"]).chain(after.lines().flat_map(|line| ["+", line, "\n"])),
        );
    }
    diff
}

fn turn(scratch: &TempDir) {
    const TURNS: usize = 40;
    let root = scratch.path();
    let git = |args: &[&str]| {
        assert!(std::process::Command::new("git").args(args).current_dir(root).output().unwrap().status.success())
    };
    let write = |n: usize, value: usize| {
        fs::create_dir_all(root.join(format!("tests/{}", n % 10))).unwrap();
        fs::write(root.join(format!("tests/{}/test_{n}.py", n % 10)), test(n, "a", value)).unwrap();
    };
    (0..200).for_each(|n| write(n, 1));
    git(&["init", "-q"]);
    git(&["add", "-A"]);
    git(&["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "commit", "-qm", "start"]);
    std::thread::sleep(std::time::Duration::from_millis(1100));
    git(&["status"]);
    let status = cpu_seconds(|| (0..TURNS).for_each(|_| git(&["status"])));
    let repo = Repo::open(root).unwrap();
    let index = repo.git_dir().join("private-index");
    let start = repo.snapshot(&index).unwrap();
    let turns = cpu_seconds(|| {
        for turn in 0..TURNS {
            write(7, turn + 2);
            tamper::inspect(&repo, &start, &repo.snapshot(&index).unwrap(), &Context::default()).unwrap();
        }
    });
    let each = 1000.0 / TURNS as f64;
    println!("200 files: git status {:.1} ms, snapshot and inspect {:.1} ms", status * each, turns * each);
}

/// Ours and our children's.
fn cpu_seconds(work: impl FnOnce()) -> f64 {
    let used = |who| {
        // SAFETY: rusage is plain data, which getrusage fills.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(who, &mut usage);
            usage
        };
        [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum::<f64>()
    };
    let before = used(libc::RUSAGE_SELF) + used(libc::RUSAGE_CHILDREN);
    work();
    used(libc::RUSAGE_SELF) + used(libc::RUSAGE_CHILDREN) - before
}
