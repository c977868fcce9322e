//! The agent wants to stop. That is one turn of the open loop, if the loop is this conversation's.

use std::time::{Duration, Instant};

use common::{Severity, signals, text};
use serde::{Deserialize, Serialize};

use super::host::{Host, Reply};
use super::payload::Payload;
use super::{install, message, reason};
use crate::engine::own_agent::INSIDE_RUN;
use crate::engine::{Loop, Standing};
use crate::journal::Driver;
use crate::problem::Problem;
use crate::report::history;
use crate::rules::{Control, describe};
use crate::state::{CLAIM, State, Status};

/// The note that holds a `Memory`.
const MEMORY: &str = "hook.memory";
/// Cursor may find the hook in its own settings and in Claude's, the user's and the project's.
const MOST_REPEATS: u32 = 3;
/// A stop claims the loop as soon as it has the lock, so whoever holds it unclaimed for longer is something else.
const UNCLAIMED_PATIENCE: Duration = Duration::from_secs(5);

/// What one stop leaves for the next.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Memory {
    /// The conversation that was last given the task, and the phase.
    briefed: Option<(String, usize)>,
    /// Whether the last block carried the task.
    with_task: bool,
    /// How many stops have been judged.
    judged: u64,
    /// The last stop that was answered, and how often it has come again.
    answered: Option<String>,
    repeats: u32,
    /// Set while the rules run, so it stays set if the host kills us.
    is_checking: bool,
    /// The escalation that the user has been told of.
    told: Option<String>,
}

pub fn answer(payload: &Payload) -> Result<Reply, Problem> {
    let Some(standing) = find(payload)? else { return Ok(Reply::default()) };
    if let Some(why) = why_not_judged(payload, &standing.state) {
        return Ok(Reply::notice(format!("loop {} is unfinished; {why}", standing.state.id)));
    }
    let judged_before = Memory::of(&standing.state).judged;
    let Some(mut open) = lock(payload, standing)? else { return Ok(Reply::default()) };
    let _deferral = signals::defer();
    let mut memory = Memory::of(open.state());
    // A conversation cannot stop anew while its last stop is being judged: the hook is registered twice.
    let is_twin = memory.judged != judged_before;
    let reply = match open.state().status {
        Status::Running if is_twin || is_repeat(payload, &open, &memory)? => {
            memory.repeats += 1;
            Reply { block: Some(reason::text(&open, memory.with_task)?), ..Reply::default() }
        }
        Status::Running => judge(payload, &mut open, &mut memory)?,
        _ => let_go(&open, &mut memory),
    };
    memory.save(&mut open)?;
    Ok(reply)
}

/// Keeps the agent's text for the stop that follows it.
pub fn overhear(payload: &Payload) -> Result<(), Problem> {
    let running = find(payload)?.filter(|standing| standing.state.status == Status::Running);
    Ok(running.map_or(Ok(()), |standing| message::keep(payload, &standing.folder))?)
}

fn why_not_judged(payload: &Payload, state: &State) -> Option<&'static str> {
    match state.status {
        Status::Running if payload.is_paused() => Some("it is judged once the subagents have ended"),
        // Every turn would be spent in asking for it.
        Status::Running if !state.promises.is_empty() && message::is_out_of_reach(payload) => {
            Some("it needs a promise, and this host does not pass on the agent's words")
        }
        _ => None,
    }
}

/// Looks without the lock, so that a stop which is no concern of a loop passes at once and changes nothing.
fn find(payload: &Payload) -> Result<Option<Standing>, Problem> {
    if std::env::var_os(INSIDE_RUN).is_some_and(|id| !id.is_empty()) {
        return Ok(None);
    }
    let mut trouble = None;
    for folder in &payload.folders {
        match Standing::find(folder, None) {
            Ok(Some(standing)) if concerns(payload, &standing.state) => return Ok(Some(standing)),
            Ok(_) => {}
            Err(problem) => trouble = trouble.or(Some(problem)),
        }
    }
    trouble.map_or(Ok(None), Err)
}

fn concerns(payload: &Payload, state: &State) -> bool {
    let has_news = match state.status {
        Status::Running => true,
        Status::Escalated => Memory::of(state).told != Some(escalation(state)),
        Status::Done | Status::Cancelled => false,
    };
    has_news && state.driver == Driver::Steps && state.notes.get(CLAIM).is_none_or(|it| *it == payload.conversation)
}

/// Waits for another call about the same stop. `None` if by then the loop is finished or another conversation's.
fn lock(payload: &Payload, mut standing: Standing) -> Result<Option<Loop>, Problem> {
    let (started, root, id) = (Instant::now(), standing.state.settings.root.clone(), standing.state.id.clone());
    let mut was_busy = true;
    while concerns(payload, &standing.state) {
        let problem = match Loop::open(&root, Some(&id)) {
            Ok(open) => return Ok(Some(open).filter(|open| concerns(payload, open.state()))),
            Err(problem) => problem,
        };
        standing = Standing::find(&root, Some(&id))?.ok_or_else(|| problem.clone())?;
        let state = &standing.state;
        let patience =
            if state.notes.contains_key(CLAIM) { install::longest_stop(&state.settings) } else { UNCLAIMED_PATIENCE };
        // The lock may have been let go just now, but not twice running.
        if started.elapsed() > patience || !(standing.is_busy || was_busy) {
            return Err(problem);
        }
        was_busy = standing.is_busy;
    }
    Ok(None)
}

fn judge(payload: &Payload, open: &mut Loop, memory: &mut Memory) -> Result<Reply, Problem> {
    let (control, since) = (Control::default(), open.state().updated_at);
    if !open.state().notes.contains_key(CLAIM) {
        open.note(CLAIM, &payload.conversation)?;
    }
    let was_cut_short = std::mem::replace(&mut memory.is_checking, true);
    memory.save(open)?;
    let message = message::take(payload, open, since)?;
    advance(open)?;
    open.validate(&message, &control)?;
    open.settle(&control)?;
    advance(open)?;
    (memory.is_checking, memory.answered, memory.repeats) = (false, identity(payload), 0);
    memory.judged += 1;

    let state = open.state();
    if state.status != Status::Running {
        return Ok(let_go(open, memory));
    }
    let briefed = Some((payload.conversation.clone(), state.phase));
    memory.with_task = memory.briefed != briefed;
    memory.briefed = briefed;
    let notices = [was_cut_short.then(|| cut_short(payload.host)), blindness(state)];
    let notice = notices.into_iter().flatten().reduce(|first, second| format!("{first}\n{second}"));
    Ok(Reply { block: Some(reason::text(open, memory.with_task)?), context: None, notice })
}

/// Also before a validation: `resume` and `validate` leave the loop on a turn that has been judged.
fn advance(open: &mut Loop) -> Result<(), Problem> {
    let state = open.state();
    if state.status != Status::Running || !state.is_judged {
        return Ok(());
    }
    match open.next(None) {
        // At the cap, the validation has the last word: the work may be done.
        Err(Problem::NeedsHuman(_)) => Ok(()),
        advanced => advanced,
    }
}

fn let_go(open: &Loop, memory: &mut Memory) -> Reply {
    let state = open.state();
    if state.status == Status::Done {
        let turns = text::plural(state.turns_taken() as usize, "turn");
        let caveat = history::caveat(state);
        let passing = if state.tolerated() > 0 { "no error is new" } else { "every rule passes" };
        return Reply::notice(format!("loop {} is done after {turns}: {passing}{caveat}", state.id));
    }
    memory.told = Some(escalation(state));
    Reply::notice(open.handover().trim_end().to_owned())
}

/// Cursor runs Claude's hooks beside its own, perhaps one after the other. The stop then comes again, and counts once.
fn is_repeat(payload: &Payload, open: &Loop, memory: &Memory) -> Result<bool, String> {
    let is_same = memory.answered.is_some() && memory.answered == identity(payload) && memory.repeats < MOST_REPEATS;
    Ok(is_same && message::kept(payload, &open.folder()).is_none() && open.is_tree_untouched()?)
}

fn identity(payload: &Payload) -> Option<String> {
    let part = |key| payload.fields.raw(key).unwrap_or_default();
    (payload.host == Host::Cursor).then(|| [&payload.conversation, part("generation_id"), part("loop_count")].join(" "))
}

/// Tells this escalation from the loop's earlier ones.
fn escalation(state: &State) -> String {
    format!("{} {}", state.rows.len(), state.reason.as_deref().unwrap_or_default())
}

fn cut_short(host: Host) -> String {
    let remedy = format!("`backpressure hook install {}` raises it above the gates'", host.name());
    format!("the check before this one was cut short; if by the host's time-out, {remedy}")
}

fn blindness(state: &State) -> Option<String> {
    let record = state.last.as_ref()?.errors().find(|record| record.severity == Severity::FatalTool)?;
    Some(format!("a check could not run, so the work is not judged: {}", describe(record)))
}

impl Memory {
    fn of(state: &State) -> Memory {
        state.notes.get(MEMORY).and_then(|note| serde_json::from_str(note).ok()).unwrap_or_default()
    }

    fn save(&self, open: &mut Loop) -> Result<(), Problem> {
        if !open.state().status.is_open() {
            return Ok(());
        }
        open.note(MEMORY, &serde_json::to_string(self).map_err(|error| error.to_string())?)
    }
}
