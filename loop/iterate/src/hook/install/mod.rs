//! `backpressure hook install`: puts the hook into a host's project settings, and takes it out again.

mod document;
mod entries;
mod limit;

use std::fs;
use std::io::{ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use common::cli::Args;
use common::output::{self, Output};
use common::{Exit, clock, hash, input, paths, state, text};
use gate_git::Repo;
use rebank_core::files::on_path;

use super::host::{Host, PROGRAM};
use crate::config::Config;
use crate::journal::Home;
use document::Document;
pub use limit::longest_stop;

/// A host's settings in one project.
struct Site {
    host: Host,
    root: PathBuf,
    file: PathBuf,
    shown: String,
}

pub fn run(args: Result<Args, String>) -> Exit {
    let mut output = Output::new(PROGRAM);
    match args.and_then(|args| carry_out(&args, &paths::current_dir())) {
        Ok(report) => {
            output.text(&report);
            output.finish()
        }
        Err(problem) => {
            output::say(&format!("{PROGRAM}: {problem}"));
            Exit::Trouble
        }
    }
}

fn carry_out(args: &Args, here: &Path) -> Result<String, String> {
    let hosts = "claude, codex, gemini or cursor";
    let [verb, name] = &args.paths()[..] else { return Err(format!("name one host: {hosts}")) };
    let host = Host::ALL.into_iter().find(|host| name.as_os_str() == host.name());
    let host = host.ok_or_else(|| format!("unknown host '{}'; name {hosts}", name.display()))?;
    let root = project_root(here)?;
    let file = root.join(settings_file(host));
    let site = Site { host, shown: paths::shown(here, &file), root, file };
    if args.has("undo") || verb.as_os_str() == "uninstall" { site.uninstall() } else { site.install() }
}

/// The folder of `backpressure.json`, or else the top of the repository.
fn project_root(here: &Path) -> Result<PathBuf, String> {
    let top = Repo::find(here)?.map(|repo| repo.root().to_owned());
    let within = |folder: &&Path| top.as_ref().is_none_or(|top| folder.starts_with(top));
    let configured = here.ancestors().take_while(within).find(|folder| folder.join(crate::config::FILE_NAME).exists());
    Ok(configured.map(Path::to_owned).or(top).unwrap_or_else(|| here.to_owned()))
}

fn settings_file(host: Host) -> &'static str {
    match host {
        Host::Claude => ".claude/settings.json",
        Host::Codex => ".codex/hooks.json",
        Host::Gemini => ".gemini/settings.json",
        Host::Cursor => ".cursor/hooks.json",
    }
}

impl Site {
    fn install(&self) -> Result<String, String> {
        let (host, limit) = (self.host, limit::for_project(&Config::find(&self.root)?));
        let full_path = std::env::current_exe().ok().filter(|_| on_path(PROGRAM).is_none());
        let program = full_path.as_ref().map_or(PROGRAM.to_owned(), |path| text::shell_words([path.to_string_lossy()]));
        let entries = entries::of(host, &program, limit);
        let merged_into = |text: &str| {
            let mut document = parse(text, host)?;
            entries::add(&mut document, host, &entries).map(|()| document)
        };
        let original = self.read()?;
        let merged = merged_into(original.as_deref().unwrap_or_default()).map_err(|why| {
            let by_hand = merged_into("").map(|ours| ours.text().trim_end().to_owned()).unwrap_or_default();
            format!("{}. Mend that, or merge this into it by hand:\n{by_hand}", self.left_alone(&why))
        })?;
        let is_news = original.as_deref() != Some(merged.text());
        if is_news {
            if !parse(original.as_deref().unwrap_or_default(), host).is_ok_and(|before| entries::runs_us(&before)) {
                self.keep_original(original.as_deref(), &merged)?;
            }
            self.write(merged.text())?;
        }
        let mut duties = duties(host, &merged);
        duties.extend(full_path.map(|_| "Put backpressure on PATH before you share this file: it names a full path."));
        Ok(self.report(is_news, limit, &duties))
    }

    fn uninstall(&self) -> Result<String, String> {
        let (shown, present) = (&self.shown, self.read()?.unwrap_or_default());
        let mut document = parse(&present, self.host).map_err(|why| self.left_alone(&why))?;
        let before = document.text().to_owned();
        entries::remove(&mut document);
        let by_hand = "\nA command of your own there still runs it; remove that by hand.";
        let by_hand = if entries::runs_us(&document) { by_hand } else { "" };
        if document.text() == before {
            return Ok(format!("{shown} has no hook that `hook install` put there.{by_hand}"));
        }
        let receipt = self.receipt(&document)?;
        match fs::read_to_string(&receipt) {
            Ok(original) => self.write(&original)?,
            Err(_) if document.text() == entries::blank(self.host) && !self.file.is_symlink() => {
                fs::remove_file(&self.file).map_err(|error| format!("cannot remove {shown}: {error}"))?;
                // This fails unless the folder held nothing else.
                let _ = self.file.parent().map(fs::remove_dir);
            }
            Err(_) => self.write(document.text())?,
        }
        let _ = fs::remove_file(receipt);
        Ok(format!("Removed the hook from {shown}.{by_hand}"))
    }

    /// An empty list, object or file that was there before looks just like one that we made. Where removing our entries
    /// would not give the original back, it is kept, under a name made from what removing them does give.
    fn keep_original(&self, original: Option<&str>, merged: &Document) -> Result<(), String> {
        let mut stripped = parse(merged.text(), self.host)?;
        entries::remove(&mut stripped);
        let is_lost = |original: &&str| *original != stripped.text() || *original == entries::blank(self.host);
        let Some(original) = original.filter(is_lost) else {
            let _ = self.receipt(&stripped).map(fs::remove_file);
            return Ok(());
        };
        let receipt = self.receipt(&stripped)?;
        let write = || {
            receipt.parent().map_or(Ok(()), fs::create_dir_all)?;
            // Settings may hold keys.
            let mut file = fs::File::options().write(true).create(true).truncate(true).mode(0o600).open(&receipt)?;
            file.write_all(original.as_bytes())
        };
        write().map_err(|error| format!("cannot write {}: {error}", receipt.display()))
    }

    fn receipt(&self, stripped: &Document) -> Result<PathBuf, String> {
        let digest = hash::of_parts([self.file.as_os_str().as_encoded_bytes(), stripped.text().as_bytes()]);
        Ok(Home::of(&self.root)?.file(&format!("before-hook-{}.json", hash::hex(digest))))
    }

    /// The text as it is, with its BOM and line ends. `None` if there is no file.
    fn read(&self) -> Result<Option<String>, String> {
        match fs::read_to_string(&self.file) {
            Ok(text) => Ok(Some(text)),
            Err(error) if error.kind() == ErrorKind::NotFound && !self.file.is_symlink() => Ok(None),
            Err(error) if error.kind() == ErrorKind::InvalidData => Err(self.left_alone("it is not saved as UTF-8")),
            Err(error) => Err(input::cannot_read(Path::new(&self.shown), &error)),
        }
    }

    fn write(&self, text: &str) -> Result<(), String> {
        let folder = self.file.parent().map_or(Ok(()), fs::create_dir_all);
        let written = folder.and_then(|()| state::write_atomically(&self.file, text.as_bytes()));
        written.map_err(|error| format!("cannot write {}: {error}", self.shown))
    }

    fn left_alone(&self, why: &str) -> String {
        format!("{} is left as it was: {why}", self.shown)
    }

    fn report(&self, is_news: bool, limit: Duration, duties: &[&str]) -> String {
        let outcome = if is_news { "Installed the hook in" } else { "The hook is already in" };
        let duties: String = duties.iter().map(|duty| format!("\n- {duty}")).collect();
        format!(
            "{outcome} {}. A stop may take up to {}.\n\nLeft for you to do:{duties}\n\
            - Open a loop with `backpressure start`. Without one, the hook only checks the syntax of edits.\n\
            - Run this command again if you add gates or lengthen their time-outs.",
            self.shown,
            clock::show_duration(limit)
        )
    }
}

fn parse(text: &str, host: Host) -> Result<Document, String> {
    let text = if text.trim_start_matches('\u{feff}').trim().is_empty() { entries::blank(host) } else { text };
    Document::parse(text).map_err(|error| {
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let is_comment = line.as_bytes().get(error.column().saturating_sub(1)) == Some(&b'/');
        if is_comment {
            format!("it has a comment at line {}, and only plain JSON can be changed safely", error.line())
        } else {
            format!("it is not JSON ({error})")
        }
    })
}

fn duties(host: Host, settings: &Document) -> Vec<&'static str> {
    let mut duties = match host {
        Host::Claude => vec![
            "Restart Claude Code in this project, trust the folder, and see that /hooks lists the hook.",
            "Raise its cap: it overrides a hook after 8 blocks in a row, unless CLAUDE_CODE_STOP_HOOK_BLOCK_CAP=0 is set.",
        ],
        Host::Codex => vec!["Trust the hook in Codex's /hooks, now and after each change. Until then it is skipped."],
        Host::Gemini => {
            vec!["Restart Gemini CLI in this project, trust the folder, and see that /hooks lists the hook."]
        }
        Host::Cursor => vec![
            "Trust this workspace in Cursor.",
            "Give the loop an --on-escalate command: Cursor shows the hook's messages only in its Hooks log.",
        ],
    };
    if settings.at(&["disableAllHooks"]).is_some_and(|switch| settings.value(&switch) == true) {
        duties.push("Take \"disableAllHooks\" out of that file: it turns this hook off too.");
    }
    duties
}
