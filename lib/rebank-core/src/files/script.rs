//! A script without an extension, whose `#!` line names its language.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// As much as Linux reads of that line.
const LONGEST_LINE: u64 = 256;
/// Each program, without its version, and the extension of what it runs.
const INTERPRETERS: [(&str, &str); 6] =
    [("python", "py"), ("pypy", "py"), ("uv", "py"), ("node", "js"), ("nodejs", "js"), ("php", "php")];

/// The extension that the file would have.
pub fn extension(file: &Path) -> Option<&'static str> {
    let mut start = Vec::new();
    File::open(Some(file).filter(|file| file.is_file())?).ok()?.take(LONGEST_LINE).read_to_end(&mut start).ok()?;
    of_first_line(common::input::decode(&start).lines().next()?)
}

fn of_first_line(line: &str) -> Option<&'static str> {
    let names = line.strip_prefix("#!")?.split_whitespace().map(|word| word.rsplit('/').next().unwrap_or(word));
    // `env` may be given flags and variables first.
    let program = names.into_iter().find(|name| *name != "env" && !name.starts_with('-') && !name.contains('='))?;
    let program = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    INTERPRETERS.iter().find(|(name, _)| *name == program).map(|(_, extension)| *extension)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_lines() {
        for (line, extension) in [
            ("#!/usr/bin/python3.11 -u", Some("py")),
            ("#! /usr/bin/env -S A=1 node --no-warnings", Some("js")),
            ("#!/usr/bin/env -S uv run --script", Some("py")),
            ("#!/usr/bin/env php8.2", Some("php")),
            ("#!/bin/sh python", None),
            ("# python", None),
        ] {
            assert_eq!(of_first_line(line), extension, "{line}");
        }
    }
}
