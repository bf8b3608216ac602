//! The mutation testing report schema, versions 1 and 2. Stryker, Infection and `greenproof mutate` write it.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{Read, brief, list, number, slashed, text};
use crate::files::path;
use crate::mutation::mutant::{Batch, Claim, Fate, Mutant, Shard, Tool};
use crate::mutation::output::{self, TestOutput};
use crate::report::Location;

pub fn read(json: &Value) -> Read<Batch> {
    let version = json["schemaVersion"].to_string();
    if !matches!(version.trim_matches('"').split('.').next(), Some("1" | "2" | "null")) {
        return Err(format!("has `schemaVersion` {version}; versions 1 and 2 are read"));
    }
    let root = slashed(text(&json["projectRoot"]));
    // That runner knows one test, the whole command, so naming it proves nothing.
    let names_tests = json["config"]["testRunner"] != "command";
    let mut mutants = Vec::new();
    for (name, file) in json["files"].as_object().into_iter().flatten() {
        let name = slashed(name);
        let source = Source::new(path::relative_to(&name, root.trim_end_matches('/')).unwrap_or(&name), file);
        for record in list(file, "mutants")? {
            let mut mutant = source.locate(record);
            judge(&mut mutant, record, names_tests);
            mutants.push(mutant);
        }
    }
    let config = &json["config"];
    Ok(Batch {
        shard: shard(&config["shard"])?,
        is_partial: config["partial"] == true,
        ..Batch::of(Tool::Stryker, mutants)
    })
}

fn shard(json: &Value) -> Read<Option<Shard>> {
    if json.is_null() {
        return Ok(None);
    }
    let (index, count) = (number(&json["index"]), number(&json["count"]));
    if !(1..=count).contains(&index) {
        return Err(format!("is shard {} of {}; shards count from 1", json["index"], json["count"]));
    }
    Ok(Some(Shard { index, count, run: text(&json["run"]).to_owned() }))
}

fn judge(mutant: &mut Mutant, record: &Value, names_tests: bool) {
    let reason = text(&record["statusReason"]);
    (mutant.fate, mutant.claim) = match text(&record["status"]) {
        "Killed" => (Fate::Killed, Claim::Caught),
        "Survived" => (Fate::Survived, Claim::Missed),
        "Timeout" | "TimedOut" => (Fate::Timeout, Claim::Caught),
        "NoCoverage" => (Fate::NoCoverage, Claim::Missed),
        "CompileError" | "BuildError" => (Fate::Unviable, Claim::Uncounted),
        "Ignored" | "Skipped" => (Fate::Skipped, Claim::Uncounted),
        "Pending" | "NotRun" | "" => (Fate::Pending, Claim::Uncounted),
        _ => (Fate::Crashed, Claim::Uncounted),
    };
    let has_killer = names_tests && !record["killedBy"][0].is_null();
    match mutant.fate {
        Fate::Killed if has_killer => {}
        Fate::Killed if record["testsCompleted"] == 0 => {
            (mutant.output, mutant.remark) = (Some(TestOutput::NothingRan), "`testsCompleted` is 0".to_owned());
        }
        Fate::Killed if !reason.is_empty() => {
            let (kind, line) = output::classify(reason, &mutant.location.path);
            // These tools stop unless the tests pass without a mutant, so any other message is of a failure.
            if !matches!(kind, TestOutput::Unknown(_)) {
                (mutant.output, mutant.remark) = (Some(kind), line);
            }
        }
        Fate::Timeout if output::locates_a_hang(reason) => reason.trim().clone_into(&mut mutant.remark),
        Fate::Crashed => mutant.remark = brief(if reason.is_empty() { text(&record["status"]) } else { reason }),
        _ => {}
    }
}

struct Source<'a> {
    path: &'a str,
    lines: Vec<&'a str>,
    /// For each line, how many above it have the same text.
    repeats: Vec<u32>,
}

impl<'a> Source<'a> {
    fn new(path: &'a str, file: &'a Value) -> Self {
        let lines: Vec<&str> = text(&file["source"]).lines().collect();
        let mut seen = FxHashMap::<&str, u32>::default();
        let repeats = lines.iter().map(|line| *seen.entry(line.trim()).and_modify(|n| *n += 1).or_default()).collect();
        Self { path, lines, repeats }
    }

    fn locate(&self, record: &Value) -> Mutant {
        let position =
            |end: &str| (number(&record["location"][end]["line"]), number(&record["location"][end]["column"]));
        let ((line, column), (end_line, end_column)) = (position("start"), position("end"));
        let (mutator, replacement) = (text(&record["mutatorName"]), record["replacement"].as_str());
        let change = match replacement.map(brief) {
            Some(code) if !code.is_empty() => format!("{mutator}, to `{code}`"),
            _ => mutator.to_owned(),
        };
        let mut mutant = Mutant { location: Location::line(self.path, line, ""), change, ..Mutant::default() };
        let mut content = format!("{line}:{column}-{end_line}:{end_column}");
        let spanned = (line as usize).checked_sub(1).and_then(|first| self.lines.get(first..end_line as usize));
        if let Some(lines @ [first, ..]) = spanned {
            let last = lines[lines.len() - 1];
            let (before, after) = (&first[..offset(first, column)], &last[offset(last, end_column)..]);
            let original: Vec<&str> = lines.iter().map(|line| line.trim()).collect();
            let repeat = self.repeats[line as usize - 1];
            content =
                format!("{} {} {repeat} {}", before.trim_start().len(), after.trim_end().len(), original.join("\n"));
            mutant.location.code = (*first).to_owned();
            if lines.len() == 1 {
                (mutant.location.column, mutant.location.end_column) = (column, end_column);
            }
            if let Some(replacement) = replacement {
                mutant.diff = diff(lines, &format!("{before}{replacement}{after}"));
            }
        }
        let replacement: Vec<&str> = replacement.unwrap_or(text(&record["description"])).split_whitespace().collect();
        mutant.identity = format!("{} {mutator} {content} {}", self.path, replacement.join(" "));
        mutant.rank = column;
        mutant
    }
}

/// The byte at which a column, counted from 1, starts.
fn offset(line: &str, column: u32) -> usize {
    line.char_indices().nth(column.saturating_sub(1) as usize).map_or(line.len(), |(at, _)| at)
}

fn diff(old: &[&str], new: &str) -> String {
    const SHOWN: usize = 6;
    let side = |sign: char, lines: &[&str]| {
        let shown = lines.iter().take(SHOWN).map(|line| format!("{sign}{line}"));
        shown.chain((lines.len() > SHOWN).then(|| format!("{sign}..."))).collect::<Vec<_>>()
    };
    [side('-', old), side('+', &new.lines().collect::<Vec<_>>())].concat().join("\n")
}
