//! Names and literals.

use super::{Lowering, MAX_EXPRESSION_DEPTH, Tree};
use crate::grammar::Kind;
use crate::literal::{number_repr, push_value};
use crate::problem::{Parsed, invalid, unreadable};
use crate::scan::{Piece, PieceRole, Tok};
use crate::{Expr, ExprKind, Literal, Name, Span, StringPart};

impl Lowering<'_> {
    pub(super) fn atom(&self, index: usize) -> Parsed<Expr> {
        let span = self.tokens[index].span;
        let literal = match self.tokens[index].kind {
            Tok::Name => return Ok(Expr { span, kind: ExprKind::Name(self.word(index).into()) }),
            Tok::Dotted => {
                let root = self.word(index).split('.').next().unwrap_or_default();
                let end = span.start + root.len() as u32;
                let root = Expr { span: Span { end, ..span }, kind: ExprKind::Name(root.into()) };
                return self.members(root, Span { start: end + 1, ..span });
            }
            Tok::Number => Literal::Number(number_repr(self.word(index))),
            Tok::Str => Literal::Str(self.string_value(span, false)?),
            Tok::Bytes => Literal::Bytes(self.string_value(span, true)?),
            Tok::None => Literal::None,
            Tok::True => Literal::Bool(true),
            Tok::False => Literal::Bool(false),
            Tok::Ellipsis => Literal::Ellipsis,
            _ => return invalid(span, "invalid syntax"),
        };
        Ok(Expr { span, kind: ExprKind::Literal(literal) })
    }

    /// `value` followed by the dotted names at `names`.
    pub(super) fn members(&self, mut value: Expr, names: Span) -> Parsed<Expr> {
        let mut end = names.start;
        for (depth, name) in (self.depth.get()..).zip(self.text[names.range()].split('.')) {
            self.check_depth(depth, names)?;
            end += name.len() as u32;
            value = Expr {
                span: Span { end, ..value.span },
                kind: ExprKind::Attribute { value: Box::new(value), name: name.into() },
            };
            end += 1;
        }
        Ok(value)
    }

    pub(super) fn check_depth(&self, depth: u32, span: Span) -> Parsed<()> {
        if depth > MAX_EXPRESSION_DEPTH {
            return unreadable(
                span,
                format!("an expression is nested deeper than the limit of {MAX_EXPRESSION_DEPTH}"),
            );
        }
        Ok(())
    }

    pub(super) fn identifier(&self, node: Tree) -> Parsed<Name> {
        match self.tokens[node.first()].kind {
            Tok::Name if node.end() == node.first() + 1 => Ok(self.word(node.first()).into()),
            _ => invalid(self.span(node), "expected a plain name"),
        }
    }

    pub(super) fn dotted_name(&self, node: Tree) -> Parsed<Name> {
        let is_name = |token: usize| matches!(self.tokens[token].kind, Tok::Name | Tok::Dotted | Tok::Dot);
        match node.first()..node.end() {
            tokens if !tokens.clone().all(is_name) => self.unexpected(node),
            tokens => Ok(tokens.map(|token| self.word(token)).collect()),
        }
    }

    fn pieces_in(&self, span: Span) -> &[Piece] {
        let rest = &self.pieces[self.pieces.partition_point(|piece| piece.span.start < span.start)..];
        &rest[..rest.partition_point(|piece| piece.span.end <= span.end)]
    }

    fn string_value(&self, span: Span, is_bytes: bool) -> Parsed<Name> {
        let pieces = self.pieces_in(span);
        if let [Piece { span, role: PieceRole::Plain, .. }] = pieces
            && let text = &self.text[span.range()]
            && !is_bytes
            && !text.contains('\\')
        {
            return Ok(text.into());
        }
        let mut value = String::new();
        pieces.iter().try_for_each(|&piece| push_value(self.text, piece, is_bytes, &mut value))?;
        Ok(value.into())
    }

    /// The grammar saw an f-string as a list of its fields, each in parentheses.
    pub(super) fn formatted(&self, node: Tree) -> Parsed<ExprKind> {
        let whole = self.span(node);
        let mut parts = Vec::new();
        let mut start = whole.start;
        for field in node.children() {
            if !matches!(field.kind(), Kind::Parenthesized | Kind::Generator) {
                return self.unexpected(field);
            }
            let span = self.span(field);
            self.push_text(Span { start, end: span.start }, &mut parts)?;
            parts.push(StringPart::Value(self.expr(field)?));
            start = span.end;
        }
        self.push_text(Span { start, ..whole }, &mut parts)?;
        let is_template = self.text[whole.range()].trim_start_matches(['r', 'R']).starts_with(['t', 'T']);
        Ok(ExprKind::Formatted { is_template, parts })
    }

    fn push_text(&self, span: Span, parts: &mut Vec<StringPart>) -> Parsed<()> {
        for &piece in self.pieces_in(span) {
            if piece.role == PieceRole::Format {
                parts.push(StringPart::Format(self.text[piece.span.range()].to_owned()));
            } else if let Some(StringPart::Text(text)) = parts.last_mut() {
                push_value(self.text, piece, false, text)?;
            } else {
                let mut text = String::new();
                push_value(self.text, piece, false, &mut text)?;
                parts.extend((!text.is_empty()).then_some(StringPart::Text(text)));
            }
        }
        Ok(())
    }
}
