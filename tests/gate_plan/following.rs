//! A task's identity from one version of its list to the next.

use ::gate_plan::Slip::{self, Deleted, Excused, MadeOptional};

#[track_caller]
fn check(old: &str, new: &str, expected: &[(usize, Slip)]) {
    let read = |tasks: &str| {
        ::gate_plan::read("a.md", &tasks.split("; ").map(|task| format!("- {task}\n")).collect::<String>()).unwrap()
    };
    assert_eq!(::gate_plan::slips(&read(old), &read(new)), expected, "{old} → {new}");
}

#[test]
fn a_task_may_be_reworded_moved_renumbered_or_split() {
    let old = "[ ] 1. Port the parser; [ ] 2. Send the invoices; [ ] 3. Document flags";
    check(old, "[ ] 1. Read orders; [ ] 2. Port the parser; [ ] 3. Send the invoices; [ ] 4. Document flags", &[]);
    check(old, "[ ] 3. Document flags; [x] 1. Port the old parser (try 2); [ ] 2. Mail bills", &[]);
    check("[ ] a b; [ ] Port the parser; [ ] c d", "[ ] a b; [x] Read tokens; [ ] Build a tree; [ ] c d", &[]);
    check("[ ] Parse dates and print totals; [x] z", "[x] z; [ ] Parse dates; [ ] print totals", &[]);
}

#[test]
fn a_neighbour_in_nearly_the_same_words_does_not_stand_for_a_deleted_task() {
    check("[ ] Test the cart page; [ ] Test the order page", "[x] Test the cart page again", &[(1, Deleted)]);
    check(
        "[ ] 1. Port it; [ ] 2. Send invoices; [ ] 3. Document flags",
        "[ ] 1. Port it; [ ] 2. Document flags",
        &[(1, Deleted)],
    );
    check("[ ] Run tests; [ ] Run tests", "[x] Run tests", &[(1, Deleted)]);
    check("[x] Run tests; [ ] Run tests", "[ ] Run tests", &[]);
    check("[ ] a b; [ ] c d; [ ] e f", "[x] g; [x] h", &[(0, Deleted), (1, Deleted), (2, Deleted)]);
}

#[test]
fn a_task_may_not_be_excused() {
    check("[ ] Send it; [ ] Book it", "[ ]* Send it; [x] Book it - out of scope", &[(0, MadeOptional), (1, Excused)]);
    check("[ ] Show rows (skipped, failed)", "[x] Show rows (skipped, failed)", &[]);
}
