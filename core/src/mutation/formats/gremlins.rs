//! `gremlins unleash --output`. Its header has no count of timeouts, so only the list is read.

use serde_json::Value;

use super::{Read, list, number, slashed, text};
use crate::mutation::mutant::{Batch, Claim, Fate, Mutant, Tool};
use crate::report::Location;

pub fn read(json: &Value) -> Read<Batch> {
    let mut mutants = Vec::new();
    for file in list(json, "files")? {
        let path = slashed(text(&file["file_name"]));
        for record in list(file, "mutations")? {
            let (line, column, kind) = (number(&record["line"]), number(&record["column"]), text(&record["type"]));
            let status = text(&record["status"]);
            let (fate, claim) = match status.replace('_', " ").as_str() {
                "KILLED" => (Fate::Killed, Claim::Caught),
                "LIVED" => (Fate::Survived, Claim::Missed),
                "TIMED OUT" => (Fate::Timeout, Claim::Uncounted),
                "NOT COVERED" => (Fate::NoCoverage, Claim::Uncounted),
                "NOT VIABLE" => (Fate::Unviable, Claim::Uncounted),
                "SKIPPED" => (Fate::Skipped, Claim::Uncounted),
                "RUNNABLE" | "" => (Fate::Pending, Claim::Uncounted),
                _ => (Fate::Crashed, Claim::Uncounted),
            };
            mutants.push(Mutant {
                identity: format!("{path} {kind} {line}:{column}"),
                location: Location::line(&path, line, ""),
                change: format!("{kind} at column {column}"),
                fate,
                claim,
                remark: if fate == Fate::Crashed { status.to_owned() } else { String::new() },
                ..Mutant::default()
            });
        }
    }
    Ok(Batch::of(Tool::Gremlins, mutants))
}
