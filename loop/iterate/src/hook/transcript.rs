//! The agent's latest message in a host's transcript: Claude Code's, or Copilot's log of events.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use common::{clock, input};

use super::payload::Fields;

const TAIL: u64 = 4 * 1024 * 1024;

pub fn tail(path: &Path) -> Option<String> {
    let size = path.metadata().ok().filter(fs::Metadata::is_file)?.len();
    let (mut file, mut tail) = (File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(size.saturating_sub(TAIL))).ok()?;
    file.read_to_end(&mut tail).ok()?;
    Some(input::decode(&tail))
}

/// The transcript may lag, so its last message counts only if it was written after `since`, the loop's last step.
pub fn last_message(transcript: &str, since: u64) -> Option<String> {
    for line in transcript.lines().rev().filter(|line| !line.trim().is_empty()) {
        // A line that is still being written may be the latest message.
        let entry = Fields::parse(line).ok()?;
        let message = match entry.text("type").as_deref().filter(|_| !is_subagents(&entry)) {
            Some("assistant") => claudes_text(&entry.object("message")),
            Some("assistant.message") => copilots_text(&entry.object("data")),
            Some("user" | "user.message" | "tool.execution_start") => None,
            _ => continue,
        };
        return message.filter(|_| is_later(&entry, since));
    }
    None
}

/// Whether it is a log of Copilot's events, in which a message can be found.
pub fn is_copilots(transcript: &str) -> bool {
    let kind = |line| Fields::parse(line).ok()?.text("type");
    transcript.lines().rev().filter_map(kind).any(|kind| kind == "user.message" || kind == "assistant.message")
}

fn is_subagents(entry: &Fields) -> bool {
    let parents = [entry.text("agentId"), entry.object("data").text("parentToolCallId")];
    entry.is_true("isSidechain") || parents.iter().any(Option::is_some)
}

fn is_later(entry: &Fields, since: u64) -> bool {
    let time = entry.text("timestamp").filter(|time| time.ends_with('Z'));
    // Within one second, `.250Z` sorts before `Z`, and so is not later.
    time.is_some_and(|time| time > clock::timestamp(since))
}

/// The text of a message after which no tool is called.
fn claudes_text(message: &Fields) -> Option<String> {
    let blocks: Vec<Fields> =
        message.list("content").into_iter().filter_map(|block| Fields::parse(block).ok()).collect();
    let kinds = blocks.iter().filter_map(|block| block.text("type"));
    let calls_a_tool = kinds.chain(message.text("stop_reason")).any(|kind| kind == "tool_use");
    let texts: Vec<String> =
        blocks.iter().filter_map(|block| block.text("text")).chain(message.text("content")).collect();
    (!calls_a_tool && !texts.is_empty()).then(|| texts.join("\n"))
}

fn copilots_text(data: &Fields) -> Option<String> {
    data.text("content").filter(|_| data.list("toolRequests").is_empty())
}
