//! The baseline file: JSON Lines, so that a review shows one line for each thing that is let through.

use std::collections::BTreeMap;

use serde_json::Value;

use super::ReportFile;
use super::merge::Run;
use super::mutant::{Fate, Mutant};
use crate::files::decode_text;
use crate::{Error, Result};

pub const FILE: &str = "greenproof-mutation.jsonl";

const HEADER: &str = "greenproof_mutation_baseline";
const VERSION: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Baseline {
    /// By file; totals are under the empty path. Empty until a run is saved.
    pub kills: BTreeMap<String, u32>,
    /// Surviving and uncovered mutants, by id.
    pub accepted: BTreeMap<String, Entry>,
    /// Timeouts and crashes, by id.
    pub excused: BTreeMap<String, Entry>,
    /// Package to reason.
    pub excluded: BTreeMap<String, String>,
    /// Each time that fewer kills were saved: what changed, and why.
    pub lowered: Vec<(String, String)>,
    /// It is an earlier report, which is never written to.
    pub is_report: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Entry {
    pub path: String,
    pub change: String,
    pub reason: String,
    /// Above 1 only for totals.
    pub count: u32,
}

impl Entry {
    pub fn of(mutant: &Mutant, reason: &str) -> Self {
        let (path, change) = (file_of(mutant).to_owned(), mutant.change.clone());
        Self { path, change, reason: reason.to_owned(), count: mutant.weight() }
    }
}

impl Baseline {
    /// `files` is one saved baseline, the reports of an earlier run, or nothing.
    pub fn read(files: &[ReportFile]) -> Result<Self> {
        let Some(first) = files.first() else { return Ok(Self::default()) };
        let text = decode_text(&first.name, &first.bytes).unwrap_or_default();
        let is_saved = text.lines().find(|line| !line.trim().is_empty()).is_some_and(|line| line.contains(HEADER));
        if is_saved || first.name.ends_with(FILE) {
            return Self::parse(&first.name, &decode_text(&first.name, &first.bytes)?);
        }
        let run = Run::read(files)?;
        let kills = kills_by_file(&run.mutants);
        let flaw = run.gaps.first().map(|gap| gap.reason.as_str()).or(kills.is_empty().then_some("it has no kills"));
        if let Some(flaw) = flaw {
            return Err(Error::input(format!("{} cannot be a baseline: {flaw}", first.name)));
        }
        let mut baseline = Self { kills, is_report: true, ..Self::default() };
        baseline.accept(&run.mutants, "in the earlier report");
        Ok(baseline)
    }

    /// Makes the missed ones of `mutants` the accepted ones. Those that already were keep their reason.
    pub fn accept(&mut self, mutants: &[Mutant], reason: &str) {
        let mut accepted = BTreeMap::<String, Entry>::new();
        for mutant in mutants.iter().filter(|mutant| mutant.fate.is_missed()) {
            let known = self.accepted.get(&mutant.id).filter(|known| known.count >= mutant.weight());
            let mut entry = Entry::of(mutant, known.map_or(reason, |known| &known.reason));
            entry.count = entry.count.saturating_add(accepted.get(&mutant.id).map_or(0, |same| same.count));
            accepted.insert(mutant.id.clone(), entry);
        }
        self.accepted = accepted;
    }

    /// The excluded package that holds the mutant.
    pub fn excluder(&self, mutant: &Mutant) -> Option<&String> {
        self.excluded.keys().find(|&package| *package == mutant.package || holds(package, file_of(mutant)))
    }

    pub fn excludes_file(&self, file: &str) -> bool {
        self.excluded.keys().any(|package| holds(package, file))
    }

    /// The saved kills, without those in packages that have since been excluded.
    pub fn expected_kills(&self) -> impl Iterator<Item = (&String, u32)> {
        let kept = self.kills.iter().filter(|(file, _)| !self.excludes_file(file));
        kept.map(|(file, &kills)| (file, kills))
    }

    fn parse(name: &str, text: &str) -> Result<Self> {
        let mut baseline = Self::default();
        let mut has_header = false;
        for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            let refuse = |cause: &str| Error::input(format!("{name}:{}: {cause}", index + 1));
            let row: Value = serde_json::from_str(line)
                .map_err(|_| refuse("not a line of JSON; is a merge conflict left in it?"))?;
            if has_header {
                baseline.add(&row).map_err(|cause| refuse(&cause))?;
            } else if row[HEADER] != VERSION {
                return Err(refuse(&format!("the first line must be {{\"{HEADER}\": {VERSION}}}")));
            }
            has_header = true;
        }
        if !has_header {
            return Err(Error::input(format!("{name} is empty; restore it, or delete it to start again")));
        }
        Ok(baseline)
    }

    fn add(&mut self, row: &Value) -> std::result::Result<(), String> {
        let text = |key: &str| row[key].as_str().unwrap_or_default().trim().to_owned();
        let needed =
            |key: &str| Some(text(key)).filter(|text| !text.is_empty()).ok_or(format!("`{key}` must be given"));
        let number = |key: &str| {
            row[key].as_u64().and_then(|count| u32::try_from(count).ok()).ok_or(format!("`{key}` must be a count"))
        };
        let entry = |reason, count| Entry { path: text("path"), change: text("change"), reason, count };
        let has = |key: &str| row.get(key).is_some();
        if has("accept") {
            let count = if has("count") { number("count")? } else { 1 };
            self.accepted.insert(needed("accept")?, entry(needed("reason")?, count));
        } else if has("excuse") {
            self.excused.insert(needed("excuse")?, entry(needed("evidence")?, 1));
        } else if has("exclude") {
            self.excluded.insert(package_name(&text("exclude"))?, needed("reason")?);
        } else if has("lowered") {
            self.lowered.push((text("lowered"), needed("reason")?));
        } else if has("kills") {
            self.kills.insert(text("path"), number("kills")?);
        } else {
            return Err("expected `accept`, `excuse`, `exclude`, `lowered` or `kills`".to_owned());
        }
        Ok(())
    }

    pub fn text(&self) -> String {
        let quoted = |text: &str| Value::from(text).to_string();
        let mut rows = vec![format!("\"{HEADER}\": {VERSION}")];
        for (package, reason) in &self.excluded {
            rows.push(format!("\"exclude\": {}, \"reason\": {}", quoted(package), quoted(reason)));
        }
        for (what, reason) in &self.lowered {
            rows.push(format!("\"lowered\": {}, \"reason\": {}", quoted(what), quoted(reason)));
        }
        for (kind, label, entries) in [("excuse", "evidence", &self.excused), ("accept", "reason", &self.accepted)] {
            for (id, Entry { path, change, reason, count }) in entries {
                let [id, path, change, reason] = [id, path, change, reason].map(|text| quoted(text));
                let count = if *count == 1 { String::new() } else { format!(", \"count\": {count}") };
                rows.push(format!(
                    "\"{kind}\": {id}, \"path\": {path}, \"change\": {change}, \"{label}\": {reason}{count}"
                ));
            }
        }
        rows.extend(self.kills.iter().map(|(path, kills)| format!("\"kills\": {kills}, \"path\": {}", quoted(path))));
        rows.iter().map(|row| format!("{{{row}}}\n")).collect()
    }
}

pub fn kills_by_file(mutants: &[Mutant]) -> BTreeMap<String, u32> {
    let mut kills = BTreeMap::<String, u32>::new();
    for mutant in mutants.iter().filter(|mutant| mutant.fate == Fate::Killed) {
        let count = kills.entry(file_of(mutant).to_owned()).or_default();
        *count = count.saturating_add(mutant.weight());
    }
    kills
}

pub fn file_of(mutant: &Mutant) -> &str {
    if mutant.total.is_some() { "" } else { &mutant.location.path }
}

/// A name, and never a pattern.
pub fn package_name(given: &str) -> std::result::Result<String, String> {
    let name = given.trim().trim_start_matches("./").trim_end_matches('/');
    if name.contains(['*', '?', '[', '{']) || !name.contains(char::is_alphanumeric) {
        return Err(format!("`{given}` is not a package's name, such as `shop.vendor` or `shop/vendor`"));
    }
    Ok(name.to_owned())
}

/// `package` is a dotted name or a path, from the root or from `src/`.
fn holds(package: &str, file: &str) -> bool {
    let as_path = package.replace('.', "/");
    [file, file.strip_prefix("src/").unwrap_or(file)].into_iter().any(|file| {
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        [package, &as_path].into_iter().any(|name| {
            name == file || name == stem || file.strip_prefix(name).is_some_and(|rest| rest.starts_with('/'))
        })
    })
}
