//! Calls and subscripts.

use super::{Lowering, Tree};
use crate::grammar::Kind;
use crate::problem::{Parsed, invalid};
use crate::scan::Tok;
use crate::{Arg, ArgKind, Expr, ExprKind};

impl Lowering<'_> {
    pub(super) fn call(&self, node: Tree) -> Parsed<ExprKind> {
        let [callee, args] = self.parts(node)?;
        let callee = self.boxed(callee)?;
        let args = if args.kind() == Kind::Generator { vec![self.argument(args)?] } else { self.arguments(args)? };
        Ok(ExprKind::Call { callee, args })
    }

    pub(super) fn arguments(&self, node: Tree) -> Parsed<Vec<Arg>> {
        let args = self.each(node.children(), |arg| self.argument(arg))?;
        if args.is_empty() {
            self.no_comma(node, 2)?;
        }
        let mut keywords = Vec::new();
        let mut after_mapping = false;
        for arg in &args {
            let is_starred = matches!(arg.value.kind, ExprKind::Starred(_));
            match &arg.kind {
                ArgKind::Positional if after_mapping || (!keywords.is_empty() && !is_starred) => {
                    return invalid(arg.span, "a positional argument follows a keyword argument");
                }
                ArgKind::Positional => {}
                ArgKind::Keyword(name) => keywords.push((name, arg.span)),
                ArgKind::Mapping => after_mapping = true,
            }
        }
        keywords.sort_unstable();
        match keywords.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => invalid(pair[1].1, format!("keyword argument `{}` is repeated", pair[1].0)),
            None => Ok(args),
        }
    }

    fn argument(&self, node: Tree) -> Parsed<Arg> {
        let (kind, value) = match node.kind() {
            Kind::KeywordArgument => {
                let [name, value] = self.parts(node)?;
                (ArgKind::Keyword(self.identifier(name)?), self.expr(value)?)
            }
            Kind::DoubleStar => (ArgKind::Mapping, self.expr(self.parts::<1>(node)?[0])?),
            _ => (ArgKind::Positional, self.element(node)?),
        };
        Ok(Arg { span: self.span(node), kind, value })
    }

    pub(super) fn subscript(&self, node: Tree) -> Parsed<ExprKind> {
        let mut children = node.children();
        let value = children.next().unwrap_or(node);
        if self.token(value.end()) == Some(Tok::FormatStart) {
            return self.grammar_error(value.end());
        }
        let mut items =
            self.each(children, |item| if item.kind() == Kind::Slice { self.slice(item) } else { self.element(item) })?;
        let is_tuple =
            items.len() != 1 || self.no_comma(node, 2).is_err() || matches!(items[0].kind, ExprKind::Starred(_));
        let index = match is_tuple {
            true => Expr {
                span: self.tokens[value.end() + 1].span.to(self.tokens[node.end() - 2].span),
                kind: ExprKind::Tuple(items),
            },
            false => items.remove(0),
        };
        Ok(ExprKind::Subscript { value: self.boxed(value)?, index: Box::new(index) })
    }

    fn slice(&self, node: Tree) -> Parsed<Expr> {
        let mut bounds = Box::new([None, None, None]);
        let (mut colons, mut next) = (0, node.first());
        for bound in node.children() {
            colons += bound.first() - next;
            next = bound.end();
            bounds[colons.min(2)] = Some(self.expr(bound)?);
        }
        Ok(Expr { span: self.span(node), kind: ExprKind::Slice(bounds) })
    }
}
