//! The parts of a module that keep their identity when they are moved or renamed.

use crate::project::{ClassRef, Env, FunctionRef, ModuleId, Project};
use crate::python::{Name, Span, Stmt, StmtKind, dotted, visit};

#[derive(Debug, Clone, Copy)]
pub enum UnitKind<'s> {
    /// What a module runs, apart from its other units.
    Module,
    Class(ClassRef<'s>),
    Function(FunctionRef<'s>),
    /// The one statement that binds a name in a module or a class.
    Variable(&'s Stmt),
}

#[derive(Debug, Clone)]
pub struct Unit<'s> {
    pub kind: UnitKind<'s>,
    /// The scope that it is defined in.
    pub env: Env<'s>,
    pub name: &'s str,
    pub path: Name,
    pub span: Span,
    pub name_span: Span,
    /// The index of the module or class that holds it, among the units of its side.
    pub parent: Option<usize>,
}

impl<'s> Unit<'s> {
    pub fn module(&self) -> ModuleId {
        self.env.module
    }

    pub fn class(&self) -> Option<ClassRef<'s>> {
        match self.kind {
            UnitKind::Class(class) => Some(class),
            _ => None,
        }
    }

    pub fn text(&self, project: &Project<'s>) -> &'s str {
        project.module(self.module()).source(self.span)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        std::mem::discriminant(&self.kind) == std::mem::discriminant(&other.kind)
    }
}

/// Adds the module's unit and all inside it, each container before its members.
pub fn collect<'s>(project: &Project<'s>, module: ModuleId, units: &mut Vec<Unit<'s>>) {
    let (info, source) = (project.info(module), project.module(module));
    let (env, span) = (Env::of_module(module), Span::new(0, source.text().len()));
    units.push(Unit {
        kind: UnitKind::Module,
        env: env.clone(),
        name: info.short_name(),
        path: info.name.clone(),
        span,
        name_span: Span::default(),
        parent: None,
    });
    members(project, &env, source.top_level(), units);
}

fn members<'s>(project: &Project<'s>, env: &Env<'s>, block: &'s [Stmt], units: &mut Vec<Unit<'s>>) {
    let (parent, module) = (units.len() - 1, env.module);
    let scope = env.scope().unwrap_or_else(|| project.scope(module));
    for outermost in block {
        visit::scope_statements(std::slice::from_ref(outermost), &mut |stmt| {
            let (kind, name, name_span) = match &stmt.kind {
                StmtKind::Function(def) => (
                    UnitKind::Function(FunctionRef { module, def, owner: env.class() }),
                    def.name.as_str(),
                    def.name_span,
                ),
                StmtKind::Class(def) => (UnitKind::Class(ClassRef { module, def }), def.name.as_str(), def.name_span),
                StmtKind::Assign { targets, .. } if std::ptr::eq(stmt, outermost) && targets.len() == 1 => {
                    let Some(name) = targets[0].as_name().filter(|name| scope.history(name).len() == 1) else { return };
                    (UnitKind::Variable(stmt), name, targets[0].span)
                }
                _ => return,
            };
            units.push(Unit {
                kind,
                env: env.clone(),
                name,
                path: dotted(&units[parent].path, name),
                span: stmt.span,
                name_span,
                parent: Some(parent),
            });
            if let UnitKind::Class(class) = kind {
                members(project, &project.class_body(class, env), &class.def.body, units);
            }
        });
    }
}
