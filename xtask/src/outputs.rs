//! Build outputs: skipping work that is already done, and replacing files that others may be reading.

use std::fs::{self, File, TryLockError};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::process::say;

/// A build step, which is up to date while the content of its inputs and outputs is what it last left.
pub struct Step {
    pub stamp: PathBuf,
    /// Files or folders.
    pub inputs: Vec<PathBuf>,
    pub outputs: Vec<PathBuf>,
    /// Whatever else decides the result.
    pub settings: String,
}

impl Step {
    pub fn run_if_stale(&self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        // Hashed before the work, so that an edit made meanwhile is seen next time.
        let inputs = digest(&self.inputs);
        let state = || format!("{inputs:x} {:x} {}", digest(&self.outputs), self.settings);
        if fs::read_to_string(&self.stamp).is_ok_and(|stamp| stamp == state()) {
            return Ok(());
        }
        work()?;
        replace(&self.stamp, state().as_bytes())
    }
}

fn digest(paths: &[PathBuf]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for file in paths.iter().flat_map(|path| files_under(path)) {
        (&file, fs::read(&file).ok()).hash(&mut hasher);
    }
    hasher.finish()
}

/// The files at or below `path`, in a stable order; none if it does not exist.
pub fn files_under(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

/// Copies a folder's files into another, each in one atomic step. Returns where they went.
pub fn publish(from: &Path, to: &Path) -> Result<Vec<PathBuf>> {
    let copy = |file: PathBuf| {
        let destination = to.join(file.strip_prefix(from)?);
        replace(&destination, &fs::read(&file)?)?;
        Ok(destination)
    };
    files_under(from).map(copy).collect()
}

/// Writes a file so that a reader sees the old content or the new, never a part.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == content) {
        return Ok(());
    }
    create_parent(path)?;
    let draft = path.with_extension(format!("{}.tmp", std::process::id()));
    let written = fs::write(&draft, content).and_then(|()| fs::rename(&draft, path));
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Waits for an exclusive lock, which lasts until the file is dropped or the process ends.
pub fn lock(path: &Path) -> Result<File> {
    create_parent(path)?;
    let file = File::create(path).with_context(|| format!("cannot create {}", path.display()))?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            say("waiting for another build");
            file.lock()?;
        }
        Err(TryLockError::Error(error)) => return Err(error).context(format!("cannot lock {}", path.display())),
    }
    Ok(file)
}

fn create_parent(path: &Path) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))
}
