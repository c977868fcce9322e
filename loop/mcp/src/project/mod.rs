//! The project as it was when the server started. The caller can write to its files, so what they say later is no
//! longer the project's word.

pub mod confine;
pub mod tampering;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use common::gate::Verdict;
use gate_git::Repo;
use iterate::config::{Check, Config, ConfigFile, Rule, Settings};
use iterate::{Standing, State};

use tampering::Outset;

pub const RESTART: &str = "a person can restart the MCP server";

pub struct Project {
    /// A real path.
    pub root: PathBuf,
    pub allows_commands: bool,
    /// The commit that was checked out.
    pub first_commit: Option<String>,
    rules: Result<Rules, String>,
    /// `None` if the project has no rule to get around, or no git.
    outset: Result<Option<Outset>, String>,
    /// The project's own paths that already led outside it.
    exits: Vec<PathBuf>,
    /// The loop that was open when we last looked.
    open_loop: Mutex<Option<String>>,
}

pub struct Rules {
    pub config: Config,
    /// With the defaults filled in, and the scripts that the rules run as they were. It has no prompts.
    pub settings: Settings,
}

impl Project {
    /// A config that cannot be read is an error only for the tools that need it.
    pub fn hold(folder: &Path, config_file: Option<&Path>, allows_commands: bool) -> Project {
        let config =
            config_file.map_or_else(|| ConfigFile::find(folder), |file| ConfigFile::read(&folder.join(file), folder));
        let root = config.as_ref().map_or(folder, |file| &file.config.root).to_owned();
        let rules = config.and_then(Rules::new);
        let named = rules.iter().flat_map(|rules| rules.all().flat_map(paths_of).chain(prompts_of(&rules.config)));
        let exits = named.filter(|path| confine::resolve(&root, path).is_err()).map(|path| root.join(path)).collect();
        let latest = Standing::find(&root, None).ok().flatten().map(|latest| latest.state);
        let has_rules = rules.as_ref().is_ok_and(|rules| rules.all().next().is_some());
        let outset = if has_rules { Outset::take(&root, latest.as_ref()) } else { Ok(None) };
        let open_loop = Mutex::new(latest.filter(|state| state.status.is_open()).map(|state| state.id));
        Project { first_commit: head(&root), root, allows_commands, rules, outset, exits, open_loop }
    }

    pub fn rules(&self) -> Result<&Rules, String> {
        self.rules
            .as_ref()
            .map_err(|problem| format!("{problem}\nThe config is read only once: when it is mended, {RESTART}."))
    }

    /// The real path of a file that the caller names. It may not exist.
    pub fn file(&self, path: &str) -> Result<PathBuf, String> {
        let real = confine::resolve(&self.root, Path::new(path))?;
        self.refuse_held_out(Path::new(path))?;
        // A folder may hold links that lead out, and a named pipe would keep us waiting.
        if real.exists() && !real.is_file() { Err(format!("{path} is not an ordinary file")) } else { Ok(real) }
    }

    /// The caller must learn nothing of the held-out tests, even where they lie inside the project.
    fn refuse_held_out(&self, path: &Path) -> Result<(), String> {
        let open = self.latest_loop().ok().flatten().filter(|state| state.status.is_open());
        let mut settings =
            open.iter().map(|state| &state.settings).chain(self.rules.iter().map(|rules| &rules.settings));
        settings.try_for_each(|settings| refuse_if_held_out(settings, &self.root, path))
    }

    pub fn permit_command(&self, whose: &str) -> Result<(), String> {
        let remedy = "a person can add it to backpressure.json, or start the server with --allow-commands";
        self.allows_commands.then_some(()).ok_or_else(|| format!("{whose} is a command of the caller's; {remedy}"))
    }

    /// Refuses a path under `root` that a link has since turned outward. One that is plainly outside is a person's.
    pub fn refuse_new_exit(&self, root: &Path, path: &Path) -> Result<(), String> {
        if !confine::reads_as_inside(root, path) || self.exits.contains(&root.join(path)) {
            return Ok(());
        }
        confine::resolve(root, path).map(drop).map_err(|problem| format!("{problem}; remove the link"))
    }

    /// `refuse_new_exit` for all that a loop's rules read, and `refuse_held_out` for those that the caller added.
    pub fn refuse_new_exits(&self, settings: &Settings) -> Result<(), String> {
        // A project may well ask for a file that is a link, such as `.venv/bin/python`, and nothing of it is read.
        let only_asks = |rule: &&Rule| {
            matches!(rule.check, Check::FileExistence(_)) && self.rules.as_ref().is_ok_and(|rules| rules.has(rule))
        };
        let mut paths = rules_of(settings).filter(|rule| !only_asks(rule)).flat_map(paths_of);
        paths.try_for_each(|path| self.refuse_new_exit(&settings.root, path))?;
        let is_callers = |rule: &&Rule| !self.rules.as_ref().is_ok_and(|rules| rules.has(rule));
        let mut paths = rules_of(settings).filter(is_callers).flat_map(paths_of);
        paths.try_for_each(|path| refuse_if_held_out(settings, &settings.root, path))
    }

    pub fn remember(&self, state: &State) {
        let mut open_loop = self.open_loop();
        if state.status.is_open() {
            *open_loop = Some(state.id.clone());
        } else {
            open_loop.take_if(|id| *id == state.id);
        }
    }

    /// Removing an open loop's journal must not clear the way for a new loop.
    pub fn refuse_if_loop_vanished(&self) -> Result<(), String> {
        let Some(id) = self.open_loop().clone() else { return Ok(()) };
        let vanished = |problem| format!("loop {id} was open, and is lost ({problem}); {RESTART}");
        Standing::find(&self.root, Some(&id)).map(drop).map_err(vanished)
    }

    /// Deleting a failing test and only then starting the loop must not pass.
    pub fn refuse_if_tampered_with(&self) -> Result<(), String> {
        let unknown =
            |problem: &String| format!("cannot compare with the tree as the server found it ({problem}); {RESTART}");
        let Some(outset) = self.outset.as_ref().map_err(unknown)? else { return Ok(()) };
        let latest = self.latest_loop()?;
        // An open loop judges that itself, and stands in the way of a new one.
        if latest.as_ref().is_some_and(|state| state.status.is_open()) {
            return Ok(());
        }
        let findings = outset.findings(&self.rules()?.config, latest.as_ref()).map_err(|problem| unknown(&problem))?;
        if findings.is_empty() {
            return Ok(());
        }
        let lines = Verdict { title: "Git Verification".to_owned(), findings }.lines();
        Err(format!("checks were silenced since the server started; undo that, or if it is meant, {RESTART}\n{lines}"))
    }

    pub fn latest_loop(&self) -> Result<Option<State>, String> {
        Ok(Standing::find(&self.root, None).map_err(|problem| problem.to_string())?.map(|latest| latest.state))
    }

    fn open_loop(&self) -> MutexGuard<'_, Option<String>> {
        self.open_loop.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Rules {
    fn new(mut bare: ConfigFile) -> Result<Rules, String> {
        let config = bare.config.clone();
        // A prompt is the task and no rule: it may be written later, and anew for each loop.
        bare.config.prompt = None;
        bare.config.phases.iter_mut().for_each(|phase| phase.prompt = None);
        Ok(Rules { settings: bare.freeze()?, config })
    }

    /// Of every phase.
    pub fn all(&self) -> impl Iterator<Item = &Rule> {
        rules_of(&self.settings)
    }

    /// Whether one of the project's rules checks the same.
    pub fn has(&self, rule: &Rule) -> bool {
        self.all().any(|own| own.check == rule.check)
    }
}

pub fn prompts_of(config: &Config) -> impl Iterator<Item = &Path> {
    config.phases.iter().map(|phase| &phase.prompt).chain([&config.prompt]).filter_map(Option::as_deref)
}

pub fn paths_of(rule: &Rule) -> impl Iterator<Item = &Path> {
    rule.paths().into_iter().map(Path::new)
}

fn refuse_if_held_out(settings: &Settings, root: &Path, path: &Path) -> Result<(), String> {
    match (&settings.proof.held_out, confine::resolve(root, path)) {
        (Some(held_out), Ok(real)) if real.starts_with(held_out) => {
            Err(format!("{} is among the held-out tests", path.display()))
        }
        _ => Ok(()),
    }
}

fn rules_of(settings: &Settings) -> impl Iterator<Item = &Rule> {
    settings.rules.iter().chain(settings.phases.iter().flat_map(|phase| &phase.rules))
}

/// Before the first commit, the empty tree.
fn head(root: &Path) -> Option<String> {
    let repo = Repo::find(root).ok()??;
    repo.head().ok()?.or_else(|| repo.stored_tree("HEAD").ok())
}
