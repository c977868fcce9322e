//! The message and the place of a failure in a language that no dialect reads.
//!
//! ```text
//! at shop.Cart.total(Cart.java:12)                    Java, Kotlin, Scala
//! at Shop.Cart.Total() in /app/Cart.cs:line 12        .NET
//! ./spec/cart_spec.rb:5:in `block (2 levels)'         Ruby
//! /app/cart_test.cc:12                                C++, Swift and others
//! ```

use common::text;
use reports::Test;

use crate::{Out, Owner, Place, Spot};

const MAX_MESSAGE: usize = 1000;
/// Each may cost a look at the disk.
const MAX_FRAMES: usize = 200;
/// What some reporters write for every failure.
const EMPTY_WORDS: [&str; 5] = ["", "failed", "failure", "error", "test failed"];

struct Frame<'a> {
    place: Place<'a>,
    /// For Java's frames, which have the file's name alone: the method, with its class and package.
    method: &'a str,
}

/// Without frames, whose lines move.
pub fn message(test: &Test) -> String {
    let is_empty = |text: &str| EMPTY_WORDS.iter().any(|word| word.eq_ignore_ascii_case(text.trim()));
    let said = if is_empty(&test.message) { &test.trace } else { &test.message };
    let lines = said.lines().map(str::trim).filter_map(|line| match frame(line) {
        Some(Frame { place, .. }) if line.starts_with(place.file) && !place.rest.starts_with(":in ") => {
            Some(place.rest.trim_start_matches([':', ' ']))
        }
        Some(_) => None,
        None => Some(line).filter(|line| !is_unplaced_frame(line)),
    });
    let words = lines.filter(|line| !line.is_empty()).take(MAX_MESSAGE).collect::<Vec<_>>().join("\n");
    let kind = if is_empty(&test.kind) || words.contains(&test.kind) { "" } else { &test.kind };
    match (kind, &*text::cut(&words, MAX_MESSAGE)) {
        ("", "") => "the report gives no reason".to_owned(),
        (kind, "") | ("", kind) => kind.to_owned(),
        (kind, words) => format!("{kind}: {words}"),
    }
}

/// The innermost frame in the project. In a report from elsewhere, the innermost that may be.
pub fn place(test: &Test, out: &Out) -> Option<Spot> {
    let mut elsewhere = None;
    let lines = test.trace.lines().chain(test.message.lines());
    for Frame { place, method } in lines.filter_map(|line| frame(line.trim())).take(MAX_FRAMES) {
        let file = out.path(place.file);
        let is_here = Owner::of(&file) == Owner::Project && method.is_empty() && out.root().join(&file).is_file();
        let here = if is_here { Some(file.clone()) } else { out.sources().ending_in(&in_package(method, place.file)) };
        if let Some(file) = here {
            return Some(Spot::in_file(file, place));
        }
        let may_be_ours = Owner::of(&file) != Owner::Library && (method.is_empty() || method.starts_with(&test.group));
        elsewhere = elsewhere.or(may_be_ours.then(|| Spot::in_file(file, place)));
    }
    elsewhere
}

fn frame(line: &str) -> Option<Frame<'_>> {
    let call = line.strip_prefix("at ");
    let in_dotnet = || {
        let (file, line) = call?.split_once(") in ")?.1.rsplit_once(":line ")?;
        Some(("", Place { file, line: line.parse().ok()?, column: None, rest: "" }))
    };
    let in_java = || {
        let (method, place) = call?.strip_suffix(')')?.rsplit_once('(')?;
        // A module or a class loader may stand before the package.
        Some((method.rsplit('/').next()?, Place::whole(place).filter(|place| !place.file.contains('/'))?))
    };
    let at_start = || {
        let text = call.or(line.strip_prefix("# ")).or(line.strip_prefix("from ")).unwrap_or(line);
        Some(("", Place::leading(text).filter(|place| !place.file.contains(": "))?))
    };
    // minitest's `CartTest#test_adds [/app/test/cart_test.rb:5]:`
    let in_brackets = || Some(("", Place::whole(line.strip_suffix("]:")?.rsplit_once(" [")?.1)?));
    let (method, place) = in_dotnet().or_else(in_java).or_else(in_brackets).or_else(at_start)?;
    let (stem, extension) = place.file.rsplit_once('.')?;
    let is_path = !stem.contains(' ') || stem.starts_with(['/', '.']) || crate::is_absolute(stem);
    let is_source = extension.starts_with(char::is_alphabetic) && extension.chars().all(char::is_alphanumeric);
    (is_path && is_source && !stem.contains("://")).then_some(Frame { place, method })
}

fn is_unplaced_frame(line: &str) -> bool {
    (line.starts_with("at ") && line.ends_with(')')) || (line.starts_with("... ") && line.ends_with(" more"))
}

/// `shop/Cart.java`, from `shop.Cart.total` and `Cart.java`.
fn in_package(method: &str, file: &str) -> String {
    match method.rsplitn(3, '.').nth(2) {
        Some(package) => format!("{}/{file}", package.replace('.', "/")),
        None => file.trim_start_matches("./").to_owned(),
    }
}
