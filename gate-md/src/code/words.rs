//! What the readers of all languages ask of a block's text.

/// What was typed at the prompts of a session, with a blank line for each line of output.
pub fn typed(session: &str, prompts: &[&str]) -> String {
    let after_prompt = |line| prompts.iter().find_map(|prompt| str::strip_prefix(line, prompt)).unwrap_or_default();
    session.lines().map(after_prompt).collect::<Vec<_>>().join("\n")
}

pub fn has_word(code: &str, wanted: &[&str]) -> bool {
    words(code).any(|word| wanted.contains(&word))
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
