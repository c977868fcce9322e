//! The agents that can be named in one word. Each row has the least permission with which its agent edits files and runs
//! the rules unattended, and the output that carries its cost.

use std::os::unix::fs::PermissionsExt;

use common::text;

#[non_exhaustive]
pub struct Preset {
    pub name: &'static str,
    /// The one that comes first on PATH is run.
    programs: &'static [&'static str],
    /// Each is a flag with its value, or a word on its own.
    flags: &'static [&'static str],
    /// For an agent that must be told which commands it may run: the flag, and what stands around a command.
    permits: Option<[&'static str; 3]>,
    /// How it gets the prompt, if not on stdin unasked. This comes last.
    prompt: &'static [&'static str],
}

const PLAIN: Preset = Preset { name: "", programs: &[], flags: &[], permits: None, prompt: &[] };

pub const PRESETS: &[Preset] = &[
    Preset {
        name: "claude",
        programs: &["claude"],
        flags: &["-p", "--output-format stream-json", "--verbose", "--permission-mode acceptEdits"],
        permits: Some(["--allowedTools", "Bash(", " *)"]),
        ..PLAIN
    },
    Preset {
        name: "codex",
        programs: &["codex"],
        flags: &["exec", "--json", "--sandbox workspace-write"],
        prompt: &["-"],
        ..PLAIN
    },
    Preset {
        name: "gemini",
        programs: &["gemini"],
        flags: &["--skip-trust", "--output-format stream-json", "--approval-mode=yolo", "--sandbox"],
        prompt: &["-p", "{prompt}"],
        ..PLAIN
    },
    Preset { name: "opencode", programs: &["opencode"], flags: &["run", "--format json"], ..PLAIN },
    Preset {
        name: "copilot",
        programs: &["copilot"],
        flags: &["--output-format json", "--no-ask-user", "--allow-tool write"],
        permits: Some(["--allow-tool", "shell(", ")"]),
        prompt: &["-p", "{prompt}"],
    },
    Preset {
        name: "cursor",
        // Its old name and its present one.
        programs: &["cursor-agent", "agent"],
        flags: &["-p", "--force", "--sandbox enabled", "--trust", "--output-format stream-json"],
        prompt: &["{prompt}"],
        ..PLAIN
    },
    Preset {
        name: "aider",
        programs: &["aider"],
        // The first says yes to every offer, so the others keep it from making any but the edits.
        flags: &[
            "--yes-always",
            "--no-pretty",
            "--no-gitignore",
            "--no-auto-commits",
            "--no-check-update",
            "--no-analytics",
            "--no-detect-urls",
        ],
        prompt: &["--message-file", "{prompt_file}"],
        ..PLAIN
    },
    Preset { name: "amp", programs: &["amp"], flags: &["-x", "--stream-json"], ..PLAIN },
    Preset {
        name: "kiro",
        programs: &["kiro-cli"],
        flags: &["chat", "--no-interactive", "--v2", "--output-format stream-json", "--trust-tools=read,write,shell"],
        ..PLAIN
    },
    Preset {
        name: "qwen",
        programs: &["qwen"],
        flags: &["--output-format stream-json", "--approval-mode auto"],
        ..PLAIN
    },
    Preset { name: "pi", programs: &["pi"], flags: &["--mode json"], ..PLAIN },
];

pub fn find(name: &str) -> Result<&'static Preset, String> {
    let names = || PRESETS.iter().map(|preset| preset.name);
    PRESETS.iter().find(|preset| preset.name == name).ok_or_else(|| {
        format!("there is no agent '{name}'; name one of {}, or give a command", names().collect::<Vec<_>>().join(", "))
    })
}

/// Those whose program is on PATH. None is started.
pub fn installed() -> impl Iterator<Item = &'static Preset> {
    PRESETS.iter().filter(|preset| preset.program_on_path().is_some())
}

impl Preset {
    /// `commands` are those of the rules, each as its words. A flag among `more` replaces ours of that name, since most
    /// agents refuse a second; but permissions add up.
    pub fn words(&self, commands: &[Vec<String>], more: &[String]) -> Vec<String> {
        let name_of = |flag: &str| flag.split([' ', '=']).next().unwrap_or_default().to_owned();
        let adds_up = |flag: &str| self.permits.is_some_and(|[permit, ..]| name_of(flag) == permit);
        let is_replaced = |flag: &str| {
            let is_given = more.iter().any(|word| word.split('=').next() == Some(&name_of(flag)));
            flag.starts_with("--") && is_given && !adds_up(flag)
        };
        let program = self.program_on_path().or(self.programs.last().copied());
        let flags = self.flags.iter().filter(|flag| !is_replaced(flag)).flat_map(|flag| flag.split(' '));
        let mut words: Vec<String> = program.into_iter().chain(flags).map(str::to_owned).collect();
        if let Some([flag, open, close]) = self.permits {
            for permit in commands.iter().filter_map(|it| nameable(it)).map(|it| [open, &it, close].concat()) {
                if !words.contains(&permit) {
                    words.extend([flag.to_owned(), permit]);
                }
            }
        }
        words.into_iter().chain(more.iter().cloned()).chain(self.prompt.iter().map(|&word| word.to_owned())).collect()
    }

    fn program_on_path(&self) -> Option<&'static str> {
        let path = std::env::var_os("PATH")?;
        let can_run = |file: std::fs::Metadata| file.is_file() && file.permissions().mode() & 0o111 != 0;
        let in_folder = |folder: std::path::PathBuf| {
            self.programs.iter().copied().find(|name| folder.join(name).metadata().is_ok_and(can_run))
        };
        std::env::split_paths(&path).find_map(in_folder)
    }
}

/// The command up to its first word that a list of permissions would misread. `None` if that leaves a flag without its
/// value, as in `sh -c`, which would permit anything.
fn nameable(command: &[String]) -> Option<String> {
    let is_plain = |word: &&String| !word.contains(',') && text::shell_words([word]) == **word;
    let start: Vec<&str> = command.iter().take_while(is_plain).map(String::as_str).collect();
    let lacks_value = start.len() < command.len() && start.last()?.starts_with('-');
    (!start.is_empty() && !lacks_value).then(|| start.join(" "))
}
