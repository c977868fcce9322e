//! The README and the pages under docs/, split into prose and fenced blocks.

use std::fs;
use std::path::Path;

use crate::support::checkout;

pub struct Page {
    /// From the checkout's root.
    pub name: String,
    /// The lines outside fences, with their numbers.
    pub prose: Vec<(usize, String)>,
    pub blocks: Vec<Block>,
}

pub struct Block {
    pub language: String,
    pub lines: Vec<(usize, String)>,
}

pub fn all() -> Vec<Page> {
    let mut names = vec!["README.md".to_owned()];
    collect("docs", &mut names);
    names.sort();
    names.iter().map(|name| Page::read(Path::new(name))).collect()
}

fn collect(folder: &str, names: &mut Vec<String>) {
    for entry in fs::read_dir(checkout().join(folder)).unwrap().map(Result::unwrap) {
        let name = format!("{folder}/{}", entry.file_name().display());
        if entry.path().is_dir() {
            collect(&name, names);
        } else if name.ends_with(".md") {
            names.push(name);
        }
    }
}

impl Page {
    pub fn read(name: &Path) -> Page {
        Page::parse(&name.to_string_lossy(), &fs::read_to_string(checkout().join(name)).unwrap())
    }

    pub fn parse(name: &str, text: &str) -> Page {
        let mut page = Page { name: name.to_owned(), prose: Vec::new(), blocks: Vec::new() };
        let mut lines = (1..).zip(text.lines());
        while let Some((number, line)) = lines.next() {
            let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
            let (fence, language) = rest.split_at(rest.len() - rest.trim_start_matches('`').len());
            if fence.len() < 3 || language.contains('`') {
                page.prose.push((number, line.to_owned()));
                continue;
            }
            let inside = lines.by_ref().take_while(|(_, line)| line.trim() != fence);
            let lines = inside.map(|(number, line)| (number, line.strip_prefix(indent).unwrap_or(line).to_owned()));
            page.blocks.push(Block { language: language.trim().to_owned(), lines: lines.collect() });
        }
        page
    }

    /// The prose as pieces that are in backticks (true) or not, each with the line on which it starts.
    pub fn pieces(&self) -> Vec<(usize, bool, String)> {
        let (mut pieces, mut in_code) = (Vec::<(usize, bool, String)>::new(), false);
        for (number, line) in &self.prose {
            in_code &= !line.is_empty() && !line.starts_with('|');
            for (index, part) in line.split('`').enumerate() {
                in_code ^= index > 0;
                match pieces.last_mut() {
                    Some((_, _, text)) if index == 0 && in_code => *text += &format!(" {part}"),
                    _ => pieces.push((*number, in_code, part.to_owned())),
                }
            }
        }
        pieces
    }
}
