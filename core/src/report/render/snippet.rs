//! Diagnostics as annotated source lines.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Snippet};

use super::escape::{unwrapped, visible, visible_lines};
use super::{BEFORE, adds_nothing};
use crate::report::{Diagnostic, Evidence, Location, Severity, Side};

/// The line that several diagnostics trace back to.
pub fn edit(title: String, cause: &Evidence) -> Group<'static> {
    let title = Level::INFO.with_name("edit").primary_title(title);
    title.elements(source(&cause.location, AnnotationKind::Context, &cause.note))
}

/// `shown` is the evidence that the heading above has already given.
pub fn diagnostic(diagnostic: &Diagnostic, shown: Option<&Evidence>) -> Group<'static> {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let mut elements = source(&diagnostic.location, AnnotationKind::Primary, "");
    let mut footers = Vec::new();
    for evidence in &diagnostic.evidence {
        match shown.filter(|shown| shown.location == evidence.location) {
            Some(shown) if shown.note == evidence.note => {}
            Some(_) => footers.push(Level::NOTE.with_name("edit").message(unwrapped(&evidence.note))),
            None => elements.extend(source(&evidence.location, AnnotationKind::Context, &evidence.note)),
        }
    }
    footers.extend(diagnostic.witness.iter().map(|code| Level::NOTE.with_name("witness").message(visible_lines(code))));
    footers.extend(diagnostic.help.iter().map(|help| Level::HELP.message(visible_lines(help))));
    let title = level.primary_title(unwrapped(&diagnostic.message)).id(visible(&diagnostic.rule));
    title.elements(elements).elements(footers)
}

fn source(location: &Location, kind: AnnotationKind, note: &str) -> Vec<Element<'static>> {
    let label = match (location.side, unwrapped(note)) {
        (Side::After, note) => note,
        (Side::Before, note) if adds_nothing(&note) => BEFORE.to_owned(),
        (Side::Before, note) => format!("{BEFORE}: {note}"),
    };
    let label = Some(label).filter(|label| !label.is_empty());
    let path = visible(&location.path);
    let code = visible(location.code.trim_end());
    if location.line == 0 || code.is_empty() {
        let origin = Origin::path(path);
        let origin = if location.line == 0 { origin } else { origin.line(location.line as usize) };
        return [origin.into()].into_iter().chain(label.map(|label| Level::NOTE.message(label).into())).collect();
    }
    let annotation = kind.span(span(&code, location)).label(label);
    vec![Snippet::source(code).path(path).line_start(location.line as usize).annotation(annotation).into()]
}

/// The bytes of `code` that the location's columns cover.
fn span(code: &str, location: &Location) -> Range<usize> {
    if location.column == 0 {
        return code.len() - code.trim_start().len()..code.len();
    }
    let offset = |column: u32| code.char_indices().nth(column as usize - 1).map_or(code.len(), |(at, _)| at);
    offset(location.column)..offset(location.end_column.max(location.column))
}
