//! For bash: the logic in `complete.bash`, and a function for each command that describes it to that.

use common::cli::Spec;

use super::offers::{self, Names, Operands};
use crate::catalog::{PROGRAM, word_of};

pub fn script(programs: &[&'static Spec]) -> String {
    let mut script = include_str!("complete.bash").to_owned();
    script.extend(offers::reached_from(programs).iter().map(|spec| describe(spec, &offers::operands(spec))));
    if let Some(root) = programs.iter().find(|spec| spec.name == PROGRAM) {
        let words = vec![offers::commands().map(word_of).collect()];
        script += &describe(root, &Operands { words, ..Operands::default() });
    }
    let names: Vec<&str> = programs.iter().map(|spec| spec.name).collect();
    script + &format!("\ncomplete -o default -F _backpressure {}\n", names.join(" "))
}

/// A function that is given the word before the cursor, and sets its caller's variables.
fn describe(spec: &Spec, operands: &Operands) -> String {
    let flags: Vec<String> = spec.all_flags().map(|flag| format!("--{}", flag.name)).collect();
    let places: Vec<String> = operands.words.iter().map(|words| format!("'{}'", words.join(" "))).collect();
    let files = kind(if operands.takes_files { Names::Files } else { Names::None });
    let runs = if operands.takes_command { "yes" } else { "" };
    let arms = spec.all_flags().filter_map(|flag| {
        let value = offers::value(spec, flag)?;
        Some(format!("        --{}) words='{}' names={} ;;\n", flag.name, value.words.join(" "), kind(value.names)))
    });
    format!(
        "\n_backpressure_describe_{}() {{\n    flags='{}'\n    operands=({}) files={files} runs={runs}\n    \
        case $1 in\n{}    esac\n}}\n",
        word_of(spec).replace('-', "_"),
        flags.join(" "),
        places.join(" "),
        arms.collect::<String>(),
    )
}

fn kind(names: Names) -> &'static str {
    match names {
        Names::None => "none",
        Names::Files => "files",
        Names::Folders => "folders",
        Names::Programs => "programs",
    }
}
