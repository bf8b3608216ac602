//! Whether a default that is written differently also means something else.

use crate::change::Comparison;
use crate::project::{Env, Fallback, Member, Parameter, Project, Signature, Symbol};
use crate::python::{Arg, ArgKind, Expr, ExprKind, Literal, Op, Stmt, StmtKind, unparse, visit};

const EMPTY_MAKERS: [&str; 5] = ["list", "dict", "set", "frozenset", "tuple"];
/// Parts of the names that people give to a marker for "no argument".
const SENTINEL_WORDS: [&str; 9] =
    ["sentinel", "unset", "missing", "default", "given", "passed", "no_arg", "marker", "undefined"];

#[derive(Debug, PartialEq)]
enum Meaning {
    /// `None` or a sentinel.
    Absent,
    /// An empty collection, or `False`: what the usual test of `None` treats alike.
    Falsy(&'static str),
    Number(f64),
    Literal(String),
    /// Outside the project, so its value is out of sight.
    External(String),
    /// A function, a class or an instance, without the module that a move may have changed.
    Named(String),
    /// An enum's member, and its value.
    Member(String, Box<Meaning>),
    Unknown,
}

type Side<'a, 's> = (&'a Signature<'s>, &'a Parameter<'s>);

/// How the default changed, if a call that relies on it now gets another value.
pub(super) fn change<'s>(comparison: &Comparison<'s>, old: Side<'_, 's>, new: Side<'_, 's>) -> Option<String> {
    let (old_text, new_text) = (old.1.default?.text(), new.1.default?.text());
    if old_text == new_text {
        return None;
    }
    let (was, is) = (in_effect(&comparison.before, old), in_effect(&comparison.after, new));
    let differs = was.iter().all(|was| is.iter().all(|is| was.differs_from(is)));
    differs.then(|| format!("now defaults to `{new_text}`, not `{old_text}`"))
}

impl Meaning {
    fn differs_from(&self, other: &Self) -> bool {
        let may_equal = |one: &Self, other: &Self| match (one, other) {
            (Self::Unknown, _) | (Self::Absent, Self::Falsy(_)) => true,
            (Self::External(_), Self::Number(_) | Self::Literal(_)) => true,
            (Self::Member(_, value), other) => **value == *other,
            _ => false,
        };
        self != other && !may_equal(self, other) && !may_equal(other, self)
    }
}

/// What the parameter holds when it is left out: its default, or what the function puts in a placeholder's stead.
fn in_effect<'s>(project: &Project<'s>, (signature, param): Side<'_, 's>) -> Vec<Meaning> {
    let env = project.env_at(param.module, param.span);
    let written = match param.default {
        Some(Fallback::Value(value)) => meaning(project, &env, value),
        Some(Fallback::Factory(Expr { kind: ExprKind::Lambda { body, .. }, .. })) => meaning(project, &env, body),
        Some(Fallback::Factory(factory)) => call_meaning(project, &env, factory, &[]),
        Some(Fallback::Computed) | None => Meaning::Unknown,
    };
    let Some(function) = signature.function.filter(|_| written == Meaning::Absent) else { return vec![written] };
    let env = project.function_env(&env, function.def);
    let substitutes = substitutes(project.module(function.module).body(function.def), param.name);
    let value = |substitute| match meaning(project, &env, substitute) {
        // It is worked out for each call, perhaps to the same value.
        Meaning::Named(_) if substitute.as_call().is_some() => Meaning::Unknown,
        meaning => meaning,
    };
    if substitutes.is_empty() { vec![written] } else { substitutes.into_iter().map(value).collect() }
}

/// The `10` of `if size is None: size = 10`, `10 if size is None else size` and `size or 10`.
fn substitutes<'s>(body: &'s [Stmt], name: &str) -> Vec<&'s Expr> {
    let is_it = |expr: &Expr| expr.as_name() == Some(name);
    let tests_it = |test: &Expr| match &test.kind {
        ExprKind::Compare { first, .. } => is_it(first),
        ExprKind::Unary { operand, .. } => is_it(operand),
        _ => is_it(test),
    };
    let mut found = Vec::new();
    visit::statements(body, &mut |stmt| {
        if let StmtKind::If { branches, .. } = &stmt.kind
            && tests_it(&branches[0].test)
        {
            visit::statements(std::slice::from_ref(stmt), &mut |inner| {
                if let StmtKind::Assign { targets, value: Some(value), .. } = &inner.kind
                    && targets[0].last_name().is_some_and(|target| target.trim_matches('_') == name)
                {
                    found.push(value);
                }
            });
        }
        stmt.for_each_expr(&mut |root| {
            visit::expressions(root, &mut |expr| match &expr.kind {
                ExprKind::Conditional { test, then, otherwise }
                    if tests_it(test) && (is_it(then) || is_it(otherwise)) =>
                {
                    found.extend([&**then, &**otherwise]);
                }
                ExprKind::Logical { op: Op::Or, operands } if is_it(&operands[0]) => found.extend(&operands[1..]),
                _ => {}
            });
        });
    });
    found.retain(|value| !is_it(value));
    found
}

fn meaning<'s>(project: &Project<'s>, env: &Env<'s>, expr: &'s Expr) -> Meaning {
    let (env, value) = project.constant(env, expr);
    let is_sentinel = || {
        let name = expr.last_name().unwrap_or_default().to_lowercase();
        SENTINEL_WORDS.iter().any(|word| name.contains(word))
    };
    match &value.kind {
        ExprKind::Literal(Literal::None | Literal::Ellipsis) => Meaning::Absent,
        ExprKind::Literal(Literal::Bool(false)) => Meaning::Falsy("False"),
        ExprKind::Dict(items) if items.is_empty() => Meaning::Falsy("empty"),
        _ if value.as_items().is_some_and(<[Expr]>::is_empty) => Meaning::Falsy("empty"),
        ExprKind::Call { callee, args } if args.is_empty() && (callee.as_name() == Some("object") || is_sentinel()) => {
            Meaning::Absent
        }
        ExprKind::Call { callee, args } => call_meaning(project, &env, callee, args),
        ExprKind::Name(_) | ExprKind::Attribute { .. } => match project.definition(project.lookup(&env, value)) {
            _ if is_sentinel() && value.last_name().is_some_and(|name| name.starts_with('_')) => Meaning::Absent,
            Member::External(path) => Meaning::External(path.into()),
            Member::Bound(symbol) => named(project, &symbol, is_sentinel()),
            _ => Meaning::Unknown,
        },
        ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set(items) => {
            let mut items: Vec<_> = items.iter().map(|item| spelled(project, &env, item)).collect();
            if matches!(value.kind, ExprKind::Set(_)) {
                items.sort();
            }
            items
                .into_iter()
                .collect::<Option<Vec<_>>>()
                .map_or(Meaning::Unknown, |items| Meaning::Literal(items.join(", ")))
        }
        ExprKind::Lambda { .. } => Meaning::Unknown,
        _ => number(project, &env, value, 0).map_or_else(|| Meaning::Literal(unparse(value)), Meaning::Number),
    }
}

fn named<'s>(project: &Project<'s>, symbol: &Symbol<'s>, is_sentinel: bool) -> Meaning {
    let binding = symbol.primary();
    let enumeration = symbol.env.class().filter(|&class| project.class(class).is_enum());
    match (enumeration, binding.value()) {
        (Some(class), _) if is_sentinel && class.def.name.starts_with('_') => Meaning::Absent,
        (Some(_), Some(value)) if value.as_name().is_none() => {
            let value = if value.as_call().is_some() { Meaning::Unknown } else { literal(value) };
            Meaning::Member(symbol.name.to_owned(), Box::new(value))
        }
        // A variable that is not a constant may hold anything, and a private helper may only have been renamed.
        _ if !binding.is_definition() || symbol.name.starts_with('_') => Meaning::Unknown,
        _ => Meaning::Named(symbol.name.to_owned()),
    }
}

fn literal(value: &Expr) -> Meaning {
    let text = unparse(value);
    text.parse().map_or(Meaning::Literal(text), Meaning::Number)
}

fn call_meaning<'s>(project: &Project<'s>, env: &Env<'s>, callee: &'s Expr, args: &'s [Arg]) -> Meaning {
    if args.is_empty() && callee.as_name().is_some_and(|name| EMPTY_MAKERS.contains(&name)) {
        return Meaning::Falsy("empty");
    }
    let arguments = args.iter().map(|arg| {
        let keyword = if let ArgKind::Keyword(name) = &arg.kind { name.as_str() } else { "" };
        Some(format!("{keyword}={}", spelled(project, env, &arg.value)?))
    });
    let parts: Option<Vec<_>> = std::iter::once(spelled(project, env, callee)).chain(arguments).collect();
    parts.map_or(Meaning::Unknown, |parts| Meaning::Named(format!("{parts:?}")))
}

/// A part of a larger default, in one spelling. Constants in it are followed one level, as they may form a cycle.
fn spelled<'s>(project: &Project<'s>, env: &Env<'s>, part: &'s Expr) -> Option<String> {
    let value = project.constant(env, part).1;
    if value.as_call().is_some() || value.as_items().is_some() {
        return Some(unparse(value));
    }
    Some(meaning(project, env, part))
        .filter(|meaning| *meaning != Meaning::Unknown)
        .map(|meaning| format!("{meaning:?}"))
}

/// The value of arithmetic on numbers, such as `5 * MINUTE`.
fn number<'s>(project: &Project<'s>, env: &Env<'s>, expr: &'s Expr, depth: u32) -> Option<f64> {
    let (env, value) = Some(project.constant(env, expr)).filter(|_| depth < 4)?;
    let operand = |expr| number(project, &env, expr, depth + 1);
    match &value.kind {
        // Larger integers would be rounded.
        ExprKind::Literal(Literal::Number(text)) => text.parse().ok().filter(|number: &f64| number.abs() < 1e15),
        ExprKind::Unary { op: Op::Sub, operand: inner } => Some(-operand(inner)?),
        ExprKind::Binary { first, rest } => rest.iter().try_fold(operand(first)?, |left, (op, right)| {
            let right = operand(right)?;
            match op {
                Op::Add => Some(left + right),
                Op::Sub => Some(left - right),
                Op::Mul => Some(left * right),
                Op::Div => Some(left / right),
                Op::Pow => Some(left.powf(right)),
                Op::ShiftLeft => Some(left * right.exp2()),
                _ => None,
            }
        }),
        _ => None,
    }
}
