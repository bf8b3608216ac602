//! Names as terms: a variable, what a global resolves to, or a constant's value.

use super::{Builder, Kind, Term};
use crate::project::{Member, Project, Role, Symbol, Value, mentions};
use crate::python::{Expr, ExprKind, Name, Span, dotted, visit};

/// A larger constant is compared where it is defined, and not at each use.
const MAX_CONSTANT_PARTS: usize = 40;
/// Spares a walk through a table. It is far above the parts' limit, so that layout decides nothing.
const MAX_CONSTANT_BYTES: usize = 8000;
const MAX_CONSTANT_CHAIN: u32 = 4;

impl<'s> Builder<'_, 's> {
    /// A name that is being bound.
    pub(super) fn variable(&self, name: &str, span: Span) -> Term {
        match self.variables.label(name) {
            Some(label) => Term::leaf(Kind::Local, label, self.origin(span)),
            None => Term::leaf(Kind::Global, self.global_label(name), self.origin(span)),
        }
    }

    /// These mean something else in another module, although they resolve to nothing.
    fn global_label(&self, name: &str) -> Name {
        let info = self.project.info(self.module());
        let is_declared = || self.project.module(self.module()).outer_names().iter().any(|outer| outer == name);
        match name {
            _ if !self.lens.resolves() => name.into(),
            "__file__" => dotted(info.path.rsplit_once('/').map_or("", |(folder, _)| folder), name),
            _ if self.env.function().is_some() && is_declared() => self.lens.path(dotted(&info.name, name)),
            _ => name.into(),
        }
    }

    /// What is assigned to or deleted. A constant's value never stands in for it.
    pub(super) fn target(&mut self, expr: &'s Expr) -> Term {
        let origin = self.origin(expr.span);
        match &expr.kind {
            ExprKind::Name(name) => self.variable(name, expr.span),
            ExprKind::Attribute { value, name } => {
                Term::new(Kind::Attribute, self.lens.member(name), vec![self.expr(value)], origin)
            }
            ExprKind::Tuple(items) | ExprKind::List(items) => {
                Term::new(Kind::Collection, "tuple", items.iter().map(|item| self.target(item)).collect(), origin)
            }
            _ => self.expr(expr),
        }
    }

    pub(super) fn reference(&mut self, expr: &'s Expr) -> Term {
        if let Some(term) = self.lens.resolves().then(|| self.resolved(expr)).flatten() {
            return term;
        }
        match &expr.kind {
            ExprKind::Attribute { value, name } => {
                Term::new(Kind::Attribute, self.lens.member(name), vec![self.expr(value)], self.origin(expr.span))
            }
            _ => self.variable(expr.as_name().unwrap_or_default(), expr.span),
        }
    }

    fn resolved(&mut self, expr: &'s Expr) -> Option<Term> {
        let (project, origin) = (self.project, self.origin(expr.span));
        let is_local = self.variables.label(expr.root_name()?).is_some();
        let member = match expr.as_attribute() {
            None if is_local => return None,
            None => project.lookup(&self.env, expr),
            Some((_, name)) if is_local && !is_upper_case(name) => return None,
            Some((owner, name)) => match project.eval(&self.env, owner) {
                owner @ (Value::Module(_) | Value::External(_)) if !is_local => project.attribute(&owner, name),
                owner @ (Value::Class(_) | Value::Instance(_)) => {
                    return self.substituted(&project.attribute(&owner, name).symbol()?, expr.span);
                }
                _ => return None,
            },
        };
        let path = match sole_definition(project, member) {
            Member::Bound(symbol) => match self.substituted(&symbol, expr.span) {
                Some(value) => return Some(value),
                None if symbol.env.is_module() => self.lens.path(project.symbol_path(&symbol)),
                None => return None,
            },
            Member::Module(module) => self.lens.path(project.info(module).name.clone()),
            Member::External(path) if path.starts_with("types.ModuleType.") => return None,
            Member::External(path) => path,
            // What an import names is all that is known of a module that we cannot see into.
            Member::Missing | Member::Unknown(_) => {
                let symbol = project.lookup(&self.env, expr).symbol()?;
                let crate::project::BindingKind::From(import) = symbol.primary().kind else { return None };
                dotted(&project.absolute_name(symbol.module(), import.level, import.module), &import.alias.name)
            }
        };
        Some(Term::leaf(Kind::Global, path, origin))
    }

    /// A constant's value, placed where the constant is used.
    fn substituted(&mut self, symbol: &Symbol<'s>, span: Span) -> Option<Term> {
        let value = constant_value(self.project, symbol)
            .filter(|_| self.lens.substitutes(&self.project.symbol_path(symbol)))?;
        let mut term = Builder::new(self.project, self.lens, symbol.env.clone()).expr(value);
        let origin = self.origin(span);
        term.rewrite(&mut |part| part.origin = origin);
        self.constants.push(symbol.clone());
        Some(term)
    }
}

/// Follows imports for as long as each name has one binding.
fn sole_definition<'s>(project: &Project<'s>, member: Member<'s>) -> Member<'s> {
    match &member {
        Member::Bound(symbol)
            if symbol.bindings.len() > 1
                && !symbol
                    .bindings
                    .iter()
                    .all(|binding| matches!(binding.kind, crate::project::BindingKind::Import(_))) =>
        {
            member
        }
        _ => project.definition(member),
    }
}

fn is_upper_case(name: &str) -> bool {
    !name.chars().any(char::is_lowercase)
}

/// The value of a name that is bound once, to something that cannot change: literals, and tuples and sums of them.
pub fn constant_value<'s>(project: &Project<'s>, symbol: &Symbol<'s>) -> Option<&'s Expr> {
    value_within(project, symbol, MAX_CONSTANT_CHAIN)
}

/// Whether a subclass, or any code but a test, gives a constant another value. It searches the whole project.
pub fn is_set_elsewhere<'s>(project: &Project<'s>, symbol: &Symbol<'s>) -> bool {
    let is_written = |module| {
        let text = project.module(module).text();
        project.sources.role(module) != Role::Test
            && mentions::occurrences(text, symbol.name).any(|at| {
                let rest = text[at + symbol.name.len()..].trim_start_matches([' ', '+', '-', '*', '/', '|', '&']);
                text[..at].ends_with('.') && rest.starts_with('=') && !rest.starts_with("==")
            })
    };
    project.mentioning(symbol.name).any(is_written)
        || symbol.env.class().is_some_and(|class| !project.subclasses_defining(class, symbol.name).is_empty())
}

fn value_within<'s>(project: &Project<'s>, symbol: &Symbol<'s>, steps: u32) -> Option<&'s Expr> {
    let history = match symbol.env.class() {
        Some(class) if project.class(class).is_enum() || project.class(class).style.fields.is_some() => return None,
        Some(class) => project.class(class).scope.history(symbol.name).len(),
        None if symbol.env.is_module() => project.scope(symbol.module()).history(symbol.name).len(),
        None => return None,
    };
    let [binding] = symbol.bindings.as_slice() else { return None };
    let value = binding
        .value()
        .filter(|value| history == 1 && binding.method.is_none() && value.span.range().len() <= MAX_CONSTANT_BYTES)?;
    let mut is_fixed = !project.module(symbol.module()).outer_names().iter().any(|name| name == symbol.name);
    let (mut skipped, mut parts) = (Span::default(), 0);
    visit::expressions(value, &mut |_| parts += 1);
    is_fixed &= parts <= MAX_CONSTANT_PARTS;
    visit::expressions(value, &mut |part| match &part.kind {
        _ if !is_fixed || skipped.contains(part.span) => {}
        ExprKind::Literal(_) | ExprKind::Tuple(_) | ExprKind::Unary { .. } | ExprKind::Binary { .. } => {}
        ExprKind::Name(_) | ExprKind::Attribute { .. } if steps > 0 => {
            skipped = part.span;
            is_fixed = project
                .definition(project.lookup(&symbol.env, part))
                .symbol()
                .is_some_and(|inner| value_within(project, &inner, steps - 1).is_some());
        }
        _ => is_fixed = false,
    });
    is_fixed.then_some(value)
}
