//! The report itself, on one line, with the command that made it and the version of its shape.

use serde::Serialize;

use super::{View, escape};
use crate::report::Report;

/// Goes up when a field is removed or changes its meaning, and not when one is added.
pub const SCHEMA_VERSION: u32 = 1;

#[derive(Serialize)]
struct Labelled<'a, T> {
    command: &'static str,
    schema_version: u32,
    #[serde(flatten)]
    report: &'a Report<T>,
}

pub fn render<T: View + Serialize>(report: &Report<T>) -> String {
    line(&Labelled { command: T::command(), schema_version: SCHEMA_VERSION, report })
}

/// JSON that is safe to print: serde_json escapes only the controls that JSON forbids.
pub fn line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("reports have only string keys");
    let lead_bytes = memchr::memchr3_iter(0x7f, 0xc2, 0xe2, json.as_bytes());
    let found = lead_bytes.filter_map(|at| Some((at, json[at..].chars().next().filter(|&c| escape::is_unsafe(c))?)));
    let (mut safe, mut copied) = (String::new(), 0);
    for (at, c) in found {
        safe.extend([&json[copied..at], &format!("\\u{:04x}", c as u32)]);
        copied = at + c.len_utf8();
    }
    if copied == 0 { json + "\n" } else { safe + &json[copied..] + "\n" }
}
