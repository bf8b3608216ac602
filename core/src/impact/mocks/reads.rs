//! Where the product reads an object, and through which binding.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::project::mentions::Words;
use crate::project::{BindingKind, Condition, FunctionRef, Member, ModuleId, Place, Project, Role, Value};
use crate::python::{ExprKind, Name, Span, StmtKind, dotted};
use crate::report::Side;

#[derive(Debug, Clone)]
pub struct Read<'s> {
    pub module: ModuleId,
    pub span: Span,
    /// The function whose body or default values do the reading.
    pub function: Option<FunctionRef<'s>>,
    /// The dotted path of the binding that is read. It is what a patch must name.
    pub slot: Name,
    /// The value is taken as the module is imported, before any patch is in force.
    pub is_captured: bool,
}

impl Read<'_> {
    /// Equal for the same function on both sides of a change, whichever module it is in.
    pub fn reader(&self) -> Option<(Option<&str>, &str)> {
        self.function.map(|function| (function.owner.map(|class| class.def.name.as_str()), function.def.name.as_str()))
    }
}

/// The reads of each object, found once for all the patches of it.
#[derive(Default)]
pub struct ReadIndex<'s>(FxHashMap<(Side, Name, Name), Rc<[Read<'s>]>>);

impl<'s> ReadIndex<'s> {
    /// `name` is one that the object goes by.
    pub fn reads(&mut self, project: &Project<'s>, object: &Name, name: &str) -> Rc<[Read<'s>]> {
        let key = (project.sources.side, object.clone(), name.into());
        Rc::clone(self.0.entry(key).or_insert_with(|| find_reads(project, object, name).into()))
    }
}

/// The dotted path of the object that a name stands for, wherever it was imported from.
pub fn identity<'s>(project: &Project<'s>, member: Member<'s>) -> Option<Name> {
    match project.value_of(member.clone()) {
        Value::Function(function) | Value::Method { function, .. } => Some(project.function_path(function)),
        Value::Class(typed) => Some(project.class_path(typed.class)),
        Value::Module(module) => Some(project.info(module).name.clone()),
        Value::External(path) => Some(path),
        _ => {
            let symbol = project.definition(member).symbol().filter(|symbol| symbol.env.is_module())?;
            let copied = symbol.primary().value().filter(|value| value.root_name().is_some());
            let origin = copied.and_then(|value| project.definition(project.lookup(&symbol.env, value)).symbol());
            Some(project.symbol_path(&origin.unwrap_or(symbol)))
        }
    }
}

/// The dotted path of a module, the project's or not.
pub fn module_path(project: &Project, owner: &Value) -> Option<Name> {
    match owner {
        Value::Module(module) => Some(project.info(*module).name.clone()),
        Value::External(path) => Some(path.clone()),
        _ => None,
    }
}

fn find_reads<'s>(project: &Project<'s>, object: &str, name: &str) -> Vec<Read<'s>> {
    let mut names = Words::default();
    names.extend([name, object.rsplit('.').next().unwrap_or_default()]);
    let mut reads = Vec::new();
    let modules = project.sources.layout.files().filter(|&module| {
        let source = project.module(module);
        names.iter().any(|name| source.may_mention(name))
            && project.sources.role(module) != Role::Test
            && names.appear_in(source.text())
    });
    for module in modules {
        let (scope, mut words) = (project.scope(module), names.clone());
        let is_it = |member| identity(project, member).is_some_and(|found| found == object);
        // What is imported from a patched module escapes the patch just as the module would.
        let is_part = |member| {
            identity(project, member)
                .is_some_and(|found| found.rsplit_once('.').is_some_and(|(parent, _)| parent == object))
        };
        let mut parts = Words::default();
        for local in scope.names() {
            for binding in scope.history(local) {
                match binding.kind {
                    BindingKind::From(import)
                        if names.contains(import.module.rsplit('.').next().unwrap_or_default())
                            && is_part(project.global(module, local, u32::MAX)) =>
                    {
                        parts.insert(local);
                    }
                    _ if binding.is_import() && !names.appear_in(project.module(module).source(binding.span)) => {}
                    _ if binding.is_import()
                        || binding
                            .value()
                            .and_then(|value| value.last_name())
                            .is_some_and(|last| names.contains(last)) =>
                    {
                        words.extend([local])
                    }
                    _ => {}
                }
            }
        }
        words.extend(parts.iter());
        project.walk(module, Some(&words), &mut |place| {
            let Some(expr) = place.expr.filter(|expr| expr.last_name().is_some_and(|last| words.contains(last))) else {
                return;
            };
            let is_read = place.condition != Condition::TypeChecking && !place.is_target() && !place.is_in_annotation();
            if is_read
                && (expr.as_name().is_some_and(|local| parts.contains(local)) || is_it(project.lookup(place.env, expr)))
            {
                reads.extend(read_at(project, place));
            }
        });
    }
    reads
}

fn read_at<'s>(project: &Project<'s>, place: &Place<'_, 's>) -> Option<Read<'s>> {
    let (module, expr) = (place.env.module, place.expr?);
    let slot = match &expr.kind {
        ExprKind::Attribute { value, name } => dotted(&module_path(project, &project.eval(place.env, value))?, name),
        _ => match project.lookup(place.env, expr) {
            Member::Bound(symbol) if !symbol.env.is_module() => {
                // An import inside a function reads the binding anew on each call.
                let BindingKind::From(import) = symbol.primary().kind else { return None };
                dotted(
                    &module_path(
                        project,
                        &project.value_of(project.import_module(module, import.level, import.module)),
                    )?,
                    &import.alias.name,
                )
            }
            _ => dotted(&project.info(module).name, expr.as_name()?),
        },
    };
    let is_captured = place.runs_on_import();
    let function = match &place.stmt.kind {
        // The reads of an alias are counted, and not the statement that makes it.
        StmtKind::Assign { .. } if is_captured && place.env.is_module() && place.parent_expr().is_none() => {
            return None;
        }
        StmtKind::Function(def)
            if is_captured
                && def
                    .params
                    .iter()
                    .filter_map(|param| param.default.as_ref())
                    .any(|default| default.span.contains(expr.span)) =>
        {
            Some(FunctionRef { module, def, owner: place.env.class() })
        }
        StmtKind::Function(_) | StmtKind::Class(_) if is_captured => return None,
        _ => place.enclosing().filter_map(|outer| outer.env.function()).last(),
    };
    Some(Read { module, span: expr.span, function, slot, is_captured })
}
