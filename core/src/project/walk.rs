//! Visits a module's code with the scopes in sight, and with what surrounds each place.

use super::mentions::Words;
use super::{Binding, BindingKind, Condition, Env, FunctionRef, ModuleId, Project, Scope, for_each_conditional_block};
use crate::python::{Expr, ExprKind, Span, Stmt, StmtKind};

/// A statement or an expression, and the chain of those that hold it.
#[derive(Clone, Copy)]
pub struct Place<'p, 's> {
    pub env: &'p Env<'s>,
    pub stmt: &'s Stmt,
    /// `None` for the statement itself.
    pub expr: Option<&'s Expr>,
    pub condition: Condition,
    pub outer: Option<&'p Place<'p, 's>>,
}

impl<'p, 's> Place<'p, 's> {
    pub fn span(&self) -> Span {
        self.expr.map_or(self.stmt.span, |expr| expr.span)
    }

    /// The places that hold this one, innermost first.
    pub fn enclosing(&self) -> impl Iterator<Item = &'p Place<'p, 's>> + use<'p, 's> {
        std::iter::successors(self.outer, |place| place.outer)
    }

    pub fn parent_expr(&self) -> Option<&'s Expr> {
        self.expr.and(self.outer?.expr)
    }

    /// Whether the statement assigns to this very expression.
    pub fn is_target(&self) -> bool {
        let mut is_target = false;
        self.stmt.for_each_target(&mut |target| is_target |= self.expr.is_some_and(|expr| std::ptr::eq(expr, target)));
        is_target
    }

    /// The annotation that this is, or is in.
    pub fn is_in_annotation(&self) -> bool {
        let holds = |annotation: &Expr| annotation.span.contains(self.span());
        match &self.stmt.kind {
            StmtKind::Assign { annotation, .. } => annotation.as_deref().is_some_and(holds),
            StmtKind::Function(def) => {
                def.params.iter().filter_map(|param| param.annotation.as_ref()).chain(&def.returns).any(holds)
            }
            StmtKind::TypeAlias { .. } => true,
            _ => false,
        }
    }

    /// Whether it runs as its module is imported, rather than when something is called.
    pub fn runs_on_import(&self) -> bool {
        self.env.function().is_none()
            && !self.enclosing().any(|outer| matches!(outer.expr, Some(Expr { kind: ExprKind::Lambda { .. }, .. })))
    }
}

pub type Visit<'v, 's> = dyn FnMut(&Place<'_, 's>) + 'v;

struct Walker<'w, 's> {
    project: &'w Project<'s>,
    visit: &'w mut Visit<'w, 's>,
    enters_functions: bool,
}

impl<'s> Project<'s> {
    /// With a `focus`, functions that mention none of its words are skipped, and so never parsed. A class that is
    /// named by one is visited whole.
    pub fn walk(&self, module: ModuleId, focus: Option<&Words>, visit: &mut Visit<'_, 's>) {
        let mut walker = Walker { project: self, visit, enters_functions: true };
        walker.block(self.module(module).top_level(), &Env::of_module(module), Condition::Always, None, focus);
    }

    /// Everything but the bodies of functions.
    pub fn walk_declarations(&self, module: ModuleId, visit: &mut Visit<'_, 's>) {
        let mut walker = Walker { project: self, visit, enters_functions: false };
        walker.block(self.module(module).top_level(), &Env::of_module(module), Condition::Always, None, None);
    }

    pub fn walk_function(&self, function: FunctionRef<'s>, visit: &mut Visit<'_, 's>) {
        let env = self.function_env(&self.env_at(function.module, function.def.span), function.def);
        Walker { project: self, visit, enters_functions: true }.block(
            self.module(function.module).body(function.def),
            &env,
            Condition::Always,
            None,
            None,
        );
    }
}

impl<'s> Walker<'_, 's> {
    fn block(
        &mut self,
        block: &'s [Stmt],
        env: &Env<'s>,
        condition: Condition,
        outer: Option<&Place<'_, 's>>,
        focus: Option<&Words>,
    ) {
        let source = self.project.module(env.module);
        for stmt in block.split_inclusive(always_leaves).next().unwrap_or_default() {
            let is_definition = matches!(stmt.kind, StmtKind::Function(_) | StmtKind::Class(_));
            if is_definition && focus.is_some_and(|words| !words.appear_in(source.source(stmt.span))) {
                continue;
            }
            let place = Place { env, stmt, expr: None, condition, outer };
            (self.visit)(&place);
            stmt.for_each_expr(&mut |expr| self.expr(expr, env, &place));
            let inner_env = || self.project.env_inside(env, stmt);
            match &stmt.kind {
                StmtKind::Function(_) if !self.enters_functions => {}
                StmtKind::Function(def) => self.block(source.body(def), &inner_env(), condition, Some(&place), None),
                StmtKind::Class(def) => self.block(
                    &def.body,
                    &inner_env(),
                    condition,
                    Some(&place),
                    focus.filter(|words| !words.contains(&def.name)),
                ),
                _ => for_each_conditional_block(stmt, &mut |inner, when| {
                    self.block(inner, env, condition.max(when), Some(&place), focus)
                }),
            }
        }
    }

    fn expr(&mut self, expr: &'s Expr, env: &Env<'s>, outer: &Place<'_, 's>) {
        if matches!(expr.kind, ExprKind::Literal(_)) {
            return;
        }
        let place = Place { env, expr: Some(expr), outer: Some(outer), ..*outer };
        (self.visit)(&place);
        let temporary = |span| Binding::new(BindingKind::Temporary, span, span, Condition::Always);
        let mut scope = Scope::default();
        match &expr.kind {
            ExprKind::Lambda { params, body } => {
                params.iter().for_each(|param| scope.bind(&param.name, temporary(param.span)));
                params
                    .iter()
                    .filter_map(|param| param.default.as_ref())
                    .for_each(|default| self.expr(default, env, &place));
                self.expr(body, &env.inline(scope), &place);
            }
            ExprKind::Comprehension(comprehension) => {
                for clause in &comprehension.clauses {
                    scope.bind_target(&clause.target, |span| temporary(span).looping(&clause.target, &clause.iterable));
                }
                let inner = env.inline(scope);
                // The first iterable is evaluated outside.
                let is_outside = |child: &Expr| std::ptr::eq(child, &comprehension.clauses[0].iterable);
                expr.for_each_child(&mut |child| {
                    self.expr(child, if is_outside(child) { env } else { &inner }, &place)
                });
            }
            _ => expr.for_each_child(&mut |child| self.expr(child, env, &place)),
        }
    }
}

/// What follows such a statement never runs.
fn always_leaves(stmt: &Stmt) -> bool {
    match &stmt.kind {
        StmtKind::If { branches, .. } => {
            branches[0].test.as_bool() == Some(true) && branches[0].body.iter().any(always_leaves)
        }
        kind => matches!(kind, StmtKind::Return(_) | StmtKind::Raise { .. } | StmtKind::Break | StmtKind::Continue),
    }
}
