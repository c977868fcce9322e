//! The tool calls that have not ended: which may start, and where each one's answer goes. Nothing here does any I/O.

use std::time::{Duration, Instant};

use common::child::Cancel;
use serde::Serialize;
use serde_json::Value;

use crate::protocol::Era;
use crate::rpc::{Fault, INTERNAL_ERROR, INVALID_REQUEST, Id, Notification};
use crate::tools::Tool;

const MAX_RUNNING: usize = 4;
const MAX_WAITING: usize = 1000;
/// Far below the minute after which clients give up on a silent call.
const HEARTBEAT: Duration = Duration::from_secs(2);

/// In the order that they came.
#[derive(Default)]
pub struct Calls(Vec<Call>);

pub struct Call {
    /// Ours, since a client may use an id again once it has cancelled it.
    pub number: u64,
    pub id: Id,
    pub era: Era,
    /// The batch that waits for its answer.
    pub batch: Option<u64>,
    pub tool: &'static Tool,
    /// `None` once it has started.
    pub arguments: Option<Value>,
    pub cancel: Cancel,
    /// The client cancelled it, and must hear no more of it.
    pub is_withdrawn: bool,
    pub progress: Option<Progress>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    progress_token: Id,
    /// Counts the notifications: how long a rule will take is not known.
    progress: u64,
    message: String,
    #[serde(skip)]
    last_sent: Instant,
}

impl Calls {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, call: Call) -> Result<(), Fault> {
        if self.0.iter().any(|other| !other.is_withdrawn && other.id == call.id) {
            return Err(Fault::new(INVALID_REQUEST, "a call with this id has not been answered yet"));
        }
        if self.0.len() >= MAX_WAITING {
            return Err(Fault::new(INTERNAL_ERROR, format!("{MAX_WAITING} calls are waiting; try again later")));
        }
        self.0.push(call);
        Ok(())
    }

    /// The next call that may start. The loop's steps run one at a time, in order.
    pub fn next_ready(&mut self) -> Option<&mut Call> {
        let running = self.0.iter().filter(|call| call.arguments.is_none()).count();
        let first_step = self.0.iter().find(|call| call.tool.is_step()).map(|call| call.number);
        let has_its_turn = |call: &Call| !call.tool.is_step() || Some(call.number) == first_step;
        self.0.iter_mut().find(|call| running < MAX_RUNNING && call.arguments.is_some() && has_its_turn(call))
    }

    /// A call that is running stays until its child has ended, so that the next step finds the loop unlocked.
    pub fn withdraw(&mut self, id: &Id) {
        for call in self.0.iter_mut().filter(|call| call.id == *id) {
            call.cancel.cancel();
            (call.is_withdrawn, call.progress) = (true, None);
        }
        self.0.retain(|call| !call.is_withdrawn || call.arguments.is_none());
    }

    pub fn cancel_all(&self) {
        self.0.iter().for_each(|call| call.cancel.cancel());
    }

    pub fn remove(&mut self, number: u64) -> Option<Call> {
        self.0.iter().position(|call| call.number == number).map(|at| self.0.remove(at))
    }

    pub fn is_awaited_by(&self, batch: u64) -> bool {
        self.0.iter().any(|call| call.batch == Some(batch) && !call.is_withdrawn)
    }

    /// The notification that a call has come to something new, if its client asked for those.
    pub fn report(&mut self, number: u64, message: String) -> Option<Notification<&Progress>> {
        let progress = self.0.iter_mut().find(|call| call.number == number)?.progress.as_mut()?;
        progress.message = message;
        Some(progress.advance())
    }

    /// A notification for each call that has been quiet for a while.
    pub fn heartbeats(&mut self) -> impl Iterator<Item = Notification<&Progress>> {
        let watched = self.0.iter_mut().filter_map(|call| call.progress.as_mut());
        watched.filter(|progress| progress.last_sent.elapsed() >= HEARTBEAT).map(Progress::advance)
    }
}

impl Progress {
    pub fn new(progress_token: Id, message: &str) -> Progress {
        Progress { progress_token, progress: 0, message: message.to_owned(), last_sent: Instant::now() }
    }

    fn advance(&mut self) -> Notification<&Progress> {
        (self.progress, self.last_sent) = (self.progress + 1, Instant::now());
        Notification::new("notifications/progress", self)
    }
}
