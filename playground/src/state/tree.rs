//! One side of a project: an opened folder or zip, which never changes, and the edits on top of it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

/// Each path of an archive, with a digest of its content.
pub type Listing = BTreeMap<Rc<str>, u32>;

/// Cheap to copy, compare, save and send, however large the project is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    pub archive: Option<Rc<str>>,
    /// `None` deletes a file of the archive.
    pub edits: BTreeMap<Rc<str>, Option<Rc<str>>>,
}

/// The bytes stay with the host, which `read` asks for a file of an archive.
#[derive(Clone)]
pub struct Archives {
    listings: BTreeMap<Rc<str>, Rc<Listing>>,
    read: fn(&str, &str) -> Vec<u8>,
}

/// A file as an editor shows it, with Unix line ends.
#[derive(Debug, Clone, PartialEq)]
pub struct Text {
    pub text: Rc<str>,
    /// Saving what is shown would damage the file.
    pub is_lossy: bool,
}

#[derive(PartialEq)]
pub enum Version<'t> {
    Archived(u32),
    Edited(&'t str),
}

impl Archives {
    pub fn new(read: fn(&str, &str) -> Vec<u8>) -> Self {
        Self { listings: BTreeMap::new(), read }
    }

    pub fn add(&mut self, id: Rc<str>, listing: Listing) {
        self.listings.insert(id, Rc::new(listing));
    }

    pub fn holds(&self, tree: &Tree) -> bool {
        tree.archive.is_none() || self.listing(tree).is_some()
    }

    pub fn paths<'t>(&'t self, tree: &'t Tree) -> BTreeSet<&'t str> {
        let archived = self.listing(tree).into_iter().flat_map(Listing::keys);
        let kept = archived.filter(|path| !tree.edits.contains_key(*path));
        let written = tree.edits.iter().filter(|(_, text)| text.is_some()).map(|(path, _)| path);
        kept.chain(written).map(|path| &**path).collect()
    }

    /// Equal for files with the same content; `None` if there is no such file.
    pub fn version<'t>(&self, tree: &'t Tree, path: &str) -> Option<Version<'t>> {
        match tree.edits.get(path) {
            Some(edit) => edit.as_deref().map(Version::Edited),
            None => self.listing(tree)?.get(path).copied().map(Version::Archived),
        }
    }

    pub fn text(&self, tree: &Tree, path: &str) -> Option<Text> {
        match tree.edits.get(path) {
            Some(edit) => edit.as_deref().map(Text::typed),
            None => self.original(tree, path).map(|bytes| Text::of(&bytes)),
        }
    }

    pub fn bytes(&self, tree: &Tree, path: &str) -> Option<Vec<u8>> {
        match tree.edits.get(path) {
            Some(edit) => edit.as_deref().map(Vec::from),
            None => self.original(tree, path),
        }
    }

    /// Keeps the file's line ends, and forgets an edit that only restores the archive's text.
    pub fn write(&self, tree: &mut Tree, path: &str, text: Option<&str>) {
        let original = self.original(tree, path);
        if text == original.as_deref().map(Text::of).as_ref().map(|original| &*original.text) {
            tree.edits.remove(path);
            return;
        }
        let has_crlf = original.is_some_and(|bytes| bytes.windows(2).any(|pair| pair == b"\r\n"));
        let stored =
            |text: &str| if has_crlf { unix_line_ends(text).replace('\n', "\r\n").into() } else { text.into() };
        tree.edits.insert(path.into(), text.map(stored));
    }

    fn original(&self, tree: &Tree, path: &str) -> Option<Vec<u8>> {
        self.listing(tree)?.get(path)?;
        Some((self.read)(tree.archive.as_deref()?, path))
    }

    fn listing(&self, tree: &Tree) -> Option<&Listing> {
        self.listings.get(tree.archive.as_ref()?).map(|listing| &**listing)
    }
}

impl Text {
    pub fn typed(text: &str) -> Self {
        Self { text: unix_line_ends(text.trim_start_matches('\u{feff}')).into(), is_lossy: false }
    }

    fn of(bytes: &[u8]) -> Self {
        if bytes.contains(&0) {
            return Self { text: "This file is not text.".into(), is_lossy: true };
        }
        let decoded = String::from_utf8_lossy(bytes);
        let is_lossy = matches!(decoded, std::borrow::Cow::Owned(_));
        Self { is_lossy, ..Self::typed(&decoded) }
    }
}

fn unix_line_ends(text: &str) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() }
}
