//! `restore` and `prune`.

use super::shell::check;

#[test]
fn nothing_is_lost() {
    check(&[
        (
            "a file that is ignored by now",
            "put dev.db rows; commit; turn 'put .gitignore dev.db; git rm -q --cached dev.db'
            put dev.db mine; back; has dev.db mine",
            "Left as it is, since git ignores it: dev.db",
        ),
        (
            "an ignored file in a folder that was a file",
            "put .gitignore '*.local'; put config a; commit; turn 'rm config; put config/base a'; put config/my.local mine
            save=$(back | grep -o 'refs/[^`]*'); has config a; backpressure restore --from $save; has config/my.local mine",
            "Restored refs/backpressure/",
        ),
        (
            "a folder that has become a repository",
            "put tool/t.py old; turn true; clone tool; put tool/t.py mine; back; has tool/t.py old; saved mine",
            "",
        ),
        (
            "a repository where a file was",
            "put tool old; turn 'rm tool; put tool/t.py new; clone tool'; back; git -C tool show HEAD:t.py | grep new",
            "cannot be saved: tool",
        ),
        (
            "what a clean filter strips",
            r"filter strip 'sed /^OUT/d' cat; put .gitattributes '*.ipynb filter=strip'; put n.ipynb 'in\nOUT old'; commit
            turn 'echo OUT mine >> n.ipynb'; back; has n.ipynb 'in\nOUT old'; saved 'OUT mine'",
            "",
        ),
        (
            "a file that cannot be read",
            "turn 'put a.txt b'; chmod 0 a.txt; back; chmod 644 a.txt; has a.txt b",
            "cannot be saved: a.txt",
        ),
        ("one that could not be read then", "put pid 1; chmod 0 pid; turn true; chmod 644 pid; back; has pid 1", ""),
        (
            "a restore that fails half way",
            "put z/b.txt b; turn 'put a.txt new; put z/b.txt new'; put chapter mine; chmod a-w z
            back && exit 1; saved mine; has z/b.txt new; [ $(ls -A z) = b.txt ]",
            "cannot write z/b.txt: Permission denied (os error 13); the tree as it was is saved as refs/backpressure/",
        ),
        (
            "a save, when its loop is pruned",
            "turn true; put chapter mine; save=$(back | grep -o 'refs/[^`]*'); turn true; backpressure prune
            git gc -q --prune=now; backpressure restore --from $save; has chapter mine",
            "Kept 1 save",
        ),
        (
            "unless that is asked for",
            "turn true; put old 'first work'; back; turn true; put new 'second work'; back; backpressure prune --saves
            saved 'second work'; ! saved 'first work'",
            "Removed 1 save",
        ),
        ("a ref that is not ours", "! backpressure restore --from refs/heads/main", "there is no save"),
    ]);
}

#[test]
fn it_stays_within_the_work() {
    check(&[
        (
            "another project of the repository",
            "put web/backpressure.json {}; put api/x x; commit; cd web; turn 'put new a'; put ../api/x mine; put ../api/y mine
            save=$(back | grep -o 'refs/[^`]*'); gone new; has ../api/x mine; has ../api/y mine
            cd ..; put api/x later; backpressure restore --from $save; has web/new a; has api/x later",
            "",
        ),
        (
            "files that were ignored at the start, and later ones like them",
            r"put .gitignore '.env\ndata/\n*.log'; put .env a; put data/rows b; turn 'put .gitignore other; put new a'
            put src/late.log c; back; has .env a; has data/rows b; has src/late.log c; gone new",
            "",
        ),
        (
            "files that were excluded, or ignored themselves",
            "put .git/info/exclude notes; put notes a; put env/.gitignore '*'; put env/lib b
            turn 'rm .git/info/exclude env/.gitignore'; back; has notes a; has env/lib b",
            "",
        ),
        (
            "a folder that held only ignored files is not ignored",
            "put .gitignore '*.log'; put logs/a.log a; turn 'put logs/new.py b'; back; gone logs/new.py; has logs/a.log a",
            "",
        ),
        (
            "a link in a folder's place, or a file's",
            "put src/x old; put ../far/x far; turn 'rm -r src a.txt; ln -s ../far src; ln -s ../far/x a.txt'
            back; has src/x old; has a.txt a; has ../far/x far",
            "",
        ),
        ("a hard link", "put ../far far; turn 'ln -f ../far a.txt'; back; has a.txt a; has ../far far", ""),
        (
            "a link in the project's place",
            "put web/backpressure.json {}; (cd web; turn true); mv web ../far; ln -s ../far web; rm ../far/*
            back && exit 1; gone ../far/backpressure.json",
            "is no longer a folder",
        ),
        ("another worktree", "turn 'git worktree add -q side'; put side/x mine; back; has side/x mine; has side/a.txt a", ""),
        (
            "a submodule that was checked out later",
            "put lib/l old; submodule lib; git submodule -q deinit lib; turn true
            git -c protocol.file.allow=always submodule -q update --init; back; has lib/l old",
            "the checkpoint does not hold its files: lib",
        ),
        (
            "a read-only .git",
            "put web/backpressure.json {}; chmod -R a-w .git; cd web; a_test test_a.py; turn 'gut test_a.py' true
            save=$(back | grep -o 'refs/[^`]*'); grep -q assertEqual test_a.py
            chmod -R u+w ../.git; backpressure restore --from $save; grep -q pass test_a.py; gone ../.git/backpressure",
            "[TEST_GUTTED] test_a.py",
        ),
        (
            "files outside a sparse checkout",
            "put far/x x; commit; git sparse-checkout set near; turn 'put a.txt b'; back; has a.txt a; gone far",
            "",
        ),
    ]);
}

#[test]
fn the_files_are_as_they_were() {
    check(&[
        (
            "private files and folders",
            "put login a; put keys/id a; put opened a; chmod 600 login opened; chmod 700 keys
            turn 'rm -r login keys; chmod 644 opened; put a.txt b'; chmod 600 a.txt; back
            mode login rw-------; mode opened rw-------; mode keys rwx------; mode keys/id rw-r--r--; mode a.txt rw-------",
            "",
        ),
        (
            "line ends",
            r"git config core.autocrlf true; put lf 'a\nb'; put crlf 'a\r\nb\r'; turn 'rm lf crlf'
            back; has lf 'a\nb'; has crlf 'a\r\nb\r'",
            "",
        ),
        (
            "modes that git does not heed",
            "git config core.fileMode false; chmod +x a.txt; turn 'chmod -x a.txt'; back; mode a.txt rwxr-xr-x",
            "",
        ),
        (
            "a submodule",
            "put lib/l old; submodule lib; put lib/l dirty; turn 'put lib/l new; put lib/m new'; back; has lib/l dirty; gone lib/m",
            "",
        ),
        (
            "a project in an ignored folder",
            r"put .gitignore 'scratch/\n*.pyc'; put scratch/shop/backpressure.json {}; cd scratch/shop; put a.py old
            turn 'put a.py new; put b.py new; put a.pyc new'; back; has a.py old; gone b.py; has a.pyc new",
            "",
        ),
        (
            "a filter that fails",
            "filter big cat cat; git config filter.big.required true; put .gitattributes '*.bin filter=big'; put m.bin 1
            commit; turn 'put m.bin 2'; filter big false false; back; has m.bin 1",
            "",
        ),
        (
            "files that have since left a sparse checkout",
            "put far/x x; commit; turn 'git sparse-checkout set near'; gone far; back; has far/x x",
            "",
        ),
        (
            "odd names",
            r#"names=($'a\nb' $'\xff' '"q"' ':x' 'git~1' 'c\d'); for name in "${names[@]}"; do echo old > "$name"; done
            turn 'rm ./*; put :y new'; back; gone :y; for name in "${names[@]}"; do has "$name" old; done"#,
            "",
        ),
    ]);
}
