//! Editable installs, made by pip and setuptools, and bytecode.

use super::{assert_only, copy_of, fingerprint, present, run, run_with};
use crate::support::Project;

const ASK: &str = "-c 'import shop.cart; shop.cart.main()'";
const CART: &str = "def main():\n    print(1)\n";

/// Setuptools writes a `.pth` line for the folder `src`, and a finder for a package in a folder of another name.
fn installed(package: &str, venv: &str, pip_flags: &str) -> Project {
    let layout = format!("[tool.setuptools]\npackages = ['shop']\npackage-dir = {{shop = '{package}'}}\n");
    let layout = if package == "src/shop" { "" } else { &layout };
    let manifest = format!("[project]\nname = 'shop'\nversion = '1'\nscripts = {{shop = 'shop.cart:main'}}\n{layout}");
    let project = Project::repository(&[
        (".gitignore", ".venv\n*.egg-info\nbuild\n__pycache__\n"),
        ("pyproject.toml", &manifest),
        (&format!("{package}/__init__.py"), ""),
        (&format!("{package}/cart.py"), CART),
    ]);
    project.write(&format!("{package}/cart.py"), CART.replace('1', "2"));
    project.must(&format!(
        "python -m venv --without-pip {venv} &&
        PYTHONPATH=$(python -c 'import site; print(site.getsitepackages()[0])') \
            {venv}/bin/python -m pip install -q --no-index --no-build-isolation --disable-pip-version-check {pip_flags} ."
    ));
    assert_eq!(project.must(&format!("env -u PYTHONDONTWRITEBYTECODE {venv}/bin/shop")), "2\n");
    project
}

fn activated(project: &Project, venv: &str) -> [(&'static str, String); 1] {
    [("PATH", project.must(&format!(". {venv}/bin/activate; printf %s \"$PATH\"")))]
}

#[test]
fn a_venv_in_the_project_imports_the_copy_however_it_is_reached() {
    for (package, flags) in [("src/shop", "-e"), ("code", "-e"), ("code", "--config-settings editable_mode=strict -e")]
    {
        let project = installed(package, ".venv", flags);
        let before = fingerprint(&project);
        let copy = copy_of(&project, "HEAD");
        let absolute = format!("{}/.venv/bin/shop", project.root().display());
        for script in [&format!(".venv/bin/python -I {ASK}"), ". .venv/bin/activate; PYTHONPATH= shop", &absolute] {
            assert_eq!(run(&project, &copy, script), "1", "{package} {flags}: {script}");
        }
        assert_eq!(run_with(&project, &copy, &activated(&project, ".venv"), &format!("python -E {ASK}")), "1");
        run(&project, &copy, "echo spoilt | tee .venv/pyvenv.cfg .venv/lib/*/site-packages/*.pth");
        assert_eq!([copy.doubts(), copy.stale_builds()].concat(), [""; 0]);
        assert_eq!(fingerprint(&project), before);
    }
}

#[test]
fn a_venv_outside_imports_the_copy_or_is_doubted() {
    for package in ["src/shop", "code"] {
        let project = installed(package, "../venv", "-e");
        let variables = activated(&project, "../venv");
        project.write(&format!("{package}/later.py"), "");
        let mut copy = copy_of(&project, "HEAD");
        assert_eq!(run_with(&project, &copy, &variables, "shop"), "1", "{package}");
        run_with(&project, &copy, &variables, "python -c 'import shop.later' 2>&1 | grep ModuleNotFoundError");
        assert_eq!(copy.doubts(), [""; 0]);

        copy.switch_to("HEAD").unwrap();
        let asked = run_with(&project, &copy, &variables, "rebank-py --tests -- sh -c 'shop >said' >&2; cat said");
        assert_eq!((&*asked, copy.doubts()), ("1", Vec::new()));

        copy.switch_to("HEAD").unwrap();
        assert_eq!(run_with(&project, &copy, &variables, "PYTHONPATH=tests shop"), "2");
        assert_only(copy.doubts(), "imports from the project");
    }
}

#[test]
fn a_project_installed_by_copying_is_a_stale_build() {
    let project = installed("src/shop", ".venv", "");
    let copy = copy_of(&project, "HEAD");
    assert_eq!(run(&project, &copy, ".venv/bin/shop"), "2");
    assert_only(copy.stale_builds(), "shop-1.dist-info was built from the present code");
}

#[test]
fn pythonpath_moves_and_another_sitecustomize_still_runs() {
    let project = Project::repository(&[("src/shop/cart.py", CART), ("../site/sitecustomize.py", "print('theirs')\n")]);
    project.write("src/shop/cart.py", CART.replace('1', "2"));
    let path = format!("{}/src:{}", project.root().display(), project.outside("site").display());
    let copy = copy_of(&project, "HEAD");
    assert_eq!(run_with(&project, &copy, &[("PYTHONPATH", path.clone())], &format!("python {ASK}")), "theirs\n1");
    assert_eq!(run_with(&project, &copy, &[("PYTHONPATH", path)], &format!("python -S {ASK}")), "1");
}

#[test]
fn an_empty_place_in_pythonpath_still_means_the_working_folder() {
    let project =
        Project::repository(&[("shop/cart.py", CART), ("bin/ask.py", "import shop.cart\nshop.cart.main()\n")]);
    let copy = copy_of(&project, "HEAD");
    assert_eq!(run(&project, &copy, "PYTHONPATH=src:$PYTHONPATH python bin/ask.py"), "1");
    run(&project, &copy, "python bin/ask.py 2>&1 | grep ModuleNotFoundError");
}

#[test]
fn a_source_of_the_same_size_and_time_runs_no_old_bytecode() {
    let project = Project::repository(&[(".gitignore", "__pycache__\n"), ("shop/cart.py", CART)]);
    project.write("shop/cart.py", CART.replace('1', "2"));
    let script = format!("touch -t 202001010000 shop/cart.py; python {ASK}");
    project.must(&format!("unset PYTHONDONTWRITEBYTECODE; {script}"));
    let elsewhere = [("PYTHONPYCACHEPREFIX", project.outside("bytecode").display().to_string())];
    let mut copy = copy_of(&project, "HEAD");
    for variables in [&elsewhere[..], &[]] {
        copy.switch_to("HEAD").unwrap();
        assert_eq!(run_with(&project, &copy, variables, &script), "1");
        copy.switch_to(&present(&project)).unwrap();
        assert_eq!(run_with(&project, &copy, variables, &script), "2");
        copy.write("shop/cart.py", CART.replace('1', "3").as_bytes()).unwrap();
        assert_eq!(run_with(&project, &copy, variables, &script), "3");
    }
}
