//! The completions, in real shells. Bash and zsh get keys typed on a terminal; fish has a command for it.

use std::collections::BTreeSet;

use super::{assert_none, commands};
use crate::support::Project;

const BASH: &str = r#"
PS1= HISTFILE= PROMPT_COMMAND='echo "READY>"'
bind '"\C-o": insert-completions'
"#;

const ZSH: &str = r#"
PS1=
precmd() { echo 'READY>' }
autoload -Uz compinit && compinit -u -D
zle -C every complete-word _generic
zstyle ':completion:every:*' completer _all_matches _complete
zstyle ':completion:every:*' insert true
bindkey -e '^O' every
"#;

#[test]
fn bash() {
    let shell = "bash --noprofile --rcfile ../rc -i";
    check(cases(), |project, lines| {
        typed(project, shell, &format!("{BASH}eval \"$(backpressure completions bash)\""), lines)
    });
    // Each file must stand alone, and loading one must not undo another.
    check(alone(), |project, lines| {
        project.must("backpressure completions bash --dir ../dir");
        typed(project, shell, &format!("{BASH}. ../dir/backpressure; . ../dir/brief"), lines)
    });
}

#[test]
fn zsh() {
    let shell = "env ZDOTDIR=.. zsh -d -i";
    check(cases(), |project, lines| typed(project, shell, &format!("{ZSH}. <(backpressure completions zsh)"), lines));
    check(alone(), |project, lines| {
        project.must("backpressure completions zsh --dir ../dir");
        typed(project, shell, &format!("fpath=(${{PWD:h}}/dir $fpath){ZSH}"), lines)
    });
}

#[test]
fn fish() {
    let asked = |project: &Project, start: &str, lines: &[String]| {
        let asks = lines.iter().map(|line| format!("echo (complete -C '{line}' | string replace -r '\\t.*' '')\n"));
        project.write("../ask.fish", format!("{start}\n{}", asks.collect::<String>()));
        let run = project.sh("XDG_CONFIG_HOME=$PWD/../config XDG_DATA_HOME=$PWD/../data fish ../ask.fish").exits(0);
        assert_eq!(run.stderr, "");
        run.stdout.lines().map(str::to_owned).collect()
    };
    check(cases(), |project, lines| asked(project, "backpressure completions fish | source", lines));
    check(alone(), |project, lines| {
        project.must("backpressure completions fish --dir ../config/fish/completions");
        asked(project, "", lines)
    });
}

/// A line up to the cursor, and all that must be offered there.
fn cases() -> Vec<(String, String)> {
    let flags = commands().into_iter().map(|(call, spec)| {
        (format!("{call} --"), spec.all_flags().map(|flag| format!("--{} ", flag.name)).collect::<String>())
    });
    let words = commands().into_iter().filter_map(|(call, _)| Some(call.strip_prefix("backpressure ")?.to_owned()));
    let words = words.collect::<Vec<_>>().join(" ");
    let particular = [
        ("backpressure ", &*format!("help {words}")),
        ("backpressure man ", &words),
        ("backpressure --v", "--version"),
        ("backpressure help gate", "gate-git gate-md gate-plan gate-tests"),
        ("backpressure completions ", "bash zsh fish"),
        ("backpressure completions zsh f", "f"),
        ("backpressure hook ", "install uninstall"),
        ("backpressure hook install --undo c", "claude codex cursor"),
        ("backpressure made-up --s", "--s"),
        ("backpressure run --gate a --gate-", "--gate-timeout"),
        ("backpressure run --prompt no", "notes.md node"),
        ("backpressure run --max-iterations no", "no"),
        ("backpressure run -- shellche", "shellcheck"),
        ("backpressure delta --emit ", "new fixed persisting"),
        ("brief --format g", "gnu github gitlab"),
        ("brief --format=sa", "sarif"),
        ("gate-md --rules pl", "plan"),
        ("gate-md --rules not", "notes.md"),
        ("rebank --root no", "node"),
        ("rebank not", "notes.md"),
        ("rebank --python shellche", "shellcheck"),
        ("rebank-py -- shellche", "shellcheck"),
        ("rebank-py -- cat not", "notes.md"),
        ("backoff no", "no"),
    ];
    flags.chain(particular.map(|(line, offers)| (line.to_owned(), offers.to_owned()))).collect()
}

fn alone() -> Vec<(String, String)> {
    cases().into_iter().filter(|(line, _)| line.starts_with("brief") || line.starts_with("backpressure d")).collect()
}

/// Where nothing is offered, the word stays as it was typed.
fn check(cases: Vec<(String, String)>, offers: impl Fn(&Project, &[String]) -> Vec<String>) {
    let project = Project::with(&[("notes.md", ""), ("node/a", "")]);
    let lines: Vec<String> = cases.iter().map(|(line, _)| line.clone()).collect();
    let offered = offers(&project, &lines);
    assert_eq!(offered.len(), cases.len(), "{offered:#?}");
    let set = |text: &str| -> BTreeSet<String> {
        let bare = |word: &str| word.trim_end_matches(['=', '/']).rsplit('=').next().unwrap().to_owned();
        text.split_whitespace().map(bare).collect()
    };
    let mut faults = Vec::new();
    for ((line, wanted), offered) in cases.iter().zip(&offered) {
        let offered = if offered.is_empty() { line.rsplit(' ').next().unwrap() } else { offered };
        if set(offered) != set(wanted) {
            faults.push(format!("`{line}` offers `{offered}`, not `{wanted}`"));
        }
    }
    assert_none(&faults);
}

/// Types each line and the key that inserts every match, and then makes the whole an `echo`.
fn typed(project: &Project, shell: &str, start: &str, lines: &[String]) -> Vec<String> {
    project.write("../rc", start).write("../.zshrc", start).write("../type.py", include_str!("type_lines.py"));
    let keys: String = lines.iter().map(|line| format!("{line}\x0f\x01echo >>../lines \n")).collect();
    project.pipe(&format!("TERM=xterm INPUTRC=/dev/null python3 ../type.py {shell}"), keys).exits(0);
    let after = |(whole, line): (&str, &String)| whole.splitn(line.split(' ').count(), ' ').last().unwrap().to_owned();
    project.read("../lines").lines().zip(lines).map(after).collect()
}
