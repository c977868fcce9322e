//! What a copy holds, how it changes, and that nothing done in it reaches the project.

use std::fs;
use std::path::{Path, PathBuf};

use tree::{Repo, Scratch, ScratchError};

use super::{assert_only, copy_of, fingerprint, present, run, run_with};
use crate::support::Project;

const LIST: &str =
    "find . -name .git -prune -o ! -type d -print | sort | while read -r f; do echo \"$f=$(cat \"$f\")\"; done";

#[test]
fn a_copy_has_the_trees_bytes_and_modes_and_the_projects_ignored_files() {
    let project = Project::repository(&[
        (".gitignore", ".env\n_version.py\nlogs/\n"),
        (".gitattributes", "*.txt ident\n"),
        ("id.txt", "$Id$\r\n"),
        ("app/run", "#!/bin/sh\necho ran\n"),
    ]);
    let root = project.root().display().to_string();
    project.write(".env", format!("DATA={root}/data\n")).write("app/_version.py", "3").write("app/untracked", "");
    project.must("mkdir logs; mkfifo logs/pipe");
    let copy = copy_of(&project, "HEAD");
    assert!(!copy.root().starts_with(project.root()));
    assert_eq!(fs::read(copy.root().join("id.txt")).unwrap(), b"$Id$\r\n");
    assert_eq!(run(&project, &copy, "app/run; ls app; ls logs"), "ran\n_version.py\nrun");
    let data = run(&project, &copy, ". ./.env; echo $DATA");
    assert_eq!(Path::new(&data), copy.place_of(&project.root().join("data")));
    assert_eq!(Path::new(&data), copy.root().join("data"));
    assert_eq!(copy.in_project(&data), format!("{root}/data"));
}

#[test]
fn a_switch_undoes_everything_and_writes_only_what_differs() {
    let project =
        Project::repository(&[(".gitignore", ".env\nnode_modules\n"), ("a", "1"), ("b/c", "1"), ("same", "1")]);
    project.write(".env", "e").write("node_modules/m/i.js", "m").write("../held/t/new", "h").write("../held/a", "h");
    project.must("rm -r a b; mkdir a; printf 2 >a/x; printf 2 >b");
    let mut copy = copy_of(&project, "HEAD");
    let (start, time) =
        (run(&project, &copy, LIST), |copy: &Scratch| copy.root().join("same").metadata().unwrap().modified().unwrap());
    let laid_at = time(&copy);

    copy.switch_to(&present(&project)).unwrap();
    assert_eq!(run(&project, &copy, LIST), project.must(LIST).trim());
    copy.take_from("HEAD", ["b", "a/x"]).unwrap();
    assert_eq!(run(&project, &copy, "cat b/c; ls a"), "1");
    assert_eq!(copy.lay_over(&project.outside("held"), "").unwrap(), ["a", "t/new"].map(PathBuf::from));
    copy.write("node_modules/m/i.js", b"w").unwrap();
    copy.remove(".gitignore").unwrap();
    assert_eq!(run(&project, &copy, "cat a t/new node_modules/m/i.js; test ! -e .gitignore"), "hhw");
    run(&project, &copy, "printf 9 >b/c; printf 9 >.env; mkdir out; touch out/report");

    copy.switch_to("HEAD").unwrap();
    assert_eq!(run(&project, &copy, LIST), start);
    assert_eq!(time(&copy), laid_at);
}

#[test]
fn no_link_or_path_leads_a_write_into_the_project() {
    let project = Project::with(&[("data/file", "mine"), ("../beside/file", "theirs")]);
    let root = project.root().display();
    project.write("check.sh", format!("#!/bin/sh\necho x >{root}/data/file\n"));
    project.must(
        "ln -s \"$PWD/data\" absolute; ln -s ../project/data around; ln -s ../beside out; ln -s project ../alias",
    );
    project.must("ln -s ../alias/data aliased; git init -q; git add -A; git commit -qm start");
    let before = fingerprint(&project);
    let mut copy = copy_of(&project, "HEAD");
    assert_eq!(
        run(&project, &copy, "./check.sh; echo x | tee {absolute,around,aliased}/file; cat out/file"),
        "x\ntheirs"
    );
    copy.remove("out/file").unwrap();
    copy.write("out/file", b"x").unwrap();
    for path in ["../x", "/x", ".git/config", ""] {
        assert!(matches!(copy.write(path, b""), Err(ScratchError::NotInTree(_))), "{path}");
    }
    assert_eq!(project.read("../beside/file"), "theirs");
    assert_eq!(fingerprint(&project), before);
}

#[test]
fn git_works_in_the_copy_and_leaves_the_projects_repository_alone() {
    let project = Project::repository(&[("a", "1")]);
    project.must("git tag -am one v1");
    let before = fingerprint(&project);
    let copy = copy_of(&project, "HEAD");
    let hook = [("GIT_DIR", ".git"), ("GIT_INDEX_FILE", ".git/index"), ("GIT_WORK_TREE", "")];
    let hook = hook.map(|(name, path)| (name, project.root().join(path).display().to_string()));
    assert_eq!(
        run_with(&project, &copy, &hook, "git describe --dirty; git branch --show-current; git ls-files"),
        "v1\nmain\na"
    );
    run_with(&project, &copy, &hook, "echo 2 >a; git commit -qam two; git tag -d v1; git config a.b c; git gc -q");
    assert_eq!(fingerprint(&project), before);
}

#[test]
fn a_linked_worktree_with_a_submodule_is_copied() {
    let project = Project::repository(&[("a", "1")]);
    project.must(
        "git init -q ../lib; echo 1 >../lib/f; git -C ../lib add f; git -C ../lib commit -qm one
        git worktree add -q ../second; cd ../second
        git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm lib",
    );
    let repo = Repo::open(&project.outside("second")).unwrap();
    project.write("../second/lib/f", "2\n");
    let copy = Scratch::new(&repo, &repo.tree_of("HEAD").unwrap()).unwrap();
    assert_eq!(fs::read_to_string(copy.root().join("lib/f")).unwrap(), "1\n");
    assert!(!copy.root().join("lib/.git").exists());
    assert_eq!(copy.doubts(), [""; 0]);
    assert_only(Scratch::new(&repo, "HEAD").unwrap().doubts(), "the submodule lib");
}

#[test]
fn a_sparse_partial_clone_is_copied_as_it_is_checked_out() {
    let project = Project::new();
    project.write("../origin/here/a", "1").write("../origin/far/b", "1").write("../origin/far/old", "old");
    project.must(
        "(cd ../origin; git init -q; git add -A; git commit -qm one; git rm -q far/old; git commit -qm two)
        git -C ../origin config uploadpack.allowFilter true
        git clone -q --sparse --filter=blob:none \"file://$PWD/../origin\" . && git sparse-checkout set here",
    );
    let before = fingerprint(&project);
    for tree in ["HEAD", "HEAD^"] {
        assert_eq!(run(&project, &copy_of(&project, tree), LIST), "./here/a=1");
    }
    assert_eq!(fingerprint(&project), before);
}

#[test]
fn a_project_in_an_ignored_folder_of_a_sha256_repository_is_copied_at_its_depth() {
    let project = Project::with(&[(".gitignore", "play/\n"), ("play/app/a", "1")]);
    project.must("git init -q --object-format=sha256 && git add -A && git commit -qm start");
    let folder = project.root().join("play/app");
    let repo = Repo::open(&folder).unwrap().for_project(&folder);
    let start = repo.look().unwrap().tree;
    project.write("play/app/a", "2").write("play/app/later", "");
    let copy = Scratch::new(&repo, &start).unwrap();
    assert_eq!(copy.place_of(&folder), copy.root().join("play/app"));
    assert_eq!(run(&project, &copy, "ls play/app; cat play/app/a"), "a\n1");
}

#[test]
fn code_that_names_the_project_is_doubted_while_it_is_there() {
    let project = Project::repository(&[("a", "1")]);
    project.write("conftest.py", format!("import sys\nsys.path.insert(0, '{}/src')\n", project.root().display()));
    let mut copy = copy_of(&project, &present(&project));
    assert_only(copy.doubts(), "conftest.py names the project");
    copy.take_from("HEAD", ["conftest.py"]).unwrap();
    assert_eq!(copy.doubts(), [""; 0]);
}

#[test]
fn a_huge_ignored_folder_is_left_out_and_named() {
    let project = Project::repository(&[(".gitignore", "data\n")]);
    project.write("data/small", "");
    fs::File::create(project.root().join("data/huge")).unwrap().set_len(1 << 30).unwrap();
    let copy = copy_of(&project, "HEAD");
    assert_eq!(copy.left_out(), [Path::new("data")]);
    assert!(!copy.root().join("data").exists());
}

#[test]
fn a_tree_that_does_not_exist_is_an_error() {
    let project = Project::repository(&[]);
    let error = Scratch::new(&Repo::open(project.root()).unwrap(), "nonesuch").unwrap_err();
    assert!(error.to_string().contains("nonesuch"), "{error}");
}
