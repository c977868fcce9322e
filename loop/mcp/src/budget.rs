//! Fits a result to a budget of bytes. Lists lose their last items and texts their ends; keys, numbers and verdicts
//! stay, so the result keeps to its schema.

use common::text;
use serde_json::{Map, Value};

/// A result is sent twice, as text and as structure, and Claude Code takes 25,000 tokens.
pub const DEFAULT: usize = 24_000;
/// Room for the largest result with every list empty.
pub const LEAST: usize = 4000;
/// Maps each key that lost something to how many items or bytes it lost.
pub const OMITTED: &str = "omitted";
/// No text is cut shorter, so ids, times and names of states stay whole.
const SHORTEST_TEXT: usize = 48;

/// `result` is an object, and may already say what its maker left out.
pub fn fit(result: Value, budget: usize) -> Value {
    if size(&result) <= budget {
        return result;
    }
    let mut room = budget;
    loop {
        let mut omitted = result[OMITTED].as_object().cloned().unwrap_or_default();
        let mut fitted = shrink(&result, "", room, &mut omitted);
        fitted[OMITTED] = omitted.into();
        if room == 0 || size(&fitted) <= budget {
            return fitted;
        }
        room = room * 7 / 8;
    }
}

/// Gives each text and list in `value` at most `room` bytes.
fn shrink(value: &Value, path: &str, room: usize, omitted: &mut Map<String, Value>) -> Value {
    let (shrunk, lost) = match value {
        Value::Object(fields) => {
            let path_to = |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
            let shrunk = fields.iter().map(|(key, field)| (key.clone(), shrink(field, &path_to(key), room, omitted)));
            (Value::Object(shrunk.collect()), 0)
        }
        Value::String(whole) if whole.len() > room.max(SHORTEST_TEXT) => {
            let kept = text::cut(whole, room.max(SHORTEST_TEXT));
            (Value::from(&*kept), whole.len() + text::CUT_MARK.len() - kept.len())
        }
        Value::Array(items) => {
            // One long item must not take the room of all. A cut in it shows by its mark.
            let short = items.iter().map(|item| shrink(item, path, room / 8, &mut Map::new()));
            let mut used = 0;
            let fits = |item: &Value| {
                used += size(item) + 1;
                used <= room
            };
            let kept: Vec<Value> = short.take_while(fits).collect();
            let lost = items.len() - kept.len();
            (Value::Array(kept), lost)
        }
        _ => (value.clone(), 0),
    };
    if lost > 0 {
        let before = omitted.get(path).and_then(Value::as_u64).unwrap_or_default();
        omitted.insert(path.to_owned(), (before + lost as u64).into());
    }
    shrunk
}

fn size(value: &Value) -> usize {
    value.to_string().len()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_is_kept_and_what_is_omitted_add_up() {
        for filler in ["x", "é", "\u{1}", "\""] {
            let (long, record) = (filler.repeat(9000), json!({"message": filler.repeat(700), "line": 3}));
            let whole = json!({
                "passed": false, "records": vec![record; 60], "report": {"text": long}, "omitted": {"records": 40},
            });
            let fitted = fit(whole, LEAST);
            assert!(size(&fitted) <= LEAST && size(&fitted) > LEAST / 2, "{}", size(&fitted));
            let lost = |key: &str| fitted[OMITTED][key].as_u64().unwrap() as usize;
            assert_eq!(fitted["records"].as_array().unwrap().len() + lost("records"), 100);
            let kept = fitted["report"]["text"].as_str().unwrap().strip_suffix(text::CUT_MARK).unwrap();
            assert_eq!(kept.len() + lost("report.text"), long.len());
            assert_eq!((&fitted["passed"], &fitted["records"][0]["line"]), (&json!(false), &json!(3)));
        }
    }
}
