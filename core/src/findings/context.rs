//! What a person needs in order to decide a finding: its function, its guards, its callers and what it names.

use super::prose::Message;
use super::site::{Site, Use, holds};
use crate::project::mentions::occurrences;
use crate::project::{FunctionRef, Member, Value};
use crate::python::{Span, Stmt, StmtKind, is_dunder, is_identifier};
use crate::report::Evidence;

const MAX_GUARDS: usize = 6;
const MAX_CALLERS: usize = 4;
const MAX_DEFINITIONS: usize = 3;
/// Each is parsed, so the search for callers stops early.
const MAX_FILES_SEARCHED: usize = 3;

pub fn gather(site: &Site, message: &Message, evidence: &mut Vec<Evidence>) {
    let mut found: Vec<Evidence> = Vec::new();
    if let Some(function) = site.function() {
        let note = |span, note: &str| Evidence { location: site.locate(span), note: note.to_owned() };
        found.push(note(function.def.name_span, "in this function"));
        let mut guards = Vec::new();
        collect_guards(site.source().body(function.def), site.span(), &mut guards);
        let nearest = &guards[guards.len().saturating_sub(MAX_GUARDS)..];
        found.extend(nearest.iter().map(|&(span, what)| note(span, what)));
        found.extend(callers(site, function));
    }
    found.extend(definitions(site, message));
    for item in found {
        let is_shown =
            |other: &Evidence| other.location.path == item.location.path && other.location.line == item.location.line;
        if !evidence.iter().any(is_shown) {
            evidence.push(item);
        }
    }
}

/// The tests that control passes on its way to `lines`, and the handlers around them.
fn collect_guards(block: &[Stmt], lines: Span, guards: &mut Vec<(Span, &'static str)>) {
    let at = Span { start: lines.end, end: lines.end };
    let exits = |body: &[Stmt]| {
        matches!(
            body.last().map(|last| &last.kind),
            Some(StmtKind::Return(_) | StmtKind::Raise { .. } | StmtKind::Continue | StmtKind::Break)
        )
    };
    for stmt in block.iter().take_while(|stmt| stmt.span.start < lines.start) {
        let is_around = stmt.span.end >= lines.start;
        match &stmt.kind {
            StmtKind::If { branches, .. } => {
                let earlier = branches
                    .iter()
                    .filter(|branch| branch.test.span.end < lines.start && (is_around || exits(&branch.body)));
                guards.extend(earlier.map(|branch| {
                    (branch.test.span, if is_around { "it runs depending on this" } else { "this leaves first" })
                }));
            }
            StmtKind::Assert { test, .. } => guards.push((test.span, "this is asserted first")),
            StmtKind::While { test, .. } if is_around => guards.push((test.span, "it runs while this holds")),
            StmtKind::With { items, .. } if is_around => {
                guards.extend(items.iter().map(|item| (item.manager.span, "it runs under this")))
            }
            StmtKind::Try { body, handlers, .. }
                if is_around && (holds(body, at) || body.last().is_some_and(|last| last.span.end >= lines.start)) =>
            {
                guards.extend(handlers.iter().map(|handler| (handler.span, "this handler is around it")))
            }
            _ => {}
        }
        if is_around {
            stmt.for_each_block(&mut |inner| {
                if inner.last().is_some_and(|last| last.span.end >= lines.start) {
                    collect_guards(inner, lines, guards);
                }
            });
        }
    }
}

fn callers<'s>(site: &Site<'_, 's>, function: FunctionRef<'s>) -> Vec<Evidence> {
    let project = site.project;
    let class = function.owner.map(|class| class.def.name.as_str());
    let name = class.filter(|_| is_dunder(&function.def.name)).unwrap_or(&function.def.name);
    let may_call = |module: &_| {
        let source = project.module(*module);
        let is_call =
            |at: usize| source.text()[at + name.len()..].starts_with('(') && !source.text()[..at].ends_with("def ");
        (*module == site.module || class.is_none_or(|class| source.mentions(class)))
            && occurrences(source.text(), name).any(is_call)
    };
    let others = project.mentioning(name).filter(|&module| module != site.module);
    let modules = [site.module].into_iter().chain(others).filter(may_call).take(MAX_FILES_SEARCHED);
    let caller = |one: Use<'s>| {
        one.parents.first()?.as_call().filter(|(callee, _)| callee.span == one.expr.span)?;
        let note = match project.eval(&one.env, one.expr) {
            Value::Function(called) | Value::Method { function: called, .. } if called == function => "called here",
            Value::Class(typed) if Some(typed.class) == function.owner => "made here",
            Value::Unknown if class.is_some() && one.expr.as_name().is_none() => "this may call it",
            _ => return None,
        };
        Some(Evidence { location: one.locate(project), note: note.to_owned() })
    };
    modules.flat_map(|module| Use::all(project, module, name)).filter_map(caller).take(MAX_CALLERS).collect()
}

/// Where the module-level names in the message are defined.
fn definitions(site: &Site, message: &Message) -> Vec<Evidence> {
    let project = site.project;
    let names = message
        .described_code()
        .take(20)
        .filter_map(|code| code.split(['.', '(', '[']).next())
        .filter(|name| is_identifier(name));
    let defined = |name: &str| {
        let Member::Bound(symbol) = project.definition(project.global(site.module, name, u32::MAX)) else {
            return None;
        };
        let location = project.locate(symbol.module(), symbol.primary().span);
        Some(Evidence { location, note: format!("`{name}` is defined here") })
    };
    names.filter_map(defined).take(MAX_DEFINITIONS).collect()
}
