//! For zsh: a function around `_arguments` for each command. The script can be sourced, or put in `$fpath`.

use common::cli::{Flag, Spec};

use super::offers::{self, Names, Value};
use crate::catalog::{PROGRAM, word_of};

const COMMAND_AFTER_DASHES: &str = "    local dashes=${words[(i)--]}
    if (( dashes < CURRENT )); then
        shift $dashes words
        (( CURRENT -= dashes ))
        _normal
        return
    fi
";

const HAND_TO_COMMAND: &str = "    if (( CURRENT > 2 )); then
        shift words
        (( CURRENT-- ))
        (( ${+functions[_backpressure_$words[1]]} )) && _backpressure_$words[1]
        return
    fi
";

pub fn script(programs: &[&'static Spec]) -> String {
    let names = programs.iter().map(|spec| spec.name).collect::<Vec<_>>().join(" ");
    let mut script = format!("#compdef {names}\n");
    script.extend(offers::reached_from(programs).into_iter().map(command));
    script.extend(programs.iter().find(|spec| spec.name == PROGRAM).map(|root| dispatcher(root)));
    script += "\n_backpressure_service() {\n    _backpressure_$service\n}\n\n";
    script
        + &format!(
            "if (( ${{+compstate}} )); then _backpressure_service; else compdef _backpressure_service {names}; fi\n"
        )
}

fn command(spec: &Spec) -> String {
    let operands = offers::operands(spec);
    let mut arguments: Vec<String> =
        operands.words.iter().map(|words| format!(":word:({})", words.join(" "))).collect();
    arguments.extend(operands.takes_files.then(|| "*:file:_files".to_owned()));
    function(spec, if operands.takes_command { COMMAND_AFTER_DASHES } else { "" }, arguments)
}

fn dispatcher(spec: &Spec) -> String {
    let entry = |spec: &Spec| format!("        {}\n", quote(&format!("{}:{}", word_of(spec), spec.summary)));
    let entries: String = offers::commands().map(entry).collect();
    let start = format!("{HAND_TO_COMMAND}    local -a choices=(\n{entries}    )\n");
    function(spec, &start, vec![":command:{_describe command choices}".to_owned()])
}

fn function(spec: &Spec, start: &str, operands: Vec<String>) -> String {
    let arguments = spec.all_flags().map(|flag| option(spec, flag)).chain(operands);
    let arguments: String = arguments.map(|argument| format!(" \\\n        {}", quote(&argument))).collect();
    format!("\n_backpressure_{}() {{\n{start}    _arguments -S{arguments}\n}}\n", word_of(spec))
}

fn option(spec: &Spec, flag: &Flag) -> String {
    let repeats = if flag.help.contains("repeatable") { "*" } else { "" };
    let help = flag.help.replace('\\', "\\\\").replace(']', "\\]");
    match flag.value.zip(offers::value(spec, flag)) {
        None => format!("{repeats}--{}[{help}]", flag.name),
        Some((name, value)) => {
            format!("{repeats}--{}=[{help}]:{}:{}", flag.name, name.replace(':', "\\:"), action(&value))
        }
    }
}

fn action(value: &Value) -> String {
    let names = match value.names {
        Names::None => "",
        Names::Files => "_files",
        Names::Folders => "_files -/",
        Names::Programs => "_command_names -e",
    };
    match (value.words.join(" ").as_str(), names) {
        ("", names) => names.to_owned(),
        (words, "") => format!("({words})"),
        (words, names) => format!("{{compadd {words} || {names}}}"),
    }
}

fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', "'\\''"))
}
