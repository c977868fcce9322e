//! A test's line in the spec reporter's tree, after its mark.

pub struct Title<'a> {
    pub name: &'a str,
    pub is_timed: bool,
    pub is_todo: bool,
}

impl Title<'_> {
    /// `name (1.25ms) # why`. mocha's times are whole numbers.
    pub fn of(text: &str) -> Title<'_> {
        let timed = text.rmatch_indices("ms)").find_map(|(at, _)| {
            let directive = &text[at + "ms)".len()..];
            let before = text[..at].trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
            let is_time = text[before.len()..at].contains('.') && (directive.is_empty() || directive.starts_with(" #"));
            Some(Title {
                name: before.strip_suffix(" (").filter(|_| is_time)?,
                is_timed: true,
                is_todo: !directive.is_empty(),
            })
        });
        timed.unwrap_or(Title { name: text, is_timed: false, is_todo: false })
    }
}
