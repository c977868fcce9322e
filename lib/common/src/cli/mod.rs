//! The command line. Each command declares its flags once, in a `Spec`; the parser, `--help`, the man pages and the
//! completions all read that, so they cannot drift apart.

mod help;

use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use crate::output::Output;
use crate::{Exit, clock, text};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Spec {
    /// `delta`, or `backpressure run`.
    pub name: &'static str,
    /// One line, in lower case and with no full stop, as a man page's NAME has it.
    pub summary: &'static str,
    /// Each way to call it, without the name.
    pub usage: &'static [&'static str],
    /// Paragraphs, wrapped by the writer.
    pub details: &'static str,
    /// In groups, so that commands can share some.
    pub flags: &'static [&'static [Flag]],
    pub examples: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub struct Flag {
    /// Without its dashes.
    pub name: &'static str,
    /// The name of its value, such as `FILE`, or its choices, such as `new|fixed`. A switch has none.
    pub value: Option<&'static str>,
    pub help: &'static str,
}

impl Flag {
    pub const fn switch(name: &'static str, help: &'static str) -> Flag {
        Flag { name, value: None, help }
    }

    pub const fn option(name: &'static str, value: &'static str, help: &'static str) -> Flag {
        Flag { name, value: Some(value), help }
    }
}

const STANDARD_FLAGS: [Flag; 2] =
    [Flag::switch("help", "Print this help"), Flag::switch("version", "Print the version")];

/// A command: its spec, and what runs it.
pub struct Tool {
    pub spec: &'static Spec,
    /// Gets the parsed arguments or the usage error, since each tool must put that error in its own stream.
    pub run: fn(Result<Args, String>) -> Exit,
}

impl Tool {
    /// Runs with the process's own arguments.
    pub fn main(&self) -> std::process::ExitCode {
        self.call(std::env::args_os().skip(1)).into()
    }

    pub fn call(&self, arguments: impl IntoIterator<Item = OsString>) -> Exit {
        let mut output = Output::new(self.spec.name);
        match self.spec.parse(arguments) {
            Ok(args) if args.has("help") => output.text(&self.spec.help()),
            Ok(args) if args.has("version") => output.text(&format!("{} {VERSION}", self.spec.program())),
            parsed => return (self.run)(parsed),
        }
        output.finish()
    }
}

#[derive(Debug, Default)]
pub struct Args {
    flags: Vec<(&'static str, OsString)>,
    pub operands: Vec<OsString>,
    /// What follows `--`, if that was given.
    pub after_dashes: Option<Vec<OsString>>,
}

impl Spec {
    /// Every flag, the standard ones last.
    pub fn all_flags(&self) -> impl Iterator<Item = &'static Flag> {
        self.flags.iter().copied().flatten().chain(&STANDARD_FLAGS)
    }

    pub fn parse(&self, arguments: impl IntoIterator<Item = OsString>) -> Result<Args, String> {
        let mut parser = lexopt::Parser::from_args(arguments);
        let mut args = Args::default();
        loop {
            if let Some(mut raw) = parser.try_raw_args()
                && raw.next_if(|argument| argument == "--").is_some()
            {
                args.after_dashes = Some(raw.collect());
                return Ok(args);
            }
            let flag = match parser.next().map_err(|error| error.to_string())? {
                None => return Ok(args),
                Some(lexopt::Arg::Value(operand)) => {
                    args.operands.push(operand);
                    continue;
                }
                Some(lexopt::Arg::Short('h')) => self.flag("help")?,
                Some(lexopt::Arg::Short('V')) => self.flag("version")?,
                Some(lexopt::Arg::Short(letter)) => {
                    return Err(format!("unknown flag -{letter}; see {} --help", self.name));
                }
                Some(lexopt::Arg::Long(name)) => self.flag(name)?,
            };
            let value = flag.value.map(|_| parser.value()).transpose().map_err(|error| error.to_string())?;
            args.flags.push((flag.name, value.unwrap_or_default()));
        }
    }

    fn program(&self) -> &'static str {
        self.name.split(' ').next().unwrap_or(self.name)
    }

    fn flag(&self, name: &str) -> Result<&'static Flag, String> {
        self.all_flags().find(|flag| flag.name == name).ok_or_else(|| {
            match text::nearest(name, self.all_flags().map(|flag| flag.name)) {
                Some(near) if text::edit_distance(name, near) <= 3 => {
                    format!("unknown flag --{name}; did you mean --{near}?")
                }
                _ => format!("unknown flag --{name}; see {} --help", self.name),
            }
        })
    }
}

/// Of a flag given twice, the getters for one value take the last.
impl Args {
    pub fn has(&self, name: &str) -> bool {
        self.last(name).is_some()
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.last(name).map(|value| value.to_string_lossy().into_owned())
    }

    pub fn texts(&self, name: &str) -> Vec<String> {
        let given = self.flags.iter().filter(|(flag, _)| *flag == name);
        given.map(|(_, value)| value.to_string_lossy().into_owned()).collect()
    }

    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.last(name).map(PathBuf::from)
    }

    pub fn count<T: FromStr>(&self, name: &str) -> Result<Option<T>, String> {
        self.parsed(name, "a whole number, 0 or more", |text| text.parse().ok())
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>, String> {
        self.parsed(name, "a number, 0 or more", |text| text.parse().ok().filter(|n: &f64| n.is_finite() && *n >= 0.0))
    }

    pub fn duration(&self, name: &str) -> Result<Option<Duration>, String> {
        self.parsed(name, "a time such as 90, 30s, 5m or 2h", clock::parse_duration)
    }

    /// The flag's value through `parse`; `wanted` says in the error what it takes.
    pub fn parsed<T>(&self, name: &str, wanted: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>, String> {
        self.text(name)
            .map(|text| parse(&text).ok_or_else(|| format!("--{name} takes {wanted}, not '{text}'")))
            .transpose()
    }

    /// The operands as paths, for a command to which `--` only ends the flags.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.operands.iter().chain(self.after_dashes.iter().flatten()).map(PathBuf::from).collect()
    }

    pub fn refuse_operands(&self) -> Result<(), String> {
        self.paths().first().map_or(Ok(()), |extra| Err(format!("unexpected argument '{}'", extra.display())))
    }

    fn last(&self, name: &str) -> Option<&OsString> {
        self.flags.iter().rfind(|(flag, _)| *flag == name).map(|(_, value)| value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPEC: Spec = Spec {
        name: "t",
        summary: "",
        usage: &[],
        details: "",
        flags: &[&[Flag::option("state", "FILE", ""), Flag::switch("reset", "")]],
        examples: &[],
    };

    fn parse(line: &str) -> Result<Args, String> {
        SPEC.parse(line.split(' ').map(OsString::from))
    }

    #[test]
    fn what_follows_the_dashes_is_left_alone() {
        let args = parse("--state=a - --reset -- cmd --help --").unwrap();
        assert_eq!((args.text("state").as_deref(), args.has("reset"), args.has("help")), (Some("a"), true, false));
        assert_eq!(args.operands, ["-"]);
        assert_eq!(args.after_dashes.unwrap(), ["cmd", "--help", "--"]);
    }

    #[test]
    fn mistakes_are_named() {
        assert_eq!(parse("--stat a").unwrap_err(), "unknown flag --stat; did you mean --state?");
        assert!(parse("--state").unwrap_err().contains("--state"));
        assert!(parse("--reset=1").unwrap_err().contains("--reset"));
    }
}
