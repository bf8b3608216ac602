//! Several files, and a change to them, in one string. Rule examples and tests are written this way.
//!
//! ```text
//! #- shop/tax.py
//! def add_tax(amount): ...
//! #+ shop/tax.py
//! def add_tax(amount, rate): ...
//! #x shop/old.py
//! ```
//!
//! `#-` starts a file of the original tree, `#+` a file as the change writes it, and `#x` deletes one.

use std::collections::BTreeMap;

use crate::change::Change;
use crate::files::Tree;

pub fn change(fixture: &str) -> Change {
    let mut before = BTreeMap::new();
    let mut edits = BTreeMap::new();
    let mut current: Option<&mut Vec<u8>> = None;
    let margin =
        fixture.lines().find(|line| !line.trim().is_empty()).map_or(0, |line| line.len() - line.trim_start().len());
    for line in fixture.trim_end().lines().map(|line| line.get(margin..).unwrap_or("")) {
        match line.split_at_checked(3) {
            Some(("#- ", path)) => current = Some(before.entry(path.to_owned()).or_default()),
            Some(("#+ ", path)) => current = edits.entry(path.to_owned()).or_insert(Some(Vec::new())).as_mut(),
            Some(("#x ", path)) => current = edits.entry(path.to_owned()).or_insert(None).as_mut(),
            _ => current.iter_mut().for_each(|file| file.extend(line.bytes().chain([b'\n']))),
        }
    }
    let before = Tree::in_memory(before);
    let after = before.with_edits(edits);
    Change::between(before, after).expect("files in memory are readable")
}

/// The tree as the fixture's change, if it has one, leaves it.
pub fn tree(fixture: &str) -> Tree {
    change(fixture).after
}
