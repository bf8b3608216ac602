//! Whether a default that is written differently also means something else.

use super::Differ;
use crate::project::{Fallback, Member, Parameter, Project, Signature};
use crate::python::{Expr, StmtKind, unparse, visit};

const EMPTY_VALUES: [&str; 7] = ["[]", "{}", "()", "set()", "list()", "dict()", "frozenset()"];

impl<'s> Differ<'_, 's> {
    pub(super) fn changed_default(
        &self,
        signature: &Signature<'s>,
        old: &Parameter<'s>,
        new: &Parameter<'s>,
    ) -> Option<String> {
        let (was, is) = (old.default?, new.default?);
        let (old_text, new_text) = (was.text(), is.text());
        if old_text == new_text || matches!(was, Fallback::Computed) || matches!(is, Fallback::Computed) {
            return None;
        }
        let (old_value, new_value) = (meaning(self.old, old, was), meaning(self.new, new, is));
        let is_filled_in = matches!(new_value.as_str(), "None" | "object()")
            && (EMPTY_VALUES.contains(&old_value.as_str()) || self.fills_in(signature, new, &old_value));
        (old_value != new_value && !is_filled_in).then(|| format!("now defaults to `{new_text}`, not `{old_text}`"))
    }

    /// Whether the function turns its placeholder back into the old default: `if size is None: size = 10`.
    fn fills_in(&self, signature: &Signature<'s>, param: &Parameter<'s>, old_value: &str) -> bool {
        let Some(function) = signature.function else { return false };
        let mentions = |expr: &'s Expr, is_wanted: &dyn Fn(&'s Expr) -> bool| {
            let mut found = false;
            visit::expressions(expr, &mut |inner| found = found || is_wanted(inner));
            found
        };
        let is_param = |expr: &Expr| expr.as_name() == Some(param.name);
        let is_old = |expr: &'s Expr| meaning(self.new, param, Fallback::Value(expr)) == old_value;
        self.new.module(function.module).body(function.def).iter().any(|stmt| match &stmt.kind {
            StmtKind::If { branches, .. } if mentions(&branches[0].test, &is_param) => {
                let mut assigns_it = false;
                visit::statements(std::slice::from_ref(stmt), &mut |inner| {
                    assigns_it |= matches!(&inner.kind, StmtKind::Assign { value: Some(value), .. } if is_old(value));
                });
                assigns_it
            }
            StmtKind::Assign { value: Some(value), .. } => match &value.kind {
                crate::python::ExprKind::Conditional { test, then, otherwise } => {
                    mentions(test, &is_param) && (is_old(then) || is_old(otherwise))
                }
                crate::python::ExprKind::Logical { operands, .. } => {
                    is_param(&operands[0]) && operands.last().is_some_and(is_old)
                }
                _ => false,
            },
            _ => false,
        })
    }
}

/// A default with constants replaced by their values and other names by what they name.
fn meaning<'s>(project: &Project<'s>, param: &Parameter<'s>, default: Fallback<'s>) -> String {
    let Fallback::Value(expr) = default else { return normalised(default.text()) };
    let (env, value) = project.constant(&project.env_at(param.module, param.span), expr);
    match project.definition(project.lookup(&env, value)) {
        Member::External(path) => path.into(),
        // Without its module, which a move may have changed.
        Member::Bound(symbol) => symbol.name.to_owned(),
        _ => normalised(unparse(value)),
    }
}

fn normalised(text: String) -> String {
    match text.as_str() {
        "list()" => "[]".to_owned(),
        "dict()" => "{}".to_owned(),
        "tuple()" => "()".to_owned(),
        _ => text
            .strip_suffix(".0")
            .filter(|whole| whole.parse::<i64>().is_ok())
            .map_or_else(|| text.clone(), str::to_owned),
    }
}
