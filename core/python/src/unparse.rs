//! Syntax back to text, on one line and in one spelling, whatever the source's formatting.

use super::literal::{push_escaped, push_quoted};
use super::operator::Precedence;
use super::{
    Arg, ArgKind, Comprehension, ComprehensionKind, Expr, ExprKind, Literal, Op, Param, ParameterKind, StringPart,
    TypeParam,
};

pub fn unparse(expr: &Expr) -> String {
    let mut writer = Writer::default();
    writer.expr(expr, Precedence::Test);
    writer.0
}

/// A call's arguments, without the parentheses.
pub fn unparse_args(args: &[Arg]) -> String {
    let mut writer = Writer::default();
    writer.args(args);
    writer.0
}

/// With the brackets, or empty if there are none.
pub fn unparse_type_params(params: &[TypeParam]) -> String {
    let mut writer = Writer::default();
    writer.separated(params, |writer, param| {
        writer.push(&param.name);
        writer.optional(": ", param.bound.as_ref());
        writer.optional(" = ", param.default.as_ref());
    });
    if params.is_empty() { writer.0 } else { format!("[{}]", writer.0) }
}

/// One parameter for `parameter_list`.
pub struct ParameterText<'a> {
    pub name: &'a str,
    pub kind: ParameterKind,
    pub annotation: Option<&'a str>,
    pub default: Option<&'a str>,
}

/// Parameters with their `/` and `*` markers, without the parentheses.
pub fn parameter_list<'a>(params: impl IntoIterator<Item = ParameterText<'a>>) -> String {
    let mut text = String::new();
    let mut previous = None;
    for param in params {
        if previous == Some(ParameterKind::PositionalOnly) && param.kind != ParameterKind::PositionalOnly {
            text += "/, ";
        }
        text += match param.kind {
            ParameterKind::KeywordOnly if previous < Some(ParameterKind::VarPositional) => "*, ",
            ParameterKind::VarPositional => "*",
            ParameterKind::VarKeyword => "**",
            _ => "",
        };
        text += param.name;
        text.extend(param.annotation.into_iter().flat_map(|annotation| [": ", annotation]));
        let equals = if param.annotation.is_some() { " = " } else { "=" };
        text.extend(param.default.into_iter().flat_map(|default| [equals, default]));
        text += ", ";
        previous = Some(param.kind);
    }
    match previous {
        Some(ParameterKind::PositionalOnly) => text.push('/'),
        _ => text.truncate(text.len().saturating_sub(2)),
    }
    text
}

fn precedence(expr: &Expr) -> Precedence {
    match &expr.kind {
        ExprKind::Named { .. } | ExprKind::Yield(_) | ExprKind::YieldFrom(_) => Precedence::Named,
        ExprKind::Lambda { .. } | ExprKind::Conditional { .. } => Precedence::Test,
        ExprKind::Logical { op, .. } | ExprKind::Unary { op: op @ Op::Not, .. } => op.precedence(),
        ExprKind::Unary { .. } => Precedence::Sign,
        ExprKind::Binary { rest, .. } | ExprKind::Compare { rest, .. } => rest[0].0.precedence(),
        ExprKind::Await(_) => Precedence::Await,
        _ => Precedence::Atom,
    }
}

#[derive(Default)]
struct Writer(String);

impl Writer {
    fn push(&mut self, text: &str) {
        self.0.push_str(text);
    }

    fn expr(&mut self, expr: &Expr, needed: Precedence) {
        self.wrapped(expr, precedence(expr) < needed);
    }

    fn prefixed(&mut self, prefix: &str, expr: &Expr, needed: Precedence) {
        self.push(prefix);
        self.expr(expr, needed);
    }

    fn optional(&mut self, prefix: &str, expr: Option<&Expr>) {
        if let Some(expr) = expr {
            self.prefixed(prefix, expr, Precedence::Test);
        }
    }

    fn separated<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        for (index, item) in items.iter().enumerate() {
            self.push(if index == 0 { "" } else { ", " });
            write(self, item);
        }
    }

    fn items(&mut self, open: &str, items: &[Expr], close: &str) {
        self.push(open);
        self.separated(items, |writer, item| writer.expr(item, Precedence::Test));
        self.push(close);
    }

    fn wrapped(&mut self, expr: &Expr, in_parentheses: bool) {
        self.push(if in_parentheses { "(" } else { "" });
        self.bare(expr);
        self.push(if in_parentheses { ")" } else { "" });
    }

    fn bare(&mut self, expr: &Expr) {
        let own = precedence(expr);
        match &expr.kind {
            ExprKind::Name(name) => self.push(name),
            ExprKind::Literal(literal) => self.literal(literal),
            ExprKind::Formatted { is_template, parts } => self.formatted(*is_template, parts),
            ExprKind::Attribute { value, name } => {
                self.wrapped(
                    value,
                    precedence(value) < own || matches!(value.kind, ExprKind::Literal(Literal::Number(_))),
                );
                self.0.extend([".", name]);
            }
            ExprKind::Call { callee, args } => {
                self.expr(callee, own);
                self.push("(");
                self.args(args);
                self.push(")");
            }
            ExprKind::Subscript { value, index } => {
                self.expr(value, own);
                match &index.kind {
                    ExprKind::Tuple(items) if !items.is_empty() => {
                        self.items("[", items, if items.len() == 1 { ",]" } else { "]" })
                    }
                    _ => self.items("[", std::slice::from_ref(index), "]"),
                }
            }
            ExprKind::Slice(bounds) => {
                self.optional("", bounds[0].as_ref());
                self.push(":");
                self.optional("", bounds[1].as_ref());
                self.optional(":", bounds[2].as_ref());
            }
            ExprKind::Tuple(items) => self.items("(", items, if items.len() == 1 { ",)" } else { ")" }),
            ExprKind::List(items) => self.items("[", items, "]"),
            ExprKind::Set(items) => self.items("{", items, "}"),
            ExprKind::Dict(items) => {
                self.push("{");
                self.separated(items, |writer, (key, value)| match key {
                    Some(key) => {
                        writer.expr(key, Precedence::Test);
                        writer.prefixed(": ", value, Precedence::Test);
                    }
                    None => writer.prefixed("**", value, Precedence::BitOr),
                });
                self.push("}");
            }
            ExprKind::Starred(value) => self.prefixed("*", value, Precedence::BitOr),
            ExprKind::Named { name, value } => {
                self.push(name);
                self.prefixed(" := ", value, Precedence::Test);
            }
            ExprKind::Unary { op, operand } => {
                self.prefixed(if *op == Op::Not { "not " } else { op.as_str() }, operand, own)
            }
            ExprKind::Binary { first, rest } | ExprKind::Compare { first, rest } => {
                let groups_left = !matches!(own, Precedence::Power | Precedence::Compare);
                self.wrapped(first, precedence(first) < own || (precedence(first) == own && !groups_left));
                for (op, operand) in rest {
                    self.0.extend([" ", op.as_str(), " "]);
                    self.wrapped(operand, precedence(operand) < own || (precedence(operand) == own && *op != Op::Pow));
                }
            }
            ExprKind::Logical { op, operands } => {
                for (index, operand) in operands.iter().enumerate() {
                    self.0.extend([" ", op.as_str(), " "].into_iter().filter(|_| index > 0));
                    self.wrapped(operand, precedence(operand) <= own);
                }
            }
            ExprKind::Conditional { test, then, otherwise } => {
                self.expr(then, Precedence::Or);
                self.prefixed(" if ", test, Precedence::Or);
                self.prefixed(" else ", otherwise, Precedence::Test);
            }
            ExprKind::Lambda { params, body } => self.lambda(params, body),
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension),
            ExprKind::Await(value) => self.prefixed("await ", value, Precedence::Atom),
            ExprKind::Yield(value) => {
                self.push("yield");
                self.optional(" ", value.as_deref());
            }
            ExprKind::YieldFrom(value) => self.prefixed("yield from ", value, Precedence::Test),
        }
    }

    fn literal(&mut self, literal: &Literal) {
        match literal {
            Literal::None => self.push("None"),
            Literal::Ellipsis => self.push("..."),
            Literal::Bool(value) => self.push(if *value { "True" } else { "False" }),
            Literal::Number(repr) => self.push(repr),
            Literal::Str(value) => push_quoted(value, false, &mut self.0),
            Literal::Bytes(value) => {
                self.push("b");
                push_quoted(value, true, &mut self.0);
            }
        }
    }

    fn formatted(&mut self, is_template: bool, parts: &[StringPart]) {
        self.push(if is_template { "t\"" } else { "f\"" });
        for part in parts {
            match part {
                StringPart::Text(text) => {
                    push_escaped(&text.replace('{', "{{").replace('}', "}}"), '"', false, &mut self.0)
                }
                StringPart::Value(value) => {
                    let start = self.0.len() + 1;
                    self.prefixed("{", value, Precedence::Or);
                    if self.0[start..].starts_with('{') {
                        self.0.insert(start, ' ');
                    }
                }
                StringPart::Format(format) => self.push(format),
            }
        }
        self.push("\"");
    }

    fn args(&mut self, args: &[Arg]) {
        self.separated(args, |writer, arg| {
            match &arg.kind {
                ArgKind::Positional => {}
                ArgKind::Keyword(name) => writer.0.extend([name, "="]),
                ArgKind::Mapping => writer.push("**"),
            }
            writer.expr(&arg.value, Precedence::Test);
        });
    }

    fn lambda(&mut self, params: &[Param], body: &Expr) {
        let defaults: Vec<_> = params.iter().map(|param| param.default.as_ref().map(unparse)).collect();
        self.push(if params.is_empty() { "lambda" } else { "lambda " });
        self.push(&parameter_list(params.iter().zip(&defaults).map(|(param, default)| ParameterText {
            name: &param.name,
            kind: param.kind,
            annotation: None,
            default: default.as_deref(),
        })));
        self.prefixed(": ", body, Precedence::Test);
    }

    fn comprehension(&mut self, comprehension: &Comprehension) {
        let (open, close) = match comprehension.kind {
            ComprehensionKind::List => ("[", "]"),
            ComprehensionKind::Set | ComprehensionKind::Dict => ("{", "}"),
            ComprehensionKind::Generator => ("(", ")"),
        };
        self.push(open);
        self.optional("", comprehension.key.as_ref());
        self.prefixed(if comprehension.key.is_some() { ": " } else { "" }, &comprehension.element, Precedence::Test);
        for clause in &comprehension.clauses {
            self.prefixed(if clause.is_async { " async for " } else { " for " }, &clause.target, Precedence::Test);
            self.prefixed(" in ", &clause.iterable, Precedence::Or);
            clause.conditions.iter().for_each(|condition| self.prefixed(" if ", condition, Precedence::Or));
        }
        self.push(close);
    }
}
