//! cargo-mutants' `mutants.out/outcomes.json`. The tool prints no score.

use serde_json::Value;

use super::{Read, brief, list, number, slashed, text};
use crate::mutation::mutant::{Batch, Fate, Mutant, Tool};
use crate::report::Location;

pub fn read(json: &Value) -> Read<Batch> {
    let mut batch = Batch::of(Tool::CargoMutants, Vec::new());
    // Older versions have no such field.
    if json.get("end_time").is_some_and(Value::is_null) {
        batch.unfinished = Some("the run had not ended: `end_time` is null".to_owned());
    }
    for outcome in list(json, "outcomes")? {
        match outcome["scenario"].get("Mutant") {
            Some(record) => batch.mutants.push(mutant(record, outcome)),
            None if outcome["summary"] == "Success" || last_phase(outcome).1 == "Success" => {}
            None => batch.unfinished = Some("the tests do not pass without any mutant".to_owned()),
        }
    }
    Ok(batch)
}

fn mutant(record: &Value, outcome: &Value) -> Mutant {
    let path = slashed(text(&record["file"]));
    let start = record.get("span").map_or(record, |span| &span["start"]);
    let function = text(record["function"].get("function_name").unwrap_or(&record["function"]));
    let (genre, replacement) = (text(&record["genre"]), text(&record["replacement"]));
    let change = match text(&record["name"]).split_once(": ") {
        Some((_place, change)) => brief(change),
        None => brief(&format!("`{replacement}` in {function}")),
    };
    let (phase, status) = last_phase(outcome);
    let fate = match (text(&outcome["summary"]), phase, status) {
        ("CaughtMutant", "Build" | "Check", _) => Fate::FalseKill,
        ("CaughtMutant", ..) | ("", "Test", "Failure") => Fate::Killed,
        ("MissedMutant", ..) | ("", "Test", "Success") => Fate::Survived,
        ("Timeout", ..) | ("", _, "Timeout") => Fate::Timeout,
        ("Unviable", ..) | ("", _, "Failure") => Fate::Unviable,
        // `--check` builds each mutant and tests none.
        ("Success", ..) | ("", _, "Success") => Fate::Skipped,
        _ => Fate::Crashed,
    };
    let has_remark = matches!(fate, Fate::FalseKill | Fate::Crashed);
    Mutant {
        identity: format!("{path} {function} {genre} {replacement} {change}"),
        rank: number(&start["column"]),
        location: Location::line(&path, number(&start["line"]), ""),
        package: text(&record["package"]).to_owned(),
        change,
        fate,
        remark: if has_remark { format!("the last phase was `{phase}`, with `{status}`") } else { String::new() },
        ..Mutant::default()
    }
}

/// Its name, and how it ended.
fn last_phase(outcome: &Value) -> (&str, &str) {
    let Some(phase) = outcome["phase_results"].as_array().and_then(|phases| phases.last()) else { return ("", "") };
    let status = phase.get("process_status").unwrap_or(&phase["cargo_result"]);
    let with_code = status.as_object().and_then(|status| status.keys().next());
    (text(&phase["phase"]), with_code.map_or(text(status), String::as_str))
}
