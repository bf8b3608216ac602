//! Finds the code that an answer's brackets name. Only the cited modules, and what they import, are parsed.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::{Code, facts};
use crate::Result;
use crate::api::{Entry, EntryKind, module_entries};
use crate::citations::Record;
use crate::files::Tree;
use crate::project::{ModuleId, Project, Sources};

const LONGEST_CITATION: usize = 500;

/// A supplied record keeps its id.
pub fn resolve(answer: &str, tree: &Tree, records: &[Record]) -> Result<Vec<Code>> {
    let brackets = answer.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0));
    let written = brackets.filter(|inner| inner.len() <= LONGEST_CITATION).flat_map(|inner| inner.split([',', ';']));
    let mut ids: BTreeSet<&str> = written.map(|id| id.trim().trim_matches('`')).filter(|id| id.contains('.')).collect();
    for record in records {
        ids.remove(record.id.trim());
    }
    let sources = Sources::read(tree)?;
    let project = Project::new(&sources);
    Ok(ids.into_iter().filter_map(|id| lines(&project, id).or_else(|| symbol(&project, id))).collect())
}

/// `path.py`, `path.py:10`, `path.py:10-20` or `path.py#L10-L20`.
fn lines(project: &Project, id: &str) -> Option<Code> {
    let (path, range) = id.split_once([':', '#']).map_or((id, None), |(path, range)| (path, Some(range)));
    let module = project.sources.layout.at_path(path.trim_start_matches("./"))?;
    let source = project.module(module);
    let range = range.map_or(Some(1..=source.line_count()), line_range)?;
    (*range.end() <= source.line_count()).then_some(())?;
    let text = |lines: RangeInclusive<u32>| {
        lines.map(|line| source.source(source.line_span(line))).collect::<Vec<_>>().join("\n")
    };
    let in_docstring = text(1..=range.start() - 1).matches("\"\"\"").count() % 2 == 1;

    let mut entries = api(project, module);
    let path = &project.info(module).path;
    entries.retain(|entry| entry.path == *path && entry.kind != EntryKind::Module && range.contains(&entry.line));
    entries.sort_by_key(|entry| entry.line);
    Some(Code { first_line: *range.start(), in_docstring, ..code(id, text(range), entries) })
}

fn line_range(range: &str) -> Option<RangeInclusive<u32>> {
    let number = |text: &str| text.trim_start_matches('L').parse::<u32>().ok();
    let (first, last) = range.split_once(['-', '–']).unwrap_or((range, range));
    Some(number(first)?..=number(last)?).filter(|range| *range.start() > 0 && !range.is_empty())
}

/// An object with its members.
fn symbol(project: &Project, id: &str) -> Option<Code> {
    let name = id.trim_end_matches("()");
    let prefixes = std::iter::successors(Some(name), |name| Some(name.rsplit_once('.')?.0));
    let module = prefixes.filter_map(|prefix| project.sources.layout.named(prefix).first()).next()?;
    let mut entries = api(project, *module);
    let is_within =
        |entry: &Entry| entry.symbol.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    entries.retain(is_within);
    (!entries.is_empty()).then(|| code(id, String::new(), entries))
}

/// What is extracted from a file that does not parse may be wrong, so such a file has none.
fn api(project: &Project, module: ModuleId) -> Vec<Entry> {
    if project.module(module).outline_problem().is_some() { Vec::new() } else { module_entries(project, module) }
}

fn code(id: &str, text: String, entries: Vec<Entry>) -> Code {
    let facts = entries.iter().map(facts::of).collect();
    Code { record: Record::new(id, text), first_line: 1, in_docstring: false, entries, facts }
}
