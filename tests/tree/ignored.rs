//! What git ignores, as the library tells it.

use super::shell::{repository, run};

#[test]
fn ignored_paths_are_told_through_submodules_and_in_an_ignored_project() {
    let project = repository();
    let setup = r"put lib/.gitignore '*.o'; submodule lib; put .gitignore '*.log\nnode_modules\nscratch/'
        for file in lib/a.o lib/a.log b.o logs/a.log kept.log node_modules/x/y scratch/shop/a.py scratch/shop/a.log; do
            put $file x
        done
        git add -f kept.log; ln -s node_modules link";
    run(&project, setup).exits(0);
    let repo = tree::Repo::open(project.root()).unwrap();
    assert_eq!(repo.ignored_paths().unwrap(), ["lib/a.o", "logs/a.log", "node_modules/", "scratch/"]);
    let asked =
        ["lib/a.o", "lib/a.log", "b.o", "kept.log", ":absent.log", "node_modules/x/y", "link/x/y", "scratch/shop/a.py"];
    assert_eq!(
        repo.ignored_among(&asked).unwrap(),
        ["lib/a.o", ":absent.log", "node_modules/x/y", "scratch/shop/a.py"]
    );

    let shop = repo.for_project(&project.root().join("scratch/shop"));
    assert_eq!(shop.ignored_paths().unwrap(), ["lib/a.o", "logs/a.log", "node_modules/", "scratch/shop/a.log"]);
    assert_eq!(shop.ignored_among(&["scratch/shop/a.py", "scratch/shop/a.log"]).unwrap(), ["scratch/shop/a.log"]);
}
