//! The report formats, told apart by content. Each reader takes what it needs and ignores the other fields.

mod cargo_mutants;
mod cosmic_ray;
mod gremlins;
mod mutmut;
mod pit;
mod stryker;

use serde_json::Value;

use super::mutant::{Batch, Fate};
use super::{ReportFile, output};
use crate::files::{decode_text, path};
use crate::{Error, Result};

const KNOWN: &str = "mutmut 3's `mutants` folder, the output of `cosmic-ray dump`, the JSON of Stryker or gremlins, \
cargo-mutants' `outcomes.json` or PIT's `mutations.xml`";

/// The reader's complaint, to follow the file's name.
type Read<T> = std::result::Result<T, String>;

pub fn read(file: &ReportFile) -> Result<Batch> {
    let name = &file.name;
    let refuse = |cause: String| Error::input(format!("{name} {cause}"));
    if file.bytes.starts_with(b"SQLite format 3") {
        return Err(refuse(
            "is a database. For cosmic-ray, give the output of `cosmic-ray dump SESSION`; mutmut 2 is not read".into(),
        ));
    }
    let text = decode_text(name, &file.bytes)?;
    let mut batch = match text.trim_start().bytes().next() {
        None => Ok(Batch { unfinished: Some("the file is empty".to_owned()), ..Batch::default() }),
        Some(b'<') => pit::read(text.trim_start()),
        Some(b'[') => cosmic_ray::read(&text),
        Some(b'{') => serde_json::from_str(&text).map_err(not_json).and_then(|json| read_object(name, &json)),
        Some(_) => Err(unknown()),
    }
    .map_err(refuse)?;
    output::expose_false_kills(&mut batch.mutants);
    for mutant in batch.mutants.iter_mut().filter(|mutant| mutant.fate == Fate::Killed) {
        mutant.remark = String::new();
    }
    Ok(batch)
}

fn read_object(name: &str, json: &Value) -> Read<Batch> {
    let has = |key: &str| json.get(key).is_some();
    if has("exit_code_by_key") {
        mutmut::read_meta(name, json)
    } else if has("outcomes") {
        cargo_mutants::read(json)
    } else if json["files"].is_object() {
        stryker::read(json)
    } else if has("go_module") || has("test_efficacy") || json["files"][0].get("mutations").is_some() {
        gremlins::read(json)
    } else if has("killed") && has("survived") {
        mutmut::read_totals(name, json)
    } else {
        Err(unknown())
    }
}

/// The reports among the files of a folder. A tool's own folder also holds logs and copies of the project.
pub fn reports_among(paths: &[String]) -> Vec<String> {
    let kinds: [&dyn Fn(&str) -> bool; 3] = [
        &|name| name.ends_with(".py.meta") || name == "outcomes.json" || name == "mutations.xml",
        &|name| name == "mutmut-cicd-stats.json",
        &|name| [".json", ".jsonl", ".xml"].iter().any(|end| name.ends_with(end)),
    ];
    // cargo-mutants keeps the run before the last beside it.
    let current = paths.iter().filter(|file| !file.split('/').any(|part| part == "mutants.out.old"));
    let of_kind = |is_report: &dyn Fn(&str) -> bool| -> Vec<String> {
        current.clone().filter(|file| is_report(path::file_name(file))).cloned().collect()
    };
    let mut found = kinds.into_iter().map(of_kind).find(|found| !found.is_empty()).unwrap_or_default();
    found.sort_unstable();
    found
}

fn unknown() -> String {
    format!("is not a mutation report. Give {KNOWN}")
}

fn not_json(error: serde_json::Error) -> String {
    if error.is_eof() {
        format!("is cut short at line {}: the run or its export did not finish", error.line())
    } else {
        format!("is not valid JSON: {error}")
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn number(value: &Value) -> u32 {
    value.as_u64().map_or(0, |number| number.try_into().unwrap_or(u32::MAX))
}

/// A list that holds mutants. To skip a malformed one would hide them.
fn list<'a>(parent: &'a Value, key: &str) -> Read<&'a [Value]> {
    match parent.get(key) {
        Some(Value::Array(items)) => Ok(items),
        Some(Value::Null) => Ok(&[]),
        _ => Err(format!("has no list of `{key}` where one belongs")),
    }
}

fn slashed(path: &str) -> String {
    let path = path.replace('\\', "/");
    path.strip_prefix("./").unwrap_or(&path).to_owned()
}

/// One short line of a longer text.
fn brief(text: &str) -> String {
    const MOST: usize = 100;
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(MOST) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line,
    }
}
