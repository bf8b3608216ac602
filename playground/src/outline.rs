//! The rows of the file tree.

use std::collections::BTreeMap;

use crate::report::Severity;
use crate::state::{Baseline, State};

/// Up to this many files, every folder starts open.
pub const SMALL_PROJECT: usize = 40;

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    /// A folder's ends with `/`.
    pub path: String,
    pub depth: usize,
    /// `None` for a file.
    pub is_open: Option<bool>,
    /// `added`, `deleted` or `changed`. A closed folder is `changed` if anything in it is.
    pub change: Option<&'static str>,
    pub severity: Option<Severity>,
}

impl Row {
    pub fn name(&self) -> &str {
        self.path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
    }
}

pub struct Outline {
    pub rows: Vec<Row>,
    pub files: usize,
}

/// `toggled` has the folders that the user opened or closed. A `filter` opens them all.
pub fn outline(state: &State, toggled: &BTreeMap<String, bool>, filter: &str) -> Outline {
    let (workspace, archives) = (state.workspace(), &state.archives);
    let compares = state.baseline() == Baseline::Before;
    let mut paths = archives.paths(&workspace.after);
    if compares {
        paths.append(&mut archives.paths(&workspace.before));
    }
    let mut gravest = BTreeMap::new();
    for found in state.report().into_iter().flat_map(|report| &report.diagnostics) {
        gravest.entry(found.location.path.as_str()).or_insert(found.severity);
    }
    let is_one_archive = workspace.before.archive == workspace.after.archive;
    let is_edited = |path: &str| workspace.before.edits.contains_key(path) || workspace.after.edits.contains_key(path);
    let change = |path: &str| {
        let may_differ = compares && (!is_one_archive || is_edited(path));
        match may_differ
            .then(|| (archives.version(&workspace.before, path), archives.version(&workspace.after, path)))?
        {
            (None, _) => Some("added"),
            (_, None) => Some("deleted"),
            (before, after) => (before != after).then_some("changed"),
        }
    };
    let opens_all = paths.len() <= SMALL_PROJECT || !filter.is_empty();
    let is_open =
        |folder: &str| toggled.get(folder).copied().unwrap_or(opens_all || workspace.open.starts_with(folder));

    let filter = filter.to_lowercase();
    let mut rows: Vec<Row> = Vec::new();
    let mut previous = "";
    for &path in paths.iter().filter(|path| filter.is_empty() || path.to_lowercase().contains(&filter)) {
        let is_hidden = |row: &Row| row.is_open == Some(false) && path.starts_with(&row.path);
        if !rows.last().is_some_and(is_hidden) {
            for (depth, (slash, _)) in path.match_indices('/').enumerate() {
                let folder = &path[..=slash];
                if !previous.starts_with(folder) && !rows.last().is_some_and(is_hidden) {
                    let is_open = Some(is_open(folder));
                    rows.push(Row { path: folder.to_owned(), depth, is_open, change: None, severity: None });
                }
            }
        }
        let (change, severity) = (change(path), gravest.get(path).copied());
        match rows.last_mut().filter(|row| is_hidden(row)) {
            Some(closed) => {
                closed.change = closed.change.or(change.map(|_| "changed"));
                closed.severity = closed.severity.max(severity);
            }
            None => {
                let depth = path.matches('/').count();
                rows.push(Row { path: path.to_owned(), depth, is_open: None, change, severity });
            }
        }
        previous = path;
    }
    Outline { rows, files: paths.len() }
}
