//! Two states of a project, and the files that differ between them.

mod comparison;
mod edits;
mod history;
pub(crate) mod lines;
mod pairing;
mod patch;
mod removal;
mod units;

pub use comparison::Comparison;
pub use edits::ModuleEdit;
pub use history::Removal;
pub use pairing::Pairing;
pub use units::{Unit, UnitKind};

use crate::Result;
use crate::files::Tree;

pub struct Change {
    pub before: Tree,
    pub after: Tree,
    /// The files that were added, deleted or edited, sorted.
    pub paths: Vec<String>,
}

impl Change {
    /// Compares every file of both trees.
    pub fn between(before: Tree, after: Tree) -> Result<Self> {
        let candidates = before.paths().iter().chain(after.paths()).cloned().collect();
        Self::among(before, after, candidates)
    }

    /// For a host that knows, as git does, that no other file can differ.
    pub fn among(before: Tree, after: Tree, mut candidates: Vec<String>) -> Result<Self> {
        candidates.sort_unstable();
        candidates.dedup();
        let mut paths = Vec::new();
        for path in candidates {
            let differs = match (before.contains(&path), after.contains(&path)) {
                (true, true) => before.read(&path)? != after.read(&path)?,
                (was_there, is_there) => was_there != is_there,
            };
            if differs {
                paths.push(path);
            }
        }
        Ok(Self { before, after, paths })
    }

    pub fn touches(&self, path: &str) -> bool {
        self.paths.binary_search_by(|changed| changed.as_str().cmp(path)).is_ok()
    }
}
