//! `backpressure man`: each command's `Spec` as a man page.

use common::cli::{Args, Spec, Tool, VERSION};

use crate::catalog::{MAN, PROGRAM, ROOT, find, programs, subcommands, word_of};
use crate::{files, overview};

pub const TOOL: Tool = Tool { spec: &MAN, run: |args| files::print(args, run) };

fn run(args: &Args) -> Result<String, String> {
    if let Some(folder) = args.path("dir") {
        args.refuse_operands()?;
        let specs = subcommands().chain([&ROOT]);
        files::write(&folder, specs.map(|spec| (format!("{}.1", page_name(spec)), page(spec))))?;
        return Ok(String::new());
    }
    match &args.paths()[..] {
        [] => Ok(page(&ROOT)),
        [topic] if topic.as_os_str() == PROGRAM => Ok(page(&ROOT)),
        [topic] => Ok(page(find(&topic.to_string_lossy())?)),
        [_, extra, ..] => Err(format!("unexpected argument '{}'", extra.display())),
    }
}

/// How it is called: by its own name only if it is installed as a program.
fn call_name(spec: &Spec) -> String {
    let is_program = programs().any(|program| program.name == spec.name);
    if is_program { spec.name.to_owned() } else { format!("{PROGRAM} {}", word_of(spec)) }
}

fn page_name(spec: &Spec) -> String {
    call_name(spec).replace(' ', "-")
}

fn page(spec: &Spec) -> String {
    let name = page_name(spec);
    let mut page = format!(".TH {} 1 \"\" \"{PROGRAM} {VERSION}\" \"User Commands\"\n", name.to_uppercase());
    // A flag must never be split over two lines. Newer groffs reset `.nh` and `.ad` from HY and AD.
    page += ".nr HY 0\n.ds AD l\n.nh\n.ad l\n";
    page += &format!(".SH NAME\n{} \\- {}\n.SH SYNOPSIS\n", escape(&name), escape(spec.summary));
    let call = |usage: &&str| format!("\\fB{}\\fR {}", escape(&call_name(spec)), escape(usage)).trim_end().to_owned();
    page += &spec.usage.iter().map(call).collect::<Vec<_>>().join("\n.br\n");
    page += "\n.SH DESCRIPTION\n";
    page += &spec.details.trim_end().split("\n\n").map(paragraph).collect::<Vec<_>>().join(".PP\n");
    if spec.name == PROGRAM {
        for (heading, specs) in overview::groups() {
            page += &format!(".SS {heading}\n");
            page.extend(specs.iter().map(|spec| item(&reference(spec), spec.summary)));
        }
    }
    page += ".SH OPTIONS\n";
    for flag in spec.all_flags() {
        let value = flag.value.map(|value| format!(" \\fI{}\\fR", escape(value))).unwrap_or_default();
        page += &item(&format!("\\fB\\-\\-{}\\fR{value}", escape(flag.name)), flag.help);
    }
    page += &format!(".SH EXAMPLES\n{}", verbatim(spec.examples.iter().copied()));
    let others: Vec<String> = programs().filter(|other| other.name != spec.name).map(reference).collect();
    page + &format!(".SH SEE ALSO\n{}\n", others.join(",\n"))
}

fn reference(spec: &Spec) -> String {
    format!("\\fB{}\\fR(1)", escape(&page_name(spec)))
}

fn item(label: &str, text: &str) -> String {
    format!(".TP\n{label}\n{}\n", prose(text))
}

/// A paragraph with an indented line is a table or a sample, and keeps its lines.
fn paragraph(text: &str) -> String {
    if text.lines().any(|line| line.starts_with(' ')) {
        return verbatim(text.lines());
    }
    prose(&text.replace('\n', " ")) + "\n"
}

fn verbatim<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    format!(".nf\n{}.fi\n", lines.map(|line| escape(line) + "\n").collect::<String>())
}

/// What stands in backticks is bold.
fn prose(line: &str) -> String {
    let styled = |(index, part)| if index % 2 == 1 { format!("\\fB{}\\fR", escape(part)) } else { escape(part) };
    line.split('`').enumerate().map(styled).collect()
}

/// Roff would obey some characters, and typeset others so that a copied command no longer runs.
fn escape(text: &str) -> String {
    let mut roff = String::from(if text.starts_with('.') { "\\&" } else { "" });
    for character in text.chars() {
        match character {
            '\\' => roff += "\\e",
            '-' => roff += "\\-",
            '\'' => roff += "\\(aq",
            '`' => roff += "\\(ga",
            '^' => roff += "\\(ha",
            '~' => roff += "\\(ti",
            ' '..='}' => roff.push(character),
            _ => roff += &format!("\\[u{:04X}]", u32::from(character)),
        }
    }
    roff
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_never_a_request() {
        assert_eq!(paragraph(".bp\n'x' `a\\n` é"), "\\&.bp \\(aqx\\(aq \\fBa\\en\\fR \\[u00E9]\n");
        assert_eq!(paragraph("as in:\n  a -b"), ".nf\nas in:\n  a \\-b\n.fi\n");
    }
}
