//! Which fields of a finding hold what, in each JSON format but SARIF.

use serde::Deserialize;
use serde_json::Value;

use super::{Entry, Parsed, ReviewFormat, reference};
use crate::findings::Finding;
use crate::report::Side;

/// Each field is a list of JSON pointers, of which the first that is there counts.
pub struct Shape {
    pub format: ReviewFormat,
    /// An item has this shape if it has all of these.
    marks: &'static [&'static str],
    path: &'static [&'static str],
    line: &'static [&'static str],
    end_line: &'static [&'static str],
    /// The text, and then perhaps a title for it.
    pub message: &'static [&'static str],
    quote: &'static [&'static str],
    category: &'static [&'static str],
}

const NATIVE: Shape = Shape {
    format: ReviewFormat::Native,
    marks: &["/message"],
    path: &["/path", "/file", "/filename"],
    line: &["/line", "/start_line", "/location/row"],
    end_line: &["/end_line"],
    message: &["/message"],
    quote: &["/quote"],
    category: &["/category"],
};

static SHAPES: [Shape; 8] = [
    Shape {
        format: ReviewFormat::Rdjson,
        marks: &["/message", "/location/path"],
        path: &["/location/path"],
        line: &["/location/range/start/line"],
        end_line: &["/location/range/end/line"],
        category: &["/code/value"],
        ..NATIVE
    },
    NATIVE,
    Shape {
        format: ReviewFormat::Codex,
        marks: &["/body", "/code_location"],
        path: &["/code_location/absolute_file_path", "/code_location/relative_file_path"],
        line: &["/code_location/line_range/start"],
        end_line: &["/code_location/line_range/end"],
        message: &["/body", "/title"],
        ..NATIVE
    },
    // `line` is the last line of a range, and null once the comment is outdated.
    Shape {
        format: ReviewFormat::Github,
        marks: &["/body"],
        line: &["/start_line", "/line", "/original_start_line", "/original_line"],
        end_line: &["/line", "/original_line"],
        message: &["/body", "/title"],
        ..NATIVE
    },
    Shape { format: ReviewFormat::CcaAudit, marks: &["/claim"], message: &["/claim"], ..NATIVE },
    Shape {
        format: ReviewFormat::ClaudeSecurity,
        marks: &["/description"],
        message: &["/description", "/title"],
        ..NATIVE
    },
    Shape {
        format: ReviewFormat::PrAgent,
        marks: &["/issue_content"],
        path: &["/relevant_file"],
        message: &["/issue_content", "/issue_header"],
        ..NATIVE
    },
    Shape {
        format: ReviewFormat::PrAgent,
        marks: &["/suggestion_content"],
        path: &["/relevant_file"],
        line: &["/relevant_lines_start"],
        end_line: &["/relevant_lines_end"],
        message: &["/suggestion_content", "/one_sentence_summary"],
        quote: &["/existing_code"],
        category: &["/label"],
    },
];

pub fn of(item: &Value) -> Option<&'static Shape> {
    let fits = |shape: &&Shape| {
        item.pointer(shape.message[0]).is_some_and(Value::is_string)
            && shape.marks.iter().all(|mark| item.pointer(mark).is_some())
    };
    SHAPES.iter().find(fits)
}

impl Shape {
    pub fn has_path(&self, item: &Value) -> bool {
        first(item, self.path).is_some()
    }

    pub fn read(&self, item: &Value) -> Parsed<Entry> {
        let (line, range_end) = lines(item, self.line)?;
        let end_line = Some(lines(item, self.end_line)?.0).filter(|&end| end > line).or(range_end);
        let parts: Vec<String> = self.message.iter().rev().filter_map(|part| text(item, &[part])).collect();
        let changes = Option::deserialize(&item["changes"]).map_err(|error| format!("`changes`: {error}"))?;
        let mut finding = Finding {
            id: text(item, &["/id"]).unwrap_or_default(),
            path: text(item, self.path).unwrap_or_default(),
            line,
            end_line,
            message: parts.join("\n\n"),
            quote: text(item, self.quote),
            category: text(item, self.category),
            severity: text(item, &["/severity"]).or_else(|| text(item, &["/priority"]).map(priority)),
            changes,
        };
        if let Some(given) = reference::find(&finding.path).filter(|given| given.line > 0 && line == 0) {
            (finding.path, finding.line, finding.end_line) = (given.path, given.line, given.end_line);
        }
        let mut entry = Entry { finding, ..Entry::default() };
        match self.format {
            ReviewFormat::Github => add_hunk(item, &mut entry),
            // It is code, prose or both, as in `f(x) at a.py:3`.
            ReviewFormat::CcaAudit => {
                entry.anchor = text(item, &["/evidence"]).map(|code| code.split(" at ").next().unwrap_or("").to_owned())
            }
            // A range's end is exclusive.
            ReviewFormat::Rdjson if item["location"]["range"]["end"]["column"] == 1 => {
                entry.finding.end_line = end_line.map(|end| end - 1).filter(|&end| end > line)
            }
            _ => {}
        }
        Ok(entry)
    }
}

/// PR-Agent gives these as prose with no place, or says "No".
pub fn security_concerns(review: &Value) -> Option<Entry> {
    let is_denial =
        |text: &String| matches!(text.to_lowercase().split([' ', '.', ',']).next(), Some("no" | "none" | "false"));
    let message = text(review, &["/security_concerns", "/review/security_concerns"]).filter(|text| !is_denial(text))?;
    Some(Entry { finding: Finding { message, ..Finding::default() }, ..Entry::default() })
}

/// A comment's hunk ends with the line that it is on.
fn add_hunk(item: &Value, entry: &mut Entry) {
    let hunk = item["diff_hunk"].as_str().filter(|_| item["subject_type"] != "file").unwrap_or_default();
    let last = hunk.lines().rfind(|line| !line.starts_with('\\')).filter(|line| !line.starts_with("@@"));
    if item["side"] == "LEFT" || last.is_some_and(|line| line.starts_with('-')) {
        entry.side = Side::Before;
    }
    entry.anchor = last.and_then(|line| line.get(1..)).filter(|code| !code.trim().is_empty()).map(str::to_owned);
    entry.is_anchor_exact = entry.anchor.is_some();
}

fn priority(level: String) -> String {
    if level.starts_with(|c: char| c.is_ascii_digit()) { format!("P{level}") } else { level }
}

fn first<'v>(item: &'v Value, pointers: &[&str]) -> Option<&'v Value> {
    pointers.iter().filter_map(|pointer| item.pointer(pointer)).find(|value| !value.is_null())
}

pub fn text(item: &Value, pointers: &[&str]) -> Option<String> {
    match first(item, pointers)? {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// `12`, `"12"` or `"12-15"`; 0 if there is none.
pub fn lines(item: &Value, pointers: &[&str]) -> Parsed<(u32, Option<u32>)> {
    let Some(value) = first(item, pointers).filter(|value| *value != "") else { return Ok((0, None)) };
    let written = text(item, pointers).unwrap_or_default();
    match reference::line_range(written.trim_end_matches(".0")) {
        Some((line, end_line, "")) => Ok((line, end_line)),
        _ => Err(format!("{value} is not a line number")),
    }
}
