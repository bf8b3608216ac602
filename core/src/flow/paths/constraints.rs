//! The limits that pydantic, attrs and FastAPI enforce: `Field(gt=0)`, `PositiveInt`, `validators.ge(1)`.

use super::run::{Flow, Frame};
use super::{Id, Run};
use crate::project::Env;
use crate::python::{ArgKind, Expr, ExprKind, Op, positional, visit};

const SIGNED_TYPES: [(&str, Op); 4] =
    [("Positive", Op::Gt), ("NonNegative", Op::GtEq), ("Negative", Op::Lt), ("NonPositive", Op::LtEq)];

enum Limit<'s> {
    /// Against zero if there is no bound.
    Value(Op, Option<&'s Expr>),
    MinLength(&'s Expr),
    /// Something that may refuse or alter the value.
    Unknown,
}

impl<'s> Run<'_, 's> {
    /// Raises unless the value is within the limits of its annotation and of its `Field(...)`.
    pub(super) fn constrain(&mut self, value: Id, annotation: Option<&'s Expr>, field: Option<&'s Expr>) -> Flow<()> {
        let env = self.frame().env.clone();
        let field = field.filter(|field| field.as_call().is_some());
        for (env, declaration) in
            annotation.iter().chain(&field).map(|expr| self.project.constant(&env, expr)).collect::<Vec<(Env, _)>>()
        {
            let limits = limits(declaration);
            if limits.is_empty() {
                continue;
            }
            let none = self.none();
            if (self.node(value).is_optional || !self.is_open(value)) && self.compare(value, Op::Is, none) {
                return Ok(());
            }
            self.within(Frame::new(env), |run| {
                run.step(declaration.span, |run| limits.iter().try_for_each(|limit| run.enforce(value, limit)))
            })?;
        }
        Ok(())
    }

    pub(super) fn has_constraints(&self, annotation: &'s Expr) -> bool {
        !limits(self.project.constant(&self.frame().env, annotation).1).is_empty()
    }

    fn enforce(&mut self, value: Id, limit: &Limit<'s>) -> Flow<()> {
        let (subject, op, bound) = match *limit {
            Limit::Value(op, None) => (value, op, self.whole(0.0)),
            Limit::Value(op, Some(bound)) => (value, op, self.eval(bound)?),
            Limit::MinLength(bound) => (self.length(value), Op::GtEq, self.eval(bound)?),
            Limit::Unknown => {
                self.handed.push(self.core(value));
                return Ok(());
            }
        };
        self.raise_unless(subject, op, bound, "ValueError")
    }
}

fn limits(declaration: &Expr) -> Vec<Limit<'_>> {
    let mut limits = Vec::new();
    // The limits in `list[PositiveInt]` are those of the elements.
    let mut inner = Vec::new();
    visit::expressions(declaration, &mut |part| match &part.kind {
        _ if inner.iter().any(|span: &crate::python::Span| span.contains(part.span)) => {
            limits.extend((part.as_call().is_some() || signed(part).is_some()).then_some(Limit::Unknown))
        }
        ExprKind::Subscript { value, index } if !matches!(value.last_name(), Some("Annotated" | "Optional")) => {
            inner.push(index.span)
        }
        ExprKind::Call { callee, args } => {
            let name = callee.last_name().unwrap_or_default();
            let own = positional(args).next().and_then(|bound| named_limit(&name.to_ascii_lowercase(), bound));
            limits.extend(
                own.or_else(|| {
                    (name.ends_with("Validator") || matches!(name, "or_" | "not_")).then_some(Limit::Unknown)
                }),
            );
            if matches!(name, "conlist" | "conset" | "or_" | "not_" | "optional" | "deep_iterable") {
                inner.extend(positional(args).map(|arg| arg.span));
            }
            for arg in args {
                if let ArgKind::Keyword(keyword) = &arg.kind {
                    let is_check =
                        matches!(keyword.as_str(), "pattern" | "regex" | "validator" | "converter" | "multiple_of");
                    limits.extend(named_limit(keyword, &arg.value).or(is_check.then_some(Limit::Unknown)));
                }
            }
        }
        _ => limits.extend(signed(part).map(|op| Limit::Value(op, None))),
    });
    limits
}

fn signed(name: &Expr) -> Option<Op> {
    let sign = name.last_name()?.strip_suffix("Int").or_else(|| name.last_name()?.strip_suffix("Float"))?;
    SIGNED_TYPES.iter().find(|(known, _)| *known == sign).map(|&(_, op)| op)
}

fn named_limit<'s>(name: &str, bound: &'s Expr) -> Option<Limit<'s>> {
    let op = match name {
        "gt" => Op::Gt,
        "ge" => Op::GtEq,
        "lt" => Op::Lt,
        "le" => Op::LtEq,
        "min_length" | "min_items" | "min_len" | "minlen" => return Some(Limit::MinLength(bound)),
        _ => return None,
    };
    Some(Limit::Value(op, Some(bound)))
}
