//! Searches a tree for what uses the code under question, nearest first, and stops once all of it is wired.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, Item, Level, Node, Site, Use, User};
use super::registration::Registration;
use super::{computed, conventions};
use crate::files::path;
use crate::project::mentions::Words;
use crate::project::{ModuleId, Project, Role};
use crate::python::Span;

pub struct Survey<'p, 's> {
    pub project: &'p Project<'s>,
    pub graph: Graph<'s>,
    pub is_application: bool,
    by_file_name: OnceCell<FxHashMap<&'s str, Vec<ModuleId>>>,
}

impl<'p, 's> Survey<'p, 's> {
    pub fn new(project: &'p Project<'s>, items: Vec<Item<'s>>, is_application: bool) -> Self {
        Self { project, graph: Graph::new(items), is_application, by_file_name: OnceCell::new() }
    }

    /// Everything but the tests. The files of `first` are read before anything costlier is tried.
    pub fn read_product(&mut self, first: impl Iterator<Item = ModuleId>) {
        let sources = self.project.sources;
        let is_product = |module: &ModuleId| sources.role(*module) != Role::Test;
        self.link_roots();
        let first: Vec<_> = first.filter(is_product).collect();
        self.read_code(first.iter().copied());
        self.link_registered();
        if self.graph.unwired().next().is_none() {
            return;
        }
        let first: FxHashSet<_> = first.into_iter().collect();
        let others = sources.layout.files().filter(|module| !first.contains(module)).filter(is_product);
        self.read_code(others);
        self.link_computed_names();
        self.read_launchers(&self.wanted_words());
    }

    pub fn read_tests(&mut self) {
        let sources = self.project.sources;
        self.read_code(sources.layout.files().filter(|&module| sources.role(module) == Role::Test));
    }

    fn read_code(&mut self, mut modules: impl Iterator<Item = ModuleId>) {
        let mut words = self.wanted_words();
        if self.graph.unwired().any(|(_, item)| item.definition.is_none_or(|found| !found.name.starts_with('_'))) {
            words.extend(computed::IMPORTERS.split_ascii_whitespace());
        }
        while self.graph.unwired().next().is_some()
            && let Some(module) = modules.next()
        {
            if words.appear_in(self.project.module(module).text()) {
                self.read_module(module, &words);
            }
        }
    }

    /// A file that mentions none of these cannot use anything that is still unwired, unless it computes the name.
    fn wanted_words(&self) -> Words {
        let mut words = Words::default();
        for (_, item) in self.graph.unwired() {
            let name = item.definition.map_or("", |definition| definition.name);
            words.insert(name);
            if !name.starts_with('_') {
                words.insert(self.project.info(item.module).short_name());
            }
            // Its package may be handed to a loader. Every file mentions a library's outermost package.
            let package = self.project.sources.layout.parent(item.module).map(|package| self.project.info(package));
            let package = package.filter(|package| self.is_application || package.name.contains('.'));
            words.extend(package.filter(|_| name.is_empty()).map(|package| package.short_name()));
        }
        words
    }

    fn link_roots(&mut self) {
        let project = self.project;
        let modules: Vec<_> = self.graph.unwired().filter(|(_, item)| item.definition.is_none()).collect();
        for &(node, item) in &modules {
            if let Some(root) = conventions::root(project, item.module) {
                self.graph.link(node, &Use::new(User::Given(root.level), Site::Itself, root.how));
            }
        }
        let layout = &project.sources.layout;
        for module in layout.files().filter(|_| !modules.is_empty()) {
            let mut packages = std::iter::successors(layout.parent(module), |&inner| layout.parent(inner));
            if let Some(node) =
                packages.find(|&outer| project.info(outer).has_source()).and_then(|outer| self.graph.module(outer))
            {
                let site = Site::Python(module, Span::default());
                self.graph.link(node, &Use::new(self.module_user(module), site, "loaded with a module inside it"));
            }
        }
    }

    fn link_registered(&mut self) {
        let registration = Registration::new(self.project);
        for node in 0..self.graph.nodes.len() {
            let Node { item, level, .. } = self.graph.nodes[node];
            if level <= Level::Doubt
                && item.definition.is_some_and(|found| registration.may_register(item.module, found))
            {
                self.graph.link(node, &Use::new(self.module_user(item.module), Site::Itself, "registered"));
            }
        }
    }

    /// `"_handle_" + kind` may spell any name that starts so.
    fn link_computed_names(&mut self) {
        let mut by_prefix: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (node, item) in self.graph.unwired() {
            let name = item.definition.map_or("", |definition| definition.name);
            for (end, _) in name.match_indices('_').filter(|&(end, _)| end > 1) {
                by_prefix.entry(&name[..=end]).or_default().push(node);
            }
        }
        let mut prefixes = Words::default();
        prefixes.extend(by_prefix.keys());
        let sources = self.project.sources;
        for module in
            sources.layout.files().filter(|&module| !prefixes.is_empty() && sources.role(module) != Role::Test)
        {
            let text = sources.module(module).text();
            prefixes.any(text, |at, prefix| {
                let end = at + prefix.len();
                if text[..at].ends_with(['"', '\'']) && text[end..].starts_with(['"', '\'', '{', '%']) {
                    let used = Use::new(self.module_user(module), Site::Python(module, Span::new(at, end)), "named");
                    self.graph.link_all(by_prefix[prefix].clone(), &used);
                }
                false
            });
        }
    }

    /// Product code that is not under question is taken to run: a change is not to blame if it does not.
    pub fn module_user(&self, module: ModuleId) -> User {
        match self.graph.module(module) {
            Some(node) => User::Node(node),
            None if self.project.sources.role(module) == Role::Test => User::Given(Level::Tests),
            None => User::Given(Level::Product),
        }
    }

    /// The innermost definition under question that holds `span`, or else the module.
    pub fn user_at(&self, module: ModuleId, span: Span) -> User {
        let around = self.graph.defined_in(module).filter(|(_, definition)| definition.span.contains(span));
        around
            .max_by_key(|(_, definition)| definition.span.start)
            .map_or_else(|| self.module_user(module), |(node, _)| User::Node(node))
    }

    /// The files and folders of Python with this name, wherever they are.
    pub fn modules_called(&self, name: &str) -> &[ModuleId] {
        let index = self.by_file_name.get_or_init(|| {
            let mut index: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for module in self.project.sources.layout.all() {
                let info = self.project.info(module);
                let name = if info.location.is_empty() { info.short_name() } else { path::file_name(&info.location) };
                index.entry(name).or_default().push(module);
            }
            index
        });
        index.get(name).map_or(&[], Vec::as_slice)
    }
}
