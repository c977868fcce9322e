//! `backpressure completions`: the `Spec`s as a shell's completion script, one file a shell.

mod bash;
mod fish;
mod offers;
mod zsh;

use common::cli::{Args, Spec, Tool};

use crate::catalog::{COMPLETIONS, programs};
use crate::files;

pub const TOOL: Tool = Tool { spec: &COMPLETIONS, run: |args| files::print(args, run) };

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
