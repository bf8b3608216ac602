//! `cosmic-ray dump`: a line of `[item, result]` for each mutant.

use serde_json::Value;

use super::{Read, brief, not_json, number, slashed, text, unknown};
use crate::mutation::mutant::{Batch, Claim, Fate, Mutant, Tool};
use crate::mutation::output;
use crate::report::Location;

pub fn read(dump: &str) -> Read<Batch> {
    let mut mutants = Vec::new();
    for row in serde_json::Deserializer::from_str(dump).into_iter::<Value>() {
        let row = row.map_err(not_json)?;
        // `jq --slurp` puts the lines in one list.
        let rows = row.as_array().filter(|rows| rows.iter().all(Value::is_array));
        for row in rows.map_or(std::slice::from_ref(&row), Vec::as_slice) {
            mutants.push(mutant(&row[0], &row[1])?);
        }
    }
    Ok(Batch::of(Tool::CosmicRay, mutants))
}

fn mutant(item: &Value, result: &Value) -> Read<Mutant> {
    // In older versions an item was its one mutation.
    let mutation = item.get("mutations").map_or(item, |mutations| &mutations[0]);
    let path = slashed(mutation["module_path"].as_str().ok_or_else(unknown)?);
    let operator = text(&mutation["operator_name"]);
    let printed = text(&result["output"]);
    let outcome = |key: &str| text(&result[key]).to_ascii_lowercase();
    let fate = match (outcome("worker_outcome").as_str(), outcome("test_outcome").as_str()) {
        _ if result.is_null() => Fate::Pending,
        ("skipped" | "no-test" | "no_test", _) => Fate::Skipped,
        ("timeout", _) => Fate::Timeout,
        (_, "survived") => Fate::Survived,
        ("normal", "killed") if printed == "timeout" => Fate::Timeout,
        ("normal", "killed") => Fate::Killed,
        _ => Fate::Crashed,
    };
    let (output, remark) = match fate {
        Fate::Killed | Fate::Survived if result["output"].is_string() => {
            let (kind, line) = output::classify(printed, &path);
            (Some(kind), line)
        }
        Fate::Crashed => (None, brief(printed.trim_end().lines().last().unwrap_or_default())),
        _ => (None, String::new()),
    };

    let hunks = text(&result["diff"]).lines().skip_while(|line| !line.starts_with("@@"));
    let edited: Vec<&str> = hunks.filter(|line| line.starts_with(['-', '+'])).collect();
    let content = match edited.as_slice() {
        [] => format!("occurrence {}", mutation["occurrence"]),
        lines => lines.iter().flat_map(|line| [&line[..1], line[1..].trim()]).collect(),
    };
    let (start, end) = (&mutation["start_pos"], &mutation["end_pos"]);
    let code = edited.iter().find_map(|line| line.strip_prefix('-')).unwrap_or_default();
    let mut location = Location::line(&path, number(&start[0]), code);
    if start[0] == end[0] && start[1].is_u64() {
        (location.column, location.end_column) =
            (number(&start[1]).saturating_add(1), number(&end[1]).saturating_add(1));
    }
    Ok(Mutant {
        identity: format!("{path} {} {operator} {content}", text(&mutation["definition_name"])),
        rank: number(&mutation["occurrence"]),
        location,
        change: operator.trim_start_matches("core/").to_owned(),
        diff: edited.join("\n"),
        fate,
        claim: match fate {
            Fate::Pending => Claim::Uncounted,
            Fate::Survived => Claim::Missed,
            _ => Claim::Caught,
        },
        output,
        remark,
        ..Mutant::default()
    })
}
