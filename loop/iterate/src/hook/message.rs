//! The agent's latest message, which alone counts for a promise. Each host hands it over in its own way, and two of
//! them mix it with older ones. Where it is in doubt there is none: that costs a turn, and an old promise a false pass.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use common::{clock, hash, input, state};
use serde_json::json;

use super::host::Host;
use super::payload::{Fields, Payload};
use crate::engine::Loop;
use crate::problem::Problem;
use crate::promise;

/// The note that says how much of Gemini's running text has been judged.
const JUDGED: &str = "hook.judged";
/// How long a message that comes by another way than the stop may be behind it.
const LAG: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(50);
const TRANSCRIPT_TAIL: u64 = 4 * 1024 * 1024;

/// Takes the message, so that no later stop is given it again. `since` is when the loop last changed.
pub fn take(payload: &Payload, open: &mut Loop, since: u64) -> Result<String, Problem> {
    let fields = &payload.fields;
    let patience = if open.state().promises.is_empty() { Duration::ZERO } else { LAG };
    let message = match (payload.host, fields.text("last_assistant_message")) {
        (_, Some(message)) => Some(message),
        (Host::Codex, None) => None,
        (Host::Claude, None) => {
            fields.text("transcript_path").and_then(|path| within(patience, || from_transcript(path.as_ref(), since)))
        }
        (Host::Gemini, None) => Some(take_unjudged(fields, open)?),
        (Host::Cursor, None) => {
            let message = within(patience, || kept(payload, &open.folder()));
            let _ = fs::remove_file(kept_file(payload, &open.folder()));
            message
        }
    };
    Ok(message.unwrap_or_default())
}

/// Keeps Cursor's text for its stop. It goes beside the journal, since only a stop may claim the loop.
pub fn keep(payload: &Payload, loop_folder: &Path) -> Result<(), String> {
    let (fields, file) = (&payload.fields, kept_file(payload, loop_folder));
    let kept = json!({ "generation_id": fields.text("generation_id"), "text": fields.text("text") });
    state::write_atomically(&file, kept.to_string().as_bytes())
        .map_err(|error| format!("cannot write {}: {error}", file.display()))
}

/// The text that `keep` has for this stop. One from a turn that was aborted is of another generation.
pub fn kept(payload: &Payload, loop_folder: &Path) -> Option<String> {
    let kept = Fields::parse(&input::read_text(&kept_file(payload, loop_folder)).ok()?).ok()?;
    let generations = kept.text("generation_id").zip(payload.fields.text("generation_id"));
    kept.text("text").filter(|_| generations.is_none_or(|(theirs, ours)| theirs == ours))
}

fn kept_file(payload: &Payload, loop_folder: &Path) -> PathBuf {
    loop_folder.join(format!("said-{}.json", hash::hex(hash::of_parts([&payload.conversation]))))
}

fn within(patience: Duration, look: impl Fn() -> Option<String>) -> Option<String> {
    let started = Instant::now();
    loop {
        match look() {
            None if started.elapsed() < patience => std::thread::sleep(POLL),
            found => return found,
        }
    }
}

/// Gemini joins all that the agent has said since the user's prompt, through every retry.
fn take_unjudged(fields: &Fields, open: &mut Loop) -> Result<String, Problem> {
    let (prompt, all) = (fields.text("prompt").unwrap_or_default(), fields.text("prompt_response").unwrap_or_default());
    let digest = |text: &str| hash::hex(hash::of_parts([text]));
    let unjudged = || {
        let judged = open.state().notes.get(JUDGED)?;
        let [length, text, of_prompt] = judged.split(' ').collect::<Vec<_>>()[..] else { return None };
        let (before, after) = all.split_at_checked(length.parse().ok()?)?;
        // Some versions never set `stop_hook_active`.
        let is_retry = fields.is_true("stop_hook_active") || of_prompt == digest(&prompt);
        (is_retry && digest(before) == text).then_some(after)
    };
    let message = without_early_promises(unjudged().unwrap_or(&all));
    open.note(JUDGED, &format!("{} {} {}", all.len(), digest(&all), digest(&prompt)))?;
    Ok(message)
}

/// Nothing marks where one message of a turn ends, so only the last line is surely of the latest.
fn without_early_promises(text: &str) -> String {
    let (earlier, last) = text.trim().rsplit_once('\n').unwrap_or(("", text.trim()));
    let says_done = |line: &&str| {
        let declared = promise::find(line, "");
        !declared.promises.is_empty() && declared.way_out().is_none()
    };
    earlier.lines().filter(|line| !says_done(line)).chain([last]).collect::<Vec<_>>().join("\n")
}

/// The transcript may lag, so its last message counts only if it was written after the loop's last step.
fn from_transcript(path: &Path, since: u64) -> Option<String> {
    let size = path.metadata().ok().filter(fs::Metadata::is_file)?.len();
    let (mut file, mut tail) = (File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(size.saturating_sub(TRANSCRIPT_TAIL))).ok()?;
    file.read_to_end(&mut tail).ok()?;
    for line in input::decode(&tail).lines().rev().filter(|line| !line.trim().is_empty()) {
        // A line that is still being written may be the latest message.
        let entry = Fields::parse(line).ok()?;
        match entry.text("type").as_deref().filter(|_| !entry.is_true("isSidechain")) {
            Some("assistant") => return final_text(&entry).filter(|_| is_later(&entry, since)),
            Some("user") => return None,
            _ => {}
        }
    }
    None
}

fn is_later(entry: &Fields, since: u64) -> bool {
    let time = entry.text("timestamp").filter(|time| time.ends_with('Z'));
    // Within one second, `.250Z` sorts before `Z`, and so is not later.
    time.is_some_and(|time| time > clock::timestamp(since))
}

/// The text of a message after which no tool is called.
fn final_text(entry: &Fields) -> Option<String> {
    let message = entry.object("message");
    let blocks: Vec<Fields> =
        message.list("content").into_iter().filter_map(|block| Fields::parse(block).ok()).collect();
    let kinds = blocks.iter().filter_map(|block| block.text("type"));
    let calls_a_tool = kinds.chain(message.text("stop_reason")).any(|kind| kind == "tool_use");
    let texts: Vec<String> =
        blocks.iter().filter_map(|block| block.text("text")).chain(message.text("content")).collect();
    (!calls_a_tool && !texts.is_empty()).then(|| texts.join("\n"))
}
