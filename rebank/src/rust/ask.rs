//! `cargo test` and nextest name each test by default. This asks for the names that their settings would hide.

use std::io;
use std::path::PathBuf;

use common::input;
use rebank_core::ask::Setup;

pub fn ask(setup: &mut Setup) -> io::Result<()> {
    if setup.scripts_hold("nextest") && setup.variable("NEXTEST_STATUS_LEVEL").is_none() {
        setup.set("NEXTEST_STATUS_LEVEL", "skip");
    }
    let may_be_quiet = setup.scripts_hold(" -q") || setup.scripts_hold(" --quiet");
    let runs_cargo = setup.scripts_hold("cargo") || setup.scripts_hold("CARGO");
    let variable = runner_variable();
    if runs_cargo && may_be_quiet && setup.variable(&variable).is_none() && !has_own_runner(setup) {
        let runner = setup.write("unquiet.sh", include_str!("unquiet.sh"))?;
        setup.set(&variable, &format!("/bin/sh {runner}"));
    }
    Ok(())
}

/// Names the program through which cargo starts what it has built for this machine.
fn runner_variable() -> String {
    let system = if cfg!(target_os = "macos") { "APPLE_DARWIN" } else { "UNKNOWN_LINUX_GNU" };
    format!("CARGO_TARGET_{}_{system}_RUNNER", std::env::consts::ARCH.to_uppercase())
}

fn has_own_runner(setup: &Setup) -> bool {
    let default_home = || Some(PathBuf::from(setup.variable("HOME")?).join(".cargo"));
    let home = setup.variable("CARGO_HOME").map(PathBuf::from).or_else(default_home);
    let folders = setup.folder().ancestors().map(|folder| folder.join(".cargo")).chain(home);
    let mut files = folders.flat_map(|folder| ["config.toml", "config"].map(|name| folder.join(name)));
    files.any(|file| input::read_text(&file).is_ok_and(|text| text.contains("runner")))
}
