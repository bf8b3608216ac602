//! Turns one statement's tokens and its shape's tree into typed data.
//!
//! The grammar accepts more than CPython does; whatever CPython rejects is rejected here.

mod atoms;
mod calls;
mod collections;
mod expressions;
mod headers;
mod parameters;
mod patterns;
mod simple;

use std::cell::Cell;

pub use headers::Line;

use super::Span;
use super::grammar::{self, Kind, Node};
use super::problem::{Parsed, invalid, unreadable};
use super::scan::{Piece, Scanner, Tok, Token};

/// Chains of one operator do not count towards it. Deeper code could overflow the stack of a walk.
pub const MAX_EXPRESSION_DEPTH: u32 = 400;

/// Lowers the statement that the scanner holds.
pub fn line(scanner: &Scanner) -> Parsed<Line> {
    let tokens = scanner.tokens.as_slice();
    let lowering =
        Lowering { text: scanner.text, tokens, pieces: &scanner.pieces, depth: Cell::new(0), placed: Cell::new(0) };
    let nodes = match grammar::tree_of(tokens) {
        Ok(nodes) => nodes,
        Err(index) => return lowering.grammar_error(index),
    };
    let line = lowering.line(Tree(&nodes))?;
    let hidden = tokens.iter().filter(|token| lowering.must_be_placed(token.kind));
    match hidden.clone().count() == lowering.placed.get() {
        true => Ok(line),
        false => {
            let span = hidden.map(|token| token.span).next().unwrap_or_default();
            invalid(span, format!("`{}` is not allowed here", &scanner.text[span.range()]))
        }
    }
}

struct Lowering<'a> {
    text: &'a str,
    tokens: &'a [Token],
    pieces: &'a [Piece],
    depth: Cell<u32>,
    /// How many of the tokens that the grammar did not see have been found in a place that allows them.
    placed: Cell<usize>,
}

/// A node and its descendants.
#[derive(Clone, Copy)]
struct Tree<'a>(&'a [Node]);

impl<'a> Tree<'a> {
    fn kind(self) -> Kind {
        self.0[0].kind
    }

    fn first(self) -> usize {
        self.0[0].first as usize
    }

    fn end(self) -> usize {
        self.0[0].end as usize
    }

    fn children(self) -> impl Iterator<Item = Tree<'a>> + Clone {
        let mut rest = &self.0[1..];
        std::iter::from_fn(move || {
            let (child, after) = rest.split_at(rest.first()?.size as usize);
            rest = after;
            Some(Tree(child))
        })
    }
}

impl<'a> Lowering<'a> {
    fn must_be_placed(&self, kind: Tok) -> bool {
        match kind {
            Tok::Unpack | Tok::Walrus => true,
            Tok::As => !matches!(self.tokens[0].kind, Tok::Import | Tok::From | Tok::Case),
            _ => false,
        }
    }

    fn token(&self, index: usize) -> Option<Tok> {
        self.tokens.get(index).map(|token| token.kind)
    }

    fn word(&self, index: usize) -> &'a str {
        &self.text[self.tokens[index].span.range()]
    }

    fn before(&self, node: Tree) -> Option<Tok> {
        self.token(node.first().checked_sub(1)?)
    }

    /// Accounts for the hidden token before `node`, if it is of this kind.
    fn place(&self, node: Tree, kind: Tok) -> bool {
        let found = self.before(node) == Some(kind);
        self.placed.set(self.placed.get() + usize::from(found));
        found
    }

    fn span(&self, node: Tree) -> Span {
        self.tokens[node.first()].span.to(self.tokens[node.end().max(node.first() + 1) - 1].span)
    }

    /// Exactly `N` children.
    fn parts<'t, const N: usize>(&self, node: Tree<'t>) -> Parsed<[Tree<'t>; N]> {
        let mut children = node.children();
        let mut parts = [node; N];
        for part in &mut parts {
            *part = children.next().map_or_else(|| self.unexpected(node), Ok)?;
        }
        children.next().map_or(Ok(parts), |extra| self.unexpected(extra))
    }

    /// Lowers each child, into a vector with no spare room.
    fn each<'t, T>(
        &self,
        nodes: impl Iterator<Item = Tree<'t>> + Clone,
        mut lower: impl FnMut(Tree<'t>) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::with_capacity(nodes.clone().count());
        for node in nodes {
            items.push(lower(node)?);
        }
        Ok(items)
    }

    /// Rejects a comma that the grammar allows at the end of `node`, `back` tokens from it.
    fn no_comma(&self, node: Tree, back: usize) -> Parsed<()> {
        let token = self.tokens[node.end().saturating_sub(back)];
        if token.kind == Tok::Comma { invalid(token.span, "unexpected `,`") } else { Ok(()) }
    }

    fn unexpected<T>(&self, node: Tree) -> Parsed<T> {
        invalid(self.span(node), "invalid syntax")
    }

    fn grammar_error<T>(&self, index: usize) -> Parsed<T> {
        if matches!(self.token(1), Some(Tok::Import | Tok::From)) && self.word(0) == "lazy" {
            return unreadable(self.tokens[0].span, "a `lazy` import needs Python 3.15; Greenproof reads 3.8 to 3.14");
        }
        if self.token(1).is_some_and(|kind| kind.is_atom() || kind == Tok::FormatStart)
            && matches!(self.word(0), "print" | "exec")
        {
            return invalid(self.tokens[0].span, format!("missing parentheses in call to `{}`", self.word(0)));
        }
        let adjacent = self.tokens.windows(2).find(|pair| pair[0].kind.ends_operand() && pair[1].kind.is_atom());
        match adjacent {
            Some(pair) => invalid(pair[1].span, "invalid syntax; is a comma or an operator missing before this?"),
            None => invalid(self.tokens[index].span, "invalid syntax"),
        }
    }
}
