//! Binary and huge files.

use super::shell::check;

/// `bounded CMD…` fails if any of the processes takes 64 MiB.
const BOUNDED: &str = r#"
bounded() {
    python3 -c '
import resource, subprocess, sys
code = subprocess.run(sys.argv[1:]).returncode
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
sys.exit(code if peak < 64 else f"{peak} MiB")' "$@"
}
sparse() { dd if=/dev/null of="$1" bs=1048576 seek="$2" 2>/dev/null; }
export -f sparse
"#;

/// `LARGE_MIB=1024` runs this at full size.
#[test]
fn a_huge_file_costs_little_memory_and_is_named() {
    let size = std::env::var("LARGE_MIB").unwrap_or("96".to_owned());
    let script = format!(
        "{BOUNDED} bounded backpressure run --gate 'test -e model.bin' -- bash -c 'sparse model.bin {size}'
        bounded gate-git --since HEAD --allow-dirty
        bounded backpressure restore --turn 0; gone model.bin
        bounded backpressure restore --turn 1; sparse ../same {size}; cmp model.bin ../same"
    );
    check(&[("a model", &script, "GATE_WARN: [NOT_CHECKED] model.bin is larger than the limit of 16 MiB")]);
}

#[test]
fn size_and_binary_content_hide_nothing() {
    check(&[
        (
            "a padded test",
            &format!("{BOUNDED} a_test test_a.py; commit; gut test_a.py; sparse test_a.py 17; ! gate-git --since HEAD"),
            "GATE_FAIL: [NOT_CHECKED] test_a.py is larger",
        ),
        (
            "a picture that a test compares with",
            r"put __snapshots__/a.png '\x89PNG\0old'; commit; put __snapshots__/a.png '\x89PNG\0new'
            gate-git --since HEAD --allow-dirty",
            "SNAPSHOT_CHANGED",
        ),
        (
            "a conflict in a long table",
            r"(yes $(seq -s, 300) | head -n 17000; printf '<<<<<<< a\n=======\n') > rows.csv; ! gate-git --allow-dirty",
            "(rows.csv:17001)",
        ),
    ]);
}
