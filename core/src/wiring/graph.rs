//! The code under question, what uses it, and how far each piece is reached.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::project::{BindingKind, ClassRef, ModuleId, Project};
use crate::python::{Name, Span, dotted};
use crate::report::Location;

/// How many uses of one node are kept as evidence.
const MAX_EVIDENCE: usize = 3;

/// The best thing that reaches a piece of code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Nothing,
    Tests,
    /// Code that cannot be followed may reach it.
    Doubt,
    /// A library's users, or a script beside the product.
    Outside,
    /// The running product.
    Product,
}

impl Level {
    pub fn is_wired(self) -> bool {
        self > Self::Tests
    }
}

/// A module, or a definition in one.
#[derive(Clone, Copy)]
pub struct Item<'s> {
    pub module: ModuleId,
    pub definition: Option<Definition<'s>>,
}

/// A function or class at the top of a module, or a private method of such a class.
#[derive(Clone, Copy)]
pub struct Definition<'s> {
    pub name: &'s str,
    pub kind: BindingKind<'s>,
    pub name_span: Span,
    pub span: Span,
    pub owner: Option<ClassRef<'s>>,
}

impl Item<'_> {
    pub fn module(module: ModuleId) -> Self {
        Self { module, definition: None }
    }

    pub fn symbol(&self, project: &Project) -> Name {
        let module = &project.info(self.module).name;
        match self.definition {
            None => module.clone(),
            Some(Definition { name, owner: None, .. }) => dotted(module, name),
            Some(Definition { name, owner: Some(class), .. }) => dotted(&dotted(module, &class.def.name), name),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum User {
    /// Code that is not under question.
    Given(Level),
    Node(usize),
}

#[derive(Clone)]
pub enum Site {
    /// The item's own name or place says it all.
    Itself,
    Python(ModuleId, Span),
    File(Rc<Location>),
}

impl Site {
    pub fn locate(&self, project: &Project) -> Option<Location> {
        match self {
            Self::Itself => None,
            Self::Python(module, span) => Some(project.locate(*module, *span)),
            Self::File(location) => Some(Location::clone(location)),
        }
    }
}

#[derive(Clone)]
pub struct Use {
    pub user: User,
    pub site: Site,
    /// Completes "it is ...".
    pub how: &'static str,
    /// The most that this use can pass on.
    pub limit: Level,
}

impl Use {
    pub fn new(user: User, site: Site, how: &'static str) -> Self {
        Self { user, site, how, limit: Level::Product }
    }

    pub fn doubtful(self) -> Self {
        Self { limit: Level::Doubt, ..self }
    }
}

pub struct Node<'s> {
    pub item: Item<'s>,
    pub level: Level,
    /// The use that gave it its level.
    pub cause: Option<Use>,
    /// The first use from each of a few files.
    pub evidence: Vec<Use>,
    uses: Vec<(usize, Use)>,
}

#[derive(Default)]
pub struct Graph<'s> {
    pub nodes: Vec<Node<'s>>,
    modules: FxHashMap<ModuleId, usize>,
    by_module: FxHashMap<ModuleId, Vec<usize>>,
    by_name: FxHashMap<&'s str, Vec<usize>>,
}

impl<'s> Graph<'s> {
    pub fn new(items: impl IntoIterator<Item = Item<'s>>) -> Self {
        let mut graph = Self::default();
        for (index, item) in items.into_iter().enumerate() {
            if let Some(definition) = item.definition {
                graph.by_module.entry(item.module).or_default().push(index);
                graph.by_name.entry(definition.name).or_default().push(index);
            } else {
                graph.modules.insert(item.module, index);
            }
            graph.nodes.push(Node { item, level: Level::Nothing, cause: None, evidence: Vec::new(), uses: Vec::new() });
        }
        graph
    }

    pub fn module(&self, module: ModuleId) -> Option<usize> {
        self.modules.get(&module).copied()
    }

    pub fn defined_in(&self, module: ModuleId) -> impl Iterator<Item = (usize, Definition<'s>)> {
        self.definitions(self.by_module.get(&module))
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = (usize, Definition<'s>)> {
        self.definitions(self.by_name.get(name))
    }

    fn definitions(&self, nodes: Option<&Vec<usize>>) -> impl Iterator<Item = (usize, Definition<'s>)> {
        nodes.into_iter().flatten().filter_map(|&node| Some((node, self.nodes[node].item.definition?)))
    }

    pub fn unwired(&self) -> impl Iterator<Item = (usize, Item<'s>)> {
        self.nodes.iter().enumerate().filter(|(_, node)| !node.level.is_wired()).map(|(index, node)| (index, node.item))
    }

    /// Records a use, and raises the level of all that it leads to.
    pub fn link(&mut self, target: usize, used: &Use) {
        if used.user == User::Node(target) || self.nodes[target].level >= used.limit {
            return;
        }
        let evidence = &mut self.nodes[target].evidence;
        let is_same_file =
            |other: &Use| matches!((&other.site, &used.site), (Site::Python(a, _), Site::Python(b, _)) if a == b);
        if evidence.len() < MAX_EVIDENCE && !evidence.iter().any(is_same_file) {
            evidence.push(used.clone());
        }
        if let User::Node(user) = used.user {
            self.nodes[user].uses.push((target, used.clone()));
        }
        let mut pending = std::collections::VecDeque::from([(target, used.clone())]);
        while let Some((target, used)) = pending.pop_front() {
            let level = self.level_of(used.user).min(used.limit);
            let node = &mut self.nodes[target];
            if level > node.level {
                (node.level, node.cause) = (level, Some(used));
                pending.extend(node.uses.iter().cloned());
            }
        }
    }

    pub fn link_all(&mut self, targets: Vec<usize>, used: &Use) {
        targets.into_iter().for_each(|target| self.link(target, used));
    }

    pub fn link_module(&mut self, module: ModuleId, used: &Use) {
        if let Some(node) = self.module(module) {
            self.link(node, used);
        }
    }

    pub fn link_global(&mut self, module: ModuleId, name: &str, used: &Use) {
        let found =
            self.named(name).filter(|(node, found)| found.owner.is_none() && self.nodes[*node].item.module == module);
        self.link_all(found.map(|(node, _)| node).collect(), used);
    }

    /// For a user that holds the whole module, and may take any public name from it.
    pub fn link_public_names(&mut self, module: ModuleId, used: &Use) {
        let public = self.defined_in(module).filter(|(_, definition)| !definition.name.starts_with('_'));
        self.link_all(public.map(|(node, _)| node).collect(), used);
    }

    fn level_of(&self, user: User) -> Level {
        match user {
            User::Given(level) => level,
            User::Node(node) => self.nodes[node].level,
        }
    }
}
