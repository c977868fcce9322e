//! For fish: a `complete` line for each flag and operand.

use common::cli::Spec;

use super::offers::{self, Names};
use crate::catalog::{PROGRAM, word_of};

const HELPERS: &str = "\
# Whether the word after `backpressure` is this one; with no argument, whether there is none yet.
function __backpressure_command
    set -l words (commandline -opc)
    test \"$words[2]\" = \"$argv[1]\"
end

# Whether one of these follows the command's own word.
function __backpressure_seen
    for word in (commandline -opc)[3..]
        contains -- $word $argv; and return 0
    end
    return 1
end

function __backpressure_after_dashes
    set -l words (commandline -opc)
    set -l dashes (contains -i -- -- $words); or return
    set -e words[1..$dashes]
    complete -C (string join -- ' ' (string escape -- $words) (commandline -ct | string collect -a))
end
";

pub fn script(programs: &[&'static Spec]) -> String {
    let mut script = HELPERS.to_owned();
    for program in programs {
        // Fish also ships completions for the pager named delta.
        script += &format!("\ncomplete -c {0} -e\ncomplete -c {0} -f\n", program.name);
        if program.name != PROGRAM {
            script += &command(program, program.name, "true");
            continue;
        }
        script += &command(program, PROGRAM, "__backpressure_command");
        for spec in offers::commands() {
            let (word, summary) = (word_of(spec), quote(spec.summary));
            script += &format!("complete -c {PROGRAM} -n __backpressure_command -a {word} -d {summary}\n");
            script += &command(spec, PROGRAM, &format!("__backpressure_command {word}"));
        }
    }
    script
}

fn command(spec: &Spec, program: &str, condition: &str) -> String {
    let line = |also: &str, rest: &str| format!("complete -c {program} -n '{condition}{also}' {rest}\n");
    let mut lines = String::new();
    for flag in spec.all_flags() {
        let value = offers::value(spec, flag).map(|value| {
            let (takes, names) = match value.names {
                Names::None => ("-x", None),
                Names::Files => ("-rF", None),
                Names::Folders => ("-x", Some("(__fish_complete_directories)")),
                Names::Programs => ("-x", Some("(__fish_complete_command)")),
            };
            format!(" {takes} -a '{}'", value.words.into_iter().chain(names).collect::<Vec<_>>().join(" "))
        });
        lines += &line("", &format!("-l {}{} -d {}", flag.name, value.unwrap_or_default(), quote(flag.help)));
    }
    let operands = offers::operands(spec);
    let mut earlier = String::new();
    for words in operands.words.iter().map(|words| words.join(" ")) {
        let seen = format!("__backpressure_seen {words}");
        lines += &line(&format!("{earlier}; and not {seen}"), &format!("-a '{words}'"));
        earlier = format!("; and {seen}");
    }
    if operands.takes_files {
        lines += &line(if operands.takes_command { "; and not contains -- -- (commandline -opc)" } else { "" }, "-F");
    }
    if operands.takes_command {
        lines += &line("", "-a '(__backpressure_after_dashes)'");
    }
    lines
}

fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))
}
