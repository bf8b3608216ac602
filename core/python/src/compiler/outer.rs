//! The `global` and `nonlocal` statements that CPython's compiler refuses.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::problem::{Parsed, invalid};
use crate::{Expr, ExprKind, Function, Module, Name, Stmt, StmtKind, visit};

pub fn check(module: &Module) -> Parsed<()> {
    if module.outer_names().is_empty() { Ok(()) } else { scope(module, module.top_level(), None, &[]) }
}

/// `enclosing` has the functions around the scope, without its own.
fn scope(module: &Module, block: &[Stmt], function: Option<&Function>, enclosing: &[&Function]) -> Parsed<()> {
    let mut statements = Vec::new();
    visit::scope_statements(block, &mut |stmt| statements.push(stmt));
    let around = || enclosing.iter().copied().chain(function).collect::<Vec<_>>();
    let (mut uses, mut declared) = (None, FxHashMap::default());
    for stmt in &statements {
        let (keyword, names) = match &stmt.kind {
            StmtKind::Global(names) => ("global", names),
            StmtKind::Nonlocal(names) => ("nonlocal", names),
            StmtKind::Function(inner) => {
                scope(module, module.body(inner), Some(inner), &around())?;
                continue;
            }
            StmtKind::Class(class) => {
                scope(module, &class.body, None, &around())?;
                continue;
            }
            _ => continue,
        };
        let uses = uses.get_or_insert_with(|| Uses::in_scope(&statements));
        for name in names {
            // Names such as `__class__` are bound unseen, and the others that start so are mangled.
            let is_plain = !name.starts_with("__") || (enclosing.is_empty() && !name.ends_with("__"));
            let is_type_parameter = |function: &Function| function.type_params.iter().any(|param| param.name == *name);
            let fault = match keyword {
                _ if function.is_some_and(|function| has_parameter(function, name)) => "is a parameter",
                _ if uses.first.get(name.as_str()).is_some_and(|&at| at < stmt.span.start) => "is used above",
                _ if uses.annotated.contains(name.as_str()) && !std::ptr::eq(block, module.top_level()) => {
                    "is annotated"
                }
                _ if declared.insert(name, keyword).is_some_and(|other| other != keyword) => "is declared otherwise",
                "nonlocal" if function.is_some_and(is_type_parameter) => "is a type parameter",
                "nonlocal" if is_plain && !enclosing.iter().any(|outer| may_bind(module, outer, name)) => {
                    "is bound in no enclosing function"
                }
                _ => continue,
            };
            return invalid(stmt.span, format!("`{name}` {fault}, so it cannot be declared `{keyword}` here"));
        }
    }
    Ok(())
}

/// The names that one scope reads or assigns.
#[derive(Default)]
struct Uses<'s> {
    first: FxHashMap<&'s str, u32>,
    annotated: FxHashSet<&'s str>,
}

impl<'s> Uses<'s> {
    /// Leaves out annotations, which may have scopes of their own.
    fn in_scope(statements: &[&'s Stmt]) -> Self {
        let mut uses = Self::default();
        for stmt in statements {
            match &stmt.kind {
                StmtKind::Function(function) => {
                    uses.name(&function.name, stmt.span.start);
                    function.params.iter().flat_map(|param| &param.default).for_each(|default| uses.expr(default));
                }
                StmtKind::Class(class) => uses.name(&class.name, stmt.span.start),
                StmtKind::TypeAlias { .. } => {}
                StmtKind::Assign { targets, annotation, value } => {
                    targets.iter().chain(value).for_each(|part| uses.expr(part));
                    // A name in parentheses does not count.
                    let is_annotated = annotation.is_some() && targets[0].span.start == stmt.span.start;
                    uses.annotated.extend(targets[0].as_name().filter(|_| is_annotated));
                }
                _ => stmt.for_each_expr(&mut |expr| uses.expr(expr)),
            }
        }
        uses
    }

    fn expr(&mut self, expr: &'s Expr) {
        match &expr.kind {
            ExprKind::Name(name) => self.name(name, expr.span.start),
            ExprKind::Named { name, value } => {
                self.name(name, expr.span.start);
                self.expr(value);
            }
            ExprKind::Lambda { params, .. } => {
                params.iter().flat_map(|param| &param.default).for_each(|default| self.expr(default))
            }
            ExprKind::Comprehension(inner) => {
                self.expr(&inner.clauses[0].iterable);
                self.bound_inside(expr);
            }
            _ => expr.for_each_child(&mut |child| self.expr(child)),
        }
    }

    /// A `:=` in a comprehension binds in the scope around it.
    fn bound_inside(&mut self, expr: &'s Expr) {
        match &expr.kind {
            ExprKind::Lambda { .. } => return,
            ExprKind::Named { name, .. } => self.name(name, expr.span.start),
            _ => {}
        }
        expr.for_each_child(&mut |child| self.bound_inside(child));
    }

    fn name(&mut self, name: &'s str, at: u32) {
        self.first.entry(name).and_modify(|first| *first = at.min(*first)).or_insert(at);
    }
}

fn has_parameter(function: &Function, name: &Name) -> bool {
    function.params.iter().any(|param| param.name == *name)
}

fn may_bind(module: &Module, function: &Function, name: &Name) -> bool {
    let mut found = has_parameter(function, name);
    let is_it = |target: &Expr| target.as_name() == Some(name);
    visit::scope_statements(module.body(function), &mut |stmt| {
        if found {
            return;
        }
        match &stmt.kind {
            StmtKind::Function(inner) => found = inner.name == *name,
            StmtKind::Class(class) => found = class.name == *name,
            StmtKind::TypeAlias { name: alias, .. } => found = alias == name,
            StmtKind::Delete(targets) => {
                targets.iter().for_each(|target| target.for_each_unpacked(&mut |leaf| found |= is_it(leaf)))
            }
            StmtKind::Import(names) | StmtKind::ImportFrom { names, .. } => {
                found =
                    names.iter().any(|item| item.alias.as_ref().unwrap_or(&item.name).split('.').next() == Some(name))
            }
            StmtKind::Try { handlers, .. } => {
                found = handlers.iter().any(|handler| handler.name.as_ref() == Some(name))
            }
            StmtKind::Match { cases, .. } => found = cases.iter().any(|case| case.captures.contains(name)),
            _ => {}
        }
        stmt.for_each_target(&mut |target| found |= is_it(target));
        stmt.for_each_expr(&mut |expr| {
            visit::expressions(expr, &mut |part| {
                found |= matches!(&part.kind, ExprKind::Named { name: bound, .. } if bound == name);
            })
        });
    });
    found
}
