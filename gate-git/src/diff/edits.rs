//! Applies a diff's hunks to a text, forwards or backwards.

/// Each edit is the number of a line, the lines from there on, and what takes their place. `None` if they do not fit.
pub fn apply<'a>(edits: impl Iterator<Item = (u32, &'a [&'a str], &'a [&'a str])>, before: &str) -> Option<String> {
    let lines: Vec<&str> = before.lines().collect();
    let (mut after, mut done) = (String::new(), 0);
    for (start, old, new) in edits {
        let start = (start as usize).checked_sub(usize::from(!old.is_empty()))?;
        after += &text(lines.get(done..start)?);
        after += &text(new);
        done = start + old.len();
        (lines.get(start..done)? == old).then_some(())?;
    }
    Some(after + &text(lines.get(done..)?))
}

pub fn text(lines: &[&str]) -> String {
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}
