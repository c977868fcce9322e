//! The agent's latest message, which alone counts for a promise. Each host hands it over in its own way, and two of
//! them mix it with older ones. Where it is in doubt there is none: that costs a turn, and an old promise a false pass.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use common::{hash, input, state};
use serde_json::json;

use super::host::Host;
use super::payload::{Fields, Payload};
use super::transcript;
use crate::engine::Loop;
use crate::problem::Problem;
use crate::said;

/// The note that says how much of Gemini's running text has been judged.
const JUDGED: &str = "hook.judged";
/// How long a message that comes by another way than the stop may be behind it.
const LAG: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(50);

/// Takes the message, so that no later stop is given it again. `since` is when the loop last changed.
pub fn take(payload: &Payload, open: &mut Loop, since: u64) -> Result<String, Problem> {
    let fields = &payload.fields;
    let patience = if open.state().promises.is_empty() { Duration::ZERO } else { LAG };
    let message = match (payload.host, fields.text("last_assistant_message")) {
        (_, Some(message)) => Some(message),
        (Host::Codex, None) => None,
        (Host::Claude, None) if fields.text("transcript_path").is_none() => None,
        (Host::Claude, None) => within(patience, || transcript::last_message(&transcript_of(payload)?, since)),
        (Host::Gemini, None) => {
            let (message, judged) = unjudged(fields, open.state().notes.get(JUDGED));
            open.note(JUDGED, &judged)?;
            Some(message)
        }
        (Host::Cursor, None) => {
            let message = within(patience, || kept(payload, &open.folder()));
            let _ = fs::remove_file(kept_file(payload, &open.folder()));
            message
        }
    };
    Ok(message.unwrap_or_default())
}

/// Whether no message of this agent can ever be read. Copilot runs Claude's hooks unasked, and sends no text.
pub fn is_out_of_reach(payload: &Payload) -> bool {
    payload.is_copilots_stop() && !transcript_of(payload).is_some_and(|it| transcript::is_copilots(&it))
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

/// Gemini joins all that the agent has said since the user's prompt, through every retry. Gives its latest message, and
/// the note that says how much has then been judged; `judged` is the last such note.
pub fn unjudged(fields: &Fields, judged: Option<&String>) -> (String, String) {
    let (prompt, all) = (fields.text("prompt").unwrap_or_default(), fields.text("prompt_response").unwrap_or_default());
    let digest = |text: &str| hash::hex(hash::of_parts([text]));
    let gained = || {
        let [length, text, of_prompt] = judged?.split(' ').collect::<Vec<_>>()[..] else { return None };
        let (before, after) = all.split_at_checked(length.parse().ok()?)?;
        // Some versions never set `stop_hook_active`.
        let is_retry = fields.is_true("stop_hook_active") || of_prompt == digest(&prompt);
        (is_retry && digest(before) == text).then_some(after)
    };
    let message = said::without_early_promises(gained().unwrap_or(&all));
    (message, format!("{} {} {}", all.len(), digest(&all), digest(&prompt)))
}

fn transcript_of(payload: &Payload) -> Option<String> {
    transcript::tail(payload.fields.text("transcript_path")?.as_ref())
}
