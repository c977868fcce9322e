//! The tsconfigs around a file, and the references between them.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{self, Config};

pub type Project = Arc<Config>;

/// Reads each config, and lists each folder, once.
#[derive(Default)]
pub struct Projects {
    configs: HashMap<PathBuf, Project>,
    variants: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Projects {
    /// The projects that may hold the file, in the order to try them: each `tsconfig.json` upward with all that it
    /// references, and last such variants as `tsconfig.test.json`.
    pub fn candidates(&mut self, file: &Path) -> Vec<Project> {
        let mut candidates = Vec::new();
        for mut solution in self.solutions_above(file) {
            solution.rotate_right(1);
            solution.sort_by_key(|project| !project.names(file));
            candidates.extend(solution);
        }
        for folder in file.ancestors().skip(1) {
            for path in self.variants.entry(folder.to_owned()).or_insert_with(|| variants_in(folder)).clone() {
                // One that lists no files is a base for others.
                let variant = self.get(&path);
                candidates.extend((variant.inputs().next().is_some() && variant.names(file)).then_some(variant));
            }
        }
        candidates.retain(|project| project.has_sources());
        candidates
    }

    /// The projects that reference this one, directly or not, among those that the configs above it lead to.
    pub fn dependents(&mut self, project: &Config) -> Vec<Project> {
        let mut known: Vec<Project> = self.solutions_above(&project.path).concat();
        known.retain(|other| other.has_sources() && other.path != project.path);
        known.retain(|other| self.build_order(&other.path).iter().any(|needed| needed.path == project.path));
        known
    }

    /// All that a project references, each after what it needs, and then the project itself.
    pub fn build_order(&mut self, path: &Path) -> Vec<Project> {
        let (mut order, mut seen) = (Vec::new(), HashSet::from([path.to_owned()]));
        let mut open = vec![(self.get(path), 0)];
        while let Some((project, next)) = open.pop() {
            let Some(reference) = project.references.get(next).cloned() else {
                order.push(project);
                continue;
            };
            open.push((project, next + 1));
            if seen.insert(reference.clone()) {
                open.push((self.get(&reference), 0));
            }
        }
        order
    }

    fn solutions_above(&mut self, file: &Path) -> Vec<Vec<Project>> {
        let configs = file.ancestors().skip(1).map(|folder| folder.join(config::NAME));
        configs.filter(|path| path.is_file()).map(|path| self.build_order(&path)).collect()
    }

    fn get(&mut self, path: &Path) -> Project {
        self.configs.entry(path.to_owned()).or_insert_with(|| Arc::new(Config::load(path))).clone()
    }
}

fn variants_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let named = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"tsconfig."));
    let mut variants: Vec<PathBuf> = named.map(|entry| entry.path()).collect();
    variants.retain(|path| config::is_json(path) && !path.ends_with(config::NAME));
    variants.sort();
    variants
}
