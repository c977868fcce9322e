//! A filter is started far more often than it reads a long log, so on Linux the programs are linked to start fast.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |name: &str, value: &str| env::var(name).is_ok_and(|given| given == value);
    let is_native = env::var("HOST").is_ok_and(|host| is("TARGET", &host));
    if !(is_native
        && is("PROFILE", "release")
        && is("CARGO_CFG_TARGET_OS", "linux")
        && is("CARGO_CFG_TARGET_ENV", "gnu"))
    {
        return;
    }
    // At a fixed address, the loader need not rewrite the tables of Unicode and of formats on each start.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    // With the unwinder linked in, it has one library less to load.
    let found = Command::new("cc").arg("-print-file-name=libgcc_eh.a").output().map(|output| output.stdout);
    let found = String::from_utf8(found.unwrap_or_default()).unwrap_or_default();
    if Path::new(found.trim()).is_absolute() {
        for argument in ["-Wl,--whole-archive", found.trim(), "-Wl,--no-whole-archive"] {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
}
