//! The folders that module names start from, found without running any build tool.

use rustc_hash::FxHashMap;

use crate::files::{Tree, path};
use crate::python::{in_word, is_identifier};

const PROJECT_FILES: [&str; 4] = ["pyproject.toml", "setup.py", "setup.cfg", "manage.py"];
const SOURCE_FOLDERS: [&str; 5] = ["src", "lib", "python", "source", "sources"];
/// How many files are read to learn how a folder's packages import themselves.
const SAMPLED_FILES: usize = 24;

#[derive(Default, Clone)]
pub struct Roots {
    /// Set when the tree is itself a package.
    own_package: Option<String>,
    by_folder: FxHashMap<String, String>,
    /// Kept for the other side of a change, so that editing an import never renames a module.
    imported_bare: FxHashMap<String, bool>,
    name: String,
}

impl Roots {
    pub fn new(tree: &Tree) -> Self {
        Self { name: tree.name().to_owned(), ..Self::default() }.for_tree(tree)
    }

    pub fn for_tree(&self, tree: &Tree) -> Self {
        let is_package = tree.contains("__init__.py") && is_identifier(&self.name) && !is_project(tree, "");
        Self { own_package: is_package.then(|| self.name.clone()), by_folder: FxHashMap::default(), ..self.clone() }
    }

    pub fn own_package(&self) -> Option<&str> {
        self.own_package.as_deref()
    }

    /// The root for the modules directly in `folder`.
    pub fn root_of(&mut self, tree: &Tree, folder: &str) -> String {
        if let Some(root) = self.by_folder.get(folder) {
            return root.clone();
        }
        let root =
            if self.is_root(tree, folder) { folder.to_owned() } else { self.root_of(tree, path::parent(folder)) };
        self.by_folder.insert(folder.to_owned(), root.clone());
        root
    }

    fn is_root(&mut self, tree: &Tree, folder: &str) -> bool {
        let (name, parent) = (path::file_name(folder), path::parent(folder));
        if !is_identifier(name) || (is_project(tree, folder) && !is_package(tree, folder)) {
            return true;
        }
        let mut above = path::ancestors(folder).take_while(|&outer| !is_project(tree, outer));
        if is_package(tree, folder) || above.any(|outer| is_package(tree, outer)) {
            return false;
        }
        name == "src"
            || (SOURCE_FOLDERS.contains(&name)
                && is_project(tree, parent)
                && packages_in(tree, folder).next().is_some())
            || declared_folders(tree, parent).iter().any(|declared| declared.trim_matches(['.', '/']) == name)
            || *self.imported_bare.entry(folder.to_owned()).or_insert_with(|| imports_own_packages_bare(tree, folder))
    }
}

pub fn is_project(tree: &Tree, folder: &str) -> bool {
    PROJECT_FILES.iter().any(|name| tree.contains(&path::join(folder, name)))
}

pub fn is_package(tree: &Tree, folder: &str) -> bool {
    tree.contains(&path::join(folder, "__init__.py"))
}

fn packages_in<'t>(tree: &'t Tree, folder: &str) -> impl Iterator<Item = &'t str> {
    let inits = tree.starting_with(&format!("{folder}/")).iter().filter_map(|file| file.strip_suffix("/__init__.py"));
    inits.filter(move |package| path::parent(package) == folder)
}

/// The source folders that setuptools or Poetry are told of.
fn declared_folders(tree: &Tree, project: &str) -> Vec<String> {
    let file = path::join(project, "pyproject.toml");
    let table = tree.contains(&file).then(|| tree.read_text(&file).ok()?.parse::<toml::Table>().ok()).flatten();
    let at = |keys: &[&str]| keys.iter().try_fold(table.as_ref()?.get("tool")?, |value, key| value.get(key));
    let items = |keys: &[&str]| at(keys).and_then(toml::Value::as_array).into_iter().flatten();
    let folders = items(&["setuptools", "packages", "find", "where"])
        .chain(at(&["setuptools", "package-dir", ""]))
        .chain(items(&["poetry", "packages"]).filter_map(|package| package.get("from")));
    folders.filter_map(|folder| folder.as_str().map(str::to_owned)).collect()
}

/// Tells `backend/app`, imported as `app`, from the namespace package `acme/auth`, imported as `acme.auth`.
fn imports_own_packages_bare(tree: &Tree, folder: &str) -> bool {
    let files = packages_in(tree, folder).flat_map(|package| {
        let sources = tree.starting_with(&format!("{package}/")).iter().filter(|file| file.ends_with(".py"));
        sources.map(move |file| (path::file_name(package), file))
    });
    let imports = |text: &[u8], name: &str| {
        text.split(|&byte| byte == b'\n').any(|line| {
            let target = line.strip_prefix(b"from ").or_else(|| line.strip_prefix(b"import "));
            target
                .and_then(|rest| rest.strip_prefix(name.as_bytes()))
                .is_some_and(|rest| !rest.first().copied().is_some_and(in_word))
        })
    };
    let starts = std::iter::once(0).chain(folder.match_indices('/').map(|(at, _)| at + 1));
    let dotted_names: Vec<_> = starts.map(|start| folder[start..].replace('/', ".")).collect();
    let verdicts = files.take(SAMPLED_FILES).filter_map(|(package, file)| match tree.read(file).ok()? {
        text if dotted_names.iter().any(|name| imports(&text, name)) => Some(false),
        text => (imports(&text, package) && !super::known::is_stdlib_module(package)).then_some(true),
    });
    verdicts.min().unwrap_or(false)
}
