//! "Not imported" and "not defined".

use super::bound::{END, is_bound_at};
use super::{Assertion, Fact, SYMBOL_EXISTS, members};
use crate::findings::answer::Answer;
use crate::findings::site::{NEAR, Site, Use};
use crate::project::{Binding, BindingKind, Condition, Member, Symbol, known};
use crate::python::{ExprKind, StmtKind, is_dunder, is_identifier, last_name, visit};

/// For a claim that names nothing, any name on the lines that is unbound will do.
pub fn check_line(site: &Site, assertion: &Assertion) -> Option<Answer> {
    let mut uses = Vec::new();
    site.walk(&mut |place| {
        if place.expr.is_some_and(|expr| expr.as_name().is_some() && site.distance(expr.span) == 0) {
            uses.extend(Use::of(site.project, place).filter(is_read));
        }
    });
    let unbound = uses.iter().filter_map(|one| judge_use(site, one)).find(Answer::is_confirmed);
    unbound.filter(|_| assertion.fact == Fact::NotImported)
}

pub fn check(site: &Site, assertion: &Assertion, path: &str) -> Option<Answer> {
    let (root, name) = (path.split('.').next()?, last_name(path));
    if !path.split('.').all(is_identifier) {
        return None;
    }
    let is_about_import = assertion.clause.has("import-|unimported") && assertion.fact == Fact::NotImported;
    let reads = |name| Use::all(site.project, site.module, name).into_iter().filter(is_read).collect::<Vec<_>>();
    if let Some(answer) = members::check_import(site, assertion, path).filter(|_| !is_about_import) {
        return Some(answer);
    }
    let mut uses = reads(if is_about_import { root } else { name });
    if is_about_import {
        uses.retain(|one| one.expr.as_name().is_some());
    }
    let nearest = site.nearest(uses.clone(), |one| one.expr.span);
    if nearest.iter().any(|one| one.expr.as_name().is_none()) {
        return members::check(site, assertion, path, &nearest);
    }
    // Said of a definition, "never imported" means that nothing else uses it.
    let is_defined_here = |binding: &Binding| binding.is_definition() && site.distance(binding.span) == 0;
    let bindings = site.project.scope(site.module).history(root);
    if bindings.iter().any(is_defined_here) || (nearest.is_empty() && !is_about_import) {
        return None;
    }
    if let Some(other) = check_line(site, assertion).filter(|_| assertion.is_effect) {
        return Some(other);
    }
    let answers = nearest.iter().map(|one| judge_use(site, one).unwrap_or_else(|| unsure(root)));
    let answer = Answer::of_all(answers).or_else(|| imported(site, root))?;
    if !answer.is_refuted() {
        return Some(answer);
    }
    if !nearest.iter().all(|one| is_about_binding(site, assertion, one)) {
        return None;
    }
    let elsewhere = uses.iter().filter(|one| one.expr.as_name().is_some()).filter_map(|one| judge_use(site, one));
    if let Some(unbound) = elsewhere.into_iter().find(Answer::is_confirmed) {
        return Some(unbound.doubted("That is not at the line that the finding gives."));
    }
    // `import urllib` does not give `urllib.parse`.
    let inner = path.splitn(3, '.').take(2).collect::<Vec<_>>().join(".");
    let may_be_submodule =
        path != root && root != "os" && (site.source().mentions(&format!("{inner}.")) || !site.source().mentions(path));
    let gives_inner =
        |binding: &Binding| !matches!(binding.kind, BindingKind::Import(alias) if !alias.name.starts_with(&inner));
    let is_foreign = || {
        bindings
            .iter()
            .filter_map(|binding| site.project.import_target(site.module, binding))
            .any(|target| !matches!(site.project.definition(target), Member::Bound(_) | Member::Module(_)))
    };
    Some(match assertion.owner {
        Some(owner) if !is_this_place(site, owner) && !is_source_of(site, root, owner) => {
            answer.doubted(&format!("But the finding speaks of `{owner}`."))
        }
        _ if may_be_submodule && !bindings.iter().any(gives_inner) => {
            answer.doubted(&format!("Whether that gives `{path}` cannot be told."))
        }
        _ if (assertion.fact == Fact::NoSuchMember || assertion.owner.is_some()) && is_foreign() => {
            answer.doubted("Its module is outside the project, so whether it has that name cannot be told.")
        }
        _ if known::is_builtin(root) && bindings.is_empty() && assertion.message.has("python|version") => {
            answer.doubted("But the finding may be about an older Python.")
        }
        _ => answer,
    })
}

/// False where the words may be about what the name stands for: a file that "does not exist", a setting that is
/// "not defined", a function that "raises NameError".
fn is_about_binding<'s>(site: &Site<'_, 's>, assertion: &Assertion, one: &Use<'s>) -> bool {
    let Member::Bound(symbol) = site.project.definition(site.project.lookup(&one.env, one.expr)) else {
        return assertion.fact == Fact::NotImported || assertion.clause.has("exist|exists|such");
    };
    let statement = site.project.module(symbol.module()).source(symbol.primary().statement);
    let is_definition = symbol.primary().is_definition();
    match assertion.fact {
        _ if assertion.is_effect => !is_definition,
        Fact::NoSuchMember => {
            let is_code = is_definition || assertion.message.has("constant|variable|name|nameerror|importerror");
            is_code
                && site.distance(one.expr.span) <= NEAR
                && assertion.clause.has("exist|exists|such|nonexistent|there")
        }
        _ => {
            is_definition
                || assertion.message.has("nameerror|import-")
                || !["environ", "getenv", ".get("].iter().any(|read| statement.contains(read))
        }
    }
}

fn is_read(one: &Use) -> bool {
    !one.is_target || matches!(one.stmt.kind, StmtKind::AugAssign { .. })
}

fn unsure(name: &str) -> Answer {
    Answer::undecided(format!("`{name}` could not be shown to have a value on every path, or on none."))
}

/// Whether `owner` is the file or the function that the finding is in.
pub fn is_this_place(site: &Site, owner: &str) -> bool {
    let (info, owner) = (site.project.info(site.module), super::path_in(owner));
    info.path.ends_with(owner)
        || info.short_name() == last_name(owner)
        || site.function().is_some_and(|function| function.def.name == last_name(owner))
}

/// Whether the module's import of `name` reads the module that `owner` stands for.
fn is_source_of(site: &Site, name: &str, owner: &str) -> bool {
    let stem = last_name(owner.trim_end_matches(".py")).rsplit('/').next().unwrap_or_default();
    let bindings = site.project.scope(site.module).history(name).iter();
    bindings
        .into_iter()
        .any(|binding| matches!(binding.kind, BindingKind::From(import) if last_name(import.module) == stem))
}

/// For a name that no code reads.
fn imported(site: &Site, name: &str) -> Option<Answer> {
    let bindings = site.project.scope(site.module).history(name);
    let import = bindings.iter().find(|binding| binding.is_import())?;
    is_bound_at(site.source().top_level(), bindings, END).then(|| {
        Answer::refuted(SYMBOL_EXISTS, format!("`{name}` is imported."))
            .showing(site.locate(import.span), "imported here")
    })
}

fn judge_use<'s>(site: &Site<'_, 's>, one: &Use<'s>) -> Option<Answer> {
    let (project, name, at) = (site.project, one.expr.as_name()?, one.locate(site.project));
    let fails = |why: String| {
        let may_be_injected = || {
            project.quotes(site.module, name)
                || project.mentioning(name).any(|other| project.module(other).mentions(&format!("builtins.{name}")))
        };
        let is_type_parameter = || site.source().mentions(&format!("[{name}")) && name.len() <= 2;
        let is_certain = !one.is_sheltered && !is_deferred(site, one) && !is_dunder(name) && name != "_";
        (is_certain && !is_type_parameter() && !may_be_injected())
            .then(|| Answer::confirmed(why, at.clone()).showing(at.clone(), "read here"))
    };
    match project.name(&one.env, name, one.expr.span.start) {
        Member::Missing if project.scope(site.module).get(name).is_none() => {
            fails(format!("Nothing in sight of this line binds `{name}`, so it raises NameError."))
        }
        Member::External(path) if path.starts_with("builtins.") && project.scope(site.module).get(name).is_none() => {
            Some(Answer::refuted(SYMBOL_EXISTS, format!("`{name}` is built in.")).showing(at, "needs no import"))
        }
        Member::Bound(symbol) => {
            let binding = project.locate(symbol.module(), symbol.primary().span);
            if matches!(project.definition(Member::Bound(symbol.clone())), Member::Missing) {
                let import = site.at(site.lines_of(symbol.primary().span));
                return members::judge_import(&import, name).filter(Answer::is_confirmed);
            }
            if is_bound(site, one, &symbol) {
                let how = if symbol.primary().is_import() { "imported" } else { "defined" };
                let answer = Answer::refuted(SYMBOL_EXISTS, format!("`{name}` is {how} on every path to this line."));
                return Some(answer.showing(binding, format!("{how} here")));
            }
            let is_for_checkers = |binding: &Binding| binding.condition == Condition::TypeChecking;
            if symbol.bindings.iter().all(is_for_checkers)
                && !known::is_builtin(name)
                && !site.source().mentions("import *")
            {
                let answer = fails(format!("`{name}` is bound only for type checkers, so this raises NameError."));
                return answer.map(|answer| answer.showing(binding, "this never runs"));
            }
            is_read_too_early(site, one, &symbol)
                .then(|| fails(format!("`{name}` is read before anything has bound it.")))?
                .map(|answer| answer.showing(binding, "first bound here"))
        }
        _ => None,
    }
}

/// Whether it is in an annotation that may never be evaluated.
fn is_deferred(site: &Site, one: &Use) -> bool {
    let is_local = one.env.function().is_some() && matches!(one.stmt.kind, StmtKind::Assign { .. });
    one.is_in_annotation && (is_local || site.source().mentions("import annotations"))
}

fn is_bound<'s>(site: &Site<'_, 's>, one: &Use<'s>, symbol: &Symbol<'s>) -> bool {
    let (project, at) = (site.project, one.expr.span);
    let source = project.module(symbol.module());
    let is_inline = |binding: &Binding| {
        let binds = |parent: &&crate::python::Expr| match &parent.kind {
            ExprKind::Lambda { params, .. } => params.iter().any(|param| param.span == binding.span),
            ExprKind::Comprehension(inner) => {
                inner.clauses.iter().any(|clause| clause.target.span.contains(binding.span))
            }
            _ => false,
        };
        one.parents.iter().any(binds)
    };
    let bindings = symbol.env.scope().unwrap_or_else(|| project.scope(symbol.module())).history(symbol.name);
    if bindings.iter().all(|binding| binding.value().is_some_and(|value| value.is_none())) {
        return false;
    }
    match (symbol.env.class(), symbol.env.function()) {
        _ if bindings.iter().any(is_inline) || is_deferred(site, one) => true,
        (Some(class), _) => is_bound_at(&class.def.body, bindings, at),
        (None, Some(function)) => is_bound_at(source.body(function.def), bindings, at),
        (None, None) if symbol.module() != site.module => {
            project.scope(site.module).stars.iter().all(|star| star.condition == Condition::Always)
                && is_bound_at(source.top_level(), bindings, END)
        }
        (None, None) if is_bound_at(source.top_level(), bindings, at) => true,
        // A function may use what is bound below it, unless the module calls something in between.
        (None, None) => {
            let bound_at = bindings.iter().map(|binding| binding.statement.start).max().unwrap_or(0);
            let mut has_call = false;
            visit::statements(source.top_level(), &mut |stmt| {
                let is_between = at.start < stmt.span.start && stmt.span.start <= bound_at;
                stmt.for_each_expr(&mut |expr| {
                    visit::expressions(expr, &mut |part| {
                        let callee = part.as_call().filter(|_| is_between).and_then(|(callee, _)| callee.root_name());
                        let own = callee.map_or(&[][..], |name| project.scope(site.module).history(name));
                        has_call |= own.iter().any(|binding| !binding.is_import());
                    });
                });
            });
            !one.runs_on_import && !has_call && is_bound_at(source.top_level(), bindings, END)
        }
    }
}

/// Whether every binding in the use's own scope comes after it, with no loop that could bring one first.
fn is_read_too_early<'s>(site: &Site<'_, 's>, one: &Use<'s>, symbol: &Symbol<'s>) -> bool {
    let is_lazy =
        one.parents.iter().any(|parent| matches!(parent.kind, ExprKind::Lambda { .. } | ExprKind::Comprehension(_)));
    let is_same_scope = symbol.module() == site.module && symbol.env.function() == one.env.function();
    let block = one.env.function().map_or(site.source().top_level(), |function| site.source().body(function.def));
    let bindings = symbol.env.scope().unwrap_or_else(|| site.project.scope(site.module)).history(symbol.name);
    let mut is_in_loop = false;
    visit::statements(block, &mut |stmt| {
        is_in_loop |= matches!(stmt.kind, StmtKind::For { .. } | StmtKind::While { .. })
            && stmt.span.contains(one.expr.span)
            && bindings.iter().any(|binding| stmt.span.contains(binding.span) && binding.statement != one.stmt.span);
    });
    let is_shared = site.source().outer_names().iter().any(|name| name == symbol.name);
    let may_fall_back =
        symbol.env.is_module() && (known::is_builtin(symbol.name) || site.source().mentions("import *"));
    let is_later = |binding: &Binding| {
        binding.statement.end >= one.expr.span.end && !site.source().source(one.stmt.span).contains(":=")
    };
    is_same_scope
        && symbol.env.class().is_none()
        && !(is_lazy || is_in_loop || is_shared || may_fall_back || one.is_in_annotation)
        && site.distance(one.expr.span) <= NEAR
        && bindings.iter().all(is_later)
}
