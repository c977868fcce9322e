//! Reads what `git diff`, `git show`, `git log -p`, `git format-patch` and `diff -u` print. A diff that is cut short,
//! or text that is no diff, is an error: it must not pass for a harmless one.

#[derive(Default)]
pub struct FileDiff<'a> {
    pub old_path: String,
    pub path: String,
    pub is_added: bool,
    pub is_deleted: bool,
    pub old_blob: Option<&'a str>,
    pub hunks: Vec<Hunk<'a>>,
}

#[derive(Default)]
pub struct Hunk<'a> {
    pub old_start: u32,
    pub new_start: u32,
    pub heading: &'a str,
    pub has_context: bool,
    pub before: Vec<&'a str>,
    pub after: Vec<&'a str>,
}

pub fn files(diff: &str) -> Result<Vec<FileDiff<'_>>, String> {
    let mut files: Vec<FileDiff> = Vec::new();
    let mut lines = diff.lines().zip(1_usize..).peekable();
    // Whether the last file has had `diff --git` and no hunk yet, so that the lines which follow describe it.
    let mut in_header = false;
    while let Some((line, number)) = lines.next() {
        let line = line.trim_end();
        if let Some(paths) = line.strip_prefix("diff --git ") {
            let (old_path, path) = header_paths(paths);
            files.push(FileDiff { old_path, path, ..FileDiff::default() });
            in_header = true;
        } else if line.starts_with("diff --cc ") || line.starts_with("diff --combined ") {
            return Err(format!("line {number} starts a merge's combined diff; use `git diff FIRST_PARENT MERGE`"));
        } else if let Some(old) = line.strip_prefix("--- ")
            && let Some((new, _)) = lines.next_if(|(next, _)| next.starts_with("+++ "))
        {
            let (old, new) = (label(old), label(new["+++ ".len()..].trim_end()));
            if !in_header {
                let (old_path, path) = without_prefixes(old.as_ref().or(new.as_ref()), new.as_ref().or(old.as_ref()));
                files.push(FileDiff {
                    old_path,
                    path,
                    is_added: old.is_none(),
                    is_deleted: new.is_none(),
                    ..FileDiff::default()
                });
            }
            if !lines.peek().is_some_and(|(next, _)| next.starts_with("@@ -")) {
                return Err(format!("the diff is cut short after line {}", number + 1));
            }
        } else if line.starts_with("@@ -") {
            let hunk =
                hunk(line, &mut lines).ok_or_else(|| format!("the hunk at line {number} is cut short or damaged"))?;
            files.last_mut().ok_or_else(|| format!("the hunk at line {number} belongs to no file"))?.hunks.push(hunk);
            in_header = false;
        } else if line.starts_with("Only in ") && line.contains(": ") {
            return Err(format!("line {number} names a file without showing it; use `diff -ruN`"));
        } else if let Some(file) = files.last_mut().filter(|_| in_header) {
            describe(file, line);
        }
    }
    let is_empty_commit = diff.starts_with("commit ") && !diff.contains(" | ");
    if files.is_empty() && !diff.trim().is_empty() && !is_empty_commit {
        return Err("the input is not a unified diff; pipe in `git diff --no-ext-diff`".to_owned());
    }
    Ok(files)
}

fn describe<'a>(file: &mut FileDiff<'a>, line: &'a str) {
    file.is_added |= line.starts_with("new file mode") || line.starts_with("copy from ");
    file.is_deleted |= line.starts_with("deleted file mode");
    if let Some(path) = line.strip_prefix("rename from ") {
        file.old_path = unescaped(path);
    } else if let Some(path) = line.strip_prefix("rename to ").or(line.strip_prefix("copy to ")) {
        file.path = unescaped(path);
    } else if let Some((old, _)) = line.strip_prefix("index ").and_then(|ids| ids.split_once("..")) {
        file.old_blob =
            Some(old).filter(|id| id.len() >= 4 && id.bytes().all(|byte| byte.is_ascii_hexdigit()) && !file.is_added);
    }
}

fn hunk<'a>(header: &'a str, lines: &mut impl Iterator<Item = (&'a str, usize)>) -> Option<Hunk<'a>> {
    let (ranges, heading) = header.strip_prefix("@@ -")?.split_once(" @@")?;
    let range = |text: &str| {
        let (start, length) = text.split_once(',').unwrap_or((text, "1"));
        Some((start.parse::<u32>().ok()?, length.parse::<usize>().ok()?))
    };
    let (old, new) = ranges.split_once(" +")?;
    let ((old_start, old_length), (new_start, new_length)) = (range(old)?, range(new)?);
    let mut hunk = Hunk { old_start, new_start, heading: heading.trim(), ..Hunk::default() };
    while hunk.before.len() < old_length || hunk.after.len() < new_length {
        // Editors and mailers strip the space from an empty line of context.
        let line = Some(lines.next()?.0).filter(|line| !line.is_empty()).unwrap_or(" ");
        let (sign, text) = line.split_at_checked(1)?;
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\r');
        matches!(sign, " " | "-" | "+" | "\\").then_some(())?;
        hunk.has_context |= sign == " ";
        hunk.before.extend(matches!(sign, " " | "-").then_some(text));
        hunk.after.extend(matches!(sign, " " | "+").then_some(text));
    }
    (hunk.before.len() == old_length && hunk.after.len() == new_length).then_some(hunk)
}

/// The two paths after `diff --git`. They differ only in a rename, whose own lines follow, or with `--no-index`.
fn header_paths(paths: &str) -> (String, String) {
    let middle = paths.len() / 2;
    let is_even = paths.as_bytes().get(middle) == Some(&b' ');
    let split = if is_even { Some(middle) } else { paths.find(" b/").or(paths.find(" \"")).or(paths.find(' ')) };
    let (old, new) = split.map_or((paths, paths), |at| (&paths[..at], &paths[at + 1..]));
    without_prefixes(Some(&unescaped(old)), Some(&unescaped(new)))
}

/// Drops `a/` and `b/`, git's other prefixes, or the two folders that `diff -r` was given.
fn without_prefixes(old: Option<&String>, new: Option<&String>) -> (String, String) {
    let (old, new) = (old.map_or("", String::as_str), new.map_or("", String::as_str));
    let (old, new) = match (old.split_once('/'), new.split_once('/')) {
        (Some((a, old)), Some((b, new))) if a != b || matches!(a, "a" | "b") => (old, new),
        _ => (old, new),
    };
    // `diff -u a.py.orig a.py` is no rename.
    let old = old.strip_suffix(".orig").filter(|&stem| stem == new).unwrap_or(old);
    (old.to_owned(), new.to_owned())
}

/// The path of a `---` or `+++` line; `None` for a file that is not there.
fn label(text: &str) -> Option<String> {
    let (path, time) = text.split_once('\t').unwrap_or((text, ""));
    (path != "/dev/null" && !time.starts_with("1970-01-01") && !time.starts_with("1969-12-31")).then(|| unescaped(path))
}

/// A path as git quotes it, with C's escapes.
fn unescaped(path: &str) -> String {
    let Some(mut rest) = path.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map(str::as_bytes) else {
        return path.to_owned();
    };
    let mut bytes = Vec::new();
    while let Some((byte, length)) = match *rest {
        [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
            Some(((a - b'0') * 64 + (b - b'0') * 8 + (c - b'0'), 4))
        }
        [b'\\', b't', ..] => Some((b'\t', 2)),
        [b'\\', b'n', ..] => Some((b'\n', 2)),
        [b'\\', byte, ..] => Some((byte, 2)),
        [byte, ..] => Some((byte, 1)),
        [] => None,
    } {
        bytes.push(byte);
        rest = &rest[length..];
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
