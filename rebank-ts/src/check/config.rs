//! Reads as much of a tsconfig as it takes to choose projects and flags. What a project holds is for tsc to say.

use std::path::{Path, PathBuf};

use common::{glob, input, paths};
use serde_json::{Map, Value};

use super::jsonc;

pub const NAME: &str = "tsconfig.json";
/// Far above any real chain of `extends`; it ends a circular one.
const MAX_BASES: usize = 64;
const OUTPUT_OPTIONS: [&str; 3] = ["outDir", "declarationDir", "outFile"];

/// All paths and patterns are absolute.
#[derive(Default)]
pub struct Config {
    pub path: PathBuf,
    pub references: Vec<PathBuf>,
    /// The configs that it extends.
    pub bases: Vec<PathBuf>,
    /// It, or one of its bases, could not be read, so it may set anything.
    pub is_partial: bool,
    options: Map<String, Value>,
    files: Option<Vec<PathBuf>>,
    include: Option<Vec<PathBuf>>,
    exclude: Option<Vec<PathBuf>>,
}

impl Config {
    pub fn load(path: &Path) -> Config {
        let mut config = Config { path: path.to_owned(), ..Config::default() };
        let json = config.absorb(path);
        let references = json["references"].as_array().into_iter().flatten();
        let targets = references.filter_map(|reference| Some(config.resolve(path, reference["path"].as_str()?)));
        let with_name = |target: PathBuf| if is_json(&target) { target } else { target.join(NAME) };
        config.references = targets.map(with_name).collect();
        config
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn sets(&self, option: &str) -> bool {
        self.options.get(option).is_some_and(|value| !matches!(value, Value::Null | Value::Bool(false)))
    }

    /// Where it would write, if not beside the sources.
    pub fn outputs(&self) -> impl Iterator<Item = &Path> {
        OUTPUT_OPTIONS.iter().filter_map(|&option| self.options.get(option)?.as_str()).map(Path::new)
    }

    /// Its `files` and `include`.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().chain(&self.include).flatten()
    }

    /// False for one that only lists references.
    pub fn has_sources(&self) -> bool {
        (self.files.is_none() && self.include.is_none()) || self.inputs().next().is_some()
    }

    /// Whether its patterns seem to name the file. It may also reach others through imports.
    pub fn names(&self, file: &Path) -> bool {
        let covers = |pattern: &PathBuf| glob::matches(&pattern.to_string_lossy(), &file.to_string_lossy());
        let included = match (&self.files, &self.include) {
            (None, None) => file.starts_with(self.folder()),
            (_, include) => include.iter().flatten().any(covers),
        };
        self.files.iter().flatten().any(covers) || (included && !self.exclude.iter().flatten().any(covers))
    }

    /// Takes in a file's settings, over those of its bases, and returns its JSON.
    fn absorb(&mut self, path: &Path) -> Value {
        let text = path.is_file().then(|| input::read_text(path).ok()).flatten();
        let Some(json) = text.and_then(|text| jsonc::parse(&text)) else {
            self.is_partial = true;
            return Value::Null;
        };
        let extends = json["extends"].as_array().map_or(std::slice::from_ref(&json["extends"]), Vec::as_slice);
        for name in extends.iter().filter_map(Value::as_str) {
            match find_base(path, name).filter(|_| self.bases.len() < MAX_BASES) {
                Some(base) => {
                    self.bases.push(base.clone());
                    self.absorb(&base);
                }
                None => self.is_partial = true,
            }
        }
        for (option, value) in json["compilerOptions"].as_object().into_iter().flatten() {
            let output = value.as_str().filter(|_| OUTPUT_OPTIONS.contains(&option.as_str()));
            let output = output.map(|output| Value::from(self.resolve(path, output).to_string_lossy()));
            self.options.insert(option.clone(), output.unwrap_or_else(|| value.clone()));
        }
        let [files, include, exclude] = ["files", "include", "exclude"].map(|key| {
            let names = json[key].as_array()?.iter().filter_map(Value::as_str);
            Some(names.map(|name| self.resolve(path, name)).collect())
        });
        self.files = files.or(self.files.take());
        self.include = include.or(self.include.take());
        self.exclude = exclude.or(self.exclude.take());
        json
    }

    fn resolve(&self, written_in: &Path, name: &str) -> PathBuf {
        let name = name.replace('\\', "/");
        paths::normalize(&match name.strip_prefix("${configDir}") {
            Some(rest) => self.folder().join(rest.trim_start_matches('/')),
            None => written_in.with_file_name("").join(name),
        })
    }
}

pub fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "json")
}

/// A package's `exports` are not followed, which leaves the config partial.
fn find_base(config: &Path, name: &str) -> Option<PathBuf> {
    let folder = config.parent()?;
    let find_in = |folder: PathBuf| {
        let names = [name.to_owned(), format!("{name}.json"), format!("{name}/{NAME}")];
        names.iter().map(|name| paths::normalize(&folder.join(name))).find(|path| path.is_file())
    };
    if name.starts_with(['.', '/']) {
        return find_in(folder.to_owned());
    }
    folder.ancestors().find_map(|folder| find_in(folder.join("node_modules")))?.canonicalize().ok()
}

pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
