//! Asks pytest and unittest for outcomes, by a `sitecustomize` on `PYTHONPATH`. A command that sets that variable
//! anew then runs as ever, and gives no answer; `PYTEST_PLUGINS` would make it fail.

use std::io;

use rebank_core::ask::Setup;

pub fn ask(setup: &mut Setup) -> io::Result<()> {
    // Neither has a name that can be imported, and no traceback takes that folder for the project's.
    setup.write("site-packages/watch.txt", include_str!("watch.py"))?;
    setup.write("site-packages/runners.txt", include_str!("runners.py"))?;
    let shim = setup.write("site-packages/sitecustomize.py", include_str!("sitecustomize.py"))?;
    let ours = shim.trim_end_matches("/sitecustomize.py");
    match setup.variable("PYTHONPATH").filter(|theirs| !theirs.is_empty()) {
        Some(theirs) => setup.set("PYTHONPATH", &format!("{ours}:{theirs}")),
        None => setup.set("PYTHONPATH", ours),
    }
    Ok(())
}
