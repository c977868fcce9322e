//! Private keys and tokens of a known shape. No message ever holds one.

use std::collections::HashSet;
use std::ops::Range;

use memchr::memmem;

/// What it is, how it starts, the least and most length of the rest, and the punctuation that the rest may hold.
const SHAPES: [(&str, &[&str], usize, usize, &str); 14] = [
    ("an AWS access key", &["AKIA", "ASIA"], 16, 16, ""),
    ("a GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], 36, 255, ""),
    ("a GitHub token", &["github_pat_"], 60, 255, "_"),
    ("a GitLab token", &["glpat-"], 20, 255, "_-"),
    ("a Slack token", &["xoxb-", "xoxp-", "xoxa-", "xapp-"], 24, 255, "-"),
    ("a Slack webhook", &["hooks.slack.com/services/T"], 40, 255, "/"),
    ("a Stripe key", &["sk_live_", "rk_live_"], 20, 255, ""),
    ("an Anthropic key", &["sk-ant-"], 40, 255, "_-"),
    ("an OpenAI key", &["sk-proj-", "sk-svcacct-"], 40, 255, "_-"),
    ("an OpenAI key", &["sk-"], 48, 48, ""),
    ("a Google API key", &["AIza"], 35, 35, "_-"),
    ("an npm token", &["npm_"], 36, 36, ""),
    ("a PyPI token", &["pypi-AgE"], 50, 400, "_-"),
    ("a Hugging Face token", &["hf_"], 34, 34, ""),
];
const KEY_HEADER: &str = "PRIVATE KEY";

pub fn redact(mut text: String) -> String {
    while let Some((_, place)) = find(&text).pop() {
        text.replace_range(place, "[secret]");
    }
    text
}

pub fn find(text: &str) -> Vec<(&'static str, Range<usize>)> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    for (what, starts, least, most, punctuation) in SHAPES {
        for (start, at) in starts.iter().flat_map(|start| memmem::find_iter(bytes, start).map(move |at| (start, at))) {
            let from = at + start.len();
            let fits = |byte: &&u8| byte.is_ascii_alphanumeric() || punctuation.as_bytes().contains(byte);
            let rest = &text[from..from + bytes[from..].iter().take(most + 1).take_while(fits).count()];
            let stands_alone =
                !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric()) || text[..at].ends_with("\\n");
            let has_right_case = !what.contains("AWS") || !rest.contains(char::is_lowercase);
            if stands_alone && has_right_case && (least..=most).contains(&rest.len()) && !is_placeholder(rest) {
                found.push((what, at..from + rest.len()));
            }
        }
    }
    for at in memmem::find_iter(bytes, KEY_HEADER)
        .filter(|&at| memmem::find(&bytes[at.saturating_sub(30)..at], b"-----BEGIN").is_some())
    {
        // A header alone is code that handles keys; a key has its base64 close behind.
        let window = &text[at..text.floor_char_boundary(at + 300)];
        let window = window.split("-----END").next().unwrap_or(window);
        let runs = window.split(|c: char| !c.is_ascii_alphanumeric() && c != '+' && c != '/');
        if runs.into_iter().any(|run| run.len() >= 40 && !is_placeholder(run)) {
            found.push(("a private key", at..at + window.len()));
        }
    }
    found
}

fn is_placeholder(rest: &str) -> bool {
    let lower = rest.to_ascii_lowercase();
    rest.bytes().collect::<HashSet<u8>>().len() < 8
        || ["example", "xxxxxx", "placeholder", "your"].iter().any(|word| lower.contains(word))
}
