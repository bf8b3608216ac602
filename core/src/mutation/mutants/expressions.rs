//! Faults within one expression.

use super::{Finder, inert};
use crate::python::{Expr, ExprKind, Literal, Op, Span};

const OPPOSITES: [[&str; 2]; 2] = [["min", "max"], ["any", "all"]];

impl Finder<'_> {
    /// A comparison or a `not` is already turned round by its own mutant.
    pub(super) fn condition(&mut self, test: &Expr) {
        if !matches!(test.kind, ExprKind::Compare { .. } | ExprKind::Unary { op: Op::Not, .. } | ExprKind::Literal(_)) {
            let text = self.module.source(test.span);
            let is_tight = matches!(test.kind, ExprKind::Name(_) | ExprKind::Attribute { .. } | ExprKind::Call { .. });
            let negated = if is_tight { format!("not {text}") } else { format!("not ({text})") };
            self.add(test.span, &negated, "Condition");
        }
        self.expression(test);
    }

    pub(super) fn expression(&mut self, expr: &Expr) {
        let was_in_text = self.in_text;
        match &expr.kind {
            ExprKind::Literal(literal) => self.literal(expr.span, literal),
            ExprKind::Binary { first, rest } | ExprKind::Compare { first, rest } => {
                let lefts = std::iter::once(&**first).chain(rest.iter().map(|(_, operand)| operand));
                lefts.zip(rest).for_each(|(left, (op, right))| self.operator(left, *op, right, ""));
            }
            ExprKind::Logical { op, operands } => {
                operands.windows(2).for_each(|pair| self.operator(&pair[0], *op, &pair[1], ""));
            }
            ExprKind::Unary { op, .. } if *op != Op::Add => {
                let text = self.module.source(expr.span);
                if let Some(operand) = text.strip_prefix(op.as_str()) {
                    let length = text.len() - operand.trim_start_matches(' ').len();
                    self.add(Span { end: expr.span.start + length as u32, ..expr.span }, "", "UnaryOperator");
                }
            }
            ExprKind::Conditional { test, then, otherwise } => {
                self.condition(test);
                return [then, otherwise].into_iter().for_each(|value| self.expression(value));
            }
            ExprKind::Comprehension(inner) => {
                let iterables = inner.clauses.iter().map(|clause| &clause.iterable);
                inner.key.iter().chain([&inner.element]).chain(iterables).for_each(|part| self.expression(part));
                return inner
                    .clauses
                    .iter()
                    .flat_map(|clause| &clause.conditions)
                    .for_each(|test| self.condition(test));
            }
            ExprKind::Call { .. } if inert::is_call(self.module, expr) => return,
            ExprKind::Call { callee, args } if callee.last_name() == Some("cast") && args.len() == 2 => {
                return self.expression(&args[1].value);
            }
            ExprKind::Call { callee, .. } => {
                let name = callee.as_name().unwrap_or_default();
                if let Some([one, other]) = OPPOSITES.into_iter().find(|pair| pair.contains(&name)) {
                    self.add(callee.span, if name == one { other } else { one }, "Builtin");
                }
                self.in_text |= inert::is_exception(callee);
            }
            ExprKind::Subscript { value, .. } if inert::is_type(value) => return,
            ExprKind::Formatted { .. } => self.in_text = true,
            _ => {}
        }
        expr.for_each_child(&mut |child| self.expression(child));
        self.in_text = was_in_text;
    }

    fn literal(&mut self, span: Span, literal: &Literal) {
        let text = |value: &str| if value.is_empty() { "\"XX\"" } else { "\"\"" };
        match literal {
            Literal::Bool(value) => self.add(span, if *value { "False" } else { "True" }, "BooleanLiteral"),
            Literal::Number(number) => {
                let whole = number.parse::<u64>().ok().and_then(|n| n.checked_add(1)).map(|n| n.to_string());
                self.add(span, &whole.unwrap_or_else(|| format!("({number} + 1)")), "NumberLiteral");
            }
            Literal::Str(value) if !self.in_text => self.add(span, text(value), "StringLiteral"),
            Literal::Bytes(value) if !self.in_text => self.add(span, &format!("b{}", text(value)), "StringLiteral"),
            _ => {}
        }
    }

    /// `suffix` is the `=` of an augmented assignment.
    pub(super) fn operator(&mut self, left: &Expr, op: Op, right: &Expr, suffix: &str) {
        let is_text = |side: &Expr| side.as_str().is_some() || matches!(side.kind, ExprKind::Formatted { .. });
        // Arithmetic on a string only raises a TypeError, which shows no more than that the line ran.
        let Some((other, name)) =
            swapped(op).filter(|&(_, name)| name != ARITHMETIC || !(is_text(left) || is_text(right)))
        else {
            return;
        };
        if let Some(span) = self.token_between(left.span, right.span) {
            self.add(span, &[other.as_str(), suffix].concat(), name);
        }
    }

    /// What is there besides brackets, comments and line breaks.
    fn token_between(&self, left: Span, right: Span) -> Option<Span> {
        let mut start = left.end as usize;
        for line in self.module.text().get(start..right.start as usize)?.split('\n') {
            let is_filler = |c: char| c.is_whitespace() || matches!(c, '(' | ')' | '\\');
            let code = line.split('#').next().unwrap_or_default().trim_end_matches(is_filler);
            let token = code.trim_start_matches(is_filler);
            if !token.is_empty() {
                let span = Span::new(start + code.len() - token.len(), start + code.len());
                // Half of a `not in` or an `is not` that a line break splits.
                let rest = self.module.source(Span { start: span.end, end: right.start });
                let is_split = token == "not" || (token == "is" && rest.contains("not"));
                return (!is_split).then_some(span);
            }
            start += line.len() + 1;
        }
        None
    }
}

const ARITHMETIC: &str = "ArithmeticOperator";

fn swapped(op: Op) -> Option<(Op, &'static str)> {
    use Op::*;
    let pairs: [(&[[Op; 2]], _); 4] = [
        (&[[Lt, LtEq], [Gt, GtEq], [Eq, NotEq], [Is, IsNot], [In, NotIn]], "ComparisonOperator"),
        (&[[And, Or]], "LogicalOperator"),
        (&[[Add, Sub], [Mul, Div], [FloorDiv, Div], [Mod, FloorDiv], [Pow, Mul]], ARITHMETIC),
        (&[[BitAnd, BitOr], [BitXor, BitAnd], [ShiftLeft, ShiftRight]], "BitwiseOperator"),
    ];
    pairs.into_iter().find_map(|(pairs, name)| {
        let [one, other] = pairs.iter().find(|pair| pair.contains(&op))?;
        Some((if *one == op { *other } else { *one }, name))
    })
}
