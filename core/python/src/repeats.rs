//! Refuses a statement that repeats one part so often that reading it would take quadratic time.

use super::Span;
use super::problem::{Parsed, unreadable};
use super::scan::{Tok, Token};

const MAX_REPEATS: usize = 5000;

/// `run` counts the statements in a row that start with `head`, this one included.
pub fn check(head: Tok, tokens: &[Token], run: usize, span: Span) -> Parsed<()> {
    if run <= MAX_REPEATS && tokens.len() <= MAX_REPEATS {
        return Ok(());
    }
    let (mut depth, mut targets, mut loops, mut parameters) = (0, 0, 0, 0);
    for token in tokens {
        match token.kind {
            Tok::Open(_) => depth += 1,
            Tok::Close(_) => depth -= 1,
            Tok::Equal if depth == 0 => targets += 1,
            Tok::For => loops += 1,
            Tok::Comma if depth == 1 && head == Tok::Def => parameters += 1,
            _ => {}
        }
    }
    let run_of = |heads: &[Tok]| if heads.contains(&head) { run } else { 0 };
    let counts = [
        (run_of(&[Tok::Elif, Tok::Except, Tok::Case]), "branches"),
        (run_of(&[Tok::Decorator]), "decorators"),
        (targets, "targets"),
        (loops, "loops"),
        (parameters, "parameters"),
    ];
    match counts.iter().find(|(count, _)| *count > MAX_REPEATS) {
        Some((_, parts)) => unreadable(span, format!("a statement has more {parts} than the limit of {MAX_REPEATS}")),
        None => Ok(()),
    }
}
