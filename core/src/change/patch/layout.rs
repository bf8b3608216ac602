//! Where a diff's paths are in the tree: what `patch -p` leaves to the user.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::parse::FileDiff;
use crate::files::{Tree, path};

#[derive(Clone)]
pub enum Layout {
    /// Drop this many leading folders from each path.
    Strip(usize),
    /// The diff was made further up, and the tree is this folder of it. Other files are not the tree's concern.
    Within { strip: usize, folder: String },
}

impl Layout {
    /// The layout that finds most of the diff's files in the tree, and the others that find any.
    pub fn ranked(diffs: &[FileDiff], tree: &Tree) -> (Self, Vec<Self>) {
        let paths = || diffs.iter().flat_map(|diff| diff.new.iter().chain(&diff.old));
        let usual = usize::from(diffs.iter().any(|diff| !diff.is_git && diff.old != diff.new));
        let folders: BTreeSet<&str> = paths()
            .filter_map(|path| strip_folders(path, usual))
            .flat_map(path::ancestors)
            .filter(|folder| path::file_name(folder) == tree.name())
            .collect();
        let deepest = paths().map(|path| path.matches('/').count()).max().unwrap_or(0);
        let mut layouts = vec![Self::Strip(usual)];
        layouts.extend(folders.into_iter().map(|folder| Self::Within { strip: usual, folder: folder.to_owned() }));
        layouts.extend((0..=deepest).filter(|&count| count != usual).map(Self::Strip));
        let mut scored: Vec<_> = layouts.into_iter().filter_map(|it| Some((it.score(diffs, tree)?, it))).collect();
        scored.sort_by_key(|(score, _)| Reverse(*score));
        let likeliest = scored.first().map_or(Self::Strip(0), |(_, layout)| layout.clone());
        (likeliest, scored.into_iter().skip(1).filter(|((files, _), _)| *files > 0).map(|(_, it)| it).collect())
    }

    /// The file's earlier and later path in the tree. None where it does not exist, or is outside.
    pub fn locate<'a>(&self, diff: &'a FileDiff, tree: &Tree) -> (Option<&'a str>, Option<&'a str>) {
        let old = diff.old.as_deref().and_then(|path| self.inside(path));
        let new = diff.new.as_deref().and_then(|path| self.inside(path));
        if diff.is_rename || diff.old.is_none() || diff.new.is_none() {
            return (old, new);
        }
        match [new, old].into_iter().flatten().find(|path| tree.contains(path)) {
            None if diff.empty_sides().1 => (old, None),
            found => (found.or(new), found.or(new)),
        }
    }

    fn inside<'a>(&self, path: &'a str) -> Option<&'a str> {
        match self {
            Self::Strip(count) => strip_folders(path, *count),
            Self::Within { strip, folder } => path::relative_to(strip_folders(path, *strip)?, folder),
        }
    }

    /// How many files it finds, then for how many it finds the folder. None if it would lose a file.
    fn score(&self, diffs: &[FileDiff], tree: &Tree) -> Option<(usize, usize)> {
        let (mut files, mut folders) = (0, 0);
        for diff in diffs {
            let (old, new) = self.locate(diff, tree);
            match (new.or(old), self) {
                (None, Self::Strip(_)) => return None,
                (None, Self::Within { .. }) => {}
                (Some(found), _) => {
                    files += usize::from(new.is_some() && tree.contains(found));
                    folders += usize::from(!tree.starting_with(&path::join(path::parent(found), "")).is_empty());
                }
            }
        }
        Some((files, folders))
    }
}

fn strip_folders(path: &str, count: usize) -> Option<&str> {
    let rest = path.splitn(count + 1, '/').nth(count)?;
    Some(rest.strip_prefix("./").unwrap_or(rest))
}
