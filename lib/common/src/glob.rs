//! Path patterns as in `.gitignore`: `*` and `?` stay inside one name, `**` crosses folders, a pattern with no slash
//! matches at any depth, and a folder's pattern covers all that is in it.
//! Brackets and braces are plain letters, as they are in `app/[id]/page.js`.

pub fn matches(pattern: &str, path: &str) -> bool {
    let pattern = pattern.trim_end_matches('/');
    // The matcher's `?` takes one byte, so each letter is given as one. Only the pattern's need be told apart.
    let wide: Vec<char> = pattern.chars().filter(|c| !c.is_ascii()).take(127).collect();
    let byte = |c: char| match c.is_ascii() {
        true => c as u8,
        false => wide.iter().position(|&known| known == c).map_or(0xff, |at| 0x80 + at as u8),
    };
    let mut glob = Vec::from(if pattern.contains('/') { "" } else { "**/" });
    for name in names(pattern) {
        for c in name.chars().chain(['/']) {
            match c {
                // Only as a whole name do two stars mean more than one.
                '*' if name != "**" && glob.ends_with(b"*") => {}
                '[' | ']' | '{' | '}' | '!' | '\\' => glob.extend([b'\\', byte(c)]),
                _ => glob.push(byte(c)),
            }
        }
    }
    glob.extend(b"**");
    let path: Vec<u8> = names(path).flat_map(|name| name.chars().chain(['/'])).map(byte).collect();
    !pattern.is_empty() && fast_glob::glob_match(glob, path)
}

fn names(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|name| !name.is_empty() && *name != ".")
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn patterns_match_as_gitignore_does() {
        for pattern in ["*.py", "tests", "tests/", "./tests/**", "tests/*/test_?.py", "**/unit/*", "*"] {
            assert!(matches(pattern, "tests/unit/test_a.py"), "{pattern}");
        }
        for pattern in ["*.js", "test", "tests/*.py", "unit/test_a.py", ""] {
            assert!(!matches(pattern, "tests/unit/test_a.py"), "{pattern}");
        }
    }

    #[test]
    fn only_stars_and_question_marks_are_special() {
        assert!(matches("app/[id]/{a}!.js", "app/[id]/{a}!.js") && !matches("[id].js", "i.js") && !matches("!a", "b"));
        assert!(matches("a**.py", "ab.py") && !matches("a**/**/b*", "ab"));
        assert!(matches("caf?/é*", "café/été") && !matches("caf??", "café") && !matches("café", "cafè"));
        assert!(!matches(&format!("{}b", "*a".repeat(50)), &format!("{}/x", "a".repeat(200))));
    }
}
