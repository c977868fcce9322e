//! File mode: the stock compiler's verdict, without the faults of the stock commands.

use common::Severity;
use insta::assert_snapshot;

use crate::support::mutation::mutate;
use crate::support::{Project, tools};

const SOURCE: &str = r#""""A ledger of what each account owes."""
import re
from dataclasses import dataclass, field

RATES = {"low": 0.05, "high": (0.2, [1, 2])}


@dataclass
class Ledger:
    name: str = 'café'
    rows: list = field(default_factory=list)

    def add(self, amount, *, note=None, **extra):
        if amount <= 0 or not re.match(r"\w+", note or "x"):
            raise ValueError(f"bad amount {amount!r:>8} for {self.name}")
        self.rows.append({"amount": amount, **extra})

    async def settle(self, bank):
        async with bank.open() as session:
            for row in self.rows[1:-1]:
                try:
                    await session.pay(row["amount"])
                except (OSError, KeyError) as error:
                    print('failed:', error)
                    continue
        return [row for row in self.rows if row.get("open")], lambda x: x + 1
"#;

#[test]
fn mutations_get_the_stock_verdict_and_line() {
    let project = Project::new();
    for seed in 0..100 {
        project.write(&format!("src/m{seed}.py"), mutate(SOURCE, seed));
    }
    let ours = project.sh("rebank-py src").exits(1).records();
    let script = "import py_compile
for seed in range(100):
    try:
        py_compile.compile(f'src/m{seed}.py', doraise=True)
    except py_compile.PyCompileError as error:
        print(error.file, error.exc_value.lineno, error.exc_value.msg)";
    let stock = project.pipe("python -", script).exits(0).stdout;
    let mut stock: Vec<&str> = stock.lines().collect();
    stock.sort_unstable();
    let ours = ours.iter().filter(|record| record.is_error()).map(|record| {
        let (_, message) = record.message.split_once(": ").unwrap();
        format!("{} {} {message}", record.file.as_ref().unwrap(), record.line.unwrap())
    });
    assert_eq!(ours.collect::<Vec<_>>(), stock);
    assert!((40..100).contains(&stock.len()), "{} of 100 are broken", stock.len());
}

#[test]
fn every_file_is_judged_and_nothing_is_run_or_written() {
    let trap = "open('ran', 'w')\n";
    let project = Project::with(&[("a.py", "x = [1,2,3\n"), ("b c.py", "return 1\n"), ("d.py", "x = 1 is 1\n")]);
    for name in ["argparse.py", "warnings.py", "sitecustomize.py"] {
        project.write(name, trap);
    }
    let before = project.must("find . | sort");
    assert_snapshot!(project.sh("PYTHONDONTWRITEBYTECODE= PYTHONPATH=. rebank-py .").transcript(), @r#"
    {"file":"a.py","line":1,"column":5,"message":"SyntaxError: '[' was never closed","code":"PY_SYNTAX","severity":"FATAL_SYNTAX"}
    {"file":"b c.py","line":1,"column":1,"message":"SyntaxError: 'return' outside function","code":"PY_SYNTAX","severity":"FATAL_SYNTAX"}
    {"file":"d.py","line":1,"column":null,"message":"SyntaxWarning: \"is\" with a literal. Did you mean \"==\"?","code":"PY_WARNING","severity":"WARNING"}
    --- exit 1
    "#);
    assert_eq!(project.must("find . | sort"), before);
}

#[test]
fn columns_count_characters_however_the_file_is_saved() {
    let project = Project::with(&[
        ("bom.py", "\u{feff}x = 'éé' $ 1\n"),
        ("compiler.py", "x = 'éé'; return\n"),
        ("crlf.py", "y = 1\r\nx = 'éé' $ 1\r\n"),
        ("quote.py", "x = 'éé' + “a”\n"),
    ]);
    project.write("latin.py", b"# coding: latin-1\nx = '\xe9\xe9' $ 1\n");
    let places: Vec<_> = project.sh("rebank-py .").exits(1).records().iter().filter_map(|r| r.place()).collect();
    assert_eq!(places, ["bom.py:1:10", "compiler.py:1:11", "crlf.py:2:10", "latin.py:2:10", "quote.py:1:12"]);
}

#[test]
fn sources_that_the_parser_cannot_take_are_syntax_errors() {
    let project = Project::with(&[("cookie.py", "# coding: utf-9\n"), ("nul.py", "a = 1\nb = '\0'\n")]);
    project.write("deep.py", format!("x = {}1", "-".repeat(100_000))).write("latin.py", b"x = '\xe9'\n");
    let records = project.sh("rebank-py .").exits(1).records();
    assert!(records.iter().all(|record| record.severity == Severity::FatalSyntax), "{records:?}");
    let lines: Vec<_> = records.iter().map(|record| record.line).collect();
    assert_eq!(lines, [None, None, Some(1), Some(2)]);
}

#[test]
fn large_projects_keep_their_order_across_batches() {
    let project = Project::new();
    let names: Vec<String> = (10..40).map(|number| format!("m{number}.py")).collect();
    for name in &names {
        project.write(name, SOURCE.repeat(12) + "(\n");
    }
    let records = project.sh("rebank-py .").exits(1).records();
    assert_eq!(records.into_iter().filter_map(|record| record.file).collect::<Vec<_>>(), names);
}

#[test]
fn what_was_not_checked_is_never_clean() {
    let project = Project::with(&[("a.py", ""), ("b.py", ""), ("../slow", "#!/bin/sh\nexec sleep 999\n")]);
    project.sh("rebank-py a.py b.py").exits(0);
    project.sh("rebank-py a.py gone.py").exits(2).says("gone.py");
    project.sh("rebank-py --python no-such-python a.py").exits(2).says("--python");
    project.sh("rebank-py --python ../slow --timeout 0.2s a.py").exits(2).says("timed out");
    assert_eq!(project.sh("rebank-py --python true .").exits(2).says("without a verdict").records().len(), 2);
}

#[test]
fn a_crash_costs_only_the_file_that_caused_it() {
    let project = Project::with(&[("a.py", "(\n"), ("b.py", "crash\n"), ("c.py", ")\n")]);
    let wrapper = r#"#!/bin/sh
exec python -c "import os
def compile(source, *rest, real=compile, **flags):
    return os.kill(os.getpid(), 9) if b'crash' in source else real(source, *rest, **flags)
$5"
"#;
    let records = project.write("../python", wrapper).sh("rebank-py --python ../python .").exits(2).records();
    let severities: Vec<_> = records.iter().map(|record| record.severity).collect();
    assert_eq!(severities, [Severity::FatalSyntax, Severity::FatalTool, Severity::FatalSyntax]);
}

#[test]
fn the_active_python_comes_first_then_the_projects() {
    let project = Project::with(&[("src/a.py", "")]);
    for (folder, name) in [("../active", "active"), (".venv", "project")] {
        let (log, real) = (project.outside("used"), tools("python/bin/python"));
        let wrapper = format!("#!/bin/sh\necho {name} >> '{}'\nexec '{}' \"$@\"\n", log.display(), real.display());
        project.write(&format!("{folder}/bin/python"), wrapper);
    }
    project.must("unset CONDA_PREFIX; VIRTUAL_ENV=$PWD/../active rebank-py src && cd src && rebank-py a.py");
    assert_eq!(project.read("../used"), "active\nproject\n");
}
