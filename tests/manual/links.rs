//! Links lead somewhere, and the README leads to every page.

use std::path::{Path, PathBuf};

use super::assert_none;
use super::pages::{self, Page};
use crate::support::checkout;

#[test]
fn every_link_resolves() {
    let mut faults = Vec::new();
    for page in pages::all() {
        let broken = links(&page).into_iter().filter(|(_, link)| !resolves(&page, link));
        faults.extend(broken.map(|(line, link)| format!("{}:{line}: {link} leads nowhere", page.name)));
    }
    assert_none(&faults);
}

#[test]
fn a_broken_link_is_caught() {
    let text = "[a](delta.md#the-report) [`b`](../LICENSE) `[c](code)`\n[d](delta.md#none) [e](none.md) [f](#none)";
    let page = Page::parse("docs/brief.md", text);
    let verdicts: Vec<bool> = links(&page).iter().map(|(_, link)| resolves(&page, link)).collect();
    assert_eq!(verdicts, [true, true, false, false, false]);
}

#[test]
fn the_readme_lists_every_page() {
    let pages = pages::all();
    let readme = pages.iter().find(|page| page.name == "README.md").unwrap();
    let listed: Vec<PathBuf> = links(readme).iter().map(|(_, link)| target(readme, link).0).collect();
    let is_listed = |page: &&Page| page.name == readme.name || listed.contains(&checkout().join(&page.name));
    let unlisted = pages.iter().filter(|page| !is_listed(page));
    assert_none(&unlisted.map(|page| format!("README.md has no link to {}", page.name)).collect::<Vec<_>>());
}

/// Those that stay inside the checkout.
fn links(page: &Page) -> Vec<(usize, String)> {
    let mut links = Vec::new();
    for (line, _, text) in page.pieces().iter().filter(|(_, in_code, _)| !in_code) {
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', ' ']).next());
        links.extend(targets.filter(|link| !link.contains(':')).map(|link| (*line, link.to_owned())));
    }
    links
}

fn target<'a>(page: &Page, link: &'a str) -> (PathBuf, &'a str) {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let here = checkout().join(&page.name);
    (if file.is_empty() { here } else { here.with_file_name(file) }, anchor)
}

fn resolves(page: &Page, link: &str) -> bool {
    let (file, anchor) = target(page, link);
    file.exists() && (anchor.is_empty() || anchors(&file).iter().any(|known| known == anchor))
}

/// As GitHub makes them from headings.
fn anchors(file: &Path) -> Vec<String> {
    let headings = Page::read(file).prose.into_iter().filter(|(_, line)| line.starts_with('#'));
    let slug = |heading: &str| heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    headings.map(|(_, line)| slug(&line).replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")).collect()
}
