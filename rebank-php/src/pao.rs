//! The one line that PHPUnit, Pest, ParaTest and PHPStan print in a project with laravel/pao, when they see an agent.
//!
//! ```json
//! {"tool":"phpunit","result":"failed","tests":2,"passed":1,"failures":[{"test":"T::a","file":"/app/T.php","line":4,"message":"…"}]}
//! {"tool":"phpstan","result":"failed","errors":1,"error_details":{"/app/a.php":[{"line":3,"message":"…","identifier":"…"}]}}
//! ```

use common::{Record, Severity, code};
use rebank_core::formats::Keys;
use reports::json::{Format, parse};
use reports::{Item, Sink};
use serde_json::Value;

use crate::phpstan;

pub const FORMAT: Format = Format {
    name: "pao",
    signs: &[
        &["tool=phpunit"],
        &["tool=pest"],
        &["tool=paratest"],
        &["tool=phpstan"],
        &["tool=rector"],
        &["result", "passed", "duration_ms"],
    ],
    parts: &[""],
    start: || Box::new(|json: &str, sink: Sink| parse(json).map(|line| read(&line, sink))),
};

const DETAIL: Keys = Keys::new(["/file", "/line", "", "", "/test", "/message"]);
const FAILURE: Keys = DETAIL.judged_by(|found| Some(Record::test_failure(&found.code, &found.message)));
const WARNING: Keys = DETAIL.judged_by(|found| Some(Record::new(Severity::Warning, "PHP_WARNING", &found.message)));
const DEPRECATION: Keys =
    DETAIL.judged_by(|found| Some(Record::new(Severity::Warning, "PHP_DEPRECATED", &found.message)));
const OF_TESTS: [Keys; 5] = [
    FAILURE.listed_in("/failures"),
    FAILURE.listed_in("/error_details"),
    WARNING.listed_in("/warning_details"),
    WARNING.listed_in("/notice_details"),
    DEPRECATION.listed_in("/deprecation_details"),
];
const OF_PHPSTAN: Keys = Keys::new(["", "/line", "", "", "/identifier", "/message"]).judged_by(phpstan::judge);

fn read(line: &Value, sink: Sink) {
    let count = |key: &str| line[key].as_u64().unwrap_or_default();
    if line["tool"] == "phpstan" {
        OF_PHPSTAN.by_file().listed_in("").read(&line["error_details"], sink);
        OF_PHPSTAN.listed_in("/general_errors").read(line, sink);
    } else {
        OF_TESTS.iter().for_each(|keys| keys.read(line, sink));
    }
    if line["truncated"] == true {
        let words = format!("pao shows only some of {} errors; pass -v, or set PAO_DISABLE=1", count("errors"));
        sink(Item::Finding(Record::new(Severity::Error, code::CHECK_FAILED, words)));
    }
    if line.get("tests").is_some() {
        let skipped = count("skipped").saturating_add(count("incomplete"));
        sink(Item::Count { ran: count("tests").saturating_sub(skipped), skipped });
    }
    let printed: Vec<&str> = line["raw"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    // Without a result, the run broke off, and only what it printed says why.
    if line.get("result").is_none() {
        sink(Item::Text { source: "pao", text: &printed.join("\n") });
    }
    if line["result"] != "passed" {
        let words = format!("pao says that the run failed: {}", printed.first().unwrap_or(&""));
        sink(Item::Failed(Record::new(Severity::Error, code::CHECK_FAILED, words.trim_end_matches([':', ' ']))));
    }
}
