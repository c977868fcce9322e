//! Asks PHPUnit for outcomes, by a script that PHP runs before any other.

use std::io;

use rebank_core::ask::Setup;

pub fn ask(setup: &mut Setup) -> io::Result<()> {
    let script = setup.write("vendor/backpressure/prepend.php", include_str!("prepend.php"))?;
    let settings = setup.write("ini/backpressure.ini", &format!("auto_prepend_file=\"{script}\"\n"))?;
    let ours = settings.trim_end_matches("/backpressure.ini");
    // An empty item is the folder that PHP was built with, and an empty list is no folder at all.
    match setup.variable("PHP_INI_SCAN_DIR") {
        Some(theirs) if theirs.is_empty() => setup.set("PHP_INI_SCAN_DIR", ours),
        theirs => setup.set("PHP_INI_SCAN_DIR", &format!("{}:{ours}", theirs.unwrap_or_default())),
    }
    Ok(())
}
