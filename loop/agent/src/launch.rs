//! Builds the agent's command. The prompt goes on stdin, or in place of `{prompt}` or `{prompt_file}`. It holds tool
//! output, so no shell ever gets to parse it.

use std::path::Path;
use std::process::Command;

use common::child;

const PROMPT: &str = "{prompt}";
const PROMPT_FILE: &str = "{prompt_file}";

pub struct Launch {
    pub command: Command,
    pub(crate) prompt: String,
    /// On stdin.
    pub(crate) reads_prompt: bool,
}

/// Refuses `sh -c '… {prompt} …'`.
pub fn check_words(words: &[String]) -> Result<(), String> {
    let is_shell =
        |word: &String| ["sh", "bash", "zsh", "dash", "ksh"].contains(&word.rsplit('/').next().unwrap_or(word));
    let is_dash_c = |word: &String| word.starts_with('-') && !word.starts_with("--") && word.ends_with('c');
    let script = words.iter().skip_while(|word| !is_shell(word)).skip_while(|word| !is_dash_c(word)).nth(1);
    if script.is_some_and(|script| script.contains(PROMPT)) {
        return Err(format!(
            "a shell would run {PROMPT} as code; pass it as an argument: sh -c '… \"$1\"' sh {PROMPT}"
        ));
    }
    Ok(())
}

/// For the words after `--`.
pub fn from_words(words: &[String], prompt: &str, prompt_file: &Path) -> Launch {
    // A prompt that opens with a list item would be taken for a flag.
    let argument = if prompt.starts_with('-') { format!("\n{prompt}") } else { prompt.to_owned() };
    let file = prompt_file.to_string_lossy();
    let fill = |word: &String| {
        word.split(PROMPT).map(|part| part.replace(PROMPT_FILE, &file)).collect::<Vec<_>>().join(&argument)
    };
    let mut filled = words.iter().map(fill);
    let mut command = Command::new(filled.next().unwrap_or_default());
    command.args(filled);
    Launch { command, prompt: prompt.to_owned(), reads_prompt: !words.iter().any(|word| has_placeholder(word)) }
}

/// For `--fix-agent` and `--fallback-agent`. The shell gets the prompt and its file as `$1` and `$2`.
pub fn from_script(script: &str, prompt: &str, prompt_file: &Path) -> Launch {
    let mut command = child::shell(&with_parameters(script));
    command.arg("sh").arg(if script.contains(PROMPT) { prompt } else { "" }).arg(prompt_file);
    Launch { command, prompt: prompt.to_owned(), reads_prompt: !has_placeholder(script) }
}

fn has_placeholder(word: &str) -> bool {
    word.contains(PROMPT) || word.contains(PROMPT_FILE)
}

/// Each placeholder as a parameter that stays one word, in whatever quotes it stands.
fn with_parameters(script: &str) -> String {
    let (mut result, mut quote, mut escaped, mut rest) = (String::new(), None, false, script);
    while let Some(next) = rest.chars().next() {
        let placeholder =
            [(PROMPT, "${1}"), (PROMPT_FILE, "${2}")].into_iter().find(|(name, _)| rest.starts_with(name));
        if let Some((name, parameter)) = placeholder {
            let (open, close) = match quote {
                None => ("\"", "\""),
                Some('\'') => ("'\"", "\"'"),
                Some(_) => ("", ""),
            };
            result.extend([open, parameter, close]);
            rest = &rest[name.len()..];
            continue;
        }
        match (next, quote) {
            _ if escaped => {}
            ('\'' | '"', None) => quote = Some(next),
            _ if quote == Some(next) => quote = None,
            _ => {}
        }
        escaped = next == '\\' && !escaped && quote != Some('\'');
        result.push(next);
        rest = &rest[next.len_utf8()..];
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_prompt_stays_one_word_in_any_quotes() {
        let prompt = "a  'b' \"c\" $(echo d) {prompt_file} *";
        for script in ["printf '<%s>' {prompt}", "printf '<%s>' '{prompt}'", r#"printf "<%s>" "{prompt}""#] {
            let printed = from_script(script, prompt, Path::new("f")).command.output().unwrap().stdout;
            assert_eq!(String::from_utf8(printed).unwrap(), format!("<{prompt}>"), "{script}");
        }
    }
}
