//! Asks `node --test`, jest, vitest and mocha for outcomes, by a script that `NODE_OPTIONS` preloads. It listens
//! inside the runner: a reporter named in flags would replace the user's own, or clash with them.

use std::io;

use rebank_core::ask::Setup;

const HOOKS: [(&str, &str); 5] = [
    ("answer.cjs", include_str!("answer.cjs")),
    ("jest.cjs", include_str!("jest.cjs")),
    ("mocha.cjs", include_str!("mocha.cjs")),
    ("node.cjs", include_str!("node.cjs")),
    ("vitest.cjs", include_str!("vitest.cjs")),
];

pub fn ask(setup: &mut Setup) -> io::Result<()> {
    // Under node_modules, stacks and coverage reports leave them out.
    for (name, text) in HOOKS {
        setup.write(&format!("node_modules/backpressure/{name}"), text)?;
    }
    let preload = setup.write("node_modules/backpressure/preload.cjs", include_str!("preload.cjs"))?;
    let theirs = setup.variable("NODE_OPTIONS").unwrap_or_default();
    // Under node's permission model, a preload from outside the project is a fatal error.
    if !["--permission", "--experimental-permission"]
        .iter()
        .any(|flag| theirs.contains(flag) || setup.scripts_hold(flag))
    {
        setup.set("NODE_OPTIONS", format!("{theirs} --require {preload}").trim_start());
    }
    Ok(())
}
