//! What holds the work up, as far as the loop can tell. A reason for stopping names it.

use common::{Record, text};

use crate::rules::describe;
use crate::state::{State, is_tampering};

const LONGEST: usize = 400;
/// A question further from the end has been answered by the agent itself.
const CLOSING_LINES: usize = 6;

/// `records` are those of the latest validation, and `agent_text` is the last message before it.
pub fn find(state: &State, records: &[Record], agent_text: &str) -> Option<String> {
    let finding = records.iter().find(|record| record.is_error() && is_tampering(record)).map(|finding| {
        format!("the work is refused: [{}] {}", finding.code.as_deref().unwrap_or_default(), describe(finding))
    });
    let mishap = state.unjudged_turn.as_ref().and_then(|turn| turn.mishap.as_ref());
    let asked = question(agent_text).map(|question| format!("asks: {question}"));
    // An agent that was refused a tool may not try it again.
    let earlier = || state.rows.iter().rev().take_while(|row| !row.progress).find_map(|row| row.mishap.clone());
    let of_agent = mishap.cloned().into_iter().chain(asked).reduce(|a, b| format!("{a}, and {b}")).or_else(earlier);
    finding.into_iter().chain(of_agent.map(|what| format!("the agent {what}"))).reduce(|a, b| format!("{a}; {b}"))
}

/// The last line that asks something.
fn question(text: &str) -> Option<String> {
    let after_code = text.rsplit("```").next().unwrap_or(text);
    let closing = after_code.lines().map(str::trim).filter(|line| !line.is_empty()).rev().take(CLOSING_LINES);
    let asks = |line: &&str| {
        let ends_question = |word: &str| word.len() > 1 && word.trim_end_matches(['*', '_', ')']).ends_with('?');
        line.contains('？') || line.ends_with(" ?") || line.split_whitespace().any(ends_question)
    };
    closing.into_iter().find(asks).map(|line| text::cut(&text::printable(line), LONGEST).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_is_told_from_code() {
        assert_eq!(question("Two ways.\n**Which one?**\n1. Euros\n2. Pounds").as_deref(), Some("**Which one?**"));
        for text in ["I wrote `a?.b` and x ? y : z.", "See /find?q=1", "```\nlet a = b()?\n```\nDone."] {
            assert_eq!(question(text), None, "{text}");
        }
    }
}
