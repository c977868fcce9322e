//! `--on-escalate` and `--on-done`. The journal has the news already, so a failure here is only reported.

use std::process::Command;
use std::time::Duration;

use common::child::{self, Job};
use common::{input, output, text};

use super::open_loop::Loop;
use super::own_agent::FOR_HUMAN;
use super::review;
use crate::report::morning;

const LIMIT: Duration = Duration::from_secs(60);

impl Loop {
    pub(super) fn call_a_human(&self) {
        let (handover, file) = (self.handover_in_private(), self.folder().join("handover.txt"));
        if let Err(error) = std::fs::write(&file, &handover) {
            output::warn("backpressure", &format!("cannot write {}: {error}", file.display()));
        }
        let Some(script) = &self.state.settings.runner.on_escalate else { return };
        let mut command = child::shell(script);
        command.env("BACKPRESSURE_HANDOVER", &file);
        self.tell("--on-escalate", command, &handover);
    }

    pub(super) fn announce_the_end(&self) {
        let Some(script) = &self.state.settings.night.on_done else { return };
        let report = review::facts(&self.state, &self.folder(), false).map(|facts| morning::TEXT(&facts));
        self.tell(
            "--on-done",
            child::shell(script),
            &report.unwrap_or_else(|why| format!("There is no report: {why}\n")),
        );
    }

    fn tell(&self, flag: &str, mut command: Command, news: &str) {
        command.current_dir(&self.state.settings.root).env(FOR_HUMAN, &self.state.id);
        command.env("BACKPRESSURE_REASON", &*text::one_line(self.state.reason.as_deref().unwrap_or_default()));
        let job = Job { input: news.as_bytes(), merge_streams: true, ..Job::new(command, LIMIT) };
        match job.run(|_, bytes| output::say(input::decode(bytes).trim_end())) {
            Ok(ending) if ending.succeeded() => {}
            Ok(ending) => output::warn("backpressure", &format!("the {flag} command {ending}")),
            Err(error) => output::warn("backpressure", &format!("cannot run the {flag} command: {error}")),
        }
    }
}
