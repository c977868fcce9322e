//! A running server, spoken to a line at a time. Every line that it prints must be JSON-RPC.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::Project;

/// It only keeps a hang from stalling the suite.
const HANG: Duration = Duration::from_secs(300);

pub struct Server {
    pub child: Child,
    lines: Receiver<String>,
}

impl Server {
    /// After the handshake.
    pub fn start(project: &Project, flags: &[&str]) -> Server {
        let mut server = Server::unopened(project, flags);
        server.ask("initialize", json!({"protocolVersion": "2025-11-25", "capabilities": {}}));
        server.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        server
    }

    pub fn unopened(project: &Project, flags: &[&str]) -> Server {
        let mut command = project.command("backpressure");
        let mut child = command.arg("mcp").args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (stdout, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
        Server { child, lines }
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.child.stdin.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    pub fn send(&mut self, message: impl ToString) {
        self.write(message.to_string() + "\n");
    }

    /// `None` once the server has ended.
    pub fn line(&self) -> Option<String> {
        let line = self.lines.recv_timeout(HANG);
        assert_ne!(line, Err(RecvTimeoutError::Timeout));
        line.ok()
    }

    #[track_caller]
    pub fn read(&self) -> Value {
        let message: Value = serde_json::from_str(&self.line().expect("a message")).unwrap();
        assert_eq!(message.get(0).unwrap_or(&message)["jsonrpc"], "2.0");
        message
    }

    /// The very next message must be the reply.
    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(request("asked", method, params));
        let reply = self.read();
        assert_eq!(reply["id"], "asked", "{reply}");
        reply
    }

    pub fn result(&mut self, tool: &str, arguments: Value) -> Value {
        self.ask("tools/call", json!({"name": tool, "arguments": arguments}))["result"].take()
    }

    /// The structured result of a call that must succeed.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let mut result = self.result(tool, arguments);
        assert_eq!(result["isError"], false, "{result}");
        assert_eq!(result["content"][0]["text"], result["structuredContent"].to_string());
        result["structuredContent"].take()
    }

    /// The text of a call that must fail.
    #[track_caller]
    pub fn refusal(&mut self, tool: &str, arguments: Value) -> String {
        let result = self.result(tool, arguments);
        assert_eq!(result["isError"], true, "{result}");
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }

    /// Starts a loop, and returns the arguments that name it.
    #[track_caller]
    pub fn open_loop(&mut self, mut arguments: Value) -> Value {
        arguments["taskId"] = json!("task");
        json!({"iterationId": self.call("iteration_start", arguments)["iterationId"]})
    }

    /// Closes stdin, and returns the lines not yet read and the exit code.
    pub fn finish(mut self) -> (Vec<String>, Option<i32>) {
        drop(self.child.stdin.take());
        (std::iter::from_fn(|| self.line()).collect(), self.child.wait().unwrap().code())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn request(id: impl Into<Value>, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id.into(), "method": method, "params": params})
}

pub fn tool_call(id: impl Into<Value>, tool: &str, arguments: &Value) -> Value {
    request(id, "tools/call", json!({"name": tool, "arguments": arguments}))
}

/// These arguments, and one more.
pub fn with(arguments: &Value, key: &str, value: impl Into<Value>) -> Value {
    let mut arguments = arguments.clone();
    arguments[key] = value.into();
    arguments
}

#[track_caller]
pub fn wait_until(is_so: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < HANG);
        std::thread::sleep(Duration::from_millis(20));
    }
}
