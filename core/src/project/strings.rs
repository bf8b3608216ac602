//! The values of strings that are built from constants, and the objects that dotted strings name.

use std::cell::Cell;

use super::{Env, Member, ModuleId, Project, Value};
use crate::python::{ArgKind, Expr, ExprKind, Op, StringPart, positional};

/// Longer than any dotted path, and a bound on strings that double at each step.
const MAX_STRING_BYTES: usize = 1000;
/// How many literals, names and operations one string may be built from.
const MAX_PARTS: u32 = 60;

impl<'s> Project<'s> {
    pub fn string(&self, env: &Env<'s>, expr: &'s Expr) -> Option<String> {
        self.string_within(env, expr, &Cell::new(MAX_PARTS))
    }

    fn string_within(&self, env: &Env<'s>, expr: &'s Expr, parts_left: &Cell<u32>) -> Option<String> {
        parts_left.set(parts_left.get().checked_sub(1)?);
        let (env, expr) = self.constant(env, expr);
        let part = |expr| self.string_within(&env, expr, parts_left);
        let text = match &expr.kind {
            ExprKind::Literal(_) => expr.as_str()?.to_owned(),
            ExprKind::Name(name) if name == "__name__" => self.info(env.module).name.to_string(),
            ExprKind::Attribute { value, name } => match (self.eval(&env, value), name.as_str()) {
                (Value::Module(module), "__name__") => self.info(module).name.to_string(),
                (Value::Class(typed), "__module__") => self.info(typed.class.module).name.to_string(),
                (Value::Function(function), "__module__") => self.info(function.module).name.to_string(),
                (Value::Class(typed), "__name__") => typed.class.def.name.to_string(),
                (Value::Function(function), "__name__") => function.def.name.to_string(),
                _ => return None,
            },
            ExprKind::Formatted { parts, .. } => {
                let texts = parts.iter().map(|piece| match piece {
                    StringPart::Text(text) => Some(text.clone()),
                    StringPart::Value(value) => part(value),
                    StringPart::Format(format) => (format == "}").then(String::new),
                });
                texts.collect::<Option<_>>()?
            }
            ExprKind::Binary { first, rest } => match rest.as_slice() {
                [(Op::Mod, values)] => {
                    let mut values = values.as_items().unwrap_or(std::slice::from_ref(values)).iter();
                    let filled =
                        values.try_fold(part(first)?, |text, value| Some(text.replacen("%s", &part(value)?, 1)));
                    filled.filter(|text| !text.contains('%'))?
                }
                _ => rest
                    .iter()
                    .try_fold(part(first)?, |text, (op, next)| Some(text + &part(next).filter(|_| *op == Op::Add)?))?,
            },
            ExprKind::Call { callee, args } => match callee.as_attribute()? {
                (template, "format") => {
                    let filled = args.iter().enumerate().try_fold(part(template)?, |text, (at, arg)| {
                        let value = part(&arg.value)?;
                        Some(match &arg.kind {
                            ArgKind::Keyword(name) => text.replace(&format!("{{{name}}}"), &value),
                            _ => text.replacen("{}", &value, 1).replace(&format!("{{{at}}}"), &value),
                        })
                        .filter(|text| text.len() <= MAX_STRING_BYTES)
                    });
                    filled.filter(|text| !text.contains('{'))?
                }
                (separator, "join") => positional(args)
                    .next()?
                    .as_items()?
                    .iter()
                    .map(part)
                    .collect::<Option<Vec<_>>>()?
                    .join(&part(separator)?),
                _ => return None,
            },
            _ => return None,
        };
        Some(text).filter(|text| text.len() <= MAX_STRING_BYTES)
    }

    /// Follows `package.module.Class` as `mock.patch` does. Fails with the last thing found, the name that was not,
    /// and what looking it up gave.
    pub fn resolve_dotted<'t>(
        &self,
        importer: ModuleId,
        path: &'t str,
    ) -> Result<Value<'s>, Box<(Value<'s>, &'t str, Member<'s>)>> {
        let mut names = path.split('.');
        let first = self.value_of(self.import_module(importer, 0, names.next().unwrap_or_default()));
        names.try_fold(first, |owner, name| match (&owner, self.attribute(&owner, name)) {
            (Value::Module(package), _) if let Some(submodule) = self.sources.layout.submodule(*package, name) => {
                // When the package binds the name to something else, which of the two is found depends on the version.
                let is_rebound = matches!(
                    self.attribute_value(&owner, name),
                    Value::Function(_) | Value::Class(_) | Value::Instance(_)
                );
                Ok(if is_rebound { Value::Unknown } else { Value::Module(submodule) })
            }
            (_, found) if found.exists() => Ok(self.attribute_value(&owner, name)),
            (_, found) => Err(Box::new((owner, name, found))),
        })
    }
}
