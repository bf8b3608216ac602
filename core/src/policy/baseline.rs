//! The faults that a project had when it began to check, as JSON Lines: a version, then one sorted entry a line.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::WholeTree;
use crate::files::Tree;
use crate::report::{Diagnostic, Location};
use crate::rules::{self, Scope};
use crate::{Error, Result};

pub const FILE: &str = "greenproof-baseline.jsonl";
const VERSION: u64 = 1;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Baseline {
    pub entries: BTreeMap<Key, Entry>,
}

/// Has no path or line, so that it survives edits and moves.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key {
    pub rule: String,
    pub symbol: String,
    /// The faulty line, with each run of spaces as one.
    pub code: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Entry {
    pub count: usize,
    /// Its line in the file that it was read from.
    pub location: Location,
}

#[derive(Serialize, Deserialize)]
struct Header {
    greenproof_baseline: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    rule: String,
    symbol: String,
    code: String,
    count: u32,
}

/// The tree as if it had no baseline.
pub fn without(tree: &Tree) -> Tree {
    tree.with_edits([(FILE.to_owned(), None)].into())
}

impl Key {
    /// `None` for a rule that cannot be baselined.
    pub fn of(fault: &Diagnostic) -> Option<Self> {
        let Location { path, line, column, code, .. } = &fault.location;
        let is_whole_file = *line <= 1 && *column == 0;
        (rules::scope_of(&fault.rule) == Some(Scope::Tree)).then(|| Self {
            rule: fault.rule.clone(),
            symbol: fault.symbol.as_ref().unwrap_or(path).clone(),
            code: if is_whole_file { String::new() } else { code.split_whitespace().collect::<Vec<_>>().join(" ") },
        })
    }
}

impl Baseline {
    /// Empty if there is none.
    pub fn read(tree: &Tree) -> Result<Self> {
        if tree.contains(FILE) { Self::parse(&tree.read_text(FILE)?) } else { Ok(Self::default()) }
    }

    pub fn of<'d>(faults: impl IntoIterator<Item = &'d Diagnostic>) -> Self {
        let mut baseline = Self::default();
        for key in faults.into_iter().filter_map(Key::of) {
            baseline.entries.entry(key).or_default().count += 1;
        }
        baseline
    }

    pub fn count(&self, key: &Key) -> usize {
        self.entries.get(key).map_or(0, |entry| entry.count)
    }

    pub fn total(&self) -> usize {
        self.entries.values().map(|entry| entry.count).sum()
    }

    pub fn text(&self) -> String {
        let rows = self.entries.iter().map(|(key, entry)| {
            let Key { rule, symbol, code } = key.clone();
            json_line(&Row { rule, symbol, code, count: entry.count as u32 })
        });
        std::iter::once(json_line(&Header { greenproof_baseline: VERSION })).chain(rows).collect()
    }

    /// Removes the faults that it holds, and says how many.
    pub(super) fn apply(&self, diagnostics: &mut Vec<Diagnostic>, whole_tree: &WholeTree) -> Result<usize> {
        if self.entries.is_empty() || !diagnostics.iter().filter_map(Key::of).any(|key| self.count(&key) > 0) {
            return Ok(0);
        }
        // An entry that an old fault still uses must not also hide a new copy of it.
        let reported: FxHashSet<_> = diagnostics.iter().map(place).collect();
        let old = whole_tree.faults()?.unwrap_or_default().iter().filter(|fault| !reported.contains(&place(fault)));
        let mut used = Self::of(old);
        // Of equal faults, those in the files that the change left alone are the old ones.
        let earlier = whole_tree.policy.earlier;
        diagnostics.sort_by_key(|fault| earlier.is_some_and(|(change, _)| change.touches(&fault.location.path)));
        let found = diagnostics.len();
        diagnostics.retain(|fault| {
            Key::of(fault).is_none_or(|key| {
                let allowed = self.count(&key);
                let entry = used.entries.entry(key).or_default();
                entry.count += 1;
                entry.count > allowed
            })
        });
        Ok(found - diagnostics.len())
    }

    fn parse(text: &str) -> Result<Self> {
        let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        let (number, first) = lines.next().unwrap_or((1, ""));
        match serde_json::from_str::<Header>(first).map(|header| header.greenproof_baseline) {
            Ok(VERSION) => {}
            Ok(version @ VERSION..) => {
                return Err(Error::input(format!(
                    "{FILE} has version {version}, and this Greenproof reads version {VERSION}; upgrade Greenproof"
                )));
            }
            _ => return Err(damaged(number, first, "the line with the format's version is missing")),
        }
        let mut baseline = Self::default();
        // Merging two first baselines leaves two headers, and merging two updates may leave an entry twice.
        for (number, line) in lines.filter(|(_, line)| line.trim() != first.trim()) {
            let Row { rule, symbol, code, count } =
                serde_json::from_str(line).map_err(|_| damaged(number, line, "this line is not an entry"))?;
            let entry = baseline.entries.entry(Key { rule, symbol, code }).or_default();
            if count as usize > entry.count {
                *entry = Entry { count: count as usize, location: Location::line(FILE, number, line) };
            }
        }
        Ok(baseline)
    }
}

fn place(fault: &Diagnostic) -> (&str, &str, u32, u32) {
    (&fault.rule, &fault.location.path, fault.location.line, fault.location.column)
}

fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a row has only strings and numbers") + "\n"
}

fn damaged(number: u32, line: &str, cause: &str) -> Error {
    Error::input(match ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|mark| line.starts_with(mark)) {
        true => format!("{FILE}:{number}: a merge conflict; keep both sides, then run `greenproof baseline prune`"),
        false => format!(
            "{FILE}:{number}: {cause}; restore the file from git, or delete it and run `greenproof baseline update`"
        ),
    })
}
