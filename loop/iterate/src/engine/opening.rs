//! Starts a loop, or takes up one that is in the journal.

use std::path::{Path, PathBuf};

use common::{clock, output};
use gate_git::Repo;
use rebank_core::files::on_path;

use super::night;
use super::open_loop::Loop;
use crate::config::Settings;
use crate::journal::{self, Driver, Entry, Home, Journal, Lock, Start};
use crate::problem::Problem;
use crate::rules::Control;
use crate::state::{State, Status};

/// How a loop is started.
pub struct Opening {
    pub task_id: Option<String>,
    pub driver: Driver,
    /// Whether it may take the place of a loop that has escalated or lost its runner. The party being checked must not
    /// be given this, or it could shed its history.
    pub replaces_stopped: bool,
}

/// A loop as one who only looks finds it.
pub struct Standing {
    pub state: State,
    /// Where the journal and the logs are.
    pub folder: PathBuf,
    /// Whether some process is at work on the work tree's loop.
    pub is_busy: bool,
}

impl Standing {
    /// The loop with this id, or the latest, of the work tree that holds `folder`. `None` if there has been none.
    pub fn find(folder: &Path, id: Option<&str>) -> Result<Option<Standing>, Problem> {
        let Some(home) = find_home(folder, id)? else { return Ok(None) };
        let is_busy = home.is_busy();
        let (state, journal) = read(&home, id)?;
        // A line that is being written is not torn.
        if let Some(tear) = journal.tear().filter(|_| !is_busy) {
            output::warn("backpressure", &tear);
        }
        Ok(Some(Standing { folder: home.loop_folder(&state.id), state, is_busy }))
    }
}

impl Loop {
    /// Freezes the settings and the tree, and validates once. A rule that cannot run is an error.
    pub fn start(settings: Settings, opening: Opening, control: &Control) -> Result<Loop, Problem> {
        if settings.rules_of(0).is_empty() && settings.phases.iter().all(|phase| phase.promises.is_empty()) {
            let remedy = "give --gate CMD, or run `backpressure init`";
            return Err(
                format!("there is no rule and no promise, so nothing says when the work is done; {remedy}").into()
            );
        }
        let home = Home::of(&settings.root)?;
        night::check_start(&settings, &home)?;
        let lock = home.lock()?;
        let waiting = loop_to_replace(&settings, &opening)?;
        let elsewhere = home.repo.as_ref().map(|repo| repo.other_work()).transpose()?;
        let (id, now) = (home.next_id(), clock::now());
        let within = |repo: &Repo| Some(settings.root.canonicalize().ok()?.strip_prefix(repo.root()).ok()?.to_owned());
        let in_repository = home.repo.as_ref().map(|repo| within(repo).unwrap_or_default());
        let folder = home.loop_folder(&id);
        std::fs::create_dir_all(&folder).map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
        let start = Start { id, task_id: opening.task_id, driver: opening.driver, in_repository, elsewhere, settings };
        let journal = Journal::create(&folder.join(journal::FILE_NAME), now, &Entry::Started(Box::new(start.clone())))?;
        let mut new = Loop::assemble(State::new(now, start)?, journal, home, lock);
        match (new.open_phase(control), waiting) {
            (Ok(()), None) => Ok(new),
            (Ok(()), Some((id, mut journal))) => {
                let news = format!("loop {id} was unfinished and is now cancelled; its changes count as yours");
                output::warn("backpressure", &news);
                journal.append(clock::now(), &Entry::Cancelled { reason: "a new loop took its place".to_owned() })?;
                Ok(new)
            }
            (Err(problem), None) => {
                // Nothing has happened that a next start should have to make way for.
                let _ = new.record(Entry::Cancelled { reason: problem.to_string() });
                Err(problem)
            }
            (Err(problem), Some((id, _))) => {
                // Its checkpoint stays under its ref, since a rule that did run may have overwritten a file.
                let _ = std::fs::remove_dir_all(&folder);
                output::warn("backpressure", &format!("loop {id} is left as it was; `backpressure resume` goes on"));
                Err(problem)
            }
        }
    }

    /// Locks and opens the loop with this id, or the latest, of the work tree that holds `folder`.
    pub fn open(folder: &Path, id: Option<&str>) -> Result<Loop, Problem> {
        let home = find_home(folder, id)?.ok_or_else(no_loop)?;
        let lock = home.lock()?;
        Loop::open_locked(home, lock, id)
    }

    pub(super) fn open_locked(home: Home, lock: Lock, id: Option<&str>) -> Result<Loop, Problem> {
        let (state, journal) = read(&home, id)?;
        if let Some(tear) = journal.tear() {
            output::warn("backpressure", &tear);
        }
        Ok(Loop::assemble(state, journal, home, lock))
    }
}

pub fn no_loop() -> Problem {
    "there is no loop here; `backpressure run` or `backpressure start` begins one".to_owned().into()
}

fn find_home(folder: &Path, id: Option<&str>) -> Result<Option<Home>, Problem> {
    match (Home::find(folder)?, id) {
        (Some(home), Some(id)) if home.has_folder(id) => Ok(Some(home)),
        (_, Some(id)) => Err(format!("Iteration checkpoint not found: {id}").into()),
        (home, None) => Ok(home.filter(|home| home.latest().is_some())),
    }
}

pub(super) fn read(home: &Home, id: Option<&str>) -> Result<(State, Journal), Problem> {
    let id = id.map(str::to_owned).or_else(|| home.latest()).ok_or_else(no_loop)?;
    let path = home.loop_folder(&id).join(journal::FILE_NAME);
    let not_a_loop = || format!("Checkpoint {id} is not an iteration checkpoint");
    if !path.is_file() {
        return Err(not_a_loop().into());
    }
    let (state, journal) =
        Journal::read_folded(&path).map_or_else(|| fold(&path), |(state, it)| Ok((Some(state), it)))?;
    let empty = || format!("{}: its journal is damaged; `backpressure cancel` sets it aside", not_a_loop());
    let mut state: State = state.ok_or_else(empty)?;
    // The repository may have been moved or copied since.
    if let Some((repo, folder)) = home.repo.as_ref().zip(state.in_repository.as_ref()) {
        state.settings.root = repo.root().join(folder).components().collect();
    }
    Ok((state, journal))
}

fn fold(path: &Path) -> Result<(Option<State>, Journal), String> {
    let mut state: Option<State> = None;
    let journal = Journal::read(path, |at, entry| {
        match (&mut state, entry) {
            (Some(state), entry) => state.apply(at, entry),
            (None, Entry::Started(start)) => state = Some(State::new(at, *start)?),
            (None, _) => return Err("it does not begin with the loop's start".to_owned()),
        }
        Ok(())
    })?;
    Ok((state, journal))
}

/// The latest loop's id and journal, if it is open. The caller holds the lock, and closes it once the new one stands.
fn loop_to_replace(settings: &Settings, opening: &Opening) -> Result<Option<(String, Journal)>, Problem> {
    let Some(home) = find_home(&settings.root, None)? else { return Ok(None) };
    let (state, journal) = read(&home, None)?;
    if !state.status.is_open() {
        return Ok(None);
    }
    let (id, status) = (&state.id, state.status.as_str());
    if !opening.replaces_stopped || (state.status == Status::Running && state.driver == Driver::Steps) {
        let remedy = "go on with it, or a person can end it with `backpressure cancel`";
        return Err(format!("loop {id} is still open ({status}); {remedy}").into());
    }
    if let Some(agent) = missing_agent(settings).filter(|_| opening.driver == Driver::Runner) {
        return Err(format!("the agent `{agent}` cannot start: no such program; loop {id} is left as it was").into());
    }
    Ok(Some((state.id, journal)))
}

fn missing_agent(Settings { root, runner, .. }: &Settings) -> Option<&String> {
    let program = runner.agent.first()?;
    let path = if program.contains('/') { root.join(&runner.folder).join(program) } else { program.into() };
    on_path(path).is_none().then_some(program)
}
