//! Takes out of a reply what the model only thought. Some print that before their answer.

use crate::lines::is_fence;

/// The last pair is aider's.
const MARKS: [(&str, &str); 4] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("► **THINKING**", "► **ANSWER**"),
];

/// A mark opens a thought at the start of a line, outside code fences; in a sentence it is only spoken of. A thought that
/// is never closed runs to the end, and one that was never opened, since the model's template did that, from the start.
pub fn without_thoughts(text: &str) -> String {
    let (mut kept, mut closing, mut in_fence) = (String::new(), None::<&str>, false);
    for mut line in text.split_inclusive('\n') {
        if closing.is_none() {
            in_fence ^= is_fence(line);
            closing = MARKS.iter().find(|(open, _)| !in_fence && line.trim_start().starts_with(open)).map(|it| it.1);
        }
        if let Some(mark) = closing {
            let Some((_, rest)) = line.split_once(mark) else { continue };
            (line, closing) = (rest, None);
        } else if let Some(rest) = after_lone_closing(line).filter(|_| !in_fence) {
            kept.clear();
            line = rest;
        }
        kept += line;
    }
    kept
}

fn after_lone_closing(line: &str) -> Option<&str> {
    MARKS.iter().find_map(|(_, close)| {
        let (before, after) = line.split_once(close)?;
        (before.trim().is_empty() || after.trim().is_empty()).then_some(after)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_thought_goes_and_what_is_said_stays() {
        for (text, said) in [
            ("<think>\nno\n</think>\nyes", "yes"),
            ("one\n<thinking>no</thinking>two", "one\ntwo"),
            ("no\n```\n```\nno</think>\nyes", "yes"),
            ("yes\n<think>\nno", "yes"),
            ("► **THINKING**\nno\n---\n► **ANSWER**\nyes", "yes"),
        ] {
            assert_eq!(without_thoughts(text).trim(), said, "{text}");
        }
        for text in
            ["I strip `<think>` and `</think>` now.\nyes", "yes\n```\n<think>\n```\nyes", "yes\n~~~\n</think>\n~~~"]
        {
            assert_eq!(without_thoughts(text), text);
        }
    }
}
