//! The contracts that a tree keeps, each read when it is first needed.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::document::{Contract, MARKER, is_contract_path, module_file};
use crate::Result;
use crate::files::path;
use crate::project::{Form, ModuleId, Project, Role, Sources};

#[derive(Default)]
struct Slot {
    contract: OnceCell<Result<Rc<Contract>>>,
    is_handwritten: OnceCell<bool>,
}

pub struct Shelf<'s> {
    sources: &'s Sources,
    slots: BTreeMap<&'s str, Rc<Slot>>,
}

impl<'s> Shelf<'s> {
    pub fn new(sources: &'s Sources) -> Self {
        let paths = sources.tree.paths().iter().filter(|file| is_contract_path(file) && !is_sample(sources, file));
        let paths = paths.filter(|file| !sources.excludes.has_file(file));
        Self { sources, slots: paths.map(|file| (file.as_str(), Rc::default())).collect() }
    }

    /// A file that is the same on both sides of a change is read once.
    pub fn sharing(mut self, other: &Self, is_same: impl Fn(&str) -> bool) -> Self {
        for (file, slot) in self.slots.iter_mut().filter(|(file, _)| is_same(file)) {
            *slot = other.slots.get(file).cloned().unwrap_or_default();
        }
        self
    }

    pub fn paths(&self) -> impl Iterator<Item = &'s str> {
        self.slots.keys().copied()
    }

    pub fn contains(&self, file: &str) -> bool {
        self.slots.contains_key(file)
    }

    pub fn get(&self, file: &str) -> Option<Result<Rc<Contract>>> {
        let read = || Contract::read(file, &self.sources.tree.read(file)?).map(Rc::new);
        Some(self.slots.get(file)?.contract.get_or_init(read).clone())
    }

    /// Told without parsing the file.
    pub fn is_handwritten(&self, file: &str) -> bool {
        let is_marked = |bytes: Vec<u8>| memchr::memmem::find(&bytes, MARKER.as_bytes()).is_some();
        *self.slots[file].is_handwritten.get_or_init(|| {
            !self.sources.tree.read(file).is_ok_and(is_marked)
                && self.get(file).and_then(Result::ok).is_none_or(|contract| contract.marker.is_none())
        })
    }

    /// Whether, by its place alone, a contract may speak of a module.
    pub fn may_cover(&self, contract: &str, module: ModuleId) -> bool {
        let file = &self.sources.info(module).path;
        module_file(contract).map_or_else(|| path::relative_to(file, reach(contract)).is_some(), |own| own == *file)
    }

    /// The contracts that stand in a unit's folders.
    pub fn in_unit(&self, unit: &Unit) -> impl Iterator<Item = &'s str> {
        self.paths().filter(|file| match unit.name.is_empty() {
            true => path::parent(file) == unit.folder,
            false => path::relative_to(file, &unit.folder).is_some(),
        })
    }
}

/// The folder whose modules a contract may speak of: its own, or the one that its `docs` folder is in.
pub fn reach(contract: &str) -> &str {
    let is_docs = |folder: &&str| matches!(path::file_name(folder), "doc" | "docs");
    path::ancestors(contract).find(is_docs).map_or(path::parent(contract), path::parent)
}

/// A contract among tests or examples is their data.
fn is_sample(sources: &Sources, contract: &str) -> bool {
    let files = sources.tree.starting_with(&path::join(reach(contract), ""));
    let mut modules = files.iter().filter_map(|file| sources.layout.at_path(file)).peekable();
    modules.peek().is_some() && modules.all(|module| sources.role(module) != Role::Product)
}

/// What one INTERFACE.md is written for: an outermost package, or the single-file modules of a folder.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Unit {
    pub folder: String,
    /// Empty for single-file modules.
    pub name: String,
}

impl Unit {
    pub fn of(project: &Project, module: ModuleId) -> Self {
        let outwards = || {
            std::iter::successors(Some(module), |&inner| project.sources.layout.parent(inner))
                .map(|outer| project.info(outer))
        };
        // Several distributions may share a namespace, so a package inside one is a unit of its own.
        let outermost = |form| outwards().filter(|info| info.form == form).last();
        match outermost(Form::Package).or_else(|| outermost(Form::Namespace)) {
            Some(info) => Self { folder: info.location.clone(), name: info.name.to_string() },
            None => Self { folder: path::parent(&project.info(module).path).to_owned(), name: String::new() },
        }
    }
}
