//! The lines of a Python file that a finding is about.

use std::ops::RangeInclusive;

use crate::project::mentions::Words;
use crate::project::{Condition, Env, FunctionRef, ModuleId, Place, Project};
use crate::python::{Expr, ExprKind, Module, Span, Stmt, StmtKind, visit};
use crate::report::Location;

/// How many lines off a finding may be and still mean this code.
pub const NEAR: u32 = 3;
/// Many questions are asked of each statement about all the others.
const MAX_SCOPE_BYTES: usize = 128 << 10;

#[derive(Clone)]
pub struct Site<'a, 's> {
    pub project: &'a Project<'s>,
    pub module: ModuleId,
    pub lines: RangeInclusive<u32>,
}

/// An expression, with what a walk knew of its surroundings.
#[derive(Clone)]
pub struct Use<'s> {
    pub env: Env<'s>,
    pub stmt: &'s Stmt,
    pub expr: &'s Expr,
    /// The expressions that hold it, innermost first.
    pub parents: Vec<&'s Expr>,
    pub is_target: bool,
    pub is_in_annotation: bool,
    pub runs_on_import: bool,
    /// It may never run, or its failure may be meant: under `TYPE_CHECKING`, a version test, `try` or `raises`.
    pub is_sheltered: bool,
}

impl<'s> Use<'s> {
    pub fn of(project: &Project<'s>, place: &Place<'_, 's>) -> Option<Self> {
        let source = project.module(place.env.module);
        let shelters = |outer: &Place| match &outer.stmt.kind {
            StmtKind::Try { body, handlers, .. } => !handlers.is_empty() && holds(body, place.span()),
            StmtKind::With { items, .. } => items.iter().any(|item| {
                ["raises", "Raises", "suppress"].iter().any(|word| source.source(item.manager.span).contains(word))
            }),
            _ => false,
        };
        Some(Self {
            env: place.env.clone(),
            stmt: place.stmt,
            expr: place.expr?,
            parents: place.enclosing().map_while(|outer| outer.expr).collect(),
            is_target: place.is_target(),
            is_in_annotation: place.is_in_annotation(),
            runs_on_import: place.runs_on_import(),
            is_sheltered: place.condition == Condition::TypeChecking
                || crate::impact::guards::is_alternative(place)
                || place.enclosing().any(shelters),
        })
    }

    /// The names and attributes of a module that are spelt `name`. Only functions that mention it are parsed.
    pub fn all(project: &Project<'s>, module: ModuleId, name: &str) -> Vec<Self> {
        let (mut words, mut uses) = (Words::default(), Vec::new());
        words.insert(name);
        project.walk(module, Some(&words), &mut |place| {
            if place.expr.and_then(Expr::last_name) == Some(name) {
                uses.extend(Self::of(project, place));
            }
        });
        uses
    }

    pub fn locate(&self, project: &Project) -> Location {
        let span = self.expr.span;
        let start = self.expr.as_attribute().map_or(span.start, |(_, name)| span.end.saturating_sub(name.len() as u32));
        project.locate(self.env.module, Span { start, ..span })
    }
}

impl<'s> Site<'_, 's> {
    pub fn source(&self) -> &'s Module {
        self.project.module(self.module)
    }

    pub fn span(&self) -> Span {
        self.source().line_span(*self.lines.start()).to(self.source().line_span(*self.lines.end()))
    }

    pub fn text(&self) -> &'s str {
        self.source().source(self.span())
    }

    pub fn locate(&self, span: Span) -> Location {
        self.project.locate(self.module, span)
    }

    pub fn at(&self, lines: RangeInclusive<u32>) -> Self {
        Self { lines, ..self.clone() }
    }

    pub fn lines_of(&self, span: Span) -> RangeInclusive<u32> {
        self.source().line_of(span.start)..=self.source().line_of(span.end)
    }

    /// In lines; 0 if they overlap.
    pub fn distance(&self, span: Span) -> u32 {
        gap(&self.lines, &self.lines_of(span))
    }

    /// Those at the least distance.
    pub fn nearest<T>(&self, mut items: Vec<T>, span: impl Fn(&T) -> Span) -> Vec<T> {
        let least = items.iter().map(|item| self.distance(span(item))).min();
        items.retain(|item| Some(self.distance(span(item))) == least);
        items
    }

    /// The innermost function that holds the first line, its header included.
    pub fn function(&self) -> Option<FunctionRef<'s>> {
        let line = self.source().line_span(*self.lines.start());
        let (mut block, mut found) = (self.source().top_level(), None);
        loop {
            let mut inner = None;
            visit::statements(block, &mut |stmt| match &stmt.kind {
                StmtKind::Function(def) if def.span.start <= line.end && line.start < def.span.end => inner = Some(def),
                _ => {}
            });
            let Some(def) = inner else { break };
            (block, found) = (self.source().body(def), Some(&**def));
        }
        let def = found?;
        Some(FunctionRef { module: self.module, def, owner: self.project.env_at(self.module, def.span).class() })
    }

    /// Why no claim is judged here, if none is.
    pub fn refusal(&self) -> Option<String> {
        (self.scope_bytes() > MAX_SCOPE_BYTES)
            .then(|| format!("The code around it is longer than the limit of {} KiB.", MAX_SCOPE_BYTES >> 10))
    }

    /// The size of the function that holds the first line, or else of the module's code outside definitions and tables.
    fn scope_bytes(&self) -> usize {
        if let Some(function) = self.function() {
            return function.def.span.range().len();
        }
        let is_code = |stmt: &&Stmt| match &stmt.kind {
            StmtKind::Function(_) | StmtKind::Class(_) => false,
            StmtKind::Assign { value: Some(value), .. } => {
                value.as_items().is_none() && !matches!(value.kind, ExprKind::Dict(_) | ExprKind::Literal(_))
            }
            _ => true,
        };
        self.source().top_level().iter().filter(is_code).map(|stmt| stmt.span.range().len()).sum()
    }

    /// Visits the lines and the code around them, parsing no other function where it can.
    pub fn walk(&self, visit: &mut dyn FnMut(&Place<'_, 's>)) {
        match self.function() {
            Some(function) if self.lines_of(function.def.span).contains(self.lines.end()) => {
                self.project.walk_function(function, visit)
            }
            None if self.lines.start() == self.lines.end() => self.project.walk_declarations(self.module, visit),
            _ => self.project.walk(self.module, None, visit),
        }
    }
}

pub fn gap(one: &RangeInclusive<u32>, other: &RangeInclusive<u32>) -> u32 {
    one.start().saturating_sub(*other.end()).max(other.start().saturating_sub(*one.end()))
}

pub fn holds(block: &[Stmt], span: Span) -> bool {
    block.first().zip(block.last()).is_some_and(|(first, last)| first.span.to(last.span).contains(span))
}
