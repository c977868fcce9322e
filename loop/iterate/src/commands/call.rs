//! What every command has in common.

use common::cli::{Args, Flag};
use common::output::{self, Output};
use common::{Exit, paths};

use crate::engine::{Standing, no_loop};
use crate::problem::Problem;

pub const PROGRAM: &str = "backpressure";

/// What a command works with.
pub struct Call {
    pub args: Args,
    pub here: std::path::PathBuf,
    pub output: Output,
}

/// Runs a command, and says its problem on stderr. `also` puts the problem in the command's own stream.
pub fn call(
    args: Result<Args, String>,
    command: fn(&mut Call) -> Result<Exit, Problem>,
    also: impl FnOnce(&mut Output, &Problem),
) -> Exit {
    let usage_error = args.as_ref().err().cloned().map(Problem::Trouble);
    let mut call = Call { args: args.unwrap_or_default(), here: paths::current_dir(), output: Output::new(PROGRAM) };
    let exit = usage_error.map_or_else(|| command(&mut call), Err).unwrap_or_else(|problem| {
        output::warn(PROGRAM, &problem.to_string());
        also(&mut call.output, &problem);
        problem.exit()
    });
    call.output.finish_with(exit)
}

/// For a command that talks to a person.
pub fn plainly(args: Result<Args, String>, command: fn(&mut Call) -> Result<Exit, Problem>) -> Exit {
    call(args, command, |_, _| {})
}

impl Call {
    /// The loop named by `--id`, or by the one operand.
    pub fn id(&self) -> Result<Option<String>, String> {
        match &self.args.paths()[..] {
            [] => Ok(self.args.text("id")),
            [id] if !self.args.has("id") => Ok(Some(id.to_string_lossy().into_owned())),
            [.., extra] => Err(format!("unexpected argument '{}'", extra.display())),
        }
    }

    pub fn standing(&self) -> Result<Standing, Problem> {
        Standing::find(&self.here, self.id()?.as_deref())?.ok_or_else(no_loop)
    }

    pub fn print(&mut self, text: &str) {
        self.output.text(text);
    }
}

pub const ID: Flag = Flag::option("id", "ID", "The loop, if not the latest");
