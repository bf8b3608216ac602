//! Trees of files. The host lists the paths up front and supplies a file's bytes only when asked.

pub mod kinds;
pub mod path;
mod shelf;
mod text;
pub mod xml;

use std::collections::BTreeMap;

pub use shelf::{Shelf, Slot};
pub use text::decode_text;

use crate::{Error, Result};

/// Supplies the bytes of listed files.
pub trait Source {
    fn read(&self, path: &str) -> Result<Vec<u8>>;

    /// What was remembered of a file with the same content: empty if nothing yet, and `None` if nothing can be.
    fn recall(&self, _path: &str) -> Option<Vec<u8>> {
        None
    }

    /// Keeps something about the content that was read at `path`, for later runs.
    fn remember(&self, _path: &str, _facts: &[u8]) {}

    /// Where a long-lived host keeps what was worked out from this very content.
    fn slot(&self, _path: &str) -> Option<Slot> {
        None
    }

    /// Whether the process ends with this run, so that freeing memory would only cost time.
    fn is_last_run(&self) -> bool {
        false
    }
}

impl Source for BTreeMap<String, Vec<u8>> {
    fn read(&self, path: &str) -> Result<Vec<u8>> {
        self.get(path).cloned().ok_or_else(|| Error::input(format!("{path}: no such file")))
    }
}

/// One state of a project's folder. Paths are relative to it and use `/`.
#[derive(Clone)]
pub struct Tree {
    name: String,
    paths: std::rc::Rc<[String]>,
    source: std::rc::Rc<dyn Source>,
}

impl Tree {
    /// `name` is the folder's own name, which becomes a package name when it holds an `__init__.py`.
    pub fn new(name: impl Into<String>, mut paths: Vec<String>, source: impl Source + 'static) -> Self {
        paths.sort_unstable();
        paths.dedup();
        Self { name: name.into(), paths: paths.into(), source: std::rc::Rc::new(source) }
    }

    pub fn in_memory(files: BTreeMap<String, Vec<u8>>) -> Self {
        Self::new("package", files.keys().cloned().collect(), files)
    }

    /// This tree with some files replaced, added or (`None`) deleted.
    pub fn with_edits(&self, edits: BTreeMap<String, Option<Vec<u8>>>) -> Self {
        let kept = self.paths.iter().filter(|path| !edits.contains_key(*path));
        let written = edits.iter().filter(|(_, bytes)| bytes.is_some()).map(|(path, _)| path);
        let paths = kept.chain(written).cloned().collect();
        Self::new(self.name.clone(), paths, Overlay { base: self.clone(), edits })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Every path, sorted.
    pub fn paths(&self) -> &[String] {
        &self.paths
    }

    pub fn contains(&self, path: &str) -> bool {
        self.paths.binary_search_by(|listed| listed.as_str().cmp(path)).is_ok()
    }

    /// The paths that start with `prefix`.
    pub fn starting_with(&self, prefix: &str) -> &[String] {
        let rest = &self.paths[self.paths.partition_point(|path| path.as_str() < prefix)..];
        &rest[..rest.partition_point(|path| path.starts_with(prefix))]
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        self.source.read(path)
    }

    pub fn source(&self) -> &dyn Source {
        &*self.source
    }

    /// Reads a file that is not Python source.
    pub fn read_text(&self, path: &str) -> Result<String> {
        decode_text(path, &self.read(path)?)
    }
}

struct Overlay {
    base: Tree,
    edits: BTreeMap<String, Option<Vec<u8>>>,
}

impl Source for Overlay {
    fn read(&self, path: &str) -> Result<Vec<u8>> {
        match self.edits.get(path) {
            Some(Some(bytes)) => Ok(bytes.clone()),
            Some(None) => Err(Error::input(format!("{path}: no such file"))),
            None => self.base.read(path),
        }
    }
}

/// For stored formats: FNV-1a is the same on every platform and in every release.
pub fn checksum(text: &str) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    std::hash::Hasher::write(&mut hasher, text.as_bytes());
    std::hash::Hasher::finish(&hasher)
}
