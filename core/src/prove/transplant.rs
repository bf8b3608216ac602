//! Moves a rule's own red and green examples into the user's project.
//!
//! An example of one module is added to the end of one of theirs. One of several becomes a package beside it, and its
//! tests go at the end of one of their test files.

use std::collections::BTreeSet;

use serde_json::Value;

use super::ground::Ground;
use super::trial::{Edits, Pair, Trial};
use crate::change::Change;
use crate::files::{Tree, path};
use crate::fixture;
use crate::mutation::ReportFile;
use crate::project::ModuleId;
use crate::python::{Module, StmtKind, in_word};
use crate::report::Rule;

const PACKAGE: &str = "greenproof_planted";
pub const NEW_TEST_FILE: &str = "tests/test_greenproof_planted.py";

pub fn is_test(file: &str) -> bool {
    file.starts_with("tests/")
}

pub fn python_files(example: &Change) -> BTreeSet<&str> {
    let all = example.before.paths().iter().chain(example.after.paths());
    all.map(String::as_str).filter(|file| file.ends_with(".py")).collect()
}

/// For a gate that reads no project: the examples as they are.
pub fn as_inputs(rule: &Rule) -> Pair {
    let trial = |example| {
        let tree = fixture::tree(example);
        let file = |name: &String| ReportFile { name: name.clone(), bytes: tree.read(name).unwrap_or_default() };
        Trial { inputs: tree.paths().iter().map(file).collect(), ..Trial::default() }
    };
    Pair { path: String::new(), red: trial(rule.red), green: trial(rule.green) }
}

pub struct Site<'a> {
    pub ground: &'a Ground<'a>,
    pub module: ModuleId,
    pub test_file: &'a str,
}

impl Site<'_> {
    pub fn pair(&self, rule: &Rule) -> Pair {
        let (red, green) = (self.trial(rule.red), self.trial(rule.green));
        let changed = red.change.keys().find(|file| *file != self.test_file).map_or(self.test_file, String::as_str);
        Pair { path: changed.to_owned(), red, green }
    }

    fn trial(&self, example: &str) -> Trial {
        let example = fixture::change(example);
        let files = python_files(&example);
        let modules: Vec<&str> = files.iter().copied().filter(|file| !is_test(file)).collect();
        let graft =
            Graft { site: self, is_package: files.len() > 1, renames: self.renames(&example, &files, &modules) };
        let mut setting =
            graft.edits(&example.before, files.iter().copied().filter(|file| example.before.contains(file)));
        if graft.is_package {
            setting.entry(graft.place("_/__init__.py")).or_insert(Some(Vec::new()));
        }
        let change =
            graft.edits(&example.after, example.paths.iter().map(String::as_str).filter(|file| files.contains(file)));
        let reviews = example.after.paths().iter().filter(|file| file.ends_with(".json"));
        Trial { setting, change, inputs: reviews.map(|name| graft.review(&example.after, name)).collect() }
    }

    /// The example's package gets its new name, and its definitions get names that the user's cannot have.
    fn renames(&self, example: &Change, files: &BTreeSet<&str>, modules: &[&str]) -> Vec<(String, String)> {
        let mut renames = Vec::new();
        if let Some((package, _)) = modules.first().and_then(|file| file.split_once('/')).filter(|_| files.len() > 1) {
            renames.push((package.to_owned(), format!("{}{PACKAGE}", self.ground.home(self.module).1)));
        }
        for file in files.iter().filter(|file| files.len() == 1 || is_test(file)) {
            for text in [&example.before, &example.after].map(|tree| tree.read_text(file).unwrap_or_default()) {
                renames.extend(Module::from_text(text).top_level().iter().filter_map(|stmt| match &stmt.kind {
                    StmtKind::Function(function) => {
                        Some((function.name.to_string(), format!("{}_planted", function.name)))
                    }
                    StmtKind::Class(class) => Some((class.name.to_string(), format!("{}Planted", class.name))),
                    _ => None,
                }));
            }
        }
        renames
    }
}

struct Graft<'a> {
    site: &'a Site<'a>,
    is_package: bool,
    renames: Vec<(String, String)>,
}

impl Graft<'_> {
    fn place(&self, file: &str) -> String {
        let Site { ground, module, test_file } = self.site;
        match file.split_once('/').map_or(file, |(_, inner)| inner) {
            _ if is_test(file) => (*test_file).to_owned(),
            inner if self.is_package => path::join(ground.home(*module).0, &format!("{PACKAGE}/{inner}")),
            _ => ground.path(*module).to_owned(),
        }
    }

    fn edits<'f>(&self, example: &Tree, files: impl Iterator<Item = &'f str>) -> Edits {
        let edit = |file| {
            let place = self.place(file);
            let code = example.read_text(file).ok().map(|code| self.exported(&place, self.renamed(&code)));
            let bytes = code.map(|code| self.site.ground.extended(&place, &code));
            (place, bytes)
        };
        files.map(edit).collect()
    }

    fn renamed(&self, code: &str) -> String {
        let mut renamed = String::new();
        for piece in code.split_inclusive(|c: char| !in_word(c as u8)) {
            let word = piece.trim_end_matches(|c: char| !in_word(c as u8));
            renamed.push_str(self.renames.iter().find(|(old, _)| old == word).map_or(word, |(_, new)| new));
            renamed.push_str(&piece[word.len()..]);
        }
        renamed
    }

    /// In a module with `__all__`, a public name is public only if it is listed.
    fn exported(&self, place: &str, code: String) -> String {
        let Site { ground, module, .. } = self.site;
        if place != ground.path(*module) {
            return code;
        }
        let names = self.renames.iter().map(|(_, new)| new.as_str()).filter(|name| !name.starts_with('_'));
        let listing = listing(ground, *module, names.filter(|name| code.contains(name)).collect());
        code + &listing
    }

    /// The example's findings, at the lines where its code now is.
    fn review(&self, example: &Tree, name: &str) -> ReportFile {
        let mut review: Value = serde_json::from_slice(&example.read(name).unwrap_or_default()).unwrap_or_default();
        for finding in review.as_array_mut().into_iter().flatten() {
            let place = self.place(finding["path"].as_str().unwrap_or_default());
            let above = Module::from_bytes(self.site.ground.extended(&place, "")).line_count();
            finding["line"] = (finding["line"].as_u64().unwrap_or(0) + u64::from(above)).into();
            finding["message"] = self.renamed(finding["message"].as_str().unwrap_or_default()).into();
            finding["path"] = place.into();
        }
        ReportFile { name: name.to_owned(), bytes: review.to_string().into_bytes() }
    }
}

/// The statement that adds `names` to the module's `__all__`, if it has one.
pub fn listing(ground: &Ground, module: ModuleId, names: BTreeSet<&str>) -> String {
    let has_all = ground.sources.module(module).text().lines().any(|line| line.starts_with("__all__"));
    if has_all && !names.is_empty() { format!("__all__ += {:?}\n", Vec::from_iter(names)) } else { String::new() }
}
