//! `cargo --message-format=json` and `rustc --error-format=json`. Each diagnostic holds its usual text, which is read
//! in its place, so that both ways of asking give the same records.
//!
//! ```json
//! {"reason":"compiler-message","package_id":"…","message":{"rendered":"error[E0425]: …\n --> src/lib.rs:3:5\n…"}}
//! {"reason":"build-finished","success":false}
//! ```

use common::{Record, Severity, code};
use reports::json::{Format, parse};
use reports::{Item, Sink};

pub const CARGO: Format = Format {
    name: "cargo JSON",
    signs: &[&["reason=compiler-", "package_id"], &["reason=build-script-executed"], &["reason=build-finished"]],
    parts: &["message.rendered", "success"],
    start: || Box::new(read),
};

pub const RUSTC: Format = Format { signs: &[&["$message_type=diagnostic"]], parts: &["rendered"], ..CARGO };

fn read(json: &str, sink: Sink) -> Result<(), String> {
    match json {
        "true" | "null" => {}
        "false" => {
            // The empty line ends the last diagnostic.
            sink(Item::Text { source: "", text: "\n" });
            sink(Item::Failed(Record::new(
                Severity::Error,
                code::CHECK_FAILED,
                "cargo's JSON says that the build failed",
            )));
        }
        _ => sink(Item::Text { source: "", text: &parse::<String>(json)? }),
    }
    Ok(())
}
