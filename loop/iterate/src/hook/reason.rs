//! What a blocked agent is told, within the hosts' limit on size.

use common::text;

use super::host::LONGEST_TEXT;
use crate::engine::Loop;

/// The feedback, and before it the phase's task if `with_task`. If they do not fit, a file has them whole.
pub fn text(open: &Loop, with_task: bool) -> Result<String, String> {
    let feedback = open.feedback();
    let task = Some(open.state().current_phase().prompt.as_str()).filter(|task| with_task && !task.is_empty());
    let whole = text::printable(&task.map_or(feedback.clone(), |_| open.prompt())).into_owned();
    if whole.len() <= LONGEST_TEXT {
        return Ok(whole);
    }
    let file = open.folder().join(format!("{}.prompt.txt", open.state().iteration));
    std::fs::write(&file, &whole).map_err(|error| format!("cannot write {}: {error}", file.display()))?;
    let pointer = format!("This message is cut short. First read all of it in {}", file.display());
    // The last paragraph says how to finish.
    let (findings, ending) = feedback.rsplit_once("\n\n").unwrap_or((&feedback, ""));
    let room = LONGEST_TEXT.saturating_sub(pointer.len() + ending.len() + "\n\n".len() * 3);
    let findings = text::cut(findings, room);
    let task = task.map(|task| text::cut(&text::printable(task), room.saturating_sub(findings.len())).into_owned());
    let parts = [Some(pointer.as_str()), task.as_deref(), Some(&findings), Some(ending)];
    Ok(parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n"))
}
