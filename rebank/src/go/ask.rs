//! Asks `go test` to name each test, by `-test.v` among the default flags. `-v` there would make `go build` talk, and
//! `-json` would make a failing `go vet` exit 0.

use std::io;
use std::path::PathBuf;

use common::input;
use rebank_core::ask::Setup;

const FLAG: &str = "-test.v";

pub fn ask(setup: &mut Setup) -> io::Result<()> {
    let flags = setup.variable("GOFLAGS").unwrap_or_default();
    if !flags.is_empty() {
        // Makefiles often put this variable on the line of `go build`, which refuses the flag there.
        if !["$(GOFLAGS", "${GOFLAGS", "$GOFLAGS"].iter().any(|used| setup.scripts_hold(used)) {
            setup.set("GOFLAGS", &format!("{flags} {FLAG}"));
        }
        return Ok(());
    }
    let theirs = match settings_file(setup).filter(|file| file.exists()) {
        Some(file) => input::read_text(&file).map_err(io::Error::other)?,
        None => String::new(),
    };
    let flags = theirs.lines().filter_map(|line| line.strip_prefix("GOFLAGS=")).next_back().unwrap_or_default();
    let ours = setup.write("go.env", &format!("{theirs}\nGOFLAGS={flags} {FLAG}\n"))?;
    setup.set("GOENV", &ours);
    Ok(())
}

/// The file that `go env -w` writes.
fn settings_file(setup: &Setup) -> Option<PathBuf> {
    let path = |name| setup.variable(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    if let Some(file) = path("GOENV") {
        return (file.as_os_str() != "off").then_some(file);
    }
    let folder = match cfg!(target_os = "macos") {
        true => path("HOME")?.join("Library/Application Support"),
        false => path("XDG_CONFIG_HOME").or_else(|| Some(path("HOME")?.join(".config")))?,
    };
    Some(folder.join("go/env"))
}
