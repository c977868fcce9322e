//! The event loop. One thread reads stdin and one runs each call, but only this one writes, so no line is torn and
//! nothing can follow a cancellation.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use common::child::Cancel;
use common::output::{self, Output};
use common::{Exit, input, signals, text};
use serde_json::Value;

use crate::calls::{Call, Calls, Progress};
use crate::lines;
use crate::project::Project;
use crate::protocol::{Answer, Connection};
use crate::rpc::{Fault, INTERNAL_ERROR, Id, Line, Message, Params, Reply};
use crate::tools::Context;

pub const PROGRAM: &str = "backpressure mcp";
const TICK: Duration = Duration::from_millis(100);
/// How long calls may go on once stdin has ended. It lets a script pipe in a quick call and read the answer.
const LAST_CHANCE: Duration = Duration::from_secs(2);
const EVENTS_QUEUED: usize = 64;
/// What a main thread has, so that a checker can do here all that it does in a filter.
const STACK: usize = 8 * 1024 * 1024;

enum Event {
    Read(Line),
    InputEnded(Exit),
    Progressed(u64, String),
    Finished(u64, Result<Value, Fault>),
}

struct Server<'a> {
    project: &'a Project,
    budget: usize,
    events: SyncSender<Event>,
    output: Output,
    connection: Connection,
    calls: Calls,
    /// The answers so far, of each batch that waits for more.
    batches: BTreeMap<u64, Vec<Reply>>,
    /// Numbers both calls and batches.
    count: u64,
    input_ended: Option<(Instant, Exit)>,
}

/// Serves until stdin ends, stdout closes or a signal comes, and then until every child has ended.
pub fn serve(project: &Project, budget: usize) -> Exit {
    let (events, inbox) = mpsc::sync_channel(EVENTS_QUEUED);
    let sender = events.clone();
    if let Err(error) = thread::Builder::new().stack_size(STACK).spawn(move || read_stdin(&sender)) {
        output::warn(PROGRAM, &format!("cannot start a thread: {error}"));
        return Exit::Trouble;
    }
    let server = Server {
        project,
        budget,
        events,
        output: Output::new(PROGRAM),
        connection: Connection::default(),
        calls: Calls::default(),
        batches: BTreeMap::new(),
        count: 0,
        input_ended: None,
    };
    thread::scope(|scope| server.run(&inbox, scope))
}

fn read_stdin(events: &SyncSender<Event>) {
    let mut stdin = std::io::BufReader::new(input::Patient(input::stdin(PROGRAM)));
    let exit = loop {
        match lines::next(&mut stdin) {
            Ok(Some(line)) => drop(events.send(Event::Read(line))),
            Ok(None) => break Exit::Pass,
            Err(error) => {
                output::warn(PROGRAM, &format!("cannot read stdin: {error}"));
                break Exit::Trouble;
            }
        }
    };
    let _ = events.send(Event::InputEnded(exit));
}

impl<'a> Server<'a> {
    fn run<'scope>(mut self, inbox: &Receiver<Event>, scope: &'scope Scope<'scope, 'a>) -> Exit {
        loop {
            let must_stop = signals::interrupted() || self.output.is_closed();
            if must_stop || self.input_ended.is_some_and(|(at, _)| at.elapsed() > LAST_CHANCE) {
                self.calls.cancel_all();
            }
            if self.calls.is_empty() && (must_stop || self.input_ended.is_some()) {
                let exit = self.input_ended.map_or(Exit::Pass, |(_, exit)| exit);
                return self.output.finish_with(if signals::interrupted() { Exit::Trouble } else { exit });
            }
            let event = if self.calls.is_empty() { inbox.recv().ok() } else { inbox.recv_timeout(TICK).ok() };
            match event {
                Some(Event::Read(line)) if !must_stop => self.take(line),
                Some(Event::InputEnded(exit)) => self.input_ended = Some((Instant::now(), exit)),
                Some(Event::Progressed(number, message)) => {
                    self.calls.report(number, message).inspect(|notification| self.output.json(notification));
                }
                Some(Event::Finished(number, outcome)) => self.finish(number, outcome),
                Some(Event::Read(_)) | None => {}
            }
            self.start_ready_calls(scope);
            self.calls.heartbeats().for_each(|notification| self.output.json(&notification));
            let whole = self.batches.extract_if(.., |&batch, _| !self.calls.is_awaited_by(batch));
            whole.filter(|(_, replies)| !replies.is_empty()).for_each(|(_, replies)| self.output.json(&replies));
            self.output.flush();
        }
    }

    fn take(&mut self, line: Line) {
        self.count += 1;
        let (messages, batch) = match line {
            Line::One(message) => (vec![message], None),
            Line::Batch(messages) => (messages, Some(self.count)),
        };
        for message in messages {
            match message {
                Message::Request { id, method, params } => {
                    if let Some(outcome) = self.answer(&id, &method, &params, batch).transpose() {
                        self.reply(Reply::new(Some(id), outcome), batch);
                    }
                }
                Message::Notification { method, params } if method == "notifications/cancelled" => {
                    params.id_at(&["requestId"]).inspect(|id| self.calls.withdraw(id));
                }
                Message::Invalid(reply) => self.reply(reply, batch),
                Message::Notification { .. } | Message::Response => {}
            }
        }
    }

    /// `None` if the answer will come from a call.
    fn answer(&mut self, id: &Id, method: &str, params: &Params, batch: Option<u64>) -> Result<Option<Value>, Fault> {
        let (tool, arguments, era) = match self.connection.answer(method, params.read()?, self.project)? {
            Answer::Now(result) => return Ok(Some(result)),
            Answer::Call { tool, arguments, era } => (tool, Some(arguments), era),
        };
        self.count += 1;
        let progress = params.id_at(&["_meta", "progressToken"]).map(|token| Progress::new(token, tool.name));
        let (number, id, cancel) = (self.count, id.clone(), Cancel::default());
        self.calls.add(Call { number, id, era, batch, tool, arguments, cancel, is_withdrawn: false, progress })?;
        Ok(None)
    }

    fn start_ready_calls<'scope>(&mut self, scope: &'scope Scope<'scope, 'a>) {
        while let Some(call) = self.calls.next_ready() {
            let (number, tool, cancel) = (call.number, call.tool, call.cancel.clone());
            let arguments = call.arguments.take().unwrap_or_default();
            let (project, budget, events) = (self.project, self.budget, self.events.clone());
            let work = move || {
                let report = |what: &str| drop(events.send(Event::Progressed(number, text::cut(what, 200).into())));
                let context = Context { project, cancel, report: &report };
                let result = catch_unwind(AssertUnwindSafe(|| tool.call(arguments, &context, budget)));
                let crashed = |_| Fault::new(INTERNAL_ERROR, format!("{} crashed; see the server's stderr", tool.name));
                let _ = events.send(Event::Finished(number, result.map_err(crashed)));
            };
            if let Err(error) = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work) {
                self.finish(number, Err(Fault::new(INTERNAL_ERROR, format!("cannot start a thread: {error}"))));
            }
        }
    }

    fn finish(&mut self, number: u64, outcome: Result<Value, Fault>) {
        if let Some(Call { id, era, batch, is_withdrawn: false, .. }) = self.calls.remove(number) {
            self.reply(Reply::new(Some(id), outcome.map(|result| era.finish(result))), batch);
        }
    }

    fn reply(&mut self, reply: Reply, batch: Option<u64>) {
        match batch {
            Some(batch) => self.batches.entry(batch).or_default().push(reply),
            None => self.output.json(&reply),
        }
    }
}
