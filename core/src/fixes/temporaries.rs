//! Values that were altered in a temporary. The behaviour diff puts a temporary in the place of its use, so where the
//! fix rewrites that use, the two are one difference.

use std::mem::{Discriminant, discriminant};

use rustc_hash::FxHashSet;

use super::clauses::{self, overlap};
use crate::behaviour::rules::{constant_change, operator_change};
use crate::behaviour::{Difference, Part, Places};
use crate::change::Comparison;
use crate::flow::Origin;
use crate::python::{ExprKind, Literal, Module, StmtKind, unparse, visit};

/// An assignment to a local variable.
struct Assignment<'s> {
    name: &'s str,
    value: Origin,
    text: String,
    /// The value without its operators and literals.
    outline: Vec<(Discriminant<ExprKind>, Option<&'s str>)>,
    literals: Vec<&'s Literal>,
}

pub fn unreported(comparison: &Comparison, known: &[Difference]) -> Vec<Difference> {
    let mut found = Vec::new();
    for same in known.chunk_by(|one, other| one.after.definition == other.after.definition) {
        let first = &same[0];
        let Some((old, new)) = first.before.definition.zip(first.after.definition) else { continue };
        let was = assignments(comparison.before.module(old.module), old);
        let is = assignments(comparison.after.module(new.module), new);
        let lost = only_in(&was, &is);
        for now in only_in(&is, &was) {
            let is_known = |other: &Difference| {
                other.after.exact.is_some_and(|exact| exact.module == new.module && overlap(exact.span, now.value.span))
            };
            let is_earlier = |old: &&&Assignment| old.name == now.name && old.outline == now.outline;
            let Some(earlier) = lost.iter().find(is_earlier).filter(|_| !same.iter().any(is_known)) else { continue };
            let at = |places: Places, origin| Places { exact: Some(origin), statement: Some(origin), ..places };
            found.push(Difference {
                rule: Some(if earlier.literals == now.literals {
                    &operator_change::RULE
                } else {
                    &constant_change::RULE
                }),
                message: format!("`{}` became `{}`", earlier.text, now.text),
                symbol: first.symbol.clone(),
                part: Part::Statement,
                before: at(first.before, earlier.value),
                after: at(first.after, now.value),
            });
        }
    }
    found
}

fn only_in<'a, 's>(own: &'a [Assignment<'s>], others: &[Assignment]) -> Vec<&'a Assignment<'s>> {
    let others: FxHashSet<_> = others.iter().map(|other| &other.text).collect();
    own.iter().filter(|one| !others.contains(&one.text)).collect()
}

fn assignments(source: &Module, function: Origin) -> Vec<Assignment<'_>> {
    let mut all = Vec::new();
    for clause in clauses::of_function(source, function.span) {
        let StmtKind::Assign { targets, value: Some(value), .. } = &clause.stmt.kind else { continue };
        let Some(name) = targets.first().and_then(|target| target.as_name()) else { continue };
        let (mut outline, mut literals) = (Vec::new(), Vec::new());
        visit::expressions(value, &mut |expr| {
            outline.push((discriminant(&expr.kind), expr.last_name()));
            if let ExprKind::Literal(literal) = &expr.kind {
                literals.push(literal);
            }
        });
        all.push(Assignment {
            name,
            value: Origin { span: value.span, ..function },
            text: unparse(value),
            outline,
            literals,
        });
    }
    all
}
