//! INI as Python's tools and npm read it: a value goes on in the indented lines below it.

use super::setting::{MAX_DEPTH, Setting};

pub fn read(text: &str) -> Vec<Setting> {
    let (mut settings, mut section) = (Vec::new(), Vec::new());
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim_start().starts_with(['#', ';'])).peekable();
    while let Some((number, line)) = lines.next() {
        if let Some(name) = header(line) {
            section = name.split(['.', ':']).take(MAX_DEPTH).collect();
            settings.push(Setting::new(section.iter().copied(), "", number));
        } else if let Some((key, value)) = line.split_once('=').or(line.split_once(':')) {
            let keys = || section.iter().copied().chain(key.split('.'));
            let goes_on = |(_, line): &(u32, &str)| line.starts_with([' ', '\t']) || line.is_empty();
            for (number, part) in [(number, value)].into_iter().chain(std::iter::from_fn(|| lines.next_if(goes_on))) {
                let part = part.split(" #").next().unwrap_or(part).trim();
                settings.extend((!part.is_empty()).then(|| Setting::new(keys(), part, number)));
            }
        }
    }
    settings
}

fn header(line: &str) -> Option<&str> {
    line.split('#').next()?.trim_end().strip_prefix('[')?.strip_suffix(']')
}
