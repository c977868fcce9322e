//! JSON as a tsconfig may hold it: with comments and trailing commas.

use serde_json::Value;

/// `None` if it is not JSON even so. A file with nothing in it is an empty object, as it is for tsc.
pub fn parse(text: &str) -> Option<Value> {
    let (mut plain, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(first) = rest.chars().next() {
        if rest.starts_with("//") {
            rest = rest.find(['\n', '\r']).map_or("", |end| &rest[end..]);
        } else if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/")?.1;
        } else {
            if matches!(first, '}' | ']') && plain.ends_with(',') {
                plain.pop();
            }
            let (token, after) = rest.split_at(if first == '"' { string_length(rest)? } else { first.len_utf8() });
            plain.push_str(token.trim());
            rest = after;
        }
    }
    serde_json::from_str(if plain.is_empty() { "{}" } else { &plain }).ok()
}

fn string_length(text: &str) -> Option<usize> {
    let mut escaped = false;
    let is_end = |byte: u8| {
        let ends = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        ends
    };
    text.bytes().skip(1).position(is_end).map(|at| at + 2)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn comments_and_commas_go_but_not_from_strings() {
        let text = "// é\n{ \"a\": [\"src/**/*\", \"x\\\" ,]//\", /* \" */ ], // b\r\n}";
        assert_eq!(super::parse(text), Some(json!({"a": ["src/**/*", "x\" ,]//"]})));
        assert_eq!(super::parse("/* only */"), Some(json!({})));
        assert_eq!(super::parse("{\"a"), None);
    }
}
