//! Citations: which brackets are citations, and which records they name.

use super::library::{Library, SourceId};
use super::text::{Layout, Span};

const MAX_MARKER_BYTES: usize = 500;
/// `[1-3]` is three citations; `[1990-2020]` is not thirty.
const LONGEST_RANGE: u32 = 20;
const LABELS: &[&str] =
    &["source", "sources", "record", "doc", "document", "ref", "cite", "id", "see", "issue", "commit"];

/// One pair of brackets.
pub struct Marker {
    pub span: Span,
    pub targets: Vec<Target>,
}

pub struct Target {
    pub written: String,
    /// None if no such record was supplied.
    pub source: Option<SourceId>,
}

/// The citations of a text, in order.
pub fn find(text: &str, layout: &Layout, library: &Library) -> Vec<Marker> {
    let mut markers: Vec<Marker> = Vec::new();
    let mut open = None;
    for (at, c) in text.char_indices() {
        match c {
            '[' | '【' | '［' => open = Some((at, at + c.len_utf8())),
            ']' | '】' | '］' => {
                let Some((start, inner)) = open.take().filter(|(start, _)| at - start <= MAX_MARKER_BYTES) else {
                    continue;
                };
                let span = widen(text, start..at + c.len_utf8());
                let chained = markers.last().is_some_and(|last| last.span.end == span.start);
                let marker = Marker { targets: targets(text[inner..at].trim_end_matches('\\').trim(), library), span };
                if is_citation(text, &marker, layout, chained) {
                    markers.push(marker);
                }
            }
            _ => {}
        }
    }
    markers
}

/// Takes in what dresses a citation up: `[[1]]`, `([1])`, `\[1\]`, `<sup>[1]</sup>`.
fn widen(text: &str, mut span: Span) -> Span {
    for (before, after) in [("\\", ""), ("[", "]"), ("(", ")"), ("<sup>", "</sup>")] {
        let call = before == "(" && text[..span.start].trim_end_matches('(').ends_with(is_name_char);
        if text[..span.start].ends_with(before) && text[span.end..].starts_with(after) && !call {
            span = span.start - before.len()..span.end + after.len();
        }
    }
    span
}

fn targets(inner: &str, library: &Library) -> Vec<Target> {
    let target = |written: &str| Target { written: written.to_owned(), source: library.resolve(written) };
    // An id may itself hold a comma, a space or a dash.
    if library.resolve(inner).is_some() {
        return vec![target(inner)];
    }
    let mut targets = Vec::new();
    for part in inner.split([',', ';', '，', '、']).flat_map(|part| part.split(" and ")).map(str::trim) {
        let bare = if library.resolve(part).is_some() { part } else { without_label(part) };
        if library.resolve(bare).is_some() {
            targets.push(target(bare));
        } else if let Some(range) = range(bare) {
            targets.extend(range.map(|number| target(&number.to_string())));
        } else if bare.split_whitespace().all(|word| library.resolve(word).is_some()) {
            targets.extend(bare.split_whitespace().map(target));
        } else {
            targets.push(target(bare));
        }
    }
    targets
}

/// `1` of `^1`, `Source 1`, `doc: 1` and `1†source`.
fn without_label(part: &str) -> &str {
    let part = part.split('†').next().unwrap_or(part).trim_start_matches('^').trim_matches('`');
    match part.split_once([' ', ':']) {
        Some((label, id)) if LABELS.iter().any(|known| label.eq_ignore_ascii_case(known)) => id.trim(),
        _ => part,
    }
}

fn range(part: &str) -> Option<std::ops::RangeInclusive<u32>> {
    let (first, last) = part.split_once(['-', '–'])?;
    let (first, last): (u32, u32) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
    (first < last && last - first < LONGEST_RANGE).then_some(first..=last)
}

fn is_citation(text: &str, marker: &Marker, layout: &Layout, chained: bool) -> bool {
    let Span { start, end } = marker.span;
    let code = layout.code_spans[..layout.code_spans.partition_point(|span| span.start <= start)].last();
    let link = layout.links[..layout.links.partition_point(|link| link.whole.start <= start)].last();
    let supplied = marker.targets.iter().any(|target| target.source.is_some());
    let in_link = link.is_some_and(|link| start < link.whole.end && !(link.by_reference && supplied));
    if marker.targets.is_empty() || in_link || code.is_some_and(|span| start < span.end) {
        return false;
    }
    // "[sic]" and "[1, but see below]" are prose, and are checked as prose.
    let is_id = |target: &Target| target.source.is_some() || looks_like_id(&target.written, supplied);
    if !marker.targets.iter().all(is_id) {
        return false;
    }
    let issues = marker.targets.iter().all(|target| target.written.starts_with('#'));
    chained || issues || text[start..].starts_with(['【', '<']) || !is_subscript(&text[..start], &text[end..], marker)
}

fn looks_like_id(written: &str, beside_supplied: bool) -> bool {
    let marked = written.contains(|c: char| c.is_ascii_digit() || "./:#@".contains(c));
    let spaced_or_quoted = written.contains(|c: char| c.is_whitespace() || "\"'=".contains(c));
    (marked || beside_supplied) && !spaced_or_quoted && written.contains(char::is_alphanumeric)
}

/// Tells `sys.argv[1]` and `a[0]` from "in March[1]." outside code spans.
fn is_subscript(before: &str, after: &str, marker: &Marker) -> bool {
    if before.ends_with(']') || before.ends_with("()") {
        return true;
    }
    if !before.ends_with(is_name_char) {
        return false;
    }
    let name = &before[before.trim_end_matches(|c| is_name_char(c) || c == '.').len()..];
    if name.starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let supplied = marker.targets.iter().all(|target| target.source.is_some());
    let numbers = marker.targets.iter().all(|target| target.written.parse::<u32>().is_ok_and(|number| number > 0));
    let past_chain = after.trim_start_matches(|c: char| c.is_ascii_digit() || c == '[' || c == ']');
    let next = past_chain.trim_start_matches(' ').chars().next();
    let ends_clause = next.is_none_or(|c| ".,;:!?)#|\r\n。".contains(c));
    if supplied && !numbers && marker.targets.iter().all(|target| target.written.len() > 4) {
        return !ends_clause;
    }
    name.len() == 1 || name.contains(['_', '.']) || !ends_clause || !(supplied || numbers)
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
