//! One line of shell, as its simple commands. Nothing is expanded and nothing is run.

/// Words that only lead to the real program.
const WRAPPERS: [&str; 31] = [
    "sudo",
    "env",
    "time",
    "exec",
    "nice",
    "nohup",
    "command",
    "xargs",
    "timeout",
    "if",
    "then",
    "else",
    "do",
    "!",
    "{",
    "RUN",
    "npx",
    "bunx",
    "pnpx",
    "uvx",
    "cross-env",
    "nyc",
    "c8",
    "xvfb-run",
    "php",
    "coverage",
    "uv",
    "poetry",
    "pipenv",
    "pdm",
    "hatch",
];

#[derive(Default)]
pub struct Command {
    /// Without their quotes, and without redirections.
    pub words: Vec<String>,
    /// The operator after it: `&&`, `||`, `|`, `;`, `&`, or nothing at the end.
    pub then: &'static str,
}

impl Command {
    /// The program's name without its folder, and its arguments: `pytest` for `CI=1 uv run python -m pytest`.
    pub fn program(&self) -> (&str, &[String]) {
        let mut rest = &self.words[..];
        let mut is_wrapped = false;
        while let [word, after @ ..] = rest {
            let name = word.rsplit('/').next().unwrap_or(word);
            let is_python = name.to_ascii_lowercase().trim_start_matches(['$', '(', '{']).starts_with("python");
            let runs_another = (is_python && after.iter().take(4).any(|word| word == "-m"))
                || (matches!(name, "pnpm" | "yarn" | "npm" | "bundle")
                    && after.first().is_some_and(|word| word == "exec"));
            let is_wrappers_own = is_wrapped
                && (word.starts_with('-') || word == "run" || word.starts_with(|c: char| c.is_ascii_digit()));
            if WRAPPERS.contains(&name) || runs_another {
                is_wrapped = true;
            } else if !is_wrappers_own && word.split_once('=').is_none_or(|(name, _)| name.contains(['-', ' '])) {
                return (name, after);
            }
            rest = after;
        }
        ("", &[])
    }
}

pub fn commands(line: &str) -> Vec<Command> {
    let mut reader = Reader::default();
    let mut chars = line.chars().peekable();
    let (mut quote, mut depth) = (None, 0_usize);
    while let Some(c) = chars.next() {
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (None | Some('"'), '\\') => reader.word.get_or_insert_default().extend(chars.next()),
            (Some(_), _) => reader.push(c),
            (None, '$' | '<') if chars.next_if_eq(&'(').is_some() => {
                depth += 1;
                reader.word.get_or_insert_default().extend([c, '(']);
            }
            (None, _) if depth > 0 => {
                depth = depth + usize::from(c == '(') - usize::from(c == ')');
                reader.push(c);
            }
            (None, '"' | '\'') => {
                quote = Some(c);
                reader.word.get_or_insert_default();
            }
            (None, '#') if reader.word.is_none() => break,
            (None, '>' | '<') => {
                reader.word.take_if(|word| word.chars().all(|c| c.is_ascii_digit()));
                reader.end_word();
                chars.next_if(|next| matches!(next, '>' | '&'));
                reader.redirecting = true;
            }
            (None, '&') if chars.peek() == Some(&'>') => reader.end_word(),
            (None, '&') => reader.end_command(chars.next_if_eq(&'&').map_or("&", |_| "&&")),
            (None, '|') => reader.end_command(chars.next_if_eq(&'|').map_or("|", |_| "||")),
            (None, ';' | '\n') => reader.end_command(";"),
            (None, ' ' | '\t' | '(' | ')') => reader.end_word(),
            (None, _) => reader.push(c),
        }
    }
    reader.end_command("");
    reader.commands
}

/// Whether a shell, with any flags, runs the command that it is handed. One that a variable names is taken to.
pub fn runs_commands(shell: &str) -> bool {
    let words: Vec<&str> =
        shell.split(|c: char| c.is_whitespace() || "\"',[]()".contains(c)).filter(|word| !word.is_empty()).collect();
    let is_shell = |word: &&str| {
        let name = word.rsplit(['/', '\\']).next().unwrap_or(word).trim_end_matches(".exe");
        (name.ends_with("sh") && !name.contains('.')) || matches!(name, "cmd" | "powershell" | "nu")
    };
    let Some(at) = words.iter().position(is_shell) else {
        return shell.contains('$') && !words.iter().any(|word| is_idle(word));
    };
    let has_flag = |word: &str, flag: char| {
        word.strip_prefix('-')
            .is_some_and(|flags| flags.contains(flag) && flags.chars().all(|c| c.is_ascii_lowercase()))
    };
    let flags = &words[at + 1..];
    // A word after `-c` is run in place of the command, unless it belongs to an `-o`.
    let is_taken =
        |pair: &[&str]| has_flag(pair[0], 'c') && !has_flag(pair[0], 'o') && !pair[1].starts_with(['-', '$']);
    !flags.windows(2).any(is_taken)
        && !flags.iter().any(|word| has_flag(word, 'n') || matches!(*word, "noexec" | "--version" | "--help"))
}

/// Whether a program succeeds whatever it is handed.
pub fn is_idle(program: &str) -> bool {
    matches!(
        program.split(' ').next().and_then(|word| word.rsplit('/').next()),
        Some("true" | ":" | "echo" | "printf" | "ls")
    )
}

/// Whether these flags of a shell hold `-e`.
pub fn stops_on_error(flags: &str) -> bool {
    flags
        .split_whitespace()
        .any(|flag| flag == "errexit" || (flag.starts_with('-') && !flag.starts_with("--") && flag.contains('e')))
}

#[derive(Default)]
struct Reader {
    commands: Vec<Command>,
    words: Vec<String>,
    word: Option<String>,
    redirecting: bool,
}

impl Reader {
    fn push(&mut self, c: char) {
        self.word.get_or_insert_default().push(c);
    }

    fn end_word(&mut self) {
        if let Some(word) = self.word.take().filter(|_| !std::mem::take(&mut self.redirecting)) {
            self.words.push(word);
        }
    }

    fn end_command(&mut self, then: &'static str) {
        self.end_word();
        if !self.words.is_empty() {
            self.commands.push(Command { words: std::mem::take(&mut self.words), then });
        }
    }
}
