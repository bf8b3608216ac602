//! Parses a run of statements and joins headers, clauses and blocks into compound statements.

use std::ops::Range;

use super::lower::{self, Line};
use super::scan::{Scanner, Tok};
use super::statements::Statement;
use super::{Branch, Problem, Span, Stmt, StmtKind};

pub struct Builder<'m> {
    scanner: Scanner<'m>,
    statements: &'m [Statement],
    /// The first statement that did not parse.
    pub problem: Option<Box<Problem>>,
}

impl<'m> Builder<'m> {
    pub fn new(text: &'m str, statements: &'m [Statement]) -> Self {
        Self { scanner: Scanner::new(text), statements, problem: None }
    }

    /// Function bodies are left unparsed.
    pub fn block(&mut self, range: Range<usize>) -> Vec<Stmt> {
        let statements = self.statements;
        let mut block: Vec<Stmt> = Vec::with_capacity(siblings(statements, range.clone()).count());
        let mut decorators = Vec::new();
        let mut decorated_from = None;
        for index in siblings(statements, range) {
            let inner = index + 1..statements[index].after as usize;
            let start = decorated_from.take().unwrap_or(statements[index].span.start);
            let span = Span { start, end: statements[inner.end - 1].span.end };
            match self.line(index) {
                Line::Decorator(decorator) => {
                    decorators.push(decorator);
                    decorated_from = Some(start);
                }
                Line::Statement(mut kind) => {
                    match &mut kind {
                        StmtKind::Function(function) => {
                            (function.span, function.decorators) = (span, std::mem::take(&mut decorators))
                        }
                        StmtKind::Class(class) => {
                            (class.span, class.decorators) = (span, std::mem::take(&mut decorators))
                        }
                        _ => decorators.clear(),
                    }
                    self.fill(&mut kind, inner);
                    block.push(Stmt { span, kind });
                }
                clause => {
                    let body = self.block(inner);
                    if let Some(compound) = block.last_mut() {
                        compound.span.end = span.end;
                        attach(&mut compound.kind, clause, body);
                    }
                }
            }
        }
        block
    }

    /// One statement, without its block.
    pub fn alone(&mut self, index: usize) -> Option<Stmt> {
        match self.line(index) {
            Line::Statement(kind) => Some(Stmt { span: self.statements[index].span, kind }),
            _ => None,
        }
    }

    fn line(&mut self, index: usize) -> Line {
        let statement = self.statements[index];
        let scanned = self.scanner.statement(statement.span.start as usize, statement.head == Tok::Case);
        scanned.and_then(|_| lower::line(&self.scanner)).unwrap_or_else(|problem| {
            self.problem.get_or_insert(problem);
            Line::Statement(StmtKind::Invalid)
        })
    }

    fn fill(&mut self, kind: &mut StmtKind, inner: Range<usize>) {
        match kind {
            StmtKind::Function(function) => {
                function.is_generator =
                    own_statements(self.statements, inner.clone()).any(|index| self.statements[index].yields);
                function.statements = inner;
            }
            StmtKind::Class(class) => class.body = self.block(inner),
            StmtKind::If { branches, .. } => branches[0].body = self.block(inner),
            StmtKind::While { body, .. }
            | StmtKind::For { body, .. }
            | StmtKind::With { body, .. }
            | StmtKind::Try { body, .. } => {
                *body = self.block(inner);
            }
            StmtKind::Match { cases, .. } => {
                for index in siblings(self.statements, inner) {
                    let Line::Case(mut case) = self.line(index) else {
                        *kind = StmtKind::Invalid;
                        return;
                    };
                    case.body = self.block(index + 1..self.statements[index].after as usize);
                    cases.push(*case);
                }
            }
            _ => {}
        }
    }
}

fn attach(compound: &mut StmtKind, clause: Line, body: Vec<Stmt>) {
    use StmtKind::{For, If, Try, While};
    match (compound, clause) {
        (If { branches, .. }, Line::Elif(test)) => branches.push(Branch { test, body }),
        (If { orelse, .. } | While { orelse, .. } | For { orelse, .. } | Try { orelse, .. }, Line::Else) => {
            *orelse = body
        }
        (Try { handlers, .. }, Line::Except(handler)) => handlers.push(super::Handler { body, ..handler }),
        (Try { finally, .. }, Line::Finally) => *finally = body,
        // The clause's own statement did not parse.
        _ => {}
    }
}

fn siblings(statements: &[Statement], range: Range<usize>) -> impl Iterator<Item = usize> {
    stepping(range, |index| statements[index].after as usize)
}

/// The statements of a range at any depth, except those inside its functions and classes.
pub fn own_statements(statements: &[Statement], range: Range<usize>) -> impl Iterator<Item = usize> {
    stepping(range, |index| match statements[index].head {
        Tok::Def | Tok::Class => statements[index].after as usize,
        _ => index + 1,
    })
}

fn stepping(range: Range<usize>, next: impl Fn(usize) -> usize) -> impl Iterator<Item = usize> {
    let within = move |index: usize| Some(index).filter(|&index| index < range.end);
    std::iter::successors(within(range.start), move |&index| within(next(index)))
}
