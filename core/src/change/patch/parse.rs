//! Reads a diff, and refuses one that would be understood only in part.

use diffy::Patch;
use diffy::patch_set::{FileMode, FileOperation, FilePatch, ParseOptions, PatchSet};

use crate::files::decode_text;
use crate::{Error, Result};

/// What a diff does to one file. Paths are as it spells them, less git's `a/` and `b/`.
pub struct FileDiff<'a> {
    /// None for a new file.
    pub old: Option<String>,
    /// None for a deleted file.
    pub new: Option<String>,
    pub is_git: bool,
    /// Otherwise two different paths are two names for one file, such as `x.py.orig` and `x.py`.
    pub is_rename: bool,
    pub is_copy: bool,
    /// None for a binary file.
    pub hunks: Option<Patch<'a, [u8]>>,
}

impl FileDiff<'_> {
    /// Whether the earlier and the later file may be absent: `diff -N` shows a missing file as an empty one.
    pub fn empty_sides(&self) -> (bool, bool) {
        match self.hunks.as_ref().map(Patch::hunks) {
            Some([only]) if !self.is_git => (only.old_range().range() == (0..0), only.new_range().range() == (0..0)),
            _ => (false, false),
        }
    }
}

/// A diff holds the bytes of its files in whatever encodings they have, so only a byte order mark gets it decoded.
pub fn normalise(name: &str, bytes: &[u8]) -> Result<Vec<u8>> {
    let mut text = match encoding_rs::Encoding::for_bom(bytes) {
        Some(_) => with_unix_line_ends(decode_text(name, bytes)?.as_bytes()),
        None => with_unix_line_ends(bytes),
    };
    if !text.ends_with(b"\n") {
        text.push(b'\n');
    }
    Ok(text)
}

pub fn with_unix_line_ends(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(bytes.len());
    for &byte in bytes {
        while byte == b'\n' && text.last() == Some(&b'\r') {
            text.pop();
        }
        text.push(byte);
    }
    text
}

pub fn file_diffs<'a>(name: &str, text: &'a [u8]) -> Result<Vec<FileDiff<'a>>> {
    let refuse = |cause: &dyn std::fmt::Display| {
        Error::input(format!("{name} is not a usable diff: {cause}. Make it with `git diff --no-color` or `diff -ruN`"))
    };
    let lines: Vec<&[u8]> = text.split(|&byte| byte == b'\n').collect();
    let git_headers: Vec<&[u8]> = lines.iter().filter_map(|line| line.strip_prefix(b"diff --git ")).collect();
    let is_git = !git_headers.is_empty();
    let options = if is_git { ParseOptions::gitdiff() } else { ParseOptions::unidiff() };
    let files = PatchSet::parse_bytes(text, options).map(|file| file.map_err(|error| refuse(&error)));
    let files = files.collect::<Result<Vec<_>>>()?;
    if let Some(index) = first_unread_line(&lines, &files) {
        let line = String::from_utf8_lossy(lines[index]);
        return Err(refuse(&format_args!("line {} is not part of a complete hunk: {line:.60}", index + 1)));
    }
    if !is_git && files.iter().any(|file| file.patch().as_text().is_some_and(|patch| patch.hunks().is_empty())) {
        return Err(refuse(&"a file's header has no hunk after it"));
    }
    let prefix = usize::from(is_git && git_headers.iter().all(|header| has_git_prefixes(header)));
    Ok(files.into_iter().filter(is_regular_file).map(|file| file_diff(file, is_git, prefix)).collect())
}

/// diffy skips what it does not expect, such as the rest of a hunk whose counts are too low.
fn first_unread_line(lines: &[&[u8]], files: &[FilePatch<[u8]>]) -> Option<usize> {
    let mut hunks = files.iter().filter_map(|file| file.patch().as_text()).flat_map(Patch::hunks);
    for (index, line) in lines.iter().enumerate() {
        if line.starts_with(b"Only in ") && line.contains(&b':') {
            return Some(index);
        }
        if !line.starts_with(b"@@ -") && !line.starts_with(b"@@@ -") {
            continue;
        }
        let Some(hunk) = hunks.next() else { return Some(index) };
        let mut body = (index + 1..lines.len()).filter(|&at| !lines[at].starts_with(b"\\"));
        let Some(next) = body.nth(hunk.lines().len()) else { continue };
        let starts_something_else = lines[next].starts_with(b"--- ") || matches!(lines[next], b"-- " | b"--");
        let is_blank = lines[next].trim_ascii().is_empty();
        if matches!(lines[next], [b'+' | b'-' | b' ', ..]) && !is_blank && !starts_something_else {
            return Some(next);
        }
    }
    None
}

/// `a/x b/x`, or the letters of `diff.mnemonicPrefix`, as opposed to the `x x` of `--no-prefix`.
fn has_git_prefixes(header: &[u8]) -> bool {
    let header = header.strip_prefix(b"\"").unwrap_or(header);
    let (left, right) = header.split_at(header.len() / 2);
    header.get(1) == Some(&b'/') && right.get(1..) != Some(left)
}

fn is_regular_file(file: &FilePatch<[u8]>) -> bool {
    let is_link = [file.old_mode(), file.new_mode()].contains(&Some(&FileMode::Symlink));
    let first_line = file.patch().as_text().and_then(|patch| patch.hunks().first()?.lines().first());
    let is_submodule = matches!(first_line, Some(diffy::Line::Delete(line) | diffy::Line::Insert(line))
        if line.starts_with(b"Subproject commit "));
    !is_link && !is_submodule
}

fn file_diff(file: FilePatch<'_, [u8]>, is_git: bool, prefix: usize) -> FileDiff<'_> {
    let text = |path: &[u8]| Some(String::from_utf8_lossy(path).into_owned());
    let (is_rename, is_copy) = (file.operation().is_rename(), file.operation().is_copy());
    // git writes the paths of a rename or a copy with no prefix.
    let (old, new) = match file.operation().strip_prefix(if is_rename || is_copy { 0 } else { prefix }) {
        FileOperation::Create(path) | FileOperation::Copy { to: path, .. } => (None, text(&path)),
        FileOperation::Delete(path) => (text(&path), None),
        FileOperation::Modify { original: from, modified: to } | FileOperation::Rename { from, to } => {
            (text(&from), text(&to))
        }
    };
    let hunks = match file.into_patch() {
        diffy::patch_set::PatchKind::Text(patch) => Some(patch),
        diffy::patch_set::PatchKind::Binary(_) => None,
    };
    FileDiff { old, new, is_git, is_rename, is_copy, hunks }
}
