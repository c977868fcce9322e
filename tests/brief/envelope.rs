use crate::delta::records;
use crate::support::{Project, Run};

fn wrap(document: &str, words: &str) -> Run {
    Project::with(&[("e.json", document)]).pipe("brief --envelope e.json", records(words))
}

#[test]
fn the_first_errors_are_set_and_cleared_and_all_else_stays_to_the_byte() {
    let document = "{\n  \"z\": 1.0e3,\n  \"metadata\": {\n    \"y\": \"\\u00e9\"\n  },\n  \"a\": [123456789012345678901234567890]\n}\n";
    let set = wrap(document, "~w first !syntax !later").exits(1).stdout;
    insta::assert_snapshot!(set);
    assert_eq!(wrap(&set, "~w").exits(0).stdout, document);
}

#[test]
fn keys_that_exist_keep_their_place() {
    let document = r#"{"metadata":{"lastSyntax":1 , "rebanker_result":2,"z":3},"lastSyntax":4}"#;
    let expected = format!(r#"{{"metadata":{{ "rebanker_result":{},"z":3}},"lastSyntax":4}}"#, records("a").trim());
    assert_eq!(wrap(document, "a").stdout.trim(), expected);
}

#[test]
fn metadata_is_made_only_when_there_is_something_to_hold() {
    for document in ["{}", r#"{"metadata":null}"#, "\u{feff}{ }\r\n"] {
        assert_eq!(wrap(document, "!s").json()["metadata"]["lastSyntax"]["message"], "!s");
    }
    assert_eq!(wrap("{}", "").exits(0).stdout, "{}\n");
}

#[test]
fn a_document_that_is_no_envelope_is_refused() {
    for (document, why) in
        [("", "EOF"), ("[]", "not a JSON object"), ("{} x", "trailing"), (r#"{"metadata":3}"#, "metadata")]
    {
        wrap(document, "").exits(2).says("FATAL_TOOL").says("cannot use the envelope e.json").says(why);
    }
}
