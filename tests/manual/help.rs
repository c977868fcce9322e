//! `--help` and the man pages, as real `man` shows them, against the flags that the programs accept.

use super::commands;
use crate::support::Project;

fn on_one_line(text: &str) -> String {
    text.replace('`', "").split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn help_lists_exactly_the_flags_that_are_accepted() {
    let project = Project::new();
    for (call, spec) in commands() {
        let help = project.must(&format!("{call} --help"));
        let listed = help.split_once("\nFlags:\n").unwrap().1.lines().filter(|line| line.starts_with("  --"));
        let listed: Vec<&str> = listed.map(|line| line.trim().split("  ").next().unwrap()).collect();
        assert_eq!(listed, spec.all_flags().map(|flag| flag.label()).collect::<Vec<_>>());
        let words: Vec<String> = listed.iter().map(|label| format!("'{}'", label.replace(' ', "' '"))).collect();
        assert_eq!(project.must(&format!("{call} {}", words.join(" "))), help, "{call} refuses a flag that it lists");
        project.sh(&format!("{call} --made-up --help")).says("unknown flag --made-up");
        assert!(!spec.examples.is_empty(), "{call} has no example");
    }
}

#[test]
fn every_page_shows_its_command_whole_and_without_a_warning() {
    let project = Project::new();
    project.must("backpressure man --dir 'my man/man1'");
    let show = |page: &str| {
        let run = project.sh(&format!("MANPATH=\"$PWD/my man\" MANWIDTH=80 man --warnings=w {page}")).exits(0);
        assert_eq!(run.stderr, "", "{page}");
        on_one_line(&run.stdout)
    };
    let overview = show("backpressure");
    let specs: Vec<_> = backpressure::commands().chain(backpressure::FILTERS).map(|tool| tool.spec).collect();
    for spec in &specs {
        let page = spec.name.replace(' ', "-");
        assert!(overview.contains(&on_one_line(&format!("{page}(1) {}", spec.summary))), "{page} in {overview}");
        let shown = show(&page);
        let flags = spec.all_flags().map(|flag| format!("{} {}", flag.label(), flag.help));
        let usages = spec.usage.iter().map(|usage| format!("{} {usage}", spec.name));
        let texts = spec.examples.iter().chain([&spec.summary, &spec.details]).map(|text| (*text).to_owned());
        for text in flags.chain(usages).chain(texts) {
            assert!(shown.contains(&on_one_line(&text)), "{page} lacks {text:?}:\n{shown}");
        }
    }
    assert_eq!(project.must("ls 'my man/man1'").lines().count(), specs.len() + 1);
    assert_eq!(project.must("backpressure man run"), project.read("my man/man1/backpressure-run.1"));
    assert_eq!(project.must("backpressure man"), project.read("my man/man1/backpressure.1"));
}

#[test]
fn a_mistake_prints_nothing_that_a_shell_would_run() {
    let project = Project::with(&[("file", "")]);
    for (call, problem) in [
        ("man dleta", "did you mean 'delta'?"),
        ("man run check", "unexpected argument 'check'"),
        ("man --dir file/man1", "cannot make file/man1"),
        ("man --dir=", "--dir needs a folder"),
        ("completions", "name one shell"),
        ("completions tcsh", "not 'tcsh'"),
    ] {
        assert_eq!(project.sh(&format!("backpressure {call}")).exits(2).says(problem).stdout, "");
    }
}
