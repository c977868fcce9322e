//! Makes a Python file of an excerpt: one that is indented, starts in the middle of a block, ends inside a `try`,
//! belongs in a function or a loop, or has a comment for a body.

use super::words::{has_word, typed};

/// Python allows no more levels of indentation.
const MAX_DEPTH: usize = 100;

/// The code without the indentation that all its lines share, a session's prompts and output, or a notebook's
/// `%magic` lines.
pub fn plain(code: &str) -> String {
    let shared = code
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(indent)
        .reduce(|shared, other| &shared[..shared.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count()]);
    let lines = || code.lines().map(|line| line.strip_prefix(shared.unwrap_or_default()).unwrap_or_default());
    if lines().find(|line| is_code(line)).is_some_and(|first| first.starts_with(">>>")) {
        return typed(&lines().collect::<Vec<_>>().join("\n"), &[">>> ", "... "]);
    }
    let is_magic = |line: &str| line.strip_prefix(['%', '!']).is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    // Further down, `%name` may carry on an expression.
    let magics = lines().take_while(|line| is_magic(line) || !line.contains(['(', '[', '{', '\\'])).count();
    let python = |(index, line)| if index < magics && is_magic(line) { "" } else { line };
    lines().enumerate().map(python).collect::<Vec<_>>().join("\n")
}

/// Each reading, as the lines to put first and the code.
pub fn readings(code: &str) -> Vec<(String, String)> {
    let lines: Vec<&str> = code.lines().collect();
    let first = lines.iter().copied().find(|line| is_code(line)).unwrap_or_default();
    let starts_inside = !indent(first).is_empty() || continued(first).is_some() || is_case(first);
    let bodies = comment_bodies(&lines);
    let in_function = has_word(code, &["return", "yield", "await", "async", "break", "continue", "nonlocal"]);
    let mut readings = Vec::new();
    if !starts_inside {
        readings.push((String::new(), code.to_owned()));
    }
    let closing = closing(&lines);
    if starts_inside || in_function || !bodies.is_empty() || !closing.is_empty() {
        let line = |(index, line): (usize, &&str)| match bodies.binary_search(&index) {
            Ok(_) => format!("   {}pass", indent(line)),
            Err(_) => format!("   {}", inside_function(line)),
        };
        readings.push((
            opening(code, &lines),
            lines.iter().enumerate().map(line).collect::<Vec<_>>().join("\n") + &closing,
        ));
    }
    readings
}

/// A function and a loop, and in them a header for each block that the excerpt leaves without having entered it.
fn opening(code: &str, lines: &[&str]) -> String {
    let mut steps: Vec<&str> = Vec::new();
    for line in lines.iter().filter(|line| is_code(line)) {
        if steps.len() < MAX_DEPTH && steps.last().is_none_or(|last| indent(line).len() < indent(last).len()) {
            steps.push(line);
        }
    }
    let function = if has_word(code, &["await", "async"]) { "async def" } else { "def" };
    let mut opening = format!("{function} _():\n while 1:\n");
    if steps.last().is_some_and(|outermost| is_case(outermost)) {
        opening += "  match 0:\n";
    }
    for (index, line) in steps.iter().enumerate().rev() {
        let header = if is_case(line) { Some("case 0:") } else { continued(line) };
        match (index, header) {
            (0, None) => {}
            (0, Some(header)) => opening += &format!("   {}{header} pass\n", indent(line)),
            (_, header) => opening += &format!("   {}{}\n", indent(line), header.unwrap_or("if 1:")),
        }
    }
    opening
}

/// A handler for each `try` that the excerpt ends inside of, the innermost first.
fn closing(lines: &[&str]) -> String {
    let (mut closing, mut depth) = (String::new(), usize::MAX);
    for line in lines.iter().rev().filter(|line| is_code(line)) {
        if indent(line).len() < depth {
            depth = indent(line).len();
            if line.split('#').next().is_some_and(|code| code.trim() == "try:") {
                closing += &format!("\n   {}finally: pass", indent(line));
            }
        }
    }
    closing
}

/// The header of the statement that this line carries on.
fn continued(line: &str) -> Option<&'static str> {
    match line.trim_start().split([' ', ':', '(', '*']).next()? {
        "elif" | "else" => Some("if 1:"),
        "except" | "finally" => Some("try:"),
        _ => None,
    }
}

/// The line, or a stand-in if it is legal only at the top of a module or only under an outer function.
fn inside_function(line: &str) -> String {
    let statement = line.trim();
    if statement.starts_with("from __future__ ") || (statement.starts_with("from ") && statement.ends_with("import *"))
    {
        return format!("{}pass", indent(line));
    }
    statement
        .strip_prefix("nonlocal ")
        .map_or_else(|| line.to_owned(), |names| format!("{}global {names}", indent(line)))
}

/// The comments that are all there is under a header, as in `def f():` over `# ... as before`.
fn comment_bodies(lines: &[&str]) -> Vec<usize> {
    let code: Vec<usize> = (0..lines.len()).filter(|&index| is_code(lines[index])).collect();
    let body = |(position, &header): (usize, &usize)| {
        let is_deeper = |index: usize| indent(lines[index]).len() > indent(lines[header]).len();
        let next = code.get(position + 1).copied();
        let is_bare = lines[header].split("  #").next().is_some_and(|code| code.trim_end().ends_with(':'))
            && !next.is_some_and(is_deeper);
        (header + 1..next.unwrap_or(lines.len()))
            .find(|&index| is_bare && lines[index].contains('#') && is_deeper(index))
    };
    code.iter().enumerate().filter_map(body).collect()
}

fn is_case(line: &str) -> bool {
    line.trim_start().starts_with("case ") && line.trim_end().ends_with(':')
}

fn is_code(line: &str) -> bool {
    line.trim_start().starts_with(|first| first != '#')
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
