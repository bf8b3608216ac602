//! Why a file could not be read as Python.

use super::Span;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub kind: ProblemKind,
    pub span: Span,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProblemKind {
    /// CPython rejects the file too.
    Syntax,
    /// The file may be valid, but it is past one of our limits or could not be read.
    Unreadable,
}

// Boxed so that the results that the parser passes around stay small.
pub(super) type Parsed<T> = Result<T, Box<Problem>>;

pub(super) fn invalid<T>(span: Span, message: impl Into<String>) -> Parsed<T> {
    Err(Box::new(Problem { kind: ProblemKind::Syntax, span, message: message.into() }))
}

pub(super) fn unreadable<T>(span: Span, message: impl Into<String>) -> Parsed<T> {
    Err(Box::new(Problem { kind: ProblemKind::Unreadable, span, message: message.into() }))
}
