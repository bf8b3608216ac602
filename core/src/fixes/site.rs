//! Where an edit is on one side of the change.

use super::clauses::{self, Clause, Names, overlap};
use crate::behaviour::{Part, Places};
use crate::change::lines::Lines;
use crate::project::{ModuleId, Project};
use crate::python::{Module, Span};

pub struct Site<'s> {
    pub module: ModuleId,
    pub source: &'s Module,
    pub exact: Span,
    /// The statement's own lines; with its block, if that came or went with it.
    pub statement: Span,
    /// The clauses that hold it, outermost first, and then its own.
    pub path: Vec<Clause<'s>>,
    pub names: Names<'s>,
}

impl<'s> Site<'s> {
    pub fn new(project: &Project<'s>, places: &Places, part: Part, is_one_sided: bool) -> Option<Self> {
        let (module, exact) = places.exact.map(|origin| (origin.module, origin.span))?;
        let source = project.module(module);
        // Not `places.statement`: a temporary that was put in place of its use makes two statements one there.
        let mut path = clauses::around(source, Span { end: exact.start + 1, ..exact });
        if let Some(own) = path.iter().rposition(|clause| overlap(clause.head, exact)) {
            path.truncate(own + 1);
        }
        let own = path.last().filter(|clause| overlap(clause.head, exact));
        let extent = places.statement.filter(|origin| origin.module == module).map_or(exact, |origin| origin.span);
        let statement = match (part, own) {
            (Part::Definition, _) => extent,
            (Part::Statement, Some(own)) if is_one_sided && own.is_compound() && own.whole.contains(extent) => {
                let is_lone_header = extent == exact && !own.head.contains(exact) && own.defines().is_none();
                if is_lone_header { own.head } else { Span { end: extent.end.max(own.head.end), ..own.head } }
            }
            (Part::Statement, Some(own)) => own.head,
            (Part::Header, Some(own)) if !is_one_sided => own.head,
            _ => exact,
        };
        let names =
            Names::of(&clauses::around(source, statement), if part == Part::Header { exact } else { statement });
        Some(Self { module, source, exact, statement, path, names })
    }

    pub fn text(&self) -> &'s str {
        self.source.source(self.exact)
    }

    pub fn statement_text(&self) -> &'s str {
        self.source.source(self.statement)
    }

    pub fn lines(&self) -> Lines {
        lines_of(self.source, self.statement)
    }

    pub fn clause(&self) -> Option<&Clause<'s>> {
        self.path.last()
    }

    /// The header of the block that it is in.
    pub fn parent(&self) -> Option<&'s str> {
        self.path.iter().rev().nth(1).map(|clause| self.source.source(clause.head))
    }

    /// Whether it is the header of a block that holds `inner`.
    pub fn governs(&self, module: ModuleId, inner: Span) -> bool {
        let governs =
            |clause: &Clause| clause.is_compound() && clause.defines().is_none() && clause.whole.contains(inner);
        module == self.module && self.clause().is_some_and(governs)
    }
}

pub fn lines_of(source: &Module, span: Span) -> Lines {
    source.line_of(span.start)..=source.line_of(span.end.saturating_sub(1).max(span.start))
}
