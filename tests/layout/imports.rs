//! Reads which paths a crate's files name, and finds the circles among them. A file's unit tests are left out.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// By module: `""` is the crate's root, and `"child::group"` is `child/group.rs`.
pub struct Crate(pub BTreeMap<String, File>);

#[derive(Default)]
pub struct File {
    /// Each path of two or more names, with a `use` tree spread out.
    pub paths: Vec<String>,
    /// The path behind each name that a `use` brings in.
    imported: BTreeMap<String, String>,
    /// The name and the arguments of each call.
    pub calls: Vec<(String, String)>,
}

impl Crate {
    /// Takes each file's path under `src`, and its text.
    pub fn of(files: impl IntoIterator<Item = (String, String)>) -> Crate {
        let read = |(path, text): (String, String)| {
            let module = path.trim_end_matches(".rs").trim_end_matches("/mod").replace('/', "::");
            let mut file = File::default();
            file.read(text.split("#[cfg(test)]\nmod tests {").next().unwrap().parse().unwrap(), "", false);
            (if module == "lib" { String::new() } else { module }, file)
        };
        Crate(files.into_iter().map(read).collect())
    }

    /// The modules of each circle.
    pub fn circles(&self) -> BTreeSet<Vec<&str>> {
        let reach: BTreeMap<&str, _> = self.0.keys().map(|module| (&**module, self.reached_from(module))).collect();
        let circle = |module: &&str| reach[module].iter().copied().filter(|it| reach[it].contains(module)).collect();
        reach.keys().map(circle).filter(|circle: &Vec<_>| circle.len() > 1).collect()
    }

    fn reached_from<'a>(&'a self, start: &'a str) -> BTreeSet<&'a str> {
        let (mut reached, mut waiting) = (BTreeSet::new(), vec![start]);
        while let Some(module) = waiting.pop() {
            let imports = self.0[module].paths.iter().filter_map(|path| self.home(module, path));
            waiting.extend(imports.filter(|import| reached.insert(*import)));
        }
        reached
    }

    /// The module that defines what `path` names in `from`, behind any re-export. `None` for another crate's.
    fn home<'a>(&'a self, from: &'a str, path: &str) -> Option<&'a str> {
        let mut here = from;
        for name in path.split("::") {
            let child = self.0.get_key_value(format!("{here}::{name}").trim_start_matches("::"));
            here = match (name, child, self.0[here].imported.get(name)) {
                ("crate", ..) => "",
                ("self", ..) => here,
                ("super", ..) => here.rsplit_once("::").map_or("", |(parent, _)| parent),
                (_, Some((child, _)), _) => child,
                (_, _, Some(behind)) if !behind.starts_with(&format!("{name}::")) => {
                    let home = self.home(here, behind)?;
                    if home.rsplit("::").next() == behind.rsplit("::").next() { home } else { return Some(home) }
                }
                _ => break,
            };
        }
        Some(here)
    }
}

impl File {
    /// Tokens, and not a syntax tree, so that what stands in a macro's arguments is seen too.
    fn read(&mut self, tokens: TokenStream, prefix: &str, mut in_use: bool) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let is = |at: usize, text: &str| {
            tokens.get(at).is_some_and(|token| !matches!(token, TokenTree::Group(_)) && token.to_string() == text)
        };
        let mut path = prefix.to_owned();
        for (at, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Ident(name) if name == "use" => in_use = true,
                TokenTree::Ident(name) if is(at + 1, ":") && is(at + 2, ":") => path += &format!("{name}::"),
                TokenTree::Punct(mark) if mark.as_char() == ':' => {}
                TokenTree::Group(group) => {
                    if let (Delimiter::Parenthesis, Some(TokenTree::Ident(name))) =
                        (group.delimiter(), tokens[..at].last())
                    {
                        self.calls.push((name.to_string(), group.stream().to_string()));
                    }
                    self.read(group.stream(), &std::mem::replace(&mut path, prefix.to_owned()), in_use);
                }
                TokenTree::Ident(_) if in_use && (is(at, "as") || is(at.wrapping_sub(1), "as")) => {}
                last => {
                    let is_name = matches!(last, TokenTree::Ident(_)) || is(at, "*");
                    let before = std::mem::replace(&mut path, prefix.to_owned());
                    if is_name && !before.is_empty() {
                        let alias = (in_use && is(at + 1, "as")).then(|| tokens[at + 2].to_string());
                        self.note(format!("{before}{last}").trim_end_matches("::self"), alias, in_use);
                    }
                    in_use &= !is(at, ";");
                }
            }
        }
    }

    fn note(&mut self, path: &str, alias: Option<String>, is_import: bool) {
        if is_import {
            self.imported.insert(alias.unwrap_or(path.rsplit("::").next().unwrap().to_owned()), path.to_owned());
        }
        self.paths.push(path.to_owned());
    }

    /// The path with its first name spelled as it was imported.
    pub fn in_full(&self, path: &str) -> String {
        let (first, rest) = path.split_at(path.find("::").unwrap_or(path.len()));
        format!("{}{rest}", self.imported.get(first).map_or(first, String::as_str))
    }
}
