//! PHPStan's NEON. It looks like YAML, but indents with tabs and leaves `*`, `%` and `@` unquoted, which YAML refuses.

use super::setting::{MAX_DEPTH, Setting, unquoted};

pub fn read(text: &str) -> Vec<Setting> {
    let (mut settings, mut open) = (Vec::new(), Vec::<(usize, String)>::new());
    for (number, line) in
        (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
    {
        let mut rest = line.trim_start_matches([' ', '\t']);
        let mut indent = line.len() - rest.len();
        let mut add = |open: &[(usize, String)], value: &str| {
            settings.push(Setting::new(open.iter().map(|key| key.1.as_str()), value, number))
        };
        let is_item = rest == "-" || rest.starts_with("- ");
        while open
            .pop_if(|(depth, key)| *depth > indent || (*depth == indent && (!is_item || key.starts_with('#'))))
            .is_some()
        {}
        if is_item {
            rest = rest[1..].trim_start();
        }
        rest = rest.split(" #").next().unwrap_or(rest).trim_end();
        let pair = rest
            .split_once(": ")
            .or(rest.strip_suffix(':').map(|key| (key, "")))
            .filter(|(key, _)| !key.contains(' ') && open.len() < MAX_DEPTH);
        if is_item && (pair.is_some() || rest.is_empty()) {
            open.push((indent, format!("#{number}")));
            indent += 2;
        }
        open.extend(pair.map(|(key, _)| (indent, key.to_owned())));
        match pair.map_or(rest, |(_, value)| value.trim()) {
            "" => {}
            list if list.starts_with('[') => {
                list.trim_matches(['[', ']']).split(',').for_each(|item| add(&open, unquoted(item)))
            }
            value => add(&open, unquoted(value)),
        }
    }
    settings
}
