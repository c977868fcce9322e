//! Cargo's own errors, and a build script that failed.
//!
//! ```text
//! error: failed to get `gone` as a dependency of package `shop v0.1.0 (/app/shop)`
//!
//! Caused by:
//!   failed to read `/app/shop/gone/Cargo.toml`
//! ```

use common::{Record, Severity};
use rebank_core::{Claim, Dialect, Line, Out};

use super::panic::Panic;
use crate::evidence::{Excerpt, placed};

const BUILD_SCRIPT: &str = "failed to run custom build command for `";

/// How cargo, rustup and a test binary start to say that they did nothing.
const REFUSALS: [&str; 39] = [
    BUILD_SCRIPT,
    "unexpected argument '",
    "invalid value '",
    "a value is required for '",
    "the argument '",
    "Unrecognized option: ",
    "no such command: ",
    "no such subcommand: ",
    "no test target named",
    "no bin target named",
    "no bench target named",
    "no example target named",
    "no library targets found",
    "no matching package",
    "none of the selected packages contain",
    "package ID specification",
    "package(s) `",
    "package `",
    "the package '",
    "the lock file ",
    "cannot update the lock file",
    "current package believes",
    "cyclic package dependency",
    "manifest path `",
    "could not find `Cargo.toml`",
    "could not compile `",
    "could not execute process",
    "could not load Cargo configuration",
    "failed to parse manifest",
    "failed to parse lock file",
    "failed to load manifest",
    "failed to get `",
    "failed to select a version",
    "failed to download",
    "failed to run `rustc`",
    "the compiler unexpectedly panicked",
    "toolchain '",
    "rustup could not choose",
    "'cargo-",
];

#[derive(Default)]
pub struct Cargo {
    open: Option<Refusal>,
    /// Between cargo's first word and `Finished`, an `error:` line is no program's log.
    building: bool,
}

#[derive(Default)]
struct Refusal {
    message: Excerpt,
    /// The script of one of the project's own packages.
    is_own_script: bool,
    in_cause: bool,
    in_script_output: bool,
    panic: Option<Panic>,
}

impl Dialect for Cargo {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if self.open.as_mut().is_some_and(|refusal| refusal.read(line, out)) {
            return Claim::Block;
        }
        self.finish(out);
        if (1..=4).contains(&line.indent) && line.text.as_bytes().get(12) == Some(&b' ') {
            match &line.text[line.indent.min(12)..12] {
                "Compiling" | "Checking" | "Updating" | "Downloading" => self.building = true,
                "Finished" => self.building = false,
                _ => {}
            }
        }
        let Some(words) = line.text.strip_prefix("error: ") else { return Claim::No };
        if !REFUSALS.iter().any(|start| words.starts_with(start)) {
            if self.building {
                out.note_failure(line.trimmed);
            }
            return Claim::No;
        }
        let is_own_script = words.starts_with(BUILD_SCRIPT) && words.contains(" (") && !words.contains("://");
        self.open = Some(Refusal { message: Excerpt::of(words), is_own_script, ..Refusal::default() });
        Claim::Block
    }

    fn finish(&mut self, out: &mut Out) {
        let Some(Refusal { mut message, is_own_script, panic, .. }) = self.open.take() else { return };
        let spot = panic.and_then(|panic| {
            message.push(panic.message.text());
            panic.spot
        });
        let message = message.text();
        out.emit(match is_own_script {
            true => placed(Record::new(Severity::FatalSyntax, "", message), spot),
            false => Record::tool_error(message),
        });
    }
}

impl Refusal {
    fn read(&mut self, line: &Line, out: &Out) -> bool {
        if line.text == "Caused by:" {
            self.in_cause = true;
            return true;
        }
        // Only a script's output has empty lines inside it.
        self.in_cause &= self.in_script_output || !line.is_blank();
        let text = line.text.strip_prefix("  ").filter(|_| self.in_cause && !line.opens_other_output());
        let Some(text) = text else { return line.is_blank() };
        self.in_script_output |= text.starts_with("--- std");
        self.in_cause = !text.starts_with("note: run with `RUST_BACKTRACE");
        if let Some(panic) = Panic::start(text, out) {
            self.panic = Some(panic);
        } else if let Some(process) = text.strip_prefix("process didn't exit successfully: ") {
            // Its command line is long, and holds hashes.
            self.message.push(process.rsplit_once("` ").map_or(process, |(_, how)| how));
        } else if !self.panic.as_mut().is_some_and(|panic| panic.read(text, true, out)) {
            let is_noise = line.is_blank() || text.starts_with("cargo:") || text.starts_with("--- std");
            if !is_noise {
                self.message.push(text);
            }
        }
        true
    }
}
