//! After an edit: the edited files' syntax errors, and nothing else. Type errors are normal halfway through a change,
//! and a checker that is missing is not the agent's to mend; the stop's gates see both.

use std::path::PathBuf;
use std::time::Duration;

use brief::TextOptions;
use common::Severity;
use rebank_core::files::{self, Checking, Language};

use super::host::Reply;
use super::payload::{Fields, Payload};

/// For each language's checker.
pub const LIMIT: Duration = Duration::from_secs(20);
/// The hosts' tools that write the file which their input names.
const EDITORS: [&str; 7] = ["Edit", "Write", "MultiEdit", "StrReplace", "write_file", "replace", "edit"];
const PATCH_HEADINGS: [&str; 3] = ["*** Add File: ", "*** Update File: ", "*** Move to: "];

pub fn answer(payload: &Payload) -> Reply {
    let Some(root) = payload.folders.first() else { return Reply::default() };
    let edited = edited(&payload.fields).into_iter().filter_map(|file| root.join(file).canonicalize().ok());
    let edited: Vec<PathBuf> = edited.filter(|file| file.is_file()).collect();
    let is_typescript = |language: &Language| language.name == rebank_ts::SYNTAX_ALONE.name;
    let languages = rebank::LANGUAGES.iter().map(|&it| if is_typescript(it) { &rebank_ts::SYNTAX_ALONE } else { it });
    let checking = Checking { limit: LIMIT, ..Checking::at(root) };
    let mut errors = files::check(&languages.collect::<Vec<_>>(), &edited, &checking);
    errors.retain(|record| record.severity == Severity::FatalSyntax);
    let brief = brief::text(&errors, &TextOptions::at(root));
    let context =
        (!errors.is_empty()).then(|| format!("After this edit the code does not parse. Fix that first.\n{brief}"));
    Reply { context, ..Reply::default() }
}

pub fn edited(payload: &Fields) -> Vec<String> {
    let input = payload.object("tool_input");
    if payload.text("tool_name").is_some_and(|tool| EDITORS.contains(&&*tool)) {
        let named = input.text("file_path").or_else(|| input.text("path"));
        if let Some(file) = named {
            return vec![file];
        }
    }
    let patches = input.texts("command");
    let lines = patches.iter().filter(|patch| patch.contains("*** Begin Patch")).flat_map(|patch| patch.lines());
    let file_of =
        |line: &str| Some(PATCH_HEADINGS.iter().find_map(|heading| line.strip_prefix(heading))?.trim().into());
    lines.filter_map(file_of).collect()
}
