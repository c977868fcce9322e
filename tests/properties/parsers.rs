//! No input panics a parser, and what a parser makes of any input keeps its promises. These run in this process.

use std::fs;

use common::gate::Verdict;
use common::stream::{self, RecordParser};
use common::{Exit, Record};
use gate_md::{Checking, Rules, Source};
use iterate::config::Config;
use rebank_core::{Folders, Parser};

use super::{Round, for_all};
use crate::cases::Case;
use crate::robustness::{sample, utf16};
use crate::support::{Project, checkout};

const DOCUMENTS: [&str; 3] = [
    include_str!("../gate_md/documents/review.md"),
    include_str!("../gate_md/documents/spec.md"),
    include_str!("../../docs/gate-md.md"),
];

/// Every capture, as it would read in a project at `/no/project`.
fn captures() -> Vec<String> {
    Case::all().iter().map(|case| case.text("output").replace("{ROOT}", "/no/project")).collect()
}

fn parse(chunks: &[&[u8]], folders: Folders) -> Vec<Record> {
    let (mut parser, mut records) = (Parser::new(::rebank::DIALECTS, folders), Vec::new());
    chunks.iter().for_each(|chunk| parser.feed(chunk, |record| records.push(record)));
    parser.finish(|record| records.push(record));
    records
}

fn records_of(capture: &[u8]) -> Vec<Record> {
    parse(&[capture], Folders::at("/no/project".as_ref()))
}

/// One input in eight is saved as PowerShell would.
fn in_some_encoding(bytes: Vec<u8>, round: &mut Round) -> Vec<u8> {
    if round.one_in(8) { utf16(&format!("\u{feff}{}", String::from_utf8_lossy(&bytes))) } else { bytes }
}

fn assert_lines_keep_the_verdict(verdict: &Verdict) {
    let lines = verdict.lines();
    let read_back = stream::read_all(lines.as_bytes(), "the gate");
    assert_eq!(read_back.len(), verdict.findings.len(), "{lines}");
    assert_eq!(Exit::for_records(&read_back) == Exit::Pass, verdict.exit() == Exit::Pass, "{lines}");
}

#[test]
fn any_chunking_of_any_tool_output_gives_the_same_records() {
    let captures = captures();
    for_all("chunking", 400, |round| {
        let output = in_some_encoding(round.damaged(&captures), round);
        assert_eq!(parse(&round.chunks(&output), Folders::at("/no/project".as_ref())), records_of(&output));
    });
}

/// The case's sources are there, since dialects look at them to find columns and paths.
#[test]
fn no_tool_output_panics_a_dialect_or_what_reads_its_records() {
    let staged: Vec<(Project, String)> = Case::all().iter().map(Case::stage).collect();
    for_all("dialects", 2000, |round| {
        let ((project, output), (_, other)) = (round.pick(&staged), round.pick(&staged));
        round.input = super::damage::damaged(output.as_bytes(), other.as_bytes(), &mut round.random);
        let records = parse(&[&round.input], Folders::at(project.root()));
        assert!(records.iter().all(|record| record.line != Some(0) && record.column != Some(0)), "{records:?}");
        let options =
            brief::TextOptions { budget: 200 + round.random.below(2000), ..brief::TextOptions::at(project.root()) };
        let text = brief::text(&records, &options);
        assert!(text.len() <= options.budget && common::text::printable(&text) == text, "{text}");
        let history = delta::History::default();
        let report = history.compare(&history.attempt(records.clone(), project.root())).report;
        assert_eq!(report.exit() == Exit::Pass, !records.iter().any(Record::is_error));
        assert_lines_keep_the_verdict(&Verdict { title: "Verification".into(), findings: records });
    });
}

#[test]
fn any_chunking_of_any_records_and_gate_lines_gives_the_same_records() {
    let written = |findings: Vec<Record>| {
        let json: String = findings.iter().map(|record| serde_json::to_string(record).unwrap() + "\n").collect();
        [json, Verdict { title: "Git Verification: x".into(), findings }.lines()]
    };
    let streams: Vec<String> = captures().iter().step_by(4).flat_map(|it| written(records_of(it.as_bytes()))).collect();
    for_all("records", 2000, |round| {
        let bytes = in_some_encoding(round.damaged(&streams), round);
        let (mut parser, mut records) = (RecordParser::new("stdin"), Vec::new());
        round.chunks(&bytes).iter().for_each(|chunk| parser.feed(chunk, |record| records.push(record)));
        parser.finish(|record| records.push(record));
        assert_eq!(records, stream::read_all(&bytes[..], "stdin"));
    });
}

#[test]
fn any_document_under_any_rule_file_gets_a_verdict() {
    let built_in = ["review", "spec", "plan"].map(|name| Rules::load(name).unwrap());
    let rule_files = built_in.each_ref().map(Rules::json);
    // With no compiler to start, a round is quick, and code blocks are still prepared for one.
    let absent = ::rebank::LANGUAGES.iter().map(|language| (language.toolchain.flag.name, "/no/compiler".into()));
    let checking = Checking { chosen: absent.collect(), ..Checking::at(checkout()) };
    for_all("markdown", 400, |round| {
        let damaged_rules = Rules::parse(&round.damaged_text(&rule_files));
        let rules = damaged_rules.as_ref().unwrap_or(round.pick(&built_in));
        let text = round.damaged_text(&DOCUMENTS);
        let verdict = rules.check(Source { text: &text, file: "a.md", name: "a" }, &checking);
        let last_line = text.split(['\n', '\r']).count() as u32;
        assert!(verdict.findings.iter().all(|finding| finding.line <= Some(last_line)), "{verdict:?}");
        assert_lines_keep_the_verdict(&verdict);
    });
}

#[test]
fn any_task_list_is_refused_or_can_be_followed_to_its_end() {
    let lists = [
        ("PLAN.md", "# A (optional)\n- [ ] T001 a\n  - [x] é\n# B\n1.2 [~] T002 c (depends on T001)\n| [ ] d |\n"),
        (
            "tasks.json",
            r#"{"tasks":[{"id":1,"title":"a","status":"pending","dependencies":[2],"subtasks":[{"id":1,"title":"b"}]}]}"#,
        ),
        ("tasks.yaml", "tasks:\n  - title: a\n    completed: false\n  - title: b\n    completed: true\n"),
    ];
    for_all("tasks", 2000, |round| {
        let &(name, sound) = round.pick(&lists);
        let Ok(mut tasks) = gate_plan::read(name, &round.damaged_text(&[sound])) else { return };
        assert_eq!(gate_plan::slips(&tasks, &tasks), []);
        let old = gate_plan::read(name, sound).unwrap();
        assert!(gate_plan::slips(&old, &tasks).iter().all(|&(at, _)| old[at].is_open()));
        while let Some(next) = gate_plan::next(&tasks, &[]) {
            assert!(tasks[next].is_open());
            tasks[next].state = gate_plan::State::Done;
        }
        assert!(!tasks.iter().any(gate_plan::Task::is_open), "{tasks:?}");
    });
}

#[test]
fn any_config_is_refused_by_name_or_can_be_kept_in_a_journal() {
    let (project, samples) = (Project::new(), [sample("backpressure.json")]);
    for_all("config", 1000, |round| {
        project.write("backpressure.json", round.damaged(&samples));
        match Config::find(project.root()).map(Config::freeze) {
            Err(problem) => assert!(problem.contains("backpressure.json"), "{problem}"),
            Ok(Err(problem)) => assert!(!problem.is_empty()),
            Ok(Ok(settings)) => {
                let kept = serde_json::to_string(&settings).unwrap();
                assert_eq!(serde_json::from_str::<iterate::config::Settings>(&kept).unwrap().rules, settings.rules);
            }
        }
    });
}

/// The files of the tamper checks' own cases, each with its path.
fn guarded_files() -> Vec<(String, String)> {
    let mut paths: Vec<_> =
        fs::read_dir(checkout().join("gate-git/tests/cases")).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    let cases: String = paths.iter().map(|path| format!("\n{}", fs::read_to_string(path).unwrap())).collect();
    let files = cases.split("\n#: ").filter_map(|part| part.strip_prefix("file ").or(part.strip_prefix("write ")));
    files.filter_map(|file| file.split_once('\n')).map(|(path, text)| (path.into(), text.into())).collect()
}

/// A diff that replaces the whole file.
fn diff(path: &str, before: &str, after: &str) -> String {
    let signed = |sign: char, text: &str| text.lines().map(|line| format!("{sign}{line}\n")).collect::<String>();
    let header = format!("diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}");
    let (old, new) = (before.lines().count(), after.lines().count());
    format!("{header}\n@@ -1,{old} +1,{new} @@\n{}{}", signed('-', before), signed('+', after))
}

#[test]
fn any_change_and_any_diff_gets_a_verdict() {
    let (project, files) = (Project::new(), guarded_files());
    let options = gate_git::Options { dir: project.root().to_owned(), ..Default::default() };
    for_all("diffs", 60, |round| {
        let mut changes = String::new();
        for _ in 0..10 {
            let (path, text) = round.pick(&files);
            let before = if round.one_in(3) { round.damaged_text(&[text]) } else { text.clone() };
            changes += &diff(path, &before, &round.damaged_text(&[text]));
        }
        round.input = changes.clone().into_bytes();
        let verdict = gate_git::verify_diff(&changes, &options);
        assert_ne!(verdict.exit(), Exit::Trouble, "{verdict:?}");
        assert_lines_keep_the_verdict(&verdict);
        assert_lines_keep_the_verdict(&gate_git::verify_diff(&round.damaged_text(&[changes]), &options));
    });
}
