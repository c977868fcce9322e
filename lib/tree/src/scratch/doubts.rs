//! The ways back into the project that a copy cannot close, each put as a sentence.

use std::fs::{self, Metadata};
use std::path::Path;

use super::disk::walk;
use super::places::{Places, has_extension};
use crate::git::trimmed;

const CODE: [&str; 9] = ["py", "js", "mjs", "cjs", "ts", "mts", "php", "go", "rs"];

/// What is wrong with a file that has just been laid.
pub fn about_file(places: &Places, path: &Path, file: &Metadata) -> Option<String> {
    if file.is_symlink() {
        return linked_install(places, path);
    }
    if file.is_dir() {
        let is_checked_out = fs::read_dir(places.project.join(path)).is_ok_and(|mut inside| inside.next().is_some());
        return is_checked_out.then(|| format!("the tree lacks the files of the submodule {}", path.display()));
    }
    // A path of one name, such as `/app`, is as likely to be a route.
    let is_telling = places.project.iter().count() > 2 && has_extension(path, &CODE);
    (is_telling && places.moved_content(&places.copy.join(path)).is_some())
        .then(|| format!("{} names the project by its absolute path", path.display()))
}

/// An install that is kept outside the project is not copied, and may lead back into it.
fn linked_install(places: &Places, path: &Path) -> Option<String> {
    let install = places.copy.join(path).canonicalize().ok().filter(|real| !real.starts_with(&places.copy))?;
    let mut leads_back = install.join("composer/ClassLoader.php").exists();
    if path.ends_with("node_modules") {
        walk(&install, Path::new(""), &mut |package, file| {
            leads_back |= file.is_symlink() && places.moved(&install.join(package)).is_some();
            package.iter().count() == 1 && package.to_string_lossy().starts_with('@')
        });
    }
    leads_back.then(|| format!("{} is a link to an install that loads the project's own files", path.display()))
}

/// Whether this record is of the project itself, installed by copying its files.
pub fn is_fixed_install(places: &Places, path: &Path) -> bool {
    path.ends_with("direct_url.json")
        && places.moved_content(&places.project.join(path)).is_some_and(|text| !trimmed(&text).contains("\"editable\""))
}

/// Whether a file that was laid with one time for both has been read since. Where the file system keeps no such record,
/// as `witness` shows, any may have been.
pub fn was_read(file: &Path, witness: &Path) -> bool {
    let shows_a_read = |file: &Path| fs::metadata(file).is_ok_and(|file| file.accessed().ok() != file.modified().ok());
    shows_a_read(file) || !shows_a_read(witness)
}

/// Makes a file, and reads it.
pub fn make_witness(witness: &Path) -> std::io::Result<()> {
    let long_ago = std::time::SystemTime::UNIX_EPOCH;
    fs::write(witness, "read")?;
    fs::File::open(witness)?.set_times(fs::FileTimes::new().set_modified(long_ago).set_accessed(long_ago))?;
    fs::read(witness).map(drop)
}
