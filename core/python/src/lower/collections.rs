//! Tuples, lists, sets, dictionaries and comprehensions.

use super::{Lowering, Tree};
use crate::grammar::Kind;
use crate::problem::{Parsed, invalid};
use crate::scan::Tok;
use crate::{Clause, Comprehension, ComprehensionKind, Expr, ExprKind};

impl Lowering<'_> {
    pub(super) fn elements(&self, node: Tree) -> Parsed<Vec<Expr>> {
        self.each(node.children(), |item| self.element(item))
    }

    pub(super) fn parenthesized(&self, node: Tree) -> Parsed<Expr> {
        match node.children().next() {
            Some(only) if only.end() + 1 == node.end() && only.kind() == Kind::Yield => self.value(only),
            Some(only) if only.end() + 1 == node.end() => self.named(only),
            _ => Ok(Expr { span: self.span(node), kind: ExprKind::Tuple(self.elements(node)?) }),
        }
    }

    pub(super) fn dictionary(&self, node: Tree) -> Parsed<ExprKind> {
        let items = self.each(node.children(), |item| self.item(item))?;
        if items.is_empty() {
            self.no_comma(node, 2)?;
        }
        Ok(ExprKind::Dict(items))
    }

    fn item(&self, node: Tree) -> Parsed<(Option<Expr>, Expr)> {
        if node.kind() == Kind::DoubleStar {
            return Ok((None, self.operand(self.parts::<1>(node)?[0])?));
        }
        let [key, value] = self.parts(node)?;
        Ok((Some(self.expr(key)?), self.expr(value)?))
    }

    pub(super) fn comprehension(&self, node: Tree, kind: ComprehensionKind) -> Parsed<ExprKind> {
        let mut children = node.children();
        let body = children.next().unwrap_or(node);
        let (key, element) = if body.kind() == Kind::Pair { self.item(body)? } else { (None, self.named(body)?) };
        let mut clauses: Vec<Clause> = Vec::with_capacity(1);
        for clause in children {
            match (clause.kind(), clauses.last_mut()) {
                (Kind::IfClause, Some(last)) => last.conditions.push(self.operand(self.parts::<1>(clause)?[0])?),
                _ => clauses.push(self.for_clause(clause)?),
            }
        }
        Ok(ExprKind::Comprehension(Box::new(Comprehension { kind, key, element, clauses })))
    }

    fn for_clause(&self, node: Tree) -> Parsed<Clause> {
        let (Ok([target, iterable]), Ok(())) = (self.parts(node), self.no_comma(node, 1)) else {
            return invalid(self.span(node), "this generator or its iterable needs parentheses");
        };
        Ok(Clause {
            is_async: self.token(node.first()) == Some(Tok::Async),
            target: self.target(target)?,
            iterable: self.operand(iterable)?,
            conditions: Vec::new(),
        })
    }
}
