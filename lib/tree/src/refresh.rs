//! The next snapshot of a loop, made from the last. Unless a path has come or gone, it costs one look at each file.

use std::fs;
use std::sync::Arc;

use crate::cache::Draft;
use crate::entry::{Entry, Kind};
use crate::ignore_rules;
use crate::listing::Listed;
use crate::outline::{Footing, Outline};
use crate::part::Part;
use crate::path;
use crate::repo::Repo;
use crate::snapshot::Snapshot;
use crate::stamp::{Moment, Stamp};

impl Repo {
    pub(crate) fn look_after(&self, last: Option<Arc<Snapshot>>) -> Result<Arc<Snapshot>, String> {
        let began = Draft::beside(&self.cache_file()).map(|draft| draft.made).unwrap_or_default();
        if let Some(next) = last.and_then(|last| self.refreshed(last, began)) {
            return Ok(next);
        }
        let (snapshot, ignored) = std::thread::scope(|scope| {
            let ignored = scope.spawn(|| ignore_rules::ignored_in(&[Part::top(self)]).ok());
            (self.look(), ignored.join().ok().flatten())
        });
        let snapshot = snapshot?;
        let outline = ignored.and_then(|ignored| Outline::of(self, &snapshot.listing, ignored, began));
        Ok(Arc::new(Snapshot { footing: outline.map(|it| Footing { outline: Arc::new(it), began }), ..snapshot }))
    }

    /// `None` in any doubt, which a whole look then settles.
    fn refreshed(&self, last: Arc<Snapshot>, began: Moment) -> Option<Arc<Snapshot>> {
        let footing = last.footing.as_ref().filter(|it| it.outline.stands() && self.has_object(&last.tree))?;
        let mut touched = Vec::new();
        for (path, listed) in &last.listing.paths {
            let Listed::OnDisk { file: was, is_ignored, .. } = listed else { continue };
            let full = self.path(path);
            let file = fs::symlink_metadata(&full).ok()?;
            if Stamp::of(&file) != Stamp::of(was) || !Stamp::of(was).is_settled_by(footing.began) {
                let kind = Kind::of(&file).filter(|kind| !kind.is_regular() || path::is_readable(&full, &file))?;
                touched.push((path, kind, Listed::OnDisk { kind, file, is_ignored: *is_ignored }));
            }
        }
        if touched.is_empty() {
            return Some(last);
        }
        let ids = self.store(touched.iter().map(|(path, ..)| self.path(path)).collect()).ok()?;
        let (mut entries, mut listing) = (last.entries.clone(), last.listing.clone());
        for ((path, kind, listed), id) in touched.into_iter().zip(ids) {
            entries.insert(path.clone(), Entry { kind, id });
            listing.paths.insert(path.clone(), listed);
        }
        let tree = if entries == last.entries { last.tree.clone() } else { self.write_tree(&entries).ok()? };
        let footing = Some(Footing { outline: footing.outline.clone(), began });
        Some(Arc::new(Snapshot { tree, unseen: last.unseen.clone(), entries, listing, footing }))
    }
}
