//! "Unused": of a variable or a parameter. `imports` and `references` have what other files can use.

use super::names::is_this_place;
use super::{Assertion, SYMBOL_EXISTS, imports, references};
use crate::findings::answer::Answer;
use crate::findings::site::{NEAR, Site, Use, holds};
use crate::project::mentions::occurrences;
use crate::project::{Binding, BindingKind, Env, FunctionRef, Member, Place, Role, Symbol};
use crate::python::{Expr, ExprKind, Span, StmtKind, is_dunder, is_identifier, last_name, visit};

/// Calls that change a collection and give nothing back.
const MUTATORS: [&str; 8] = ["append", "extend", "insert", "add", "update", "setdefault", "sort", "clear"];

/// With these, what is said of a function is about one call of it.
const ABOUT_A_CALL: &str = "result|results|return|returned|returns|value|output|here|path|branch|before|first";

/// For a claim that names nothing: the names that the lines bind.
pub fn check_line(site: &Site, assertion: &Assertion) -> Option<Answer> {
    let means_parameter = assertion.message.has("parameter-|param|argument-|arg");
    let means_definition =
        assertion.message.has("function|method|helper|class") && !assertion.message.has("variable|import");
    let is_meant = |binding: &Binding| {
        site.distance(binding.span) == 0
            && matches!(binding.kind, BindingKind::Parameter(_)) == means_parameter
            && (means_definition || !binding.is_definition())
    };
    let envs = scopes(site);
    let scopes = envs.iter().map(|env| env.scope().unwrap_or_else(|| site.project.scope(site.module)));
    let names = scopes.flat_map(|scope| scope.names().filter(|name| scope.history(name).iter().any(is_meant)));
    let names = names.filter(|name| !matches!(*name, "self" | "cls" | "_"));
    // "The result is never used" may be of a call on the line, and not of the name that the line binds.
    let points_at_name =
        assertion.clause.has("unused|variable|import|parameter|argument|function|method|helper|class|constant");
    Answer::of_all(names.filter(|_| points_at_name).filter_map(|name| check(site, assertion, name)))
}

pub fn check(site: &Site, assertion: &Assertion, path: &str) -> Option<Answer> {
    let answer = match nearest_binding(site, path) {
        Some((_, _, binding)) if binding.is_definition() && assertion.clause.has(ABOUT_A_CALL) => return None,
        // A comprehension's variable is not among the function's.
        Some((_, name, binding)) if site.distance(binding.span) > 0 && binds_inline(site, name) => return None,
        Some((_, _, binding))
            if assertion.clause.has("in|within|inside the? loop") && is_read_only_after(site, path, binding) =>
        {
            return None;
        }
        Some((env, name, binding)) => {
            let symbol = Symbol { env, name, bindings: [binding].into() };
            match symbol.env.function() {
                Some(function) if symbol.env.class().is_none() => judge_local(site, function, &symbol),
                _ if binding.is_import() => imports::judge(site, &symbol),
                _ => references::judge(site, &symbol),
            }
        }
        None => references::judge(site, &attribute(site, path)?),
    };
    Some(match assertion.owner {
        Some(owner) if answer.is_refuted() && !is_this_place(site, owner) => {
            answer.doubted(&format!("But the finding speaks of its use in `{owner}`."))
        }
        _ => answer,
    })
}

fn binds_inline(site: &Site, name: &str) -> bool {
    let targets = site.text().split("for ").skip(1).chain(site.text().split("lambda ").skip(1));
    targets
        .filter_map(|rest| rest.split(" in ").next()?.split(':').next())
        .any(|target| occurrences(target, name).next().is_some())
}

/// Whether a loop's variable is read after the loop, and not in it.
fn is_read_only_after(site: &Site, name: &str, binding: Binding) -> bool {
    let mut is_read_in_loop = false;
    site.walk(&mut |place| {
        let is_its_loop = |outer: &Place| matches!(&outer.stmt.kind, StmtKind::For { target, .. } if target.span.contains(binding.span));
        is_read_in_loop |= place.expr.and_then(Expr::as_name) == Some(name) && !place.is_target() && place.enclosing().any(is_its_loop);
    });
    let scope = site.function().map_or(site.source().text(), |function| site.source().source(function.def.span));
    !is_read_in_loop && occurrences(scope, name).count() > 1
}

/// The scopes in sight of the lines, innermost first.
fn scopes<'s>(site: &Site<'_, 's>) -> Vec<Env<'s>> {
    let project = site.project;
    let mut envs = Vec::new();
    if let Some(function) = site.function() {
        let outer = project.env_at(site.module, function.def.span);
        envs.extend([project.function_env(&outer, function.def), outer]);
    }
    let classes = project.classes_in(site.module).into_iter().rev().filter(|class| site.distance(class.def.span) == 0);
    envs.extend(classes.map(|class| project.class(class).env.clone()));
    envs.push(Env::of_module(site.module));
    envs.dedup_by_key(|env| (env.class(), env.function().map(|function| function.def.span)));
    envs
}

/// Said anywhere but at a definition, "never called" means "not called here".
fn nearest_binding<'s>(site: &Site<'_, 's>, path: &str) -> Option<(Env<'s>, &'s str, Binding<'s>)> {
    let mut found = Vec::new();
    for env in scopes(site) {
        let scope = env.scope().unwrap_or_else(|| site.project.scope(site.module));
        let is_imported = |binding: &Binding| match binding.kind {
            BindingKind::Import(alias) => alias.name == path,
            BindingKind::From(import) => import.alias.name == last_name(path) && path.starts_with(import.module),
            _ => false,
        };
        let is_qualified = env.class().is_some_and(|class| {
            path.rsplit_once('.').is_some_and(|(owner, _)| owner == class.def.name || owner == "self")
        });
        for name in scope.names() {
            let is_named = name == path || (is_qualified && name == last_name(path));
            for binding in scope.history(name).iter().filter(|binding| is_named || is_imported(binding)) {
                let is_local = env.function().is_some() && env.class().is_none();
                let reach = match site.function() {
                    Some(function) if is_local || function.def.name_span == binding.span => u32::MAX,
                    Some(_) => 0,
                    None => NEAR,
                };
                let distance = site.distance(binding.span);
                found.extend((distance <= reach).then(|| (distance, env.clone(), name, *binding)));
            }
        }
    }
    found.into_iter().min_by_key(|(distance, ..)| *distance).map(|(_, env, name, binding)| (env, name, binding))
}

/// An attribute that the lines assign through `self`.
fn attribute<'s>(site: &Site<'_, 's>, path: &str) -> Option<Symbol<'s>> {
    let name = Some(path.strip_prefix("self.").unwrap_or(path)).filter(|name| is_identifier(name))?;
    let symbol = site.project.assigned(site.function()?.owner?, name)?;
    symbol.bindings.iter().any(|binding| site.distance(binding.span) <= NEAR).then_some(symbol)
}

/// The reads of a name that resolve to the symbol's scope.
pub fn reads<'s>(site: &Site<'_, 's>, symbol: &Symbol<'s>) -> Vec<Use<'s>> {
    let mut uses = Use::all(site.project, site.module, symbol.name);
    uses.retain(|one| {
        let is_this = |other: &Symbol<'s>| {
            let scope = other.env.scope().unwrap_or_else(|| site.project.scope(other.module()));
            other.module() == site.module
                && scope.history(symbol.name).iter().any(|binding| binding.span == symbol.bindings[0].span)
        };
        let is_bound_here = one.parents.iter().any(|parent| {
            matches!(&parent.kind, ExprKind::Comprehension(inner)
            if inner.clauses.iter().any(|clause| clause.target.span.contains(one.expr.span)))
        });
        one.expr.as_name().is_some()
            && !(one.is_target || is_bound_here)
            && match site.project.name(&one.env, symbol.name, one.expr.span.start) {
                Member::Bound(other) => is_this(&other),
                _ => true,
            }
    });
    uses
}

pub fn used(name: &str, one: &Use, site: &Site) -> Answer {
    Answer::refuted(SYMBOL_EXISTS, format!("`{name}` is used.")).showing(one.locate(site.project), "used here")
}

pub fn unused(site: &Site, symbol: &Symbol, explanation: String) -> Answer {
    let at = site.locate(symbol.bindings[0].span);
    Answer::confirmed(explanation, at.clone()).showing(at, "bound here, and never read")
}

fn judge_local<'s>(site: &Site<'_, 's>, function: FunctionRef<'s>, symbol: &Symbol<'s>) -> Answer {
    let (name, binding, text) = (symbol.name, symbol.bindings[0], site.source().source(function.def.span));
    let mut reads = reads(site, symbol);
    reads.retain(|one| function.def.span.contains(one.expr.span));
    let is_shared = site.source().outer_names().iter().any(|outer| outer == name);
    if let Some(one) = reads.iter().find(|one| !is_shared && uses_value(site, one) && sees(site, function, symbol, one))
    {
        return used(name, one, site);
    }
    if let Some(one) = reads.first() {
        return used(name, one, site).doubted("But that may not read this value, or may only store it.");
    }
    let answer = unused(site, symbol, format!("Nothing in `{}` reads `{name}`.", function.def.name));
    let is_parameter = matches!(binding.kind, BindingKind::Parameter(_));
    let is_called_by_others = || {
        let inherited = |class| site.project.inherited(&site.project.class(class).ancestors[1..], &function.def.name);
        let is_stub = site.source().body(function.def).iter().all(|stmt| match &stmt.kind {
            StmtKind::Expr(expr) => matches!(expr.kind, ExprKind::Literal(_)),
            kind => matches!(kind, StmtKind::Pass | StmtKind::Raise { .. }),
        });
        let is_special = is_dunder(&function.def.name) && function.def.name != "__init__";
        let overrides = function.def.name != "__init__"
            && function.owner.is_some_and(|class| !matches!(inherited(class), Member::Missing));
        is_stub
            || is_special
            || overrides
            || site.project.traits(function).is_opaque
            || site.project.sources.role(site.module) == Role::Test
    };
    match () {
        _ if is_shared
            || ["locals()", "vars()", "eval(", "exec(", "f_locals", &format!("@{name}")]
                .iter()
                .any(|call| text.contains(call)) =>
        {
            answer.doubted("But other code may reach it by name.")
        }
        _ if name.starts_with('_') || matches!(name, "self" | "cls") => {
            answer.doubted("But its name says that this is meant.")
        }
        _ if is_parameter && is_called_by_others() => {
            answer.doubted("But the signature may be one that others require.")
        }
        _ => answer,
    }
}

/// False where the name is only changed, deleted, or copied to something that nothing else mentions.
fn uses_value(site: &Site, one: &Use) -> bool {
    let outermost = one.parents.last().copied().unwrap_or(one.expr);
    let is_receiver = outermost.span.start == one.expr.span.start && !one.parents.is_empty();
    let mut is_changed = false;
    one.stmt.for_each_target(&mut |target| is_changed |= is_receiver && target.span == outermost.span);
    match &one.stmt.kind {
        _ if is_changed => false,
        StmtKind::Delete(_) => false,
        StmtKind::Expr(_) => {
            !(is_receiver && outermost.without_call().last_name().is_some_and(|name| MUTATORS.contains(&name)))
        }
        StmtKind::Assign { targets, .. } => targets.iter().any(|target| {
            let is_itself = target.as_name().is_some() && target.as_name() == one.expr.as_name();
            let is_read = |name| {
                Use::all(site.project, site.module, name).iter().any(|other| {
                    !other.is_target
                        && other.stmt.span != one.stmt.span
                        && other.expr.as_name().is_some() == target.as_name().is_some()
                })
            };
            let is_plain_copy = one.parents.is_empty() || is_itself;
            !is_plain_copy || target.last_name().is_none_or(is_read)
        }),
        _ => true,
    }
}

/// Whether the read can see the value of this very binding.
fn sees<'s>(site: &Site<'_, 's>, function: FunctionRef<'s>, symbol: &Symbol<'s>, one: &Use<'s>) -> bool {
    let (binding, at) = (symbol.bindings[0], one.expr.span);
    let all = symbol.env.scope().map_or(&[][..], |scope| scope.history(symbol.name));
    if all.len() == 1 {
        return true;
    }
    // The statements of the innermost block that holds the binding, or of the block that it heads.
    let mut block = site.source().body(function.def);
    let mut home = None;
    visit::statements(block, &mut |stmt| {
        home = Some(stmt).filter(|stmt| stmt.span.contains(binding.span)).or(home);
        stmt.for_each_block(&mut |inner| block = if holds(inner, binding.span) { inner } else { block });
    });
    let is_rebound_between = all.iter().any(|other| {
        let is_sure =
            block.iter().any(|stmt| stmt.span == other.statement && !matches!(stmt.kind, StmtKind::AugAssign { .. }));
        let is_conditional = other.condition > binding.condition && !is_sure;
        other.span.start > binding.span.start && other.statement.end <= at.start && !is_conditional
    });
    let is_in_reach = match (binding.kind, home) {
        (BindingKind::Temporary, Some(header)) => header.span.contains(at),
        _ => {
            holds(block, at)
                || !block.iter().any(super::bound::leaves)
                    && at.start > block.last().map_or(0, |last| last.span.end)
                    && is_after_block(site, function, binding.span, at)
        }
    };
    at.start >= binding.statement.end && is_in_reach && !is_rebound_between
}

/// Whether the read follows the whole statement that holds the binding, and is not in another of its branches.
fn is_after_block(site: &Site, function: FunctionRef, binding: Span, read: Span) -> bool {
    let body = site.source().body(function.def);
    body.iter().find(|stmt| stmt.span.contains(binding)).is_some_and(|stmt| stmt.span.end <= read.start)
}
