//! What a change did to a contract. Rewriting one turns the gate green, so a reviewer is always told.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::document::Contract;
use super::generated::{Section, sections};
use super::handwritten::statements;
use super::shelf::Shelf;
use crate::python::dotted;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum FileAction {
    Created,
    Updated,
    Deleted,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ContractEdit {
    pub path: String,
    pub action: FileAction,
    /// The entries, by name. All three are empty if only prose was edited.
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub changed: Vec<String>,
    /// It is no longer marked as generated, and so is held only to what it states.
    pub unmarked: bool,
}

type Entries<'c> = BTreeMap<String, BTreeSet<&'c str>>;

impl ContractEdit {
    /// Also the sections whose entries differ, if the edit can bear on no others.
    pub(super) fn of(file: &str, before: &Shelf, after: &Shelf) -> (Self, Option<BTreeSet<String>>) {
        let action = match (before.contains(file), after.contains(file)) {
            (false, _) => FileAction::Created,
            (_, false) => FileAction::Deleted,
            _ => FileAction::Updated,
        };
        let [old, new] = [before, after].map(|shelf| shelf.get(file).and_then(Result::ok));
        let both = old.as_deref().zip(new.as_deref());
        let edited = both.filter(|(old, new)| old.marker.is_some() && old.marker == new.marker).map(edited_sections);
        let [was, is] =
            [&old, &new].map(|side| side.as_deref().map(|side| entries(side, edited.as_ref())).unwrap_or_default());
        let only =
            |own: &Entries, other: &Entries| own.keys().filter(|name| !other.contains_key(*name)).cloned().collect();
        let is_changed = |name: &&String| was.get(*name).is_some_and(|texts| *texts != is[*name]);
        let edit = Self {
            path: file.to_owned(),
            action,
            added: only(&is, &was),
            removed: only(&was, &is),
            changed: is.keys().filter(is_changed).cloned().collect(),
            unmarked: both.is_some_and(|(old, new)| old.marker.is_some() && new.marker.is_none()),
        };
        (edit, edited)
    }
}

fn edited_sections((old, new): (&Contract, &Contract)) -> BTreeSet<String> {
    fn by_name(contract: &Contract) -> BTreeMap<&str, Section<'_>> {
        sections(contract).into_iter().map(|section| (section.name, section)).collect()
    }
    fn spans<'c>(contract: &'c Contract, section: &Section) -> impl Iterator<Item = (&'c str, &'c str)> {
        let blocks = section.blocks().map(|block| &contract.blocks[block]);
        blocks
            .filter(|block| block.kind == super::markdown::Kind::Item)
            .filter_map(|block| block.around_code().map(|(lead, code, _)| (lead, code)))
    }
    let (was, is) = (by_name(old), by_name(new));
    let is_same =
        |name: &str| was.get(name).zip(is.get(name)).is_some_and(|(was, is)| spans(old, was).eq(spans(new, is)));
    was.keys().chain(is.keys()).filter(|name| !is_same(name)).map(|name| name.to_string()).collect()
}

fn entries<'c>(contract: &'c Contract, only: Option<&BTreeSet<String>>) -> Entries<'c> {
    let mut entries = Entries::new();
    // A file that has lost its marker still has its sections.
    for section in sections(contract).iter().filter(|section| only.is_none_or(|only| only.contains(section.name))) {
        for (name, claims) in section.claims(contract) {
            entries.insert(dotted(section.name, name).into(), claims.iter().map(|claim| claim.text).collect());
        }
    }
    if contract.marker.is_none() && entries.is_empty() {
        for statement in
            statements(contract).into_iter().flatten().filter(|statement| statement.is_certain || statement.is_code)
        {
            entries.entry(statement.name().to_owned()).or_default().insert(statement.text);
        }
    }
    entries
}
