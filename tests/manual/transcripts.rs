//! Runs every `console` block. A page's commands share one shell and one folder, which starts empty.
//! `PAGE=delta cargo test --test e2e manual::transcripts` runs only the pages with that in their name.

use super::assert_none;
use super::pages::{self, Block, Page};
use crate::support::Project;

const MARK: &str = "<end of this command's output>";
/// No example may start one of these, so each name is taken by a script that refuses.
const AGENTS: [&str; 5] = ["claude", "codex", "gemini", "aider", "cursor-agent"];

#[test]
fn every_transcript_is_true() {
    let wanted = std::env::var("PAGE").unwrap_or_default();
    let pages: Vec<Page> = pages::all().into_iter().filter(|page| page.name.contains(&wanted)).collect();
    assert!(pages.iter().any(|page| !steps(page).is_empty()), "no transcript to run");
    assert_none(&pages.iter().flat_map(faults).collect::<Vec<_>>());
}

#[test]
fn a_false_transcript_is_caught() {
    let count = |block: &str| faults(&Page::parse("a.md", &format!("```console\n{block}\n```\n"))).len();
    assert_eq!(count("$ cat >f <<END\n> one\n> END\n$ cat <<END >>f\n$ two\nEND\n$ cat f \\\n>  >&2\none\n...two"), 0);
    assert_eq!(count("$ f() { return 3; }\n$ f\n$ echo $?\n3\n$ seq 5\n1\n...\n5"), 0);
    for lie in ["$ echo a\nb", "$ echo a", "$ true\na", "$ seq 5\n1\n...\n4", "$ exit\n$ true", "text\n$ true"] {
        assert_eq!(count(lie), 1, "{lie}");
    }
}

#[derive(Default)]
struct Step {
    line: usize,
    command: String,
    output: String,
}

fn faults(page: &Page) -> Vec<String> {
    let steps = steps(page);
    let mut script = String::from("exec 2>&1\n");
    for step in &steps {
        script += &format!("{}\nlast_status=$?; echo \"{MARK}\"; (exit $last_status)\n", step.command);
    }
    let project = Project::new();
    for agent in AGENTS {
        project.write(&format!("../home/bin/{agent}"), "#!/bin/sh\necho 'a transcript may start no agent'; exit 127\n");
    }
    project.write("../page.sh", script);
    let printed = project.sh("HOME=${PWD%/*}/home; PATH=~/bin:$PATH CARGO_INSTALL_ROOT=~ bash ../page.sh").stdout;
    let outputs: Vec<&str> = printed.split_inclusive(&format!("{MARK}\n")).collect();
    let fault = |(index, step): (usize, &Step)| {
        let actual = outputs.get(index).and_then(|output| output.strip_suffix(&format!("{MARK}\n")));
        if actual.is_some_and(|actual| fits(&tidy(&step.output), &tidy(actual))) {
            return None;
        }
        let (Step { line, command, output }, actual) = (step, actual.unwrap_or("(the shell had ended)\n"));
        Some(format!("{}:{line}: $ {command}\n--- the page says\n{output}--- it printed\n{actual}", page.name))
    };
    // After one fault the folder is no longer as the page thinks.
    steps.iter().enumerate().filter_map(fault).take(1).collect()
}

fn steps(page: &Page) -> Vec<Step> {
    page.blocks.iter().filter(|block| block.language == "console").flat_map(block_steps).collect()
}

fn block_steps(block: &Block) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    let mut lines = block.lines.iter().peekable();
    while let Some((number, line)) = lines.next() {
        let Some(command) = line.strip_prefix("$ ") else {
            if steps.is_empty() {
                steps.push(Step { line: *number, command: ":".to_owned(), ..Step::default() });
            }
            steps.last_mut().unwrap().output += &format!("{line}\n");
            continue;
        };
        let mut command = command.to_owned();
        let has_prompts = lines.peek().is_some_and(|(_, next)| after_prompt(next).is_some());
        let mut awaited = heredoc_end(&command);
        while let Some((_, next)) = lines.next_if(|(_, next)| {
            awaited.is_some() || command.ends_with(['\\', '|']) || (has_prompts && after_prompt(next).is_some())
        }) {
            let next = after_prompt(next).filter(|_| has_prompts).unwrap_or(next);
            awaited = awaited.map_or_else(|| heredoc_end(next), |end| (end != next).then_some(end));
            command += &format!("\n{next}");
        }
        steps.push(Step { line: *number, command, output: String::new() });
    }
    steps
}

fn after_prompt(line: &str) -> Option<&str> {
    line.strip_prefix("> ").or((line == ">").then_some(""))
}

fn heredoc_end(line: &str) -> Option<String> {
    let (before, rest) = line.split_once("<<").filter(|(_, rest)| !rest.starts_with('<'))?;
    let word = rest.trim_start_matches(['-', ' ', '\'', '"']).split(|c: char| !c.is_alphanumeric() && c != '_').next();
    word.filter(|word| !word.is_empty() && before.matches('\'').count() % 2 == 0).map(str::to_owned)
}

/// A page cannot show white space at the end of a line, or of the output.
fn tidy(text: &str) -> String {
    text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

/// `...` stands for any text.
fn fits(pattern: &str, text: &str) -> bool {
    let mut parts = pattern.split("...").collect::<Vec<_>>().into_iter();
    let Some(mut rest) = text.strip_prefix(parts.next().unwrap_or_default()) else { return false };
    let Some(last) = parts.next_back() else { return rest.is_empty() };
    parts.all(|part| rest.split_once(part).map(|(_, after)| rest = after).is_some()) && rest.ends_with(last)
}
