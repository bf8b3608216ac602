//! Which module each file is, and which module an import names.

use rustc_hash::{FxHashMap, FxHashSet};

use super::known;
use super::roots::Roots;
use crate::files::{Tree, path};
use crate::python::{Name, dotted, is_identifier, last_name};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleId(u32);

impl ModuleId {
    /// Its place among `Layout::all`.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// A folder with no `__init__.py`.
    Namespace,
    /// A stub, an extension or its source: it exists, but we cannot see into it.
    Compiled,
    File,
    Package,
}

#[derive(Debug)]
pub struct ModuleInfo {
    pub name: Name,
    pub path: String,
    pub form: Form,
    /// The path without `.py` or `/__init__.py`.
    pub location: String,
    /// The folder that its name starts from.
    pub root: String,
}

impl ModuleInfo {
    pub fn has_source(&self) -> bool {
        matches!(self.form, Form::File | Form::Package)
    }

    pub fn short_name(&self) -> &str {
        last_name(&self.name)
    }
}

pub struct Layout {
    modules: Vec<ModuleInfo>,
    parents: Vec<Option<ModuleId>>,
    by_location: FxHashMap<String, ModuleId>,
    by_name: FxHashMap<Name, Vec<ModuleId>>,
    /// What each folder holds.
    children: Vec<FxHashMap<Name, ModuleId>>,
    pub(super) roots: Roots,
}

impl Layout {
    pub(super) fn new(tree: &Tree, mut roots: Roots) -> Self {
        let mut found: Vec<(&str, Form, &str)> = tree.paths().iter().filter_map(|file| classify(file)).collect();
        let folders: FxHashSet<&str> = found.iter().flat_map(|(location, ..)| path::ancestors(location)).collect();
        found.extend(
            folders.into_iter().filter(|folder| !folder.is_empty()).map(|folder| (folder, Form::Namespace, folder)),
        );
        // Of several claims to a location, Python takes the last.
        found.sort_unstable();

        let mut layout = Self {
            modules: Vec::new(),
            parents: Vec::new(),
            by_location: FxHashMap::default(),
            by_name: FxHashMap::default(),
            children: Vec::new(),
            roots: Roots::default(),
        };
        for (index, &(location, form, file)) in found.iter().enumerate() {
            let is_shadowed = found.get(index + 1).is_some_and(|next| next.0 == location);
            if is_shadowed && form != Form::File {
                continue;
            }
            let root = roots.root_of(tree, path::parent(location));
            let relative = path::relative_to(location, &root).unwrap_or(location).replace('/', ".");
            let name = match roots.own_package().filter(|_| root.is_empty()) {
                Some(package) if relative.is_empty() => package.into(),
                package => dotted(package.unwrap_or_default(), &relative),
            };
            let id = ModuleId(layout.modules.len() as u32);
            layout.by_location.insert(location.to_owned(), id);
            if !is_shadowed {
                layout.by_name.entry(name.clone()).or_default().push(id);
            }
            layout.modules.push(ModuleInfo { name, path: file.to_owned(), form, location: location.to_owned(), root });
        }
        let mut children = vec![FxHashMap::default(); layout.modules.len()];
        for (location, &module) in layout.by_location.iter().filter(|(location, _)| !location.is_empty()) {
            if let Some(folder) = layout.by_location.get(path::parent(location)) {
                children[folder.index()].insert(path::file_name(location).into(), module);
            }
        }
        let parent_of = |info: &ModuleInfo| {
            layout.by_location.get(path::parent(&info.location)).copied().filter(|_| info.name.contains('.'))
        };
        Self { parents: layout.modules.iter().map(parent_of).collect(), children, roots, ..layout }
    }

    pub fn info(&self, module: ModuleId) -> &ModuleInfo {
        &self.modules[module.index()]
    }

    pub fn all(&self) -> impl Iterator<Item = ModuleId> + use<> {
        (0..self.modules.len() as u32).map(ModuleId)
    }

    /// The modules that are `.py` files.
    pub fn files(&self) -> impl Iterator<Item = ModuleId> {
        self.all().filter(|&module| self.info(module).has_source())
    }

    pub fn at_path(&self, file: &str) -> Option<ModuleId> {
        let last = self.by_location.get(classify(file)?.0)?.0;
        (last.saturating_sub(1)..=last).map(ModuleId).find(|&module| self.info(module).path == file)
    }

    /// The modules with this dotted name. Each of a repository's projects may have one.
    pub fn named(&self, name: &str) -> &[ModuleId] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn parent(&self, module: ModuleId) -> Option<ModuleId> {
        self.parents[module.index()]
    }

    pub fn submodule(&self, package: ModuleId, name: &str) -> Option<ModuleId> {
        let info = self.info(package);
        let inside = || self.children[package.index()].get(name).copied();
        match info.form {
            Form::Package => inside(),
            Form::Namespace => inside().or_else(|| self.named(&dotted(&info.name, name)).first().copied()),
            Form::File | Form::Compiled => None,
        }
    }

    /// The package that `level` leading dots stand for.
    pub fn relative_base(&self, importer: ModuleId, level: u32) -> Option<ModuleId> {
        let folder = path::ancestors(&self.info(importer).path).nth(level.checked_sub(1)? as usize)?;
        self.by_location.get(folder).copied()
    }

    /// The module that `import name` finds, if it is the project's. `name` has no dots. A module whose full name is
    /// longer is found only if `goes_by_short_name`.
    pub(super) fn top_level(
        &self,
        importer: ModuleId,
        name: &str,
        goes_by_short_name: impl Fn(ModuleId) -> bool,
    ) -> Option<ModuleId> {
        let importer = self.info(importer);
        if self.roots.own_package() == Some(name) {
            return self.by_location.get("").copied();
        }
        let is_package =
            |folder: &str| self.by_location.get(folder).is_some_and(|&module| self.info(module).form == Form::Package);
        // A script, or a test that pytest collects, also sees the folders above it that are not packages.
        let nearby = path::ancestors(&importer.path)
            .filter(|&folder| folder == importer.root && self.roots.own_package().is_none() || !is_package(folder))
            .filter_map(|folder| self.by_location.get(&path::join(folder, name)).copied())
            .filter(|&module| self.info(module).path != importer.path)
            .filter(|&module| self.info(module).name == name || goes_by_short_name(module));
        let elsewhere =
            self.named(name).iter().copied().filter(|&module| !super::role::is_side_root(&self.info(module).root));
        let candidates = nearby.chain(elsewhere).filter(|&module| {
            let info = self.info(module);
            !known::is_stdlib_module(name)
                || (info.form != Form::Namespace && info.name == name && info.root == importer.root)
        });
        candidates.min_by_key(|&module| self.info(module).form == Form::Namespace)
    }
}

/// A file's location and form, if Python can import it or something built from it.
fn classify(file: &str) -> Option<(&str, Form, &str)> {
    // What a Cookiecutter or Copier template holds is Python only once it has been filled in.
    if file.split_once('{').is_some_and(|(_, rest)| rest.starts_with(['{', '%'])) {
        return None;
    }
    let name = path::file_name(file);
    let (stem, form) = match name.rsplit_once('.')? {
        ("__init__", "py") => return Some((path::parent(file), Form::Package, file)),
        (stem, "py") => (stem, Form::File),
        (_, "pyi" | "pyx" | "so" | "pyd" | "c" | "cpp" | "cc") => {
            (name.split('.').next().filter(|stem| is_identifier(stem))?, Form::Compiled)
        }
        (stem, "in" | "tmpl") => (stem.strip_suffix(".py").or_else(|| stem.strip_suffix(".pyx"))?, Form::Compiled),
        _ => return None,
    };
    Some((&file[..file.len() - name.len() + stem.len()], form, file)).filter(|_| stem != "__init__" && !stem.is_empty())
}
