//! Expressions and their operators.

use super::{Lowering, Tree};
use crate::grammar::Kind;
use crate::problem::{Parsed, invalid};
use crate::scan::Tok;
use crate::{ComprehensionKind, Expr, ExprKind, Op};

impl Lowering<'_> {
    /// An expression where `*a` and `a := b` are allowed too.
    pub(super) fn element(&self, node: Tree) -> Parsed<Expr> {
        if self.before(node) == Some(Tok::Walrus) { self.named(node) } else { self.starred(node) }
    }

    pub(super) fn starred(&self, node: Tree) -> Parsed<Expr> {
        let value = self.expr(node)?;
        if !self.place(node, Tok::Unpack) {
            return Ok(value);
        }
        let span = self.tokens[node.first() - 1].span.to(self.span(node));
        Ok(Expr { span, kind: ExprKind::Starred(Box::new(value)) })
    }

    pub(super) fn named(&self, node: Tree) -> Parsed<Expr> {
        let value = self.expr(node)?;
        if !self.place(node, Tok::Walrus) {
            return Ok(value);
        }
        let name = node.first().saturating_sub(2);
        let span = self.tokens[name].span.to(self.span(node));
        Ok(Expr { span, kind: ExprKind::Named { name: self.word(name).into(), value: Box::new(value) } })
    }

    /// What may follow `=` or stand in parentheses.
    pub(super) fn value(&self, node: Tree) -> Parsed<Expr> {
        if node.kind() != Kind::Yield {
            return self.expr(node);
        }
        let kind = match node.children().next() {
            Some(source) if self.before(source) == Some(Tok::From) => ExprKind::YieldFrom(self.boxed(source)?),
            value => ExprKind::Yield(value.map(|value| self.boxed(value)).transpose()?),
        };
        Ok(Expr { span: self.span(node), kind })
    }

    pub(super) fn boxed(&self, node: Tree) -> Parsed<Box<Expr>> {
        self.expr(node).map(Box::new)
    }

    pub(super) fn expr(&self, node: Tree) -> Parsed<Expr> {
        if node.kind() == Kind::Atom {
            return self.atom(node.first());
        }
        let depth = self.depth.get();
        self.check_depth(depth, self.span(node))?;
        self.depth.set(depth + 1);
        let expr = self.compound_expr(node);
        self.depth.set(depth);
        expr
    }

    fn compound_expr(&self, node: Tree) -> Parsed<Expr> {
        let kind = match node.kind() {
            Kind::Annotation => return self.expr(self.parts::<1>(node)?[0]),
            Kind::Attribute => return self.attribute(node),
            Kind::Parenthesized => return self.parenthesized(node),
            Kind::Await => return self.awaited(node),
            Kind::Call => self.call(node),
            Kind::Subscript => self.subscript(node),
            Kind::BareTuple => self.each(node.children(), |item| self.starred(item)).map(ExprKind::Tuple),
            Kind::List if self.token(node.first()) == Some(Tok::FormatStart) => self.formatted(node),
            Kind::List => self.elements(node).map(ExprKind::List),
            Kind::Set => self.elements(node).map(ExprKind::Set),
            Kind::Dictionary => self.dictionary(node),
            Kind::ListComprehension => self.comprehension(node, ComprehensionKind::List),
            Kind::SetComprehension => self.comprehension(node, ComprehensionKind::Set),
            Kind::DictComprehension => self.comprehension(node, ComprehensionKind::Dict),
            Kind::Generator => self.comprehension(node, ComprehensionKind::Generator),
            Kind::Unary => self.unary(node),
            Kind::Binary | Kind::Logical => self.chain(node),
            Kind::Comparison => self.comparison(node),
            Kind::Conditional => self.conditional(node),
            Kind::Lambda => self.lambda(node),
            _ => self.unexpected(node),
        }?;
        Ok(Expr { span: self.span(node), kind })
    }

    /// An expression that needs parentheses to be a lambda or a conditional.
    pub(super) fn operand(&self, node: Tree) -> Parsed<Expr> {
        match node.kind() {
            Kind::Lambda | Kind::Conditional => invalid(self.span(node), "this expression needs parentheses here"),
            _ => self.expr(node),
        }
    }

    fn operator(&self, index: usize) -> Parsed<Op> {
        match (self.token(index), self.token(index + 1)) {
            (Some(Tok::Op(Op::Is)), Some(Tok::Op(Op::Not))) => Ok(Op::IsNot),
            (Some(Tok::Op(Op::Not)), Some(Tok::Op(Op::In))) => Ok(Op::NotIn),
            (Some(Tok::Op(op)), _) => Ok(op),
            _ => invalid(self.tokens[index].span, "invalid syntax"),
        }
    }

    fn attribute(&self, node: Tree) -> Parsed<Expr> {
        let [value, member] = self.parts(node)?;
        if !matches!(self.token(member.first()), Some(Tok::Name | Tok::Dotted)) {
            return self.unexpected(member);
        }
        let attribute = self.members(self.expr(value)?, self.span(member))?;
        Ok(Expr { span: self.span(node), ..attribute })
    }

    fn unary(&self, node: Tree) -> Parsed<ExprKind> {
        let [operand] = self.parts(node)?;
        Ok(ExprKind::Unary { op: self.operator(node.first())?, operand: Box::new(self.operand(operand)?) })
    }

    /// Walks down the left side in a loop, since a sum can have thousands of terms.
    fn chain(&self, node: Tree) -> Parsed<ExprKind> {
        let last = self.operator(self.parts::<2>(node)?[0].end())?;
        let mut first = node;
        let mut rest = Vec::with_capacity(1);
        while first.kind() == node.kind() {
            let [left, right] = self.parts(first)?;
            let op = self.operator(left.end())?;
            if op.precedence() != last.precedence() {
                break;
            }
            rest.push((op, self.operand(right)?));
            first = left;
        }
        rest.reverse();
        let first = self.operand(first)?;
        Ok(match node.kind() {
            Kind::Logical => {
                let operands = std::iter::once(first).chain(rest.into_iter().map(|(_, operand)| operand));
                ExprKind::Logical { op: last, operands: operands.collect() }
            }
            _ => ExprKind::Binary { first: Box::new(first), rest },
        })
    }

    fn comparison(&self, node: Tree) -> Parsed<ExprKind> {
        let mut operands = node.children();
        let mut previous = operands.next().unwrap_or(node);
        let first = self.boxed(previous)?;
        let rest = self.each(operands, |operand| {
            let op = self.operator(std::mem::replace(&mut previous, operand).end())?;
            Ok((op, self.expr(operand)?))
        })?;
        Ok(ExprKind::Compare { first, rest })
    }

    fn conditional(&self, node: Tree) -> Parsed<ExprKind> {
        let [then, test, otherwise] = self.parts(node)?;
        let (then, test) = (Box::new(self.operand(then)?), Box::new(self.operand(test)?));
        Ok(ExprKind::Conditional { test, then, otherwise: self.boxed(otherwise)? })
    }

    fn lambda(&self, node: Tree) -> Parsed<ExprKind> {
        let (params, body) = match self.parts(node) {
            Ok([params, body]) => (self.parameters(params)?, body),
            Err(_) => (Vec::new(), self.parts::<1>(node)?[0]),
        };
        if params.iter().any(|param| param.annotation.is_some()) {
            return self.unexpected(node);
        }
        Ok(ExprKind::Lambda { params, body: self.boxed(body)? })
    }

    fn awaited(&self, node: Tree) -> Parsed<Expr> {
        let [operand] = self.parts(node)?;
        let span = self.span(node);
        match (operand.kind(), self.expr(operand)?) {
            (Kind::Unary | Kind::Await, _) => self.unexpected(operand),
            // The grammar reads `await a ** b` as `await (a ** b)`.
            (Kind::Binary, Expr { kind: ExprKind::Binary { first, rest }, .. }) => {
                let first = Box::new(Expr { span: span.to(first.span), kind: ExprKind::Await(first) });
                Ok(Expr { span, kind: ExprKind::Binary { first, rest } })
            }
            (_, value) => Ok(Expr { span, kind: ExprKind::Await(Box::new(value)) }),
        }
    }

    pub(super) fn target(&self, node: Tree) -> Parsed<Expr> {
        let target = self.expr(node)?;
        check_target(&target)?;
        Ok(target)
    }
}

pub(super) fn check_target(target: &Expr) -> Parsed<()> {
    match &target.kind {
        ExprKind::Name(_) | ExprKind::Attribute { .. } | ExprKind::Subscript { .. } => Ok(()),
        ExprKind::Starred(inner) => check_target(inner),
        ExprKind::Tuple(items) | ExprKind::List(items) => {
            if let Some(second) = items.iter().filter(|item| matches!(item.kind, ExprKind::Starred(_))).nth(1) {
                return invalid(second.span, "only one target can be starred");
            }
            items.iter().try_for_each(check_target)
        }
        _ => invalid(target.span, "cannot assign to this expression"),
    }
}
