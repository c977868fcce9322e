//! Every flag that the docs or a command's own help give to one of our programs is a flag of that program.

use common::cli::Spec;

use super::pages::{self, Page};
use super::{assert_none, commands};

/// Words after which a command may still follow.
const LEADS: [&str; 11] = ["$", "!", "if", "then", "else", "do", "while", "until", "time", "env", "exec"];
const LAUNCHERS: [&str; 2] = ["xargs", "parallel"];

#[test]
fn the_docs_name_only_real_flags() {
    assert_none(&pages::all().iter().flat_map(page_faults).collect::<Vec<_>>());
}

#[test]
fn usage_lines_and_examples_name_only_real_flags() {
    let mut faults = Vec::new();
    for (_, spec) in commands() {
        let usages = spec.usage.iter().map(|usage| format!("{} {usage}", spec.name));
        let examples = spec.examples.iter().copied().chain(spec.details.split('`').skip(1).step_by(2));
        faults.extend(usages.chain(examples.map(str::to_owned)).flat_map(|line| unknown_flags(&line)));
    }
    assert_none(&faults);
}

#[test]
fn a_made_up_flag_is_caught() {
    let text = "`delta --stat\nF --emit new\\|fixed --no1` `status --no2` `cargo install backpressure --locked`\n\n\
        | flag | does |\n|---|---|\n| `--json`, `--no3 N` | as `--fine` |\n\n\
        ```sh\nls --all | xargs -0 rebank --no4 -- tsc --noEmit | \\\n  backpressure brief --no5=1 # --fine\n\
        backpressure run --gate 'a | b --fine' [--no6]\n```\n";
    let faults = page_faults(&Page::parse("a.md", text));
    let flags: Vec<&str> = faults.iter().filter_map(|fault| fault.rsplit(' ').next()).collect();
    assert_eq!(flags, ["--stat", "--no1", "--no2", "--no4", "--no5", "--no6", "--no3"]);
}

fn page_faults(page: &Page) -> Vec<String> {
    let spans = page.pieces().into_iter().filter(|(_, in_code, _)| *in_code);
    // In prose a command may go without its `backpressure`, and a table escapes its bars.
    let spans = spans.map(|(line, _, text)| (line, text.replace(" \\| ", " | "))).map(|(line, text)| {
        let full = format!("backpressure {text}");
        (line, if called(&segments(&full)[0]).is_some() { full } else { text })
    });
    let mut lines: Vec<(usize, String)> = spans.collect();
    for block in &page.blocks {
        let mut goes_on = false;
        for (number, line) in &block.lines {
            if goes_on {
                lines.last_mut().unwrap().1 += line.trim_start_matches("> ").trim_end_matches('\\');
            } else if block.language != "console" || line.starts_with("$ ") || line.starts_with("> ") {
                lines.push((*number, line.trim_start_matches("> ").trim_end_matches('\\').to_owned()));
            }
            goes_on = line.ends_with('\\') && !lines.is_empty();
        }
    }
    let faults = lines.iter().flat_map(|(line, text)| unknown_flags(text).into_iter().map(|fault| (*line, fault)));
    faults.chain(table_faults(page)).map(|(line, fault)| format!("{}:{line}: {fault}", page.name)).collect()
}

/// A table of flags does not say whose they are.
fn table_faults(page: &Page) -> Vec<(usize, String)> {
    let (mut faults, mut in_table, commands) = (Vec::new(), false, commands());
    for (number, line) in &page.prose {
        in_table = line.starts_with("| flag") || (in_table && line.starts_with('|'));
        let first_cell = line.split(" | ").next().filter(|_| in_table).unwrap_or_default();
        let unknown = first_cell.split('`').filter_map(flag_name);
        let unknown = unknown.filter(|name| !commands.iter().any(|(_, spec)| has_flag(spec, name)));
        faults.extend(unknown.map(|name| (*number, format!("no command has --{name}"))));
    }
    faults
}

fn unknown_flags(line: &str) -> Vec<String> {
    let mut faults = Vec::new();
    for words in segments(line) {
        let start = words.iter().position(|word| !LEADS.contains(&word.as_str()) && !word.contains('='));
        let words = &words[start.unwrap_or_default()..];
        let is_launched = words.first().is_some_and(|first| LAUNCHERS.contains(&first.as_str()));
        let mut starts = 0..if is_launched { words.len() } else { 1 };
        let Some((spec, rest)) = starts.find_map(|start| called(&words[start..])) else { continue };
        let names = rest.iter().take_while(|word| word.trim_start_matches('[') != "--").filter_map(|w| flag_name(w));
        faults.extend(names.filter(|name| !has_flag(spec, name)).map(|name| format!("{} has no --{name}", spec.name)));
    }
    faults
}

/// The command that these words begin with, and the words after its name.
fn called(words: &[String]) -> Option<(&'static Spec, &[String])> {
    commands().into_iter().find_map(|(call, spec)| {
        let (name, rest) = words.split_at_checked(call.split(' ').count())?;
        (name.join(" ") == call).then_some((spec, rest))
    })
}

fn flag_name(word: &str) -> Option<&str> {
    let name = word.trim_start_matches('[').strip_prefix("--")?;
    name.split(|c: char| !c.is_alphanumeric() && c != '-').next().filter(|name| !name.is_empty())
}

fn has_flag(spec: &Spec, name: &str) -> bool {
    spec.all_flags().any(|flag| flag.name == name)
}

/// The words of each simple command in a line of shell. A bar inside a word separates choices, not commands.
fn segments(line: &str) -> Vec<Vec<String>> {
    let (mut segments, mut word, mut quote) = (vec![Vec::new()], String::new(), None);
    for character in line.chars().chain([' ']) {
        let ends_command = ";&(){}".contains(character) || (character == '|' && word.is_empty());
        match character {
            _ if quote == Some(character) => quote = None,
            _ if quote.is_some() => word.push('_'),
            '\'' | '"' => quote = Some(character),
            '#' if word.is_empty() => break,
            _ if character == ' ' || ends_command => {
                segments.last_mut().unwrap().extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
                segments.extend(ends_command.then(Vec::new));
            }
            _ => word.push(character),
        }
    }
    segments
}
