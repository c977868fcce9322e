//! One line of a V8 stack.
//!
//! ```text
//! at async Basket.total [as sum] (file:///app/(admin)/basket.js:4:11) {
//! at /app/build (old).js:3:9
//! at Array.map (<anonymous>)
//! ```

use rebank_core::Place;

/// What follows `at `, if the trimmed line is a frame and not prose.
pub fn call(line: &str) -> Option<&str> {
    let call = line.strip_prefix("at ")?.trim_end_matches([' ', '{', ',']);
    let has_no_place = ["<anonymous>", "(<anonymous>)", "(native)"].iter().any(|end| call.ends_with(end));
    let has_place = Place::whole(call.strip_suffix(')').unwrap_or(call)).is_some_and(|place| place.column.is_some());
    (has_no_place || has_place || call.contains(" (index ")).then_some(call)
}

/// `None` for code that is in no file.
pub fn place(call: &str) -> Option<Place<'_>> {
    let location = match call.strip_suffix(')') {
        Some(open) => open.split_once(" (")?.1,
        None => call.strip_prefix("async ").unwrap_or(call),
    };
    let is_made_up = ["eval at ", "evalmachine.", "data:", "internal/"].iter().any(|start| location.starts_with(start));
    Place::whole(location).filter(|place| !is_made_up && place.file.contains(['.', '/', '\\']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames() {
        let file = |line| call(line).map(|call| place(call).map(|place| place.file));
        assert_eq!(file("at async a.b [as c] (/p/(x)/a (old).js:4:11) {"), Some(Some("/p/(x)/a (old).js")));
        assert_eq!(file("at async file:///p/a.mjs:4:11"), Some(Some("file:///p/a.mjs")));
        assert_eq!(file("at eval (eval at f (/p/a.js:1:2), <anonymous>:1:1)"), Some(None));
        assert_eq!(file("at async Promise.all (index 0)"), Some(None));
        assert_eq!(file("at 10:30:00"), Some(None));
        assert_eq!(file("at least one (of them)"), None);
    }
}
