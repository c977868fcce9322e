//! Where a work tree's loops are kept: under its git directory, which `git clean` spares, or else under the user's
//! state directory. Each loop is a folder named by its id, which starts with its number.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use common::hash;
use common::random::Random;
use gate_git::Repo;

pub const FILE_NAME: &str = "journal.jsonl";
/// What `cancel` renames a journal to when it cannot be read.
pub const SET_ASIDE: &str = "journal.damaged";
/// Long enough to outlast a `status`, and short enough that a second runner is refused at once.
const LOCK_PATIENCE: Duration = Duration::from_millis(1500);

#[derive(Clone, Debug)]
pub struct Home {
    folder: PathBuf,
    pub repo: Option<Repo>,
}

/// The sole right to change a work tree's loops. The system takes it back when its holder dies.
pub struct Lock(#[expect(dead_code, reason = "held for its lock")] File);

impl Home {
    /// The home of the loops that `folder` belongs to, if there have been any.
    pub fn find(folder: &Path) -> Result<Option<Home>, String> {
        let repo = Repo::find(folder)?;
        // A loop that began outside git stays there, even if the agent has since run `git init`.
        let within = |above: &&Path| repo.as_ref().is_none_or(|repo| above.starts_with(repo.root()));
        let outside_git = folder.ancestors().take_while(within).filter_map(|above| Home::outside_git(above).ok());
        Ok(repo
            .clone()
            .map(|repo| Home::in_git(repo, false))
            .transpose()?
            .into_iter()
            .chain(outside_git)
            .find(|home| home.newest().is_some()))
    }

    /// The home of a new loop in the project at `root`.
    pub fn of(root: &Path) -> Result<Home, String> {
        Repo::find(root)?.map_or_else(|| Home::outside_git(root), |repo| Home::in_git(repo, true))
    }

    /// The oldest first. Only those that have a journal.
    pub fn ids(&self) -> Vec<String> {
        let mut ids = self.folders();
        ids.retain(|id| self.loop_folder(id).join(FILE_NAME).exists());
        ids
    }

    /// The loop that a command means if it names none. One that has lost its journal still hides those before it.
    pub fn latest(&self) -> Option<String> {
        self.newest().filter(|id| self.loop_folder(id).join(FILE_NAME).exists())
    }

    /// Whether a loop is at work here, or has been since this many seconds after 1970.
    pub fn was_used_since(&self, time: u64) -> bool {
        let journal = self.latest().and_then(|id| self.loop_folder(&id).join(FILE_NAME).metadata().ok());
        self.is_busy() || journal.is_some_and(|journal| journal.mtime().unsigned_abs() >= time)
    }

    /// Whether `id` names a folder here, with a journal or without.
    pub fn has_folder(&self, id: &str) -> bool {
        self.folders().iter().any(|known| known == id)
    }

    /// Private refs are shared between worktrees, so the number alone would not do.
    pub fn next_id(&self) -> String {
        let number = self.folders().last().map_or(0, |id| number_of(id)).saturating_add(1);
        format!("{number}-{}", &hash::hex(Random::from_entropy().next_u64())[..6])
    }

    pub fn loop_folder(&self, id: &str) -> PathBuf {
        self.folder.join("loops").join(id)
    }

    /// A file of the work tree's that belongs to no one loop.
    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn lock(&self) -> Result<Lock, String> {
        self.lock_within(LOCK_PATIENCE)
    }

    pub fn lock_within(&self, patience: Duration) -> Result<Lock, String> {
        let path = self.folder.join("lock");
        let cannot_lock = |error: std::io::Error| format!("cannot lock {}: {error}", path.display());
        fs::create_dir_all(&self.folder).map_err(cannot_lock)?;
        let file = File::options().create(true).append(true).open(&path).map_err(cannot_lock)?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => {
                    // Only `holder` reads it, so the lock stands without.
                    let _ = file.set_len(0).and_then(|()| write!(&file, "{}", std::process::id()));
                    return Ok(Lock(file));
                }
                Err(TryLockError::Error(error)) => return Err(cannot_lock(error)),
                Err(TryLockError::WouldBlock) if started.elapsed() < patience => {
                    std::thread::sleep(Duration::from_millis(20));
                }
                Err(TryLockError::WouldBlock) => {
                    return Err("another backpressure is already running in this work tree; wait for it, end it with \
                        `backpressure cancel`, or use a separate `git worktree`"
                        .to_owned());
                }
            }
        }
    }

    pub fn is_busy(&self) -> bool {
        let lock = File::open(self.folder.join("lock"));
        lock.is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// The process that has the lock.
    pub fn holder(&self) -> Option<u32> {
        fs::read_to_string(self.folder.join("lock")).ok().filter(|_| self.is_busy())?.parse().ok()
    }

    /// Loops that began beside a read-only git directory stay there, and those that began in it are never shed.
    fn in_git(repo: Repo, is_for_writing: bool) -> Result<Home, String> {
        let own = Home { folder: repo.git_dir().join("backpressure"), repo: Some(repo.clone()) };
        let is_needed = |beside: &Home| !beside.folders().is_empty() || (is_for_writing && repo.is_read_only());
        match Home::outside_git(repo.git_dir()).ok().filter(|beside| own.folders().is_empty() && is_needed(beside)) {
            Some(Home { folder, .. }) => Ok(Home { repo: Some(repo.writing_to(&folder.join("git"))?), folder }),
            None => Ok(own),
        }
    }

    fn outside_git(root: &Path) -> Result<Home, String> {
        let absolute = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let state = absolute("XDG_STATE_HOME").or_else(|| Some(absolute("HOME")?.join(".local/state")));
        let state = state.ok_or("outside a git repository, the loop needs HOME or XDG_STATE_HOME for its journal")?;
        let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        let name = hash::hex(hash::of_parts([root.as_os_str().as_encoded_bytes()]));
        Ok(Home { folder: state.join("backpressure").join(name), repo: None })
    }

    /// A folder with no trace of a loop is a start that was cut short.
    fn newest(&self) -> Option<String> {
        let traces = [FILE_NAME, SET_ASIDE, "0.checks.log"];
        self.folders().into_iter().rfind(|id| traces.iter().any(|name| self.loop_folder(id).join(name).exists()))
    }

    fn folders(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.join("loops")).into_iter().flatten().flatten();
        let mut ids: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        ids.sort_by_key(|id| (number_of(id), id.clone()));
        ids
    }
}

fn number_of(id: &str) -> u32 {
    rebank_core::leading_number(id).map_or(0, |(number, _)| number)
}
