//! `backpressure completions`: the `Spec`s as a shell's completion script, one file a shell.

mod bash;
mod fish;
mod offers;
mod zsh;

use common::cli::{Args, Flag, Spec, Tool};

use crate::{files, programs};

pub const TOOL: Tool = Tool { spec: &SPEC, run: |args| files::print(args, run) };

const SPEC: Spec = Spec {
    name: "backpressure completions",
    summary: "print a shell's completions, or install them",
    usage: &["bash|zsh|fish [--dir DIR]"],
    details: "Prints one script that completes backpressure and all the filters. With --dir it writes a file for\n\
        each program instead, named as the shell expects when it loads them on demand.",
    flags: &[&[Flag::option("dir", "DIR", "Write a file for each program into this folder")]],
    examples: &[
        "eval \"$(backpressure completions bash)\"",
        "backpressure completions zsh --dir ~/.zfunc",
        "backpressure completions fish --dir ~/.config/fish/completions",
    ],
};

struct Shell {
    name: &'static str,
    /// Where the shell looks for a program's completions.
    file_name: fn(&str) -> String,
    /// A script that completes these programs and needs no other.
    script: fn(&[&'static Spec]) -> String,
}

const SHELLS: [Shell; 3] = [
    Shell { name: "bash", file_name: str::to_owned, script: bash::script },
    Shell { name: "zsh", file_name: |program| format!("_{program}"), script: zsh::script },
    Shell { name: "fish", file_name: |program| format!("{program}.fish"), script: fish::script },
];

fn run(args: &Args) -> Result<String, String> {
    let [name] = &args.paths()[..] else { return Err("name one shell: bash, zsh or fish".to_owned()) };
    let shell = SHELLS.iter().find(|shell| name.as_os_str() == shell.name);
    let shell = shell.ok_or_else(|| format!("the shell must be bash, zsh or fish, not '{}'", name.display()))?;
    let Some(folder) = args.path("dir") else { return Ok((shell.script)(&programs().collect::<Vec<_>>())) };
    files::write(&folder, programs().map(|spec| ((shell.file_name)(spec.name), (shell.script)(&[spec]))))?;
    Ok(String::new())
}
