//! Where the product reads an object, and through which binding.
//!
//! A *slot* is the dotted path of one binding, such as `shop.checkout.charge`. It is what a patch replaces.

use crate::project::mentions::Words;
use crate::project::{BindingKind, Condition, Env, FunctionRef, Member, ModuleId, Place, Project, Value};
use crate::python::{Expr, ExprKind, Name, Span, StmtKind, dotted, last_name};

#[derive(Debug, Clone)]
pub struct Read<'s> {
    pub module: ModuleId,
    pub span: Span,
    /// The function that uses the value.
    pub function: Option<FunctionRef<'s>>,
    /// The dotted path of the object, wherever it was imported from.
    pub object: Name,
    pub slot: Name,
    /// The slot of `gateway` in `gateway.charge`. To patch that also keeps the real one from running.
    pub owner_slot: Option<Name>,
    pub route: Route,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Route {
    /// Looked up in a module on each use.
    Global,
    /// Looked up on a class or an instance on each use.
    Member,
    /// Copied on import to the variable that `slot` names.
    Copied,
    /// Used on import to make the value of the variable that `slot` names.
    Kept,
    /// Used on import for a default or a decorator of the function.
    Declared,
}

impl Read<'_> {
    pub fn goes_through(&self, slot: &str) -> bool {
        self.slot == slot || (!self.is_captured() && self.object == slot && slot.starts_with("builtins."))
    }

    pub fn is_captured(&self) -> bool {
        !matches!(self.route, Route::Global | Route::Member)
    }
}

/// The dotted path of the object that a name stands for.
pub fn identity<'s>(project: &Project<'s>, member: Member<'s>) -> Option<Name> {
    match project.value_of(member.clone()) {
        Value::Function(function) => Some(project.function_path(function)),
        Value::Class(typed) => Some(project.class_path(typed.class)),
        Value::Module(module) => Some(project.info(module).name.clone()),
        Value::External(path) => Some(path),
        _ => {
            let is_shared = |env: &Env| env.is_module() || env.class().is_some();
            let symbol = project.definition(member).symbol().filter(|symbol| is_shared(&symbol.env))?;
            Some(project.symbol_path(&symbol))
        }
    }
}

/// A member's slot is on the class that defines it, whichever subclass or instance it is reached through.
pub fn slot_of<'s>(project: &Project<'s>, owner: &Value<'s>, name: &str) -> Option<Name> {
    match owner {
        Value::Module(module) => Some(dotted(&project.info(*module).name, name)),
        Value::External(path) => Some(dotted(path, name)),
        _ => Some(project.symbol_path(&project.attribute(owner, name).symbol()?)),
    }
}

/// The slot that a name or an attribute is read from.
pub fn slot_at<'s>(project: &Project<'s>, env: &Env<'s>, expr: &'s Expr) -> Option<Name> {
    if let ExprKind::Attribute { value, name } = &expr.kind {
        return slot_of(project, &project.eval(env, value), name);
    }
    let name = expr.as_name()?;
    match project.lookup(env, expr) {
        Member::Bound(symbol) if !symbol.env.is_module() => {
            // An import inside a function reads its source's binding anew on each call.
            let BindingKind::From(import) = symbol.primary().kind else { return None };
            let source = project.value_of(project.import_module(env.module, import.level, import.module));
            slot_of(project, &source, &import.alias.name)
        }
        _ => Some(dotted(&project.info(env.module).name, name)),
    }
}

/// A module's reads of whatever is called `name`, and of what it imports from a module of that name.
pub fn find<'s>(project: &Project<'s>, module: ModuleId, name: &str) -> Vec<Read<'s>> {
    let words = spellings(project, module, name);
    let mut reads = Vec::new();
    for_each_use(project, module, &words, &mut |place, expr| {
        let Some(read) = read_at(project, place, expr) else { return };
        if place.runs_on_import() { reads.extend(captured(project, place, &read)) } else { reads.push(read) }
    });
    reads
}

fn spellings(project: &Project, module: ModuleId, name: &str) -> Words {
    let mut words = Words::default();
    words.insert(name);
    for stmt in project.module(module).imports() {
        let (source, aliases) = match &stmt.kind {
            StmtKind::Import(aliases) => ("", aliases),
            StmtKind::ImportFrom { module, names, .. } => (module.as_str(), names),
            _ => continue,
        };
        let related = aliases.iter().filter(|alias| last_name(source) == name || last_name(&alias.name) == name);
        words.extend(related.map(|alias| alias.bound_name()).filter(|&bound| bound != "*"));
    }
    words
}

fn for_each_use<'s>(
    project: &Project<'s>,
    module: ModuleId,
    words: &Words,
    visit: &mut dyn FnMut(&Place<'_, 's>, &'s Expr),
) {
    project.walk(module, Some(words), &mut |place| {
        if let Some(expr) = place.expr.filter(|expr| expr.last_name().is_some_and(|last| words.contains(last)))
            && place.condition <= Condition::Sometimes
            && !place.is_target()
            && !place.is_in_annotation()
        {
            visit(place, expr);
        }
    });
}

fn outermost_function<'s>(place: &Place<'_, 's>) -> Option<FunctionRef<'s>> {
    place.enclosing().filter_map(|outer| outer.env.function()).last()
}

fn read_at<'s>(project: &Project<'s>, place: &Place<'_, 's>, expr: &'s Expr) -> Option<Read<'s>> {
    let (env, owner) = (place.env, expr.as_attribute().map(|(owner, _)| owner));
    let is_member = |owner| !matches!(project.eval(env, owner), Value::Module(_) | Value::External(_));
    Some(Read {
        module: env.module,
        span: expr.span,
        function: outermost_function(place),
        slot: slot_at(project, env, expr)?,
        object: identity(project, project.lookup(env, expr))?,
        owner_slot: owner.and_then(|owner| slot_at(project, env, owner)),
        route: if owner.is_some_and(is_member) { Route::Member } else { Route::Global },
    })
}

/// A read on import comes before any patch. It counts for each function that uses what it leaves behind.
fn captured<'s>(project: &Project<'s>, place: &Place<'_, 's>, read: &Read<'s>) -> Vec<Read<'s>> {
    let (module, base) = (read.module, Read { owner_slot: None, ..read.clone() });
    let (holder, value) = match &place.stmt.kind {
        StmtKind::Function(def) => {
            let function = FunctionRef { module, def, owner: place.env.class() };
            let param =
                def.params.iter().find(|param| param.default.as_ref().is_some_and(|d| d.span.contains(read.span)));
            let slot = dotted(&project.function_path(function), param.map_or("", |param| param.name.as_str()));
            return vec![Read { function: Some(function), slot, route: Route::Declared, ..base }];
        }
        StmtKind::Assign { targets, value: Some(value), .. } => (targets.first().and_then(Expr::as_name), value),
        _ => return Vec::new(),
    };
    let Some(holder) = holder else { return Vec::new() };
    let slot = dotted(&project.path_of(module, place.stmt.span), holder);
    let value = match value.as_call() {
        Some((wrapper, [only])) if wrapper.as_name() == Some("staticmethod") => &only.value,
        _ => value,
    };
    let route = if value.span == read.span { Route::Copied } else { Route::Kept };
    let (mut users, mut words) = (Vec::new(), Words::default());
    words.insert(holder);
    for_each_use(project, module, &words, &mut |place, expr| {
        if slot_at(project, place.env, expr).is_some_and(|found| found == slot) {
            users.extend(outermost_function(place).map(Some));
        }
    });
    users.dedup();
    if users.is_empty() && route == Route::Kept {
        users.push(None);
    }
    users.into_iter().map(|function| Read { function, slot: slot.clone(), route, ..base.clone() }).collect()
}
