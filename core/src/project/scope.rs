//! The names that a module, a class or a function binds, and how.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::python::{Alias, Class, Expr, ExprKind, Function, Op, Param, Span, Stmt, StmtKind, visit};

#[derive(Debug, Clone, Copy)]
pub struct Binding<'s> {
    pub kind: BindingKind<'s>,
    /// Where the name is written.
    pub span: Span,
    /// The statement that binds it. The name has its value from the end of this on.
    pub statement: Span,
    pub condition: Condition,
    /// For an attribute that is assigned through `self`, the method that does so.
    pub method: Option<&'s Function>,
    /// For the one variable of a loop, what it runs over.
    pub iterable: Option<&'s Expr>,
}

#[derive(Debug, Clone, Copy)]
pub enum BindingKind<'s> {
    Function(&'s Function),
    Class(&'s Class),
    /// The value is unknown after unpacking or `+=`.
    Variable {
        annotation: Option<&'s Expr>,
        value: Option<&'s Expr>,
    },
    /// `name: annotation` with no value.
    Declaration(&'s Expr),
    Import(&'s Alias),
    From(FromImport<'s>),
    Parameter(&'s Param),
    /// `with manager as name`.
    Entered(&'s Expr),
    /// The variable of a loop, a handler, a pattern or `:=`.
    Temporary,
    Deleted,
}

#[derive(Debug, Clone, Copy)]
pub struct FromImport<'s> {
    pub level: u32,
    pub module: &'s str,
    pub alias: &'s Alias,
}

/// When a statement runs, from always to never.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    Always,
    Sometimes,
    /// Under `if __name__ == "__main__"`.
    Main,
    TypeChecking,
}

pub type Bindings<'s> = SmallVec<[Binding<'s>; 1]>;

#[derive(Debug, Default)]
pub struct Scope<'s> {
    /// Every binding of each name, in source order.
    names: IndexMap<&'s str, Bindings<'s>, FxBuildHasher>,
    /// Bindings of the kind `From`.
    pub stars: Vec<Binding<'s>>,
    /// Declared `global` or `nonlocal`.
    pub outer_names: Vec<&'s str>,
}

impl<'s> Scope<'s> {
    pub fn of_block(block: &'s [Stmt]) -> Self {
        let mut scope = Self::default();
        scope.add_block(block, Condition::Always);
        scope
    }

    pub fn of_function(params: &'s [Param], body: &'s [Stmt]) -> Self {
        let mut scope = Self::default();
        for param in params {
            scope.bind(
                &param.name,
                Binding::new(BindingKind::Parameter(param), param.span, param.span, Condition::Always),
            );
        }
        scope.add_block(body, Condition::Always);
        scope
    }

    pub fn bind(&mut self, name: &'s str, binding: Binding<'s>) {
        self.names.entry(name).or_default().push(binding);
    }

    pub fn names(&self) -> impl Iterator<Item = &'s str> {
        self.names.keys().copied()
    }

    /// The name as the source holds it, and all its bindings.
    pub fn get(&self, name: &str) -> Option<(&'s str, &[Binding<'s>])> {
        self.names.get_key_value(name).map(|(&name, bindings)| (name, bindings.as_slice()))
    }

    pub fn history(&self, name: &str) -> &[Binding<'s>] {
        self.get(name).map_or(&[], |(_, bindings)| bindings)
    }

    /// The bindings that may be in force once the block has run up to `offset`.
    pub fn live(&self, name: &str, offset: u32) -> Bindings<'s> {
        live(self.history(name), offset)
    }

    fn add_block(&mut self, block: &'s [Stmt], condition: Condition) {
        for stmt in block {
            self.add_statement(stmt, condition);
            match &stmt.kind {
                StmtKind::Class(_) => {}
                _ => for_each_conditional_block(stmt, &mut |inner, when| self.add_block(inner, condition.max(when))),
            }
        }
    }

    fn add_statement(&mut self, stmt: &'s Stmt, condition: Condition) {
        let binding = |kind, span| Binding::new(kind, span, stmt.span, condition);
        // What a header binds has its value inside the block already.
        let early = |kind, span| Binding::new(kind, span, span, condition.max(Condition::Sometimes));
        let unknown = BindingKind::Variable { annotation: None, value: None };
        match &stmt.kind {
            StmtKind::Function(function) => {
                self.bind(&function.name, binding(BindingKind::Function(function), function.name_span))
            }
            StmtKind::Class(class) => self.bind(&class.name, binding(BindingKind::Class(class), class.name_span)),
            StmtKind::Assign { targets, annotation, value } => {
                let whole = match (annotation.as_deref(), value) {
                    (Some(annotation), None) => BindingKind::Declaration(annotation),
                    (annotation, value) => BindingKind::Variable { annotation, value: value.as_ref() },
                };
                for target in targets {
                    self.bind_target(target, |span| binding(if span == target.span { whole } else { unknown }, span));
                }
            }
            StmtKind::AugAssign { target, .. } => self.bind_target(target, |span| Binding {
                condition: condition.max(Condition::Sometimes),
                ..binding(unknown, span)
            }),
            StmtKind::TypeAlias { name, .. } => self.bind(name, binding(unknown, stmt.span)),
            StmtKind::Delete(targets) => {
                targets.iter().for_each(|target| self.bind_target(target, |span| binding(BindingKind::Deleted, span)))
            }
            StmtKind::For { target, iterable, .. } => {
                self.bind_target(target, |span| early(BindingKind::Temporary, span).looping(target, iterable))
            }
            StmtKind::With { items, .. } => {
                for (item, target) in items.iter().filter_map(|item| Some((item, item.target.as_ref()?))) {
                    let kind = if target.as_name().is_some() {
                        BindingKind::Entered(&item.manager)
                    } else {
                        BindingKind::Temporary
                    };
                    self.bind_target(target, |span| early(kind, span));
                }
            }
            StmtKind::Try { handlers, .. } => {
                for (handler, name) in handlers.iter().filter_map(|handler| Some((handler, handler.name.as_ref()?))) {
                    self.bind(name, early(BindingKind::Temporary, handler.span));
                }
            }
            StmtKind::Match { cases, .. } => {
                for case in cases {
                    case.captures.iter().for_each(|name| self.bind(name, early(BindingKind::Temporary, case.span)));
                }
            }
            StmtKind::Import(aliases) => aliases
                .iter()
                .for_each(|alias| self.bind(alias.bound_name(), binding(BindingKind::Import(alias), alias.span))),
            StmtKind::ImportFrom { level, module, names } => {
                for alias in names {
                    let binding = binding(BindingKind::From(FromImport { level: *level, module, alias }), alias.span);
                    if alias.name == "*" { self.stars.push(binding) } else { self.bind(alias.bound_name(), binding) }
                }
            }
            StmtKind::Global(names) | StmtKind::Nonlocal(names) => {
                self.outer_names.extend(names.iter().map(|name| name.as_str()))
            }
            _ => {}
        }
        stmt.for_each_expr(&mut |expr| {
            visit::expressions(expr, &mut |inner| {
                if let ExprKind::Named { name, .. } = &inner.kind {
                    self.bind(name, early(BindingKind::Temporary, inner.span));
                }
            });
        });
    }

    pub fn bind_target(&mut self, target: &'s Expr, binding: impl Fn(Span) -> Binding<'s>) {
        target.for_each_unpacked(&mut |leaf| {
            if let Some(name) = leaf.as_name() {
                self.bind(name, binding(leaf.span));
            }
        });
    }
}

impl<'s> Binding<'s> {
    pub fn new(kind: BindingKind<'s>, span: Span, statement: Span, condition: Condition) -> Self {
        Self { kind, span, statement, condition, method: None, iterable: None }
    }

    /// As a variable of the loop `for target in iterable`.
    pub fn looping(self, target: &Expr, iterable: &'s Expr) -> Self {
        Self { iterable: (target.span == self.span).then_some(iterable), ..self }
    }

    /// The variable of a lambda or a comprehension.
    pub fn temporary(span: Span) -> Self {
        Self::new(BindingKind::Temporary, span, span, Condition::Always)
    }

    pub fn is_import(&self) -> bool {
        matches!(self.kind, BindingKind::Import(_) | BindingKind::From(_))
    }

    /// A `def` or a `class` statement.
    pub fn is_definition(&self) -> bool {
        matches!(self.kind, BindingKind::Function(_) | BindingKind::Class(_))
    }

    /// Whether importing the module can give the name this value.
    pub fn runs_on_import(&self) -> bool {
        self.condition <= Condition::Sometimes
    }

    pub fn value(&self) -> Option<&'s Expr> {
        match self.kind {
            BindingKind::Variable { value, .. } => value,
            _ => None,
        }
    }

    pub fn annotation(&self) -> Option<&'s Expr> {
        match self.kind {
            BindingKind::Variable { annotation, .. } => annotation,
            BindingKind::Declaration(annotation) => Some(annotation),
            BindingKind::Parameter(param) => param.annotation.as_ref(),
            _ => None,
        }
    }

    pub fn function(&self) -> Option<&'s Function> {
        match self.kind {
            BindingKind::Function(function) => Some(function),
            _ => None,
        }
    }
}

/// Those of one name's bindings that may be in force at `offset`.
pub(super) fn live<'s>(history: &[Binding<'s>], offset: u32) -> Bindings<'s> {
    let mut live = Bindings::new();
    for &binding in history.iter().filter(|binding| binding.statement.end <= offset) {
        match binding.kind {
            BindingKind::Declaration(_) if !live.is_empty() => {}
            BindingKind::Deleted if binding.condition != Condition::Always => {}
            BindingKind::Deleted => live.clear(),
            _ if binding.condition == Condition::Always => live = SmallVec::from_buf([binding]),
            _ => {
                live.retain(|earlier| !matches!(earlier.kind, BindingKind::Declaration(_)));
                live.push(binding);
            }
        }
    }
    live
}

/// Each block directly inside a statement, with when it runs.
pub fn for_each_conditional_block<'s>(stmt: &'s Stmt, visit: &mut dyn FnMut(&'s [Stmt], Condition)) {
    match &stmt.kind {
        StmtKind::If { branches, orelse } => {
            let mut rest = Condition::Sometimes;
            for branch in branches {
                visit(&branch.body, rest.max(condition_of(&branch.test)));
                if matches!(&branch.test.kind, ExprKind::Unary { op: Op::Not, operand } if condition_of(operand) == Condition::TypeChecking)
                {
                    rest = Condition::TypeChecking;
                }
            }
            visit(orelse, rest);
        }
        StmtKind::With { .. } | StmtKind::Class(_) => stmt.for_each_block(&mut |inner| visit(inner, Condition::Always)),
        _ => stmt.for_each_block(&mut |inner| visit(inner, Condition::Sometimes)),
    }
}

fn condition_of(test: &Expr) -> Condition {
    match &test.kind {
        _ if matches!(test.last_name(), Some("TYPE_CHECKING" | "MYPY")) || test.as_bool() == Some(false) => {
            Condition::TypeChecking
        }
        ExprKind::Logical { op: Op::And, operands } => {
            operands.iter().map(condition_of).max().unwrap_or(Condition::Sometimes)
        }
        ExprKind::Compare { first, rest } if matches!(rest[..], [(Op::Eq, _)]) => {
            let sides = [&**first, &rest[0].1];
            let is_main = sides.iter().any(|side| side.as_name() == Some("__name__"))
                && sides.iter().any(|side| side.as_str() == Some("__main__"));
            if is_main { Condition::Main } else { Condition::Sometimes }
        }
        _ => Condition::Sometimes,
    }
}
