//! The code that a finding points at.

use super::clauses::{self, Clause, Names, overlap};
use super::site::lines_of;
use super::wording::Wording;
use super::{MappedChange, plain};
use crate::change::lines::{LineDiff, Lines};
use crate::change::{Change, Comparison};
use crate::findings::Finding;
use crate::project::ModuleId;
use crate::python::{Module, Span, StmtKind};
use crate::report::{Location, Side};

/// Past this many statements, a finding says where to look but not which statement is wrong.
const MAX_PINPOINTED: usize = 3;

pub struct Anchor<'f, 's> {
    pub finding: &'f Finding,
    pub wording: Wording,
    /// Its first line, before the fix.
    pub location: Location,
    /// `None` for the whole file.
    pub lines: Option<Lines>,
    /// `None` outside Python that parses.
    pub code: Option<Code<'s>>,
    /// Why it points at nothing.
    pub defect: Option<String>,
    /// If it is about form, such as an unused variable or a wrong docstring: the edits of its own lines.
    pub edits_of_form: Vec<MappedChange>,
}

pub struct Code<'s> {
    pub module: ModuleId,
    pub source: &'s Module,
    /// The statements on its lines. For a header, the header alone.
    pub span: Span,
    pub clauses: Vec<Clause<'s>>,
    /// The function that holds them or that they start; failing that the class, or the module.
    pub region: Span,
    pub is_in_function: bool,
    /// The names of the classes and functions around them, outermost first.
    pub owners: Vec<&'s str>,
    /// It points at a whole definition or file, or at many statements.
    pub is_broad: bool,
    pub names: Names<'s>,
    /// Where its statements are after the fix.
    pub successor: Option<(ModuleId, Lines)>,
}

impl<'f, 's> Anchor<'f, 's> {
    pub fn of(comparison: &Comparison<'s>, finding: &'f Finding) -> Self {
        let (change, earlier) = (comparison.change, &comparison.before);
        let path = resolve(change, &finding.path);
        let module = path.and_then(|path| earlier.sources.layout.at_path(path));
        let module = module.filter(|&module| earlier.info(module).has_source());
        let text = match module {
            Some(module) => earlier.module(module).text().to_owned(),
            None => path.and_then(|path| change.before.read_text(path).ok()).unwrap_or_default(),
        };
        let lines = quoted_lines(&text, finding).or_else(|| given_lines(finding));
        let count = text.lines().count() as u32;
        let lines = lines.map(|lines| *lines.start()..=(*lines.end()).min(count).max(*lines.start()));
        let first = lines.as_ref().map_or(0, |lines| *lines.start());
        let code = text.lines().nth((first as usize).wrapping_sub(1));
        let defect = match path {
            None if finding.path.is_empty() => Some("it names no file".to_owned()),
            None => Some(format!("there is no file `{}`", finding.path)),
            Some(path) if first > 0 && code.is_none() && change.before.contains(path) => {
                Some(format!("`{path}` had no line {first} before the fix"))
            }
            Some(_) => None,
        };
        let location = match module.filter(|_| code.is_some()) {
            Some(module) => {
                let line = earlier.locate(module, earlier.module(module).line_span(first));
                Location { column: 0, end_column: 0, ..line }
            }
            None => Location::line(path.unwrap_or(&finding.path), first, code.unwrap_or_default()).on(Side::Before),
        };
        let module = module.filter(|&module| defect.is_none() && earlier.module(module).outline_problem().is_none());
        let code = module.map(|module| Code::at(comparison, module, lines.as_ref()));
        let wording = Wording::of(&finding.message);
        let anchor = Self { finding, wording, location, lines, code, defect, edits_of_form: Vec::new() };
        Self { edits_of_form: plain::edits_of_form(change, &anchor), ..anchor }
    }

    /// Its line as it is now, which a waiver or an annotation can reach; as it was, if that is gone.
    pub fn current_location(&self, comparison: &Comparison) -> Location {
        let successor = self.code.as_ref().and_then(|code| code.successor.as_ref()).filter(|_| self.lines.is_some());
        let Some((module, lines)) = successor else {
            let is_untouched = self.defect.is_none() && !comparison.change.touches(&self.location.path);
            return self.location.clone().on(if is_untouched { Side::After } else { Side::Before });
        };
        let source = comparison.after.module(*module);
        let is_same = |line: &u32| source.source(source.line_span(*line)).trim() == self.location.code.trim();
        let line = lines.clone().find(is_same).unwrap_or(*lines.start());
        Location { column: 0, end_column: 0, ..comparison.after.locate(*module, source.line_span(line)) }
    }
}

impl<'s> Code<'s> {
    fn at(comparison: &Comparison<'s>, module: ModuleId, lines: Option<&Lines>) -> Self {
        let source = comparison.before.module(module);
        let everything = Span::new(0, source.text().len());
        let clauses = lines.map(|lines| pointed_at(source, lines)).unwrap_or_default();
        let span = clauses
            .iter()
            .map(|clause| clause.head)
            .reduce(|one, other| Span { start: one.start.min(other.start), end: one.end.max(other.end) });
        let span = span.unwrap_or(everything);
        let mut holders = if clauses.is_empty() { Vec::new() } else { clauses::around(source, span) };
        holders.retain(|clause| clause.defines().is_some() && clause.whole.contains(span));
        let region = holders.iter().find(|clause| clause.is_function()).or(holders.last());
        // `try:` has no names of its own.
        let named = match &clauses[..] {
            [only] if matches!(only.stmt.kind, StmtKind::Try { .. }) => only.stmt.span,
            _ => span,
        };
        let later = comparison.counterpart(&comparison.before, module).and_then(|later| {
            let diff = LineDiff::of_code(source.text(), comparison.after.module(later).text());
            Some((later, diff.forward(&lines_of(source, span))?))
        });
        Self {
            module,
            source,
            span,
            region: region.map_or(everything, |clause| clause.whole),
            is_in_function: region.is_some_and(Clause::is_function),
            owners: holders.iter().filter_map(Clause::defines).collect(),
            is_broad: !(1..=MAX_PINPOINTED).contains(&clauses.len())
                || clauses.iter().any(|clause| clause.defines().is_some()),
            names: Names::of(&clauses::around(source, named), named),
            successor: later,
            clauses,
        }
    }
}

/// A comment or a blank line stands for the statement after it, and a docstring for its definition.
fn pointed_at<'s>(source: &'s Module, lines: &Lines) -> Vec<Clause<'s>> {
    let last = (*lines.end()).min(source.line_count());
    let span = Span { start: source.line_span(*lines.start()).start, end: source.line_span(last).end + 1 };
    let around = clauses::around(source, span);
    let own: Vec<_> = around.iter().filter(|clause| overlap(clause.head, span)).copied().collect();
    if own.iter().any(|clause| !clause.is_docstring()) {
        return own;
    }
    let holder = around.iter().rfind(|clause| clause.defines().is_some());
    let is_in_header = |holder: &&Clause| source.source(span).trim_start().starts_with(')') && holder.is_function();
    if !own.is_empty() || holder.filter(is_in_header).is_some() {
        return holder.into_iter().copied().collect();
    }
    let rest = Span { start: span.start, end: holder.map_or(source.text().len() as u32, |holder| holder.whole.end) };
    let following = clauses::around(source, rest).into_iter().filter(|clause| clause.head.start >= span.start);
    following.min_by_key(|clause| clause.head.start).into_iter().collect()
}

fn given_lines(finding: &Finding) -> Option<Lines> {
    (finding.line > 0).then(|| finding.line..=finding.end_line.unwrap_or(0).max(finding.line))
}

/// The nearest lines that have the finding's quote, unless its own lines do.
fn quoted_lines(text: &str, finding: &Finding) -> Option<Lines> {
    let quote = finding.quote.as_deref()?.trim();
    let first = quote.lines().next()?.trim();
    let matches = (1u32..).zip(text.lines()).filter(|(_, line)| line.contains(first)).map(|(number, _)| number);
    let nearest = matches.min_by_key(|number| number.abs_diff(finding.line))?;
    let quoted = nearest..=nearest + quote.lines().count() as u32 - 1;
    given_lines(finding).is_none_or(|given| !crate::change::lines::meet(&given, &quoted)).then_some(quoted)
}

/// The file that a reviewer means by an absolute path, a diff's `b/` path or the end of a path.
pub fn resolve<'c>(change: &'c Change, given: &str) -> Option<&'c str> {
    let given = given.replace('\\', "/");
    let given = given.trim_start_matches("./");
    let ends_with = |long: &str, short: &str| long.strip_suffix(short).is_some_and(|rest| rest.ends_with('/'));
    let paths = || change.before.paths().iter().chain(&change.paths).map(String::as_str);
    let longest = paths().filter(|path| *path == given || ends_with(given, path)).max_by_key(|path| path.len());
    longest.or_else(|| {
        let mut candidates = paths().filter(|path| ends_with(path, given));
        candidates.next().filter(|first| candidates.all(|other| other == *first))
    })
}
