//! The import graph around a change, small enough to draw.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::Result;
use crate::check::Subject;
use crate::contract::FileAction;
use crate::project::{ModuleId, Project, Sources};

const MAX_MODULES: usize = 30;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ModuleGraph {
    /// Those that were asked for, then those that changed, then their neighbours.
    pub modules: Vec<GraphModule>,
    pub imports: Vec<GraphImport>,
    /// More modules qualified than the 30 that are listed.
    pub truncated: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GraphModule {
    pub module: String,
    pub path: String,
    /// Null if the change left it alone.
    pub change: Option<FileAction>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GraphImport {
    /// The importer's place in `modules`.
    pub from: usize,
    pub to: usize,
    /// Of the first such import; on the earlier side if it is `deleted`.
    pub line: u32,
    pub change: Option<FileAction>,
}

impl ModuleGraph {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("strings and numbers serialise")
    }
}

/// The changed modules with their importers and imports, and the files in `also`, such as those with a fault.
/// Without a change, the neighbours are those of `also`.
pub fn around(subject: &Subject, also: &[String]) -> Result<ModuleGraph> {
    let (tree, change) = match subject {
        Subject::Change(change) | Subject::Uncommitted(change) => (&change.after, Some(change)),
        Subject::Tree(tree) => (tree, None),
    };
    let sources = Sources::read(tree)?;
    let earlier = change.map(|change| sources.before(change));
    let sides: Vec<_> = [Some(&sources), earlier.as_ref()].into_iter().flatten().map(Project::new).collect();
    let centre = change.map_or(also, |change| &change.paths);

    let named = also.iter().chain(centre).flat_map(|path| on_sides(&sides, path));
    let near = centre.iter().flat_map(|path| on_sides(&sides, path));
    let near = near.flat_map(|(side, module)| neighbours(side, module).map(move |other| (side, other)));
    let mut modules: Vec<GraphModule> = Vec::new();
    let mut truncated = false;
    for (side, module) in named.chain(near) {
        let info = side.info(module);
        if !info.has_source() || modules.iter().any(|known| known.path == info.path) {
            continue;
        }
        truncated = modules.len() == MAX_MODULES;
        if truncated {
            break;
        }
        let change = change.filter(|change| change.touches(&info.path)).map(|change| {
            match (change.before.contains(&info.path), change.after.contains(&info.path)) {
                (false, _) => FileAction::Created,
                (_, false) => FileAction::Deleted,
                _ => FileAction::Updated,
            }
        });
        modules.push(GraphModule { module: info.name.to_string(), path: info.path.clone(), change });
    }
    Ok(ModuleGraph { imports: imports(&sides, &modules), modules, truncated })
}

fn on_sides<'p, 's>(sides: &'p [Project<'s>], path: &'p str) -> impl Iterator<Item = (&'p Project<'s>, ModuleId)> {
    sides.iter().filter_map(move |side| Some((side, side.sources.layout.at_path(path)?)))
}

/// Importers come first: they are what a change can break.
fn neighbours(side: &Project, module: ModuleId) -> impl Iterator<Item = ModuleId> {
    let imported = move |importer| side.dependencies(importer).into_iter().filter_map(|dependency| dependency.module);
    let info = side.info(module);
    // Inside a package, `from . import name` reaches it without naming it.
    let folder = format!("{}/", info.location);
    let inside = side.sources.layout.files().filter(move |&file| side.info(file).path.starts_with(&folder));
    let candidates = side.mentioning(info.short_name()).chain(inside);
    candidates.filter(move |&importer| imported(importer).any(|other| other == module)).chain(imported(module))
}

/// `sides` has the later one first.
fn imports(sides: &[Project], modules: &[GraphModule]) -> Vec<GraphImport> {
    let mut lines: BTreeMap<(usize, usize), [Option<u32>; 2]> = BTreeMap::new();
    for (index, side) in sides.iter().enumerate() {
        for (from, importer) in modules.iter().enumerate() {
            let Some(importer) = side.sources.layout.at_path(&importer.path) else { continue };
            for dependency in side.dependencies(importer) {
                let path = dependency.module.map(|module| &side.info(module).path);
                if let Some(to) = modules.iter().position(|known| Some(&known.path) == path).filter(|&to| to != from) {
                    let line = side.module(importer).line_of(dependency.span.start);
                    lines.entry((from, to)).or_default()[index].get_or_insert(line);
                }
            }
        }
    }
    let import = |((from, to), [after, before]): (_, [Option<u32>; 2])| {
        let change = match (before, after) {
            (_, None) => Some(FileAction::Deleted),
            (None, _) if sides.len() > 1 => Some(FileAction::Created),
            _ => None,
        };
        GraphImport { from, to, line: after.or(before).unwrap_or(1), change }
    };
    lines.into_iter().map(import).collect()
}
