//! Recognises the names of JavaScript and TypeScript files in tools' output.

use rebank_core::Out;

const EXTENSIONS: [&str; 12] =
    ["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "vue", "svelte", "astro", "coffee"];

pub fn is_script(file: &str) -> bool {
    file.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
}

pub fn exists(file: &str, out: &Out) -> bool {
    out.root().join(out.path(file)).is_file()
}

/// Splits `LABEL FILE`, where the label is optional and either may hold spaces. The files in `folder` decide
/// if they can.
pub fn split_label<'a>(text: &'a str, folder: &str, out: &Out) -> (&'a str, &'a str) {
    const MOST_WORDS: usize = 8;
    let first_folder = text.find(['/', '\\']).unwrap_or(text.len());
    let spaces = || text.match_indices(' ').take(MOST_WORDS).map(|(at, _)| at + 1);
    if spaces().next().is_none() {
        return ("", text);
    }
    let found = std::iter::once(0).chain(spaces()).find(|&start| exists(&[folder, &text[start..]].concat(), out));
    // A project's label may be a scoped package's name.
    let is_label = |&start: &usize| start <= first_folder || text.starts_with('@');
    let (label, file) = text.split_at(found.or_else(|| spaces().take_while(is_label).last()).unwrap_or(0));
    (label.trim(), file)
}

/// As a record names it. playwright's paths start from its folder of tests, which it does not name.
pub fn find(printed: &str, out: &Out) -> String {
    let elsewhere = || out.file_ending_in(printed);
    (!exists(printed, out)).then(elsewhere).flatten().unwrap_or_else(|| out.path(printed))
}
