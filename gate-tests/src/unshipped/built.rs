//! Ignored files that a build wrote, and would write again.

use std::io::Read;
use std::path::Path;

use tamper::kinds;

const HEAD_BYTES: u64 = 600;

pub fn says_so(root: &Path, path: &str) -> bool {
    let mut head = Vec::new();
    let _ = std::fs::File::open(root.join(path)).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    let head = String::from_utf8_lossy(&head).to_ascii_lowercase();
    ["generated", "do not edit"].iter().any(|words| head.contains(words)) || path.contains(".egg-info/")
}

/// As `lib/a.js` is of `src/a.ts`.
pub fn is_compiled_from(path: &str, source: &str) -> bool {
    let is_compiled = matches!(kinds::extension(path), "js" | "mjs" | "cjs") || path.ends_with(".d.ts");
    let is_source = matches!(kinds::extension(source), "ts" | "tsx" | "mts" | "cts" | "jsx") && source != path;
    is_compiled && is_source && kinds::stem(source) == kinds::stem(path)
}
