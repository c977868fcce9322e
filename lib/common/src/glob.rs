//! Path patterns as in `.gitignore`: `*` and `?` stay inside one name, `**` crosses folders, a pattern with no slash
//! matches at any depth, and a folder's pattern covers all that is in it.

pub fn matches(pattern: &str, path: &str) -> bool {
    let pattern = pattern.trim_end_matches('/');
    let mut wanted: Vec<&str> = names(pattern).collect();
    if !pattern.contains('/') {
        wanted.insert(0, "**");
    }
    wanted.push("**");
    let path: Vec<&str> = names(path).collect();
    !pattern.is_empty() && wildcard(&wanted, &path, |&name| name == "**", |wanted, name| name_matches(wanted, name))
}

fn names(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|name| !name.is_empty() && *name != ".")
}

fn name_matches(pattern: &str, name: &str) -> bool {
    let (pattern, name): (Vec<char>, Vec<char>) = (pattern.chars().collect(), name.chars().collect());
    wildcard(&pattern, &name, |&c| c == '*', |&wanted, &c| wanted == '?' || wanted == c)
}

/// Backtracks only to the latest star, so no pattern takes exponential time.
fn wildcard<T>(pattern: &[T], items: &[T], is_star: impl Fn(&T) -> bool, fits: impl Fn(&T, &T) -> bool) -> bool {
    let (mut at, mut item, mut retry) = (0, 0, None);
    while item < items.len() {
        match (pattern.get(at), retry) {
            (Some(wanted), _) if is_star(wanted) => (at, retry) = (at + 1, Some((at + 1, item))),
            (Some(wanted), _) if fits(wanted, &items[item]) => (at, item) = (at + 1, item + 1),
            (_, Some((after_star, from))) => (at, item, retry) = (after_star, from + 1, Some((after_star, from + 1))),
            (_, None) => return false,
        }
    }
    pattern[at..].iter().all(is_star)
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
}
