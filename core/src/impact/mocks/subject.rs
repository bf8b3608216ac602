//! The object behind a patch, and its reads on the two sides of a change.

use super::Index;
use super::reads::{Read, identity};
use crate::change::Comparison;
use crate::project::{FunctionRef, Member, ModuleId, Project, Role, Value};
use crate::python::{Name, Stmt, StmtKind, dotted, last_name};

/// What a patch replaces.
pub struct Subject {
    pub object: Name,
    /// What the object does no more than call, as a function kept under its old name does.
    pub delegate: Option<Name>,
    names: Vec<Name>,
}

impl Subject {
    pub fn of<'s>(project: &Project<'s>, owner: &Value<'s>, name: &str) -> Option<Self> {
        let member = match project.attribute(owner, name) {
            member if member.exists() => member,
            _ => Member::External(dotted("builtins", name)),
        };
        let delegate = match project.value_of(member.clone()) {
            Value::Function(function) => delegate(project, function),
            _ => None,
        };
        let object = identity(project, member)?;
        let mut names: Vec<Name> = vec![name.into(), last_name(&object).into()];
        names.extend(delegate.iter().map(|path| last_name(path).into()));
        names.sort_unstable();
        names.dedup();
        Some(Self { object, delegate, names })
    }

    /// These include the reads of other things that go by the same name.
    pub fn reads<'s>(
        &self,
        project: &Project<'s>,
        index: &Index<'s>,
        modules: impl Iterator<Item = ModuleId>,
    ) -> Vec<Read<'s>> {
        modules.flat_map(|module| self.names.iter().flat_map(move |name| index.reads(project, module, name))).collect()
    }

    pub fn reads_anywhere<'s>(&self, project: &Project<'s>, index: &Index<'s>) -> Vec<Read<'s>> {
        let reads = |name| index.mentioning(project, Name::as_str(name)).into_iter().map(move |module| (module, name));
        self.names.iter().flat_map(reads).flat_map(|(module, name)| index.reads(project, module, name)).collect()
    }
}

fn delegate<'s>(project: &Project<'s>, function: FunctionRef<'s>) -> Option<Name> {
    let [preamble @ .., Stmt { kind: StmtKind::Return(Some(result)), .. }] =
        project.module(function.module).body(function.def)
    else {
        return None;
    };
    let is_aside = |stmt: &Stmt| match &stmt.kind {
        StmtKind::Expr(expr) => expr.as_str().is_some() || expr.without_call().last_name() == Some("warn"),
        kind => matches!(kind, StmtKind::Import(_) | StmtKind::ImportFrom { .. }),
    };
    let (callee, _) = result.as_call().filter(|_| preamble.iter().all(is_aside))?;
    match project.eval(&project.results(function).0, callee) {
        Value::Function(callee) => Some(project.function_path(callee)),
        _ => None,
    }
}

/// The modules outside the tests that the change touched, on one of its sides.
pub fn edited<'c, 's>(comparison: &'c Comparison<'s>, side: &'c Project<'s>) -> impl Iterator<Item = ModuleId> + 'c {
    let is_before = std::ptr::eq(side, &comparison.before);
    let modules = comparison.edits().iter().filter_map(move |edit| if is_before { edit.before } else { edit.after });
    modules.filter(|&module| side.sources.role(module) != Role::Test)
}

pub fn is_same_reader<'s>(comparison: &Comparison<'s>, old: &Read<'s>, new: &Read<'s>) -> bool {
    match (old.function, new.function) {
        (Some(old), Some(new)) => old.def.name == new.def.name && comparison.earlier_function(new) == Some(old),
        (None, None) => comparison.earlier_module(new.module) == Some(old.module),
        _ => false,
    }
}
