//! One line of shell, as its simple commands. Nothing is expanded and nothing is run.

use super::wrappers;
use crate::kinds;

#[derive(Default)]
pub struct Command {
    /// Without their quotes, and without redirections.
    pub words: Vec<String>,
    /// The operator after it: `&&`, `||`, `|`, `;`, `&`, or nothing at the end.
    pub then: &'static str,
    /// How many subshells start before it, and how many end after it.
    pub opens: usize,
    pub closes: usize,
}

impl Command {
    /// The program's name without its folder, and its arguments: `pytest` for `CI=1 uv run python -m pytest`.
    pub fn program(&self) -> (&str, &[String]) {
        self.unwrapped().1.split_first().map_or(("", &[]), |(word, arguments)| (kinds::name(word), arguments))
    }

    /// The words that only lead to the real program, and those from it on.
    pub fn unwrapped(&self) -> (&[String], &[String]) {
        self.words.split_at(wrappers::count(&self.words))
    }
}

/// The value of the first of these flags, given as `--flag value` or `--flag=value`.
pub fn option<'w>(words: &'w [String], flags: &[&str]) -> Option<&'w str> {
    words.iter().enumerate().find_map(|(at, word)| match word.split_once('=') {
        Some((flag, value)) => flags.contains(&flag).then_some(value),
        None => words.get(at + 1).filter(|_| flags.contains(&word.as_str())).map(String::as_str),
    })
}

/// The words that are neither flags nor the values of those in `valued`.
pub fn operands<'w>(words: &'w [String], valued: &[&str]) -> impl Iterator<Item = &'w String> {
    let is_value = |at: usize| words.get(at.wrapping_sub(1)).is_some_and(|flag| valued.contains(&flag.as_str()));
    words.iter().enumerate().filter(move |&(at, word)| !word.starts_with('-') && !is_value(at)).map(|(_, word)| word)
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
            (None, ' ' | '\t' | '(' | ')') => {
                reader.end_word();
                reader.opens += usize::from(c == '(');
                reader.closes += usize::from(c == ')');
            }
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
    opens: usize,
    closes: usize,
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
            let (opens, closes) = (std::mem::take(&mut self.opens), std::mem::take(&mut self.closes));
            self.commands.push(Command { words: std::mem::take(&mut self.words), then, opens, closes });
        }
    }
}
