//! Where `await`, `async`, `yield` and `:=` may stand.

use rustc_hash::FxHashSet;

use crate::problem::{Parsed, invalid};
use crate::{Comprehension, ComprehensionKind, Expr, ExprKind, Span, Stmt, StmtKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Module,
    Class,
    Function,
    AsyncFunction,
    /// A type alias's value, a type parameter's bound or default, or the header of a generic definition.
    Type,
}

#[derive(Clone, Copy)]
pub struct Context<'c> {
    pub scope: Scope,
    pub may_await: bool,
    /// Those of the comprehensions between here and the scope.
    pub variables: Option<&'c Variables<'c>>,
    pub in_iterable: bool,
}

pub struct Variables<'c> {
    names: FxHashSet<&'c str>,
    outer: Option<&'c Variables<'c>>,
}

pub fn check_type(expr: &Expr) -> Parsed<()> {
    Context::of(Scope::Type).expr(expr)
}

impl Context<'_> {
    pub fn of(scope: Scope) -> Self {
        Self { scope, may_await: scope == Scope::AsyncFunction, variables: None, in_iterable: false }
    }

    /// The statement's own lines.
    pub fn statement(self, stmt: &Stmt) -> Parsed<()> {
        match &stmt.kind {
            StmtKind::For { is_async: true, .. } | StmtKind::With { is_async: true, .. } if !self.may_await => {
                return invalid(stmt.span, "this statement is outside an async function");
            }
            StmtKind::TypeAlias { value, .. } => return check_type(value),
            StmtKind::Class(class) if !class.type_params.is_empty() => {
                class.args.iter().try_for_each(|arg| check_type(&arg.value))?;
            }
            StmtKind::Function(function) if !function.type_params.is_empty() => {
                let annotations = function.params.iter().flat_map(|param| &param.annotation);
                annotations.chain(&function.returns).try_for_each(check_type)?;
            }
            _ => {}
        }
        let mut result = Ok(());
        stmt.for_each_expr(&mut |expr| self.continue_with(expr, &mut result));
        result
    }

    fn continue_with(self, expr: &Expr, result: &mut Parsed<()>) {
        if result.is_ok() {
            *result = self.expr(expr);
        }
    }

    fn expr(self, expr: &Expr) -> Parsed<()> {
        let fault = match &expr.kind {
            ExprKind::Comprehension(inner) => return self.comprehension(inner, expr.span),
            ExprKind::Lambda { params, body } => {
                params.iter().flat_map(|param| &param.default).try_for_each(|default| self.expr(default))?;
                return Context { in_iterable: self.in_iterable, ..Context::of(Scope::Function) }.expr(body);
            }
            ExprKind::Await(_) if !self.may_await => Some("`await` outside an async function"),
            ExprKind::Yield(_) | ExprKind::YieldFrom(_) => self.fault_of_yield(expr),
            ExprKind::Named { name, .. } => self.fault_of_binding(name),
            _ => None,
        };
        let mut result = fault.map_or(Ok(()), |fault| invalid(expr.span, fault));
        expr.for_each_child(&mut |child| self.continue_with(child, &mut result));
        result
    }

    fn comprehension(self, inner: &Comprehension, span: Span) -> Parsed<()> {
        let may_await = self.may_await || inner.kind == ComprehensionKind::Generator;
        if !may_await && inner.clauses.iter().any(|clause| clause.is_async) {
            return invalid(span, "`async for` outside an async function");
        }
        let mut variables = Variables { names: FxHashSet::default(), outer: self.variables };
        for clause in &inner.clauses {
            clause.target.for_each_unpacked(&mut |leaf| variables.names.extend(leaf.as_name()));
        }
        let inside = Context { may_await, variables: Some(&variables), ..self };
        for (index, clause) in inner.clauses.iter().enumerate() {
            // The first iterable is evaluated outside.
            Context { in_iterable: true, ..if index == 0 { self } else { inside } }.expr(&clause.iterable)?;
            clause.conditions.iter().chain([&clause.target]).try_for_each(|part| inside.expr(part))?;
        }
        inner.key.iter().chain([&inner.element]).try_for_each(|part| inside.expr(part))
    }

    fn fault_of_yield(self, expr: &Expr) -> Option<&'static str> {
        match (self.scope, &expr.kind) {
            (Scope::Module | Scope::Class | Scope::Type, _) => Some("`yield` outside a function"),
            _ if self.variables.is_some() => Some("`yield` inside a comprehension"),
            (Scope::AsyncFunction, ExprKind::YieldFrom(_)) => Some("`yield from` inside an async function"),
            _ => None,
        }
    }

    fn fault_of_binding(self, name: &str) -> Option<&'static str> {
        let mut comprehensions = std::iter::successors(self.variables, |variables| variables.outer);
        match self.scope {
            Scope::Type => Some("`:=` cannot be used in a type"),
            Scope::Class if self.variables.is_some() => Some("`:=` cannot be used in a comprehension in a class body"),
            _ if self.in_iterable => Some("`:=` cannot be used in a comprehension's iterable"),
            _ if comprehensions.any(|variables| variables.names.contains(name)) => {
                Some("`:=` cannot bind a comprehension's own variable")
            }
            _ => None,
        }
    }
}
