//! The code's side of a contract: what each module offers, as one-line declarations.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::api::{self, Entry, EntryKind, Object};
use crate::project::{Ancestor, Member, ModuleId, Project, Role};
use crate::python::{Span, last_name};
use crate::report::Location;

/// The decorators that change how something is used. Others are the implementation's business.
const STATED_DECORATORS: [&str; 6] =
    ["staticmethod", "classmethod", "abstractmethod", "contextmanager", "asynccontextmanager", "final"];

pub struct Code<'p, 's> {
    pub project: &'p Project<'s>,
    offers: RefCell<FxHashMap<ModuleId, Rc<Offers>>>,
    broken: OnceCell<FxHashSet<ModuleId>>,
}

pub struct Offers {
    pub doc: Option<String>,
    /// By the name within the module, such as `Grid.place`.
    pub by_name: IndexMap<String, Offer, FxBuildHasher>,
}

pub struct Offer {
    pub entry: Entry,
    /// Its overloads, then itself.
    pub declarations: Vec<String>,
}

impl<'p, 's> Code<'p, 's> {
    pub fn new(project: &'p Project<'s>) -> Self {
        Self { project, offers: RefCell::default(), broken: OnceCell::new() }
    }

    /// For a caller who knows that only these modules can have stopped parsing.
    pub fn suspecting(self, modules: impl Iterator<Item = ModuleId>) -> Self {
        Self { broken: modules.filter(|&module| self.is_broken(module)).collect::<FxHashSet<_>>().into(), ..self }
    }

    pub fn offers(&self, module: ModuleId) -> Rc<Offers> {
        let list = || Rc::new(Offers::new(api::module_entries(self.project, module)));
        Rc::clone(self.offers.borrow_mut().entry(module).or_insert_with(list))
    }

    pub fn is_broken(&self, module: ModuleId) -> bool {
        self.project.module(module).api_problem().is_some()
    }

    /// The product's modules that do not parse.
    pub fn broken(&self) -> &FxHashSet<ModuleId> {
        let sources = self.project.sources;
        let is_broken = |&module: &ModuleId| sources.role(module) == Role::Product && self.is_broken(module);
        self.broken.get_or_init(|| sources.layout.files().filter(is_broken).collect())
    }

    /// A module that does not parse, and without which this one's API is not known.
    pub fn obstacle(&self, module: ModuleId) -> Option<ModuleId> {
        let (mut seen, mut pending) = (FxHashSet::from_iter([module]), vec![module]);
        let may_be_elsewhere = !self.broken().is_empty() && self.has_blind_spot(module);
        while let Some(next) = pending.pop() {
            if self.is_broken(next) {
                return Some(next);
            }
            if may_be_elsewhere {
                let imported = self.project.dependencies(next).into_iter().filter_map(|dependency| dependency.module);
                pending.extend(imported.filter(|&other| seen.insert(other)));
            }
        }
        None
    }

    /// Whether something that it offers comes, or may come, from out of sight.
    fn has_blind_spot(&self, module: ModuleId) -> bool {
        let project = self.project;
        let is_blind = |exposed: api::Exposed<'s>| match Object::of(project, exposed.member) {
            Object::Unknown => true,
            Object::Class(class) => project.class(class).ancestors.contains(&Ancestor::Unknown),
            _ => false,
        };
        !project.scope(module).stars.is_empty()
            || project.exports(module).is_some_and(|exports| !exports.is_complete)
            || api::public_names(project, module).into_iter().any(is_blind)
    }

    /// Looks up a dotted name as a user would, whether or not it is public or inherited.
    pub fn member(&self, module: ModuleId, name: &str) -> Member<'s> {
        let project = self.project;
        name.split('.').fold(Member::Module(module), |owner, part| match Object::of(project, owner.clone()) {
            Object::Module(module) => project.module_member(module, part),
            Object::Class(class) => project.instance_member(class, part),
            _ if matches!(owner, Member::Missing) => owner,
            _ => Member::OPAQUE,
        })
    }

    /// Where a name is defined or, if it is not there, where its class or its module starts.
    pub fn locate(&self, module: ModuleId, name: &str) -> Location {
        let offers = self.offers(module);
        let place = std::iter::successors(Some(name), |name| owner_of(name)).find_map(|name| {
            let entry = &offers.by_name.get(name)?.entry;
            let home = self.project.sources.layout.at_path(&entry.path)?;
            Some((home, self.project.module(home).line_span(entry.line)))
        });
        let (module, span) = place.unwrap_or((module, Span::default()));
        Location { column: 0, end_column: 0, ..self.project.locate(module, span) }
    }
}

/// `Grid` for `Grid.place`.
pub fn owner_of(name: &str) -> Option<&str> {
    name.rsplit_once('.').map(|(owner, _)| owner)
}

impl Offers {
    fn new(entries: Vec<Entry>) -> Self {
        let mut entries = entries.into_iter();
        let doc = entries.next().and_then(|module| module.doc);
        let mut by_name = IndexMap::default();
        for entry in entries {
            let name = entry.symbol[entry.module.len() + 1..].to_owned();
            let declarations = declarations(&entry, &name);
            by_name.entry(name).or_insert(Offer { entry, declarations });
        }
        Self { doc, by_name }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.by_name.len() == other.by_name.len()
            && self.by_name.iter().all(|(name, offer)| {
                other.by_name.get(name).is_some_and(|counterpart| counterpart.declarations == offer.declarations)
            })
    }
}

impl Offer {
    pub fn declaration(&self) -> &str {
        self.declarations.last().map_or("", String::as_str)
    }
}

fn declarations(entry: &Entry, name: &str) -> Vec<String> {
    if matches!(entry.kind, EntryKind::Module | EntryKind::Attribute | EntryKind::Constant) {
        let annotation = entry.returns.as_ref().map(|annotation| format!(": {annotation}")).unwrap_or_default();
        return vec![format!("{name}{annotation} = ...")];
    }
    let decorators: String = decorators(entry).into_iter().flat_map(|decorator| ["@", decorator, " "]).collect();
    let owner = &name[..name.rfind('.').map_or(0, |dot| dot + 1)];
    let qualified = |signature: &str| {
        let keywords = ["async def ", "def ", "class "].into_iter().find(|keywords| signature.starts_with(keywords));
        let (keywords, rest) = signature.split_at(keywords.map_or(0, str::len));
        [&decorators, keywords, owner, rest].concat()
    };
    let mut declarations = Vec::new();
    for overload in entry.overloads.iter().map(|overload| format!("@overload {}", qualified(overload))) {
        if !declarations.contains(&overload) {
            declarations.push(overload);
        }
    }
    declarations.push(qualified(&entry.signature));
    declarations
}

fn decorators(entry: &Entry) -> Vec<&'static str> {
    let has =
        |wanted: &&str| entry.decorators.iter().any(|written| written.split('(').next().map(last_name) == Some(wanted));
    let mut stated = Vec::new();
    if entry.kind == EntryKind::Property {
        stated.push(if has(&"cached_property") { "cached_property" } else { "property" });
        stated.extend(["setter", "deleter"].into_iter().filter(has));
    }
    stated.extend(STATED_DECORATORS.into_iter().filter(has));
    stated
}
