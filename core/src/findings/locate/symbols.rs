//! The code that a message names: where it is, and whether it is anywhere.

use std::ops::RangeInclusive;

use super::quotes::{Text, tokens};
use crate::findings::prose::{Message, is_code_like};
use crate::findings::site::{Site, gap};
use crate::project::{Project, known};
use crate::python::{StmtKind, is_identifier, is_keyword, last_name, visit};

/// A bare name is looked for within this many lines; an expression in the whole file.
const NAME_REACH: u32 = 8;
const MAX_NAMED: usize = 40;
/// A name this like another may be a slip of the pen.
const LEAST_LIKENESS: f64 = 0.7;

/// Where the message's code is, if the stated lines have none of it.
pub fn better_lines(site: &Site, text: &Text, message: &Message) -> Option<RangeInclusive<u32>> {
    let named: Vec<&str> = message.described_code().take(MAX_NAMED).map(|code| code.trim_end_matches("()")).collect();
    let found = named.iter().map(|code| (tokens(code).len(), text.find(code)));
    let found: Vec<_> = found.filter(|(_, places)| !places.is_empty()).collect();
    let is_here = |places: &[RangeInclusive<u32>]| places.iter().any(|place| gap(place, &site.lines) == 0);
    let functions = functions_named(site, &named);
    let is_in_function =
        |place: &RangeInclusive<u32>| functions.is_empty() || functions.iter().any(|lines| gap(lines, place) == 0);
    let nearest = |places: Vec<RangeInclusive<u32>>| {
        places.into_iter().filter(is_in_function).min_by_key(|place| gap(place, &site.lines))
    };
    let (expressions, names): (Vec<_>, Vec<_>) = found.into_iter().partition(|(length, _)| *length > 1);
    if expressions.iter().any(|(_, places)| is_here(places)) {
        return None;
    }
    if let Some(lines) = nearest(expressions.into_iter().flat_map(|(_, places)| places).collect()) {
        return Some(lines);
    }
    let is_lost = *site.lines.start() > site.source().line_count() || text.on(&site.lines).is_empty();
    match &functions[..] {
        _ if names.iter().any(|(_, places)| is_here(places)) && is_in_function(&site.lines) => None,
        [only] if gap(only, &site.lines) > 0 => Some(only.clone()),
        [] if is_lost => nearest(names.into_iter().flat_map(|(_, places)| places).collect())
            .filter(|place| gap(place, &site.lines) <= NAME_REACH || *site.lines.start() > site.source().line_count()),
        _ => None,
    }
}

/// The lines of the file's functions that the message names, and that the stated function does not call.
fn functions_named(site: &Site, named: &[&str]) -> Vec<RangeInclusive<u32>> {
    let stated = site.function().map_or(site.text(), |function| site.source().source(function.def.span));
    let mut found = Vec::new();
    visit::statements(site.source().top_level(), &mut |stmt| {
        if let StmtKind::Function(def) = &stmt.kind
            && named.iter().any(|name| last_name(name) == def.name)
            && (site.distance(def.span) == 0 || !stated.contains(def.name.as_str()))
        {
            found.push(site.lines_of(def.span));
        }
    });
    found
}

/// The subscript or division that the message opens with, if the file does not have it.
pub fn absent_expression<'m>(text: &Text, message: &'m Message) -> Option<&'m str> {
    let code = message.described_code().find(|code| !is_identifier(code.trim_end_matches("()")))?;
    let is_operation =
        code.starts_with(|c: char| c.is_alphabetic() || c == '_') && (code.ends_with(']') || code.contains(" / "));
    Some(code).filter(|code| is_operation && text.find(code).is_empty())
}

/// The name that the message opens by describing, if no file on either side has it or anything like it.
pub fn invented<'m>(projects: &[&Project], text: &Text, message: &'m Message) -> Option<&'m str> {
    let clause = message.clauses.iter().find(|clause| !clause.is_label())?;
    let start = clause.words.iter().position(|word| word.code().is_some())?;
    let opening = clause.words[..start].rsplit(|word| word.is(":")).next()?;
    let is_subject = opening
        .iter()
        .all(|word| word.is("the|new|in|inside|call|calling|to|function|method|helper|class|variable|this"));
    let is_said_to_lack = clause.fits_at(
        start + 1,
        "* should|would|could|must|needs|missing|never|instead|exist|defined|imported|required|needed",
    ) || clause.fits_at(start + 1, "is|are|was not")
        || message.has("removed|renamed|deleted|dropped|longer|undefined|nameerror|attributeerror|importerror");
    let written = clause.words[start].raw.as_str();
    let name = written.split('(').next()?.trim_start_matches("self.");
    let is_own_name =
        is_identifier(name) && !is_keyword(name) && !known::is_builtin(name) && !known::is_stdlib_module(name);
    let is_distinct =
        name.contains(char::is_lowercase) && (name.contains('_') || (is_code_like(written) && written.contains('(')));
    if !is_subject
        || is_said_to_lack
        || clause.advice_start() <= start
        || !is_own_name
        || !is_distinct
        || text.has_word(name)
    {
        return None;
    }
    let has_lookalike = text.on(&(0..=u32::MAX)).iter().any(|token| {
        token.text.len() > 3
            && (strsim::normalized_levenshtein(token.text, name) >= LEAST_LIKENESS
                || strsim::jaro_winkler(token.text, name) >= 0.9)
    });
    (!has_lookalike && projects.iter().all(|project| project.mentioning(name).next().is_none())).then_some(name)
}
