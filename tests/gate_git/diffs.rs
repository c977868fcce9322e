//! `--diff`, and secrets.

use super::{SKIP, TEST, project};
use crate::support::Project;
use crate::support::mutation::mutate;

#[test]
fn every_form_of_a_diff_gives_the_same_finding() {
    let project = project();
    project.must(&format!("cp -r tests ../old && {SKIP} && git commit -qam skip"));
    for diff in [
        "git show",
        "git format-patch -1 --stdout",
        "git diff -U1 HEAD~1",
        "git diff --color HEAD~1",
        "git diff --no-prefix HEAD~1",
        "git diff HEAD~1 | sed $'s/$/\\r/'",
        "git diff HEAD~1 | iconv -t UTF-16",
        "diff -u ../old/test_cart.py tests/test_cart.py",
    ] {
        for folder in [".", ".."] {
            let run = project.sh(&format!("{diff} | (cd {folder}; gate-git --diff)")).exits(1);
            run.says("[TEST_SKIPPED]").says("test_cart.py:1)");
        }
    }
}

#[test]
fn a_file_is_rebuilt_from_the_disk_only_if_the_diff_ends_there() {
    let project = project();
    project.must(&format!("{SKIP} && git diff -U0 > ../skip.diff"));
    let without_git = "gate=$(command -v gate-git); cd tests; PATH= $gate --diff ../../skip.diff";
    project.sh(without_git).exits(1).says("[TEST_SKIPPED]").says("test_cart.py:1)");
    project.must("echo 'more = 1' >> tests/test_cart.py");
    project.sh(without_git).exits(2).says("no context lines");
    project.sh("gate-git --diff ../skip.diff").exits(1).says("[TEST_SKIPPED]");
}

#[test]
fn what_is_not_a_whole_diff_is_no_pass() {
    let project = project();
    project.must(SKIP);
    project.sh("gate-git --diff").exits(0);
    project.sh("git diff --stat | gate-git --diff").exits(2).says("not a unified diff");
    project.sh("git diff | sed '$d' | gate-git --diff").exits(2).says("cut short");
    project.sh("git diff -U0 | gate-git --diff").exits(1);
    project.sh("git diff -U0 | (cd ..; gate-git --diff)").exits(2).says("no context lines");
    project.sh("git diff | gate-git --diff --since HEAD").exits(2);
}

#[test]
fn a_file_as_it_is_really_saved_gives_the_same_result() {
    let skipped = format!("# café\n@skip\n{TEST}");
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let latin1 = skipped.chars().map(|c| c as u8).collect();
    let project = project();
    for bytes in
        [skipped.replace('\n', "\r\n").into_bytes(), format!("\u{feff}{skipped}").into_bytes(), utf16(&skipped), latin1]
    {
        project.write("tests/test_cart.py", bytes).sh("gate-git --since HEAD").exits(1).says("(tests/test_cart.py:2)");
    }
    project.write("tests/test_cart.py", utf16(TEST)).sh("gate-git --since HEAD --allow-dirty").exits(0);
}

#[test]
fn a_secret_is_fatal_and_never_printed() {
    // Put together here, so that none stands in this file.
    let random = |length: usize| "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xYz".chars().cycle().take(length).collect::<String>();
    let secrets = [
        format!("ghp_{}", random(36)),
        format!("AKIA{}", random(16).to_uppercase()),
        format!("sk-ant-{}", random(90)),
        format!("xoxb-{}", random(40)),
        format!("-----BEGIN RSA PRIVATE {}-----\n{}", "KEY", random(64)),
    ];
    for secret in secrets {
        let project = project();
        project.write("notes.md", format!("# Notes\ntoken = \"{secret}\"\n"));
        let run = project.sh("gate-git --since HEAD --allow-dirty").exits(1).says("(notes.md:2) [FATAL_SAFETY]");
        assert!(!run.transcript().to_lowercase().contains("ab3de5"));
        project.sh("gate-git --since HEAD --allow-dirty --allow 'SECRET_ADDED:*.md'").exits(0);
    }
    let look_alikes =
        format!("password = API_KEY\nghp_{}\nAKIAIOSFODNN7EXAMPLE\ntask-{}\n", "x".repeat(36), random(48));
    project().write(".env", look_alikes).sh("gate-git --since HEAD --allow-dirty").exits(0);
}

#[test]
fn broken_files_of_every_kind_are_judged_without_a_crash() {
    let samples = [
        ("python", "test_N.py"),
        ("javascript", "N.test.js"),
        ("php", "NTest.php"),
        ("rust", "N.rs"),
        ("go", "N_test.go"),
        ("commands", "N/Makefile"),
        ("commands", "N.yml"),
        ("settings", "N/pyproject.toml"),
        ("settings", "N/phpunit.xml"),
        ("settings", "N/eslint.config.js"),
        ("others", "N.sh"),
    ];
    let project = Project::repository(&[]);
    for round in 0..2 {
        for (cases, name) in samples {
            let text =
                std::fs::read_to_string(crate::support::checkout().join(format!("gate-git/tests/cases/{cases}.cases")));
            let text = text.unwrap().replace("\\n", "\n").replace("~>", "\n").replace("#:", "é");
            let text = &text[..text.floor_char_boundary(6000)];
            for seed in 0..10 {
                let broken = (0..40).fold(text.to_owned(), |text, step| mutate(&text, (round * 10 + seed) * 40 + step));
                project.write(&name.replace('N', &format!("n{seed}")), broken);
            }
        }
        project.must("git add -A && git commit -qm broken");
    }
    for script in ["gate-git --since HEAD~1", "git show | (cd ..; gate-git --diff)"] {
        let run = project.sh(script).says("RESULT: ");
        assert!(run.code < 2, "{}", run.stderr);
    }
}
