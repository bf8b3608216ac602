//! Evaluates expressions. A test is decided, or else chosen, at once, so no value is an open comparison.

use super::library::{GROWING, SHRINKING};
use super::run::Flow;
use super::{Form, Id, Run, Type};
use crate::python::{Expr, ExprKind, Literal, Op, StringPart, visit};

/// Longer constant strings are not joined up, so that doubling one cannot fill memory.
const MAX_FOLDED_BYTES: usize = 4096;
/// The same for displays, in elements.
pub const MAX_ELEMENTS: usize = 600;

impl<'s> Run<'_, 's> {
    pub(super) fn eval(&mut self, expr: &'s Expr) -> Flow {
        let value = self.step(expr.span, |run| run.compute(expr))?;
        let value = self.current(value);
        self.observe(expr, value)?;
        Ok(value)
    }

    pub(super) fn condition(&mut self, test: &'s Expr) -> Flow<bool> {
        let value = self.eval(test)?;
        self.step(test.span, |run| Ok(run.is_true(value)))
    }

    fn compute(&mut self, expr: &'s Expr) -> Flow {
        Ok(match &expr.kind {
            ExprKind::Name(name) => self.variable(expr, name)?,
            ExprKind::Literal(literal) => self.literal(literal),
            ExprKind::Attribute { value, name } => {
                let owner = self.eval(value)?;
                self.attribute(owner, value, name)?
            }
            ExprKind::Call { callee, args } => self.call(expr, callee, args)?,
            ExprKind::Subscript { value, index } => {
                let (container, key) = (self.eval(value)?, self.eval(index)?);
                self.subscript(container, key)?
            }
            ExprKind::Slice(bounds) => {
                let bounds: Vec<_> = bounds.iter().map(|bound| self.optional(bound.as_ref())).collect::<Flow<_>>()?;
                let bounds: Vec<_> = bounds.into_iter().map(|bound| self.shared(bound)).collect();
                self.make(Form::Function, "slice", &bounds, Type::Unknown)
            }
            ExprKind::Formatted { parts, .. } => {
                let mut pieces = Vec::new();
                for part in parts {
                    match part {
                        StringPart::Text(text) => pieces.push(self.text(text)),
                        StringPart::Value(value) => pieces.push(self.eval(value)?),
                        StringPart::Format(format) if format == "}" => {}
                        // Only a number takes such a format.
                        StringPart::Format(format)
                            if format.starts_with(':') && format.trim_end_matches('}').ends_with(['d', 'f']) =>
                        {
                            pieces.pop();
                            pieces.push(self.fresh(Form::Function, "literal", &[], Type::Text));
                        }
                        StringPart::Format(_) => pieces.push(self.make(Form::Function, "padding", &[], Type::Text)),
                    }
                }
                self.joined(&pieces)
            }
            ExprKind::Tuple(items) => self.display("tuple", items)?,
            ExprKind::List(items) => self.display("list", items)?,
            ExprKind::Set(items) => self.display("set", items)?,
            ExprKind::Dict(items) => self.dictionary(items)?,
            ExprKind::Starred(value) => self.eval(value)?,
            ExprKind::Named { name, value } => {
                let value = self.eval(value)?;
                self.bind(name, value);
                value
            }
            ExprKind::Unary { op: Op::Not, operand } => {
                let value = self.eval(operand)?;
                let holds = self.is_true(value);
                self.boolean(!holds)
            }
            ExprKind::Unary { op: Op::Invert, operand } => self.eval(operand).map(|value| self.opaque(&[value]))?,
            ExprKind::Unary { op, operand } => {
                let (zero, value) = (self.whole(0.0), self.eval(operand)?);
                self.arithmetic(*op, zero, value)
            }
            ExprKind::Binary { first, rest } => {
                let mut left = self.eval(first)?;
                for (op, operand) in rest {
                    let right = self.eval(operand)?;
                    if matches!(op, Op::Div | Op::FloorDiv) && self.expects("ZeroDivisionError") {
                        let zero = self.whole(0.0);
                        self.raise_unless(right, Op::NotEq, zero, "ZeroDivisionError")?;
                    }
                    left = self.arithmetic(*op, left, right);
                }
                left
            }
            ExprKind::Compare { first, rest } => {
                let mut left = self.eval(first)?;
                for (op, operand) in rest {
                    let right = self.eval(operand)?;
                    if !self.compare(left, *op, right) {
                        return Ok(self.boolean(false));
                    }
                    left = right;
                }
                self.boolean(true)
            }
            ExprKind::Logical { op, operands } => {
                let Some((last, earlier)) = operands.split_last() else {
                    return self.give_up();
                };
                for operand in earlier {
                    let value = self.eval(operand)?;
                    if self.step(operand.span, |run| Ok(run.is_true(value)))? == (*op == Op::Or) {
                        return Ok(value);
                    }
                }
                self.eval(last)?
            }
            ExprKind::Conditional { test, then, otherwise } => {
                let chosen = if self.condition(test)? { then } else { otherwise };
                self.eval(chosen)?
            }
            ExprKind::Lambda { params, body } if self.holds_goal(body.span) => {
                let names: Vec<_> = params.iter().map(|param| param.name.as_str()).collect();
                // It runs later, if at all, when its variables may have been rebound.
                self.is_doubtful = true;
                self.later(body, |run| run.shadowing(&names, |run| run.eval(body)))?
            }
            ExprKind::Lambda { .. } if self.holds_goal(expr.span) => return self.give_up(),
            ExprKind::Lambda { body, .. } => {
                let mut altered = Vec::new();
                visit::expressions(body, &mut |part| {
                    let owner =
                        part.as_attribute().filter(|(_, name)| GROWING.contains(name) || SHRINKING.contains(name));
                    altered.extend(owner.and_then(|(owner, _)| self.peek(owner)));
                });
                self.fresh(Form::Closure, "", &altered, Type::Unknown)
            }
            ExprKind::Comprehension(comprehension) => self.comprehension(expr, comprehension)?,
            ExprKind::Await(value) => self.awaited(value)?,
            ExprKind::Yield(value) => self.suspended(value.as_deref())?,
            ExprKind::YieldFrom(value) => self.suspended(Some(value))?,
        })
    }

    fn optional(&mut self, expr: Option<&'s Expr>) -> Flow {
        match expr {
            Some(expr) => self.eval(expr),
            None => Ok(self.none()),
        }
    }

    fn suspended(&mut self, value: Option<&'s Expr>) -> Flow {
        if let Some(value) = value {
            let yielded = self.eval(value)?;
            self.hand_over(yielded);
        }
        self.era += 1;
        Ok(self.opaque(&[]))
    }

    fn literal(&mut self, literal: &Literal) -> Id {
        match literal {
            Literal::None => self.none(),
            Literal::Bool(value) => self.boolean(*value),
            Literal::Str(text) => self.text(text),
            Literal::Number(repr) if let Ok(value) = repr.parse::<f64>() => {
                self.number(value, repr.bytes().all(|byte| byte.is_ascii_digit()))
            }
            Literal::Number(_) | Literal::Bytes(_) | Literal::Ellipsis => {
                self.fresh(Form::Function, "literal", &[], Type::Unknown)
            }
        }
    }

    /// Numbers that a float cannot hold exactly are left unknown.
    pub(super) fn number(&mut self, value: f64, is_whole: bool) -> Id {
        match is_whole {
            _ if !value.is_finite() || (is_whole && value.abs() > 9e15) => {
                self.fresh(Form::Function, "literal", &[], Type::Number)
            }
            true => self.whole(value + 0.0),
            false => self.fresh(Form::Number, &(value + 0.0).to_string(), &[], Type::Number),
        }
    }

    pub fn arithmetic(&mut self, op: Op, left: Id, right: Id) -> Id {
        let kinds = [self.kind(left), self.kind(right)];
        let is_whole =
            kinds == [Type::Whole; 2] && op != Op::Div && (op != Op::Pow || self.as_number(right) >= Some(0.0));
        if let Some(value) =
            self.as_number(left).zip(self.as_number(right)).and_then(|(a, b)| super::samples::apply(op, a, b))
        {
            return self.number(value, is_whole);
        }
        match (op, kinds) {
            (Op::Add, _) if kinds.contains(&Type::Text) => self.joined(&[left, right]),
            (Op::Mod, [Type::Text, _]) => {
                let values =
                    if self.is(right, Form::Sequence, "tuple") { self.parts(right).to_vec() } else { vec![right] };
                let takes_text = self.as_text(left).is_none_or(|template| {
                    template.split('%').skip(1).any(|field| {
                        !field.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.').starts_with(['d', 'i', 'f'])
                    })
                });
                self.filled(left, if takes_text { &values } else { &[] })
            }
            (Op::Add, _) if kinds.contains(&Type::Sequence) => self.concatenated(left, right),
            (Op::BitOr, _) if kinds.contains(&Type::Mapping) => self.merged(left, right),
            (Op::Mul, [repeated @ (Type::Text | Type::Sequence), _]) => {
                self.fresh(Form::Function, "repeated", &[left, right], repeated)
            }
            (Op::Mul, [_, repeated @ (Type::Text | Type::Sequence)]) => {
                self.fresh(Form::Function, "repeated", &[right, left], repeated)
            }
            _ => {
                let is_number = kinds.iter().all(|kind| kind.is_number())
                    || (op == Op::Sub && kinds.iter().any(|kind| kind.is_number()));
                let kind = if is_whole {
                    Type::Whole
                } else if is_number {
                    Type::Number
                } else {
                    Type::Unknown
                };
                // A path is put together with `/`, and its pieces are looked at later.
                let parts =
                    [left, right].map(|part| if self.form(part) == Form::Text { part } else { self.shared(part) });
                self.make(Form::Arithmetic(op), "", &parts, kind)
            }
        }
    }

    pub(super) fn joined(&mut self, pieces: &[Id]) -> Id {
        let known: Option<Vec<&str>> = pieces.iter().map(|&piece| self.as_text(piece)).collect();
        match known
            .filter(|texts| texts.iter().map(|text| text.len()).sum::<usize>() <= MAX_FOLDED_BYTES)
            .map(|texts| texts.concat())
        {
            Some(text) => self.text(&text),
            None => {
                let mut flat = Vec::new();
                for &piece in pieces {
                    match self.is(piece, Form::Joined, "") && flat.len() + self.node(piece).parts.len() < MAX_ELEMENTS {
                        true => flat.extend(self.parts(piece)),
                        false => flat.push(if self.is_constant(piece) { self.shared(piece) } else { piece }),
                    }
                }
                self.make(Form::Joined, "", &flat, Type::Text)
            }
        }
    }

    pub(super) fn filled(&mut self, template: Id, values: &[Id]) -> Id {
        self.fresh(Form::Joined, "template", &[&[template], values].concat(), Type::Text)
    }
}
