//! `hook install` changes a host's settings by our entries alone, and `--undo` takes just those out.

use super::*;

const CLAUDE: &str = ".claude/settings.json";
const FILES: [&str; 4] = [CLAUDE, ".codex/hooks.json", ".gemini/settings.json", ".cursor/hooks.json"];
const THEIRS: &str = r#"{
    "zeta": 1.50,
    "hooks": {
        "Stop": [
            { "hooks": [{ "type": "command", "command": "say \u00e9" }] }
        ]
    },
    "permissions": { "allow": ["Bash(ls:*)"] }
}
"#;

fn settings(project: &Project, file: &str) -> Value {
    serde_json::from_str(project.read(file).trim_start_matches('\u{feff}')).unwrap()
}

fn stop_timeout(project: &Project) -> Value {
    settings(project, CLAUDE)["hooks"]["Stop"][0]["hooks"][0]["timeout"].clone()
}

#[test]
fn each_hosts_settings_are_made_once_and_removed_without_a_trace() {
    let project = Project::repository(&[("sub/keep", "")]);
    for (host, file) in HOSTS.into_iter().zip(FILES) {
        let report = project.must(&format!("backpressure hook install {host}"));
        let installed = project.read(file);
        insta::assert_snapshot!(host, format!("{report}\n{installed}"));
        project.sh(&format!("cd sub && backpressure hook install {host}")).exits(0).says("already");
        assert_eq!(project.read(file), installed);
        project.sh(&format!("backpressure hook uninstall {host}")).exits(0).says("Removed");
        project.sh(&format!("backpressure hook install {host} --undo")).exits(0).says("has no hook");
        assert_eq!(project.must("ls -A"), ".git\nsub\n");
    }
}

#[test]
fn the_users_own_settings_keep_their_layout() {
    let project = Project::repository(&[(CLAUDE, THEIRS)]);
    project.must("backpressure hook install claude");
    insta::assert_snapshot!(project.read(CLAUDE));
}

#[test]
fn undo_gives_back_every_byte() {
    let (windows, tabs) = (format!("\u{feff}{}", THEIRS.replace('\n', "\r\n")), THEIRS.replace("    ", "\t"));
    let odd =
        ["", "{}", "{}\n", "{ }", "{\"a\":1}", "{\n  \"hooks\": {}\n}\n", "{\"hooks\":{\"Stop\":[ ],\"stop\":[]}}"];
    let others = [THEIRS, &windows, &tabs, "{\n  \"version\": 1\n}\n", "{\"hooks\": 1, \"hooks\": {\"x\": []}}"];
    for (host, file, event) in [("claude", CLAUDE, "Stop"), ("cursor", FILES[3], "stop")] {
        let project = Project::repository(&[]);
        for original in odd.into_iter().chain(others) {
            project.write(file, original).must(&format!("backpressure hook install {host}"));
            let installed = project.read(file);
            assert_has(&settings(&project, file)["hooks"][event].to_string(), "backpressure hook");
            assert!(original != windows || !installed.replace("\r\n", "").contains('\n'), "{installed:?}");
            assert!(original != tabs || !installed.contains("\n "), "{installed}");
            project.must(&format!("backpressure hook install {host} && backpressure hook install {host} --undo"));
            assert_eq!(project.read(file), original);
        }
    }
}

#[test]
fn undo_keeps_what_the_user_has_added_since() {
    let project = Project::repository(&[]);
    project.must("backpressure hook install claude");
    let mut changed = with(settings(&project, CLAUDE), json!({"model": "m"}));
    let theirs = json!({"type": "command", "command": "make fmt && backpressure hook"});
    changed["hooks"]["Stop"][0]["hooks"].as_array_mut().unwrap().push(theirs.clone());
    project.write(CLAUDE, changed.to_string()).sh("backpressure hook uninstall claude").exits(0).says("by hand");
    assert_eq!(settings(&project, CLAUDE), json!({"hooks": {"Stop": [{"hooks": [theirs]}]}, "model": "m"}));
    project.must("backpressure hook install claude");
    assert_eq!(settings(&project, CLAUDE)["hooks"]["Stop"].as_array().unwrap().len(), 1);
}

#[test]
fn the_time_out_rises_above_the_gates_and_never_falls() {
    let project = Project::repository(&[]);
    project.must("backpressure hook install claude");
    assert_eq!(stop_timeout(&project), 2 * 1800 + 300);
    project.must("backpressure start --gate true --gate : && backpressure hook install claude && backpressure cancel");
    assert_eq!(stop_timeout(&project), 2 * 3600 + 300);

    let rule = |hours: u64| json!([{"type": "command", "config": {"command": "true", "timeout": hours * 3_600_000}}]);
    let phases = json!([{"name": "a", "rules": rule(2)}, {"name": "b", "rules": rule(3)}]);
    project.write("backpressure.json", json!({"rules": rule(1), "phases": phases}).to_string());
    project.must("backpressure hook install claude && rm backpressure.json && backpressure hook install claude");
    assert_eq!(stop_timeout(&project), 3 * 4 * 3600 + 300);

    project.write("backpressure.json", json!({"rules": rule(1_000_000)}).to_string());
    project.must("backpressure hook install gemini");
    assert!(settings(&project, FILES[2])["hooks"]["AfterAgent"][0]["hooks"][0]["timeout"].as_u64().unwrap() < 1 << 31);
}

#[test]
fn what_cannot_be_changed_safely_is_refused_and_left_alone() {
    let project = Project::repository(&[]);
    let cases: [(&[u8], &str); 6] = [
        (b"{\n  // mine\n  \"a\": 1\n}", "it has a comment at line 2"),
        (b"{\"a\": 1,}", "it is not JSON (trailing comma"),
        (b"[]", "it is not an object"),
        (b"{\"hooks\": []}", "\"hooks\" is not an object"),
        (b"{\"hooks\": {\"AfterTool\": {}}}", "\"hooks.AfterTool\" is not a list"),
        (b"\xff\xfe{\0}\0", "it is not saved as UTF-8"),
    ];
    for (content, problem) in cases {
        let refusal = project.write(FILES[2], content).sh("backpressure hook install gemini").exits(2);
        refusal.says(&format!(".gemini/settings.json is left as it was: {problem}"));
        assert_eq!(std::fs::read(project.root().join(FILES[2])).unwrap(), content);
    }
    project.sh("backpressure hook install").exits(2).says("name one host");
    project.sh("backpressure hook install vim").exits(2).says("unknown host 'vim'");
    project.sh("backpressure hook install claude --undoo").exits(2).says("did you mean --undo?");
    assert!(!project.has(".claude"));
}

#[test]
fn a_linked_file_stays_linked_and_private() {
    let project = Project::repository(&[("shared.json", "{\"disableAllHooks\": true}")]);
    project.must("chmod 600 shared.json && mkdir .claude && ln -s ../shared.json .claude/settings.json");
    project.sh("backpressure hook install claude").exits(0).says("disableAllHooks");
    assert_has(&project.read("shared.json"), "backpressure hook");
    assert_eq!(project.must("find shared.json -perm 600; find .claude -type l"), format!("shared.json\n{CLAUDE}\n"));
}

#[test]
fn the_installed_command_runs_even_if_the_program_is_not_on_path() {
    let project = Project::repository(&[]);
    let off_path = "PATH=${PATH#*:}; test -z \"$(command -v backpressure)\" || PATH=/usr/bin:/bin";
    project.must("mkdir \"../it's here\" && cp \"$(command -v backpressure)\" \"../it's here\"");
    project.sh(&format!("{off_path}; \"../it's here/backpressure\" hook install gemini")).exits(0).says("full path");
    project.must("backpressure start --gate 'test -f made'");
    let installed = settings(&project, FILES[2]);
    let command =
        format!("{off_path}; {}", installed["hooks"]["AfterAgent"][0]["hooks"][0]["command"].as_str().unwrap());
    let payload = stop_payload(&project, "gemini", "c", "").to_string();
    reason(&project.pipe(&command, &payload).exits(0).json());

    // To Gemini, a higher exit is a block.
    project.must("rm -r \"../it's here\"");
    project.pipe(&command, &payload).exits(1);
    project.must("backpressure hook uninstall gemini");
    assert!(!project.has(".gemini"));
}
