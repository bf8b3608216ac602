//! Pasted text: `path:line: message` lines, or Markdown. Each finding is a stretch of it.

use std::ops::Range;

use super::reference::{self, Reference};
use super::{Entry, Fate, LABEL, Parsed, Review, ReviewFormat, markdown};
use crate::findings::Finding;

const PLACE_LABELS: [&str; 8] = ["file", "location", "path", "where", "file:line", "line", "lines", "line(s)"];
const QUOTE_LABELS: [&str; 4] = ["code", "quote", "snippet", "evidence"];

pub struct Document {
    pub text: String,
    /// In order.
    pub pieces: Vec<Piece>,
}

/// The whole lines of one finding.
pub struct Piece {
    pub range: Range<usize>,
    pub label_at: usize,
}

pub struct Stretch {
    pub range: Range<usize>,
    /// The file that a heading or an item above it names.
    pub path: Option<String>,
}

pub fn read(text: String) -> Parsed<Review> {
    if text.contains("\x1b[") {
        return Err("it has terminal colour codes; save the review again with NO_COLOR=1".to_owned());
    }
    let text = if text.contains('\n') { text } else { text.replace('\r', "\n") }.replace('\u{a0}', " ");
    let is_markup = |line: &str| ["#", "- ", "* ", "1. ", "|", "**", "```"].iter().any(|mark| line.starts_with(mark));
    let (format, mut stretches) = match listed(&text, 0..text.len()) {
        lines if !lines.is_empty() && !text.lines().any(is_markup) => (ReviewFormat::Lines, lines),
        _ => (ReviewFormat::Markdown, markdown::stretches(&text)),
    };
    // A file's name with nothing under it says nothing.
    stretches.retain(|stretch| !message(&text[stretch.range.clone()]).is_empty());
    if stretches.is_empty() {
        return Err("no finding was recognised in it; give JSON, or text in which each finding names its place, \
            as in `shop/tax.py:12: message`"
            .to_owned());
    }
    let entries =
        stretches.iter().map(|stretch| entry(&text[stretch.range.clone()], stretch.path.as_deref())).collect();
    let piece = |Stretch { range, .. }| {
        let first_line = text[range.clone()].lines().next().unwrap_or_default();
        Piece { label_at: range.start + first_line.trim_end_matches([' ', '|']).len(), range }
    };
    let pieces = stretches.into_iter().map(piece).collect();
    Ok(Review { format, entries, document: super::Document::Text(Document { text, pieces }) })
}

/// Each line that starts with a place, with the lines that follow it up to a gap or, past one, are indented.
pub fn listed(text: &str, within: Range<usize>) -> Vec<Stretch> {
    let mut stretches: Vec<Stretch> = Vec::new();
    let (mut end, mut is_open, mut is_past_gap) = (within.start, false, false);
    for line in text[within].split_inclusive('\n') {
        end += line.len();
        let is_bare = stretches.last().is_some_and(|last| message(&text[last.range.clone()]).is_empty());
        if reference::find(line).is_some_and(|place| place.line > 0 && place.leads(line)) {
            stretches.push(Stretch { range: end - line.len()..end, path: None });
            (is_open, is_past_gap) = (true, false);
        } else if line.trim().is_empty() {
            is_past_gap = true;
        } else {
            let is_tally = line.starts_with("Found ") || line.starts_with("```");
            is_open &= !is_tally && (!is_past_gap || is_bare || line.starts_with([' ', '\t']));
            stretches.last_mut().filter(|_| is_open).into_iter().for_each(|last| last.range.end = end);
        }
    }
    stretches
}

fn entry(text: &str, inherited: Option<&str>) -> Entry {
    let prose = text.split("```").next().unwrap_or_default();
    let labelled = text.lines().filter_map(label_of).find(|(label, _)| PLACE_LABELS[..5].contains(&label.as_str()));
    let named = labelled.and_then(|(_, value)| reference::find(value)).or_else(|| reference::find(prose));
    let own_line = text.lines().find_map(|line| reference::named_line(without_marker(line)));
    let mut place = match (named, inherited) {
        (Some(named), None) => named,
        (Some(named), Some(_)) if named.line > 0 && own_line.is_none() => named,
        _ => Reference { path: inherited.unwrap_or_default().to_owned(), ..Reference::default() },
    };
    if let Some((line, end_line, _)) = own_line.or_else(|| line_in_prose(prose)).filter(|_| place.line == 0) {
        (place.line, place.end_line) = (line, end_line);
    }
    let field = |labels: &[&str]| {
        let value = text.lines().filter_map(label_of).find(|(label, _)| labels.contains(&label.as_str()))?.1;
        Some(value.trim_matches(['`', '*', ' ']).to_owned()).filter(|value| !value.is_empty())
    };
    let (id, message) = without_id(message(text));
    let (category, severity) = (field(&["category"]), field(&["severity"]));
    let Reference { path, line, end_line, .. } = place;
    let finding = Finding { id, path, line, end_line, message, category, severity, ..Finding::default() };
    Entry { finding, anchor: field(&QUOTE_LABELS), ..Entry::default() }
}

pub fn line_in_prose(text: &str) -> Option<(u32, Option<u32>, &str)> {
    text.match_indices(['l', 'L'])
        .filter(|(at, _)| !text[..*at].ends_with(char::is_alphanumeric))
        .find_map(|(at, _)| reference::named_line(&text[at..]))
}

/// `("file", "a.py")` for `- **File:** a.py`.
fn label_of(line: &str) -> Option<(String, &str)> {
    let line = without_marker(line);
    let length = if line.to_lowercase().contains("file:line") { line.find(':')? + 1 } else { 0 };
    let colon = length + line[length..].find(':')?;
    let label = line[..colon].trim_matches(|c: char| !c.is_alphanumeric() && c != ')').to_lowercase();
    Some((label, line[colon + 1..].trim_start_matches(['*', ' ']).trim_end()))
}

/// Whether the line is such as `**File:** a.py:3`.
pub fn labels_file(line: &str) -> bool {
    label_of(line)
        .is_some_and(|(label, value)| PLACE_LABELS[..5].contains(&label.as_str()) && reference::find(value).is_some())
}

/// Without the `#`, bullet, number or check box that starts it.
pub fn without_marker(line: &str) -> &str {
    let is_marker = |word: &str| {
        matches!(word, "-" | "*" | "+" | "•" | ">" | "[" | "]" | "[x]")
            || word.bytes().all(|byte| byte == b'#')
            || word.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let mut rest = line.trim_start();
    while let Some((_, after)) = rest.split_once(' ').filter(|(word, _)| is_marker(word)) {
        rest = after.trim_start();
    }
    rest
}

/// The stretch without its markers, its place and its other fields.
pub fn message(text: &str) -> String {
    let mut lines = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let is_field = label_of(line).is_some_and(|(label, value)| {
            let is_place = PLACE_LABELS.contains(&label.as_str()) && value.split_whitespace().count() <= 4;
            is_place || ["severity", "category", "confidence", "priority"].contains(&label.as_str())
        });
        match index {
            _ if is_field => {}
            0 if line.starts_with('#') => lines.extend([without_place(without_marker(line)), String::new()]),
            0 => lines.push(without_place(without_marker(line))),
            _ => lines.push(line.to_owned()),
        }
    }
    lines.join("\n").trim().to_owned()
}

fn without_place(line: &str) -> String {
    let is_row = line.starts_with('|');
    let rest = match reference::find(line) {
        Some(place) if is_row => return cells(&[&line[..place.span.start], &line[place.span.end..]].concat()),
        Some(place) if place.leads(line) && (place.line > 0 || !line[place.span.end..].starts_with(' ')) => {
            let rest = &line[place.span.end..];
            let past_link = rest.trim_start_matches('`').strip_prefix("](").and_then(|link| link.split_once(')'));
            past_link.map_or(rest, |(_, rest)| rest)
        }
        _ => match reference::named_line(line) {
            Some((.., rest)) => rest,
            None => return line.to_owned(),
        },
    };
    let closed = rest.trim_start_matches(['`', '*', ')', ']', ':']);
    closed.trim_start_matches([' ', '\t', ':', '-', '–', '—', ',']).to_owned()
}

fn cells(row: &str) -> String {
    let cells = row.split('|').map(str::trim).filter(|cell| cell.contains(char::is_alphabetic));
    cells.collect::<Vec<_>>().join("; ")
}

/// Takes an id such as `BUG-001` off the front.
pub fn without_id(message: String) -> (String, String) {
    let start = message.trim_start_matches(['*', '[']);
    let (word, rest) = start.split_at(start.find([':', ' ', ']', '*', ';', '\n']).unwrap_or(0));
    match word.split_once('-') {
        Some((prefix, number))
            if prefix != "CWE"
                && prefix.bytes().all(|byte| byte.is_ascii_uppercase())
                && number.parse::<u32>().is_ok() =>
        {
            (word.to_owned(), rest.trim_start_matches([':', ' ', ']', '*', ';']).to_owned())
        }
        _ => (String::new(), message),
    }
}

impl Document {
    pub fn filtered(&self, fates: &[Fate]) -> String {
        let (mut kept, mut done) = (String::new(), 0);
        for (Piece { range, label_at }, fate) in self.pieces.iter().zip(fates) {
            kept += &self.text[done..range.start];
            let stretch = &self.text[range.clone()];
            let (head, tail) = stretch.split_at(label_at - range.start);
            match fate {
                Fate::Removed => {}
                Fate::Labelled if !stretch.contains(LABEL) => kept += &format!("{head} {LABEL}{tail}"),
                _ => kept += stretch,
            }
            done = range.end;
        }
        kept + &self.text[done..]
    }
}
