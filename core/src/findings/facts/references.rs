//! Who refers to a function, a class, a constant or an attribute.

use super::unused::{unused, used};
use crate::findings::answer::Answer;
use crate::findings::site::{Site, Use};
use crate::project::mentions::occurrences;
use crate::project::{BindingKind, Member, ModuleId, Project, Role, Symbol};
use crate::python::{Span, StmtKind, is_dunder};

/// Files in which a name may be an entry point, a setting or a template's variable.
const TEXT_FILES: [&str; 9] = [".toml", ".cfg", ".ini", ".yaml", ".yml", ".json", ".html", ".jinja", ".j2"];

pub fn judge<'s>(site: &Site<'_, 's>, symbol: &Symbol<'s>) -> Answer {
    let (project, name) = (site.project, symbol.name);
    let is_product = project.sources.role(site.module) != Role::Test;
    let mut doubtful = None;
    for module in users(project, site.module, name) {
        for one in uses(project, module, name).filter(|one| !is_own(site, symbol, one)) {
            let is_test = is_product && project.sources.role(module) == Role::Test;
            match refers_to(project, &one, symbol) {
                Some(true) if !is_test => return used(name, &one, site),
                Some(true) => doubtful = Some(used(name, &one, site).doubted("But that is only a test.")),
                None => doubtful = doubtful.or_else(|| Some(mentioned(project, module, one.expr.span, name))),
                Some(false) => {}
            }
        }
        let source = project.module(module);
        let is_by_name = |&at: &usize| {
            let line = source.lines_of(Span::new(at, at));
            source.text()[..at].ends_with(['"', '\'', '.', ':'])
                && source.text()[at + name.len()..].starts_with(['"', '\''])
                || (module != site.module && line.contains("import "))
                || (symbol.env.class().is_some() && source.text()[at + name.len()..].starts_with('='))
        };
        let by_name = occurrences(source.text(), name).find(is_by_name);
        doubtful = doubtful.or(by_name.map(|at| mentioned(project, module, Span::new(at, at + name.len()), name)));
    }
    doubtful.unwrap_or_else(|| {
        let answer = unused(site, symbol, format!("No code in the project refers to `{name}`."));
        match is_found_by_convention(site, symbol) {
            true => answer.doubted("But a framework or a setting may find it by its name or its decorator."),
            false => answer.assuming("no code outside the repository uses it"),
        }
    })
}

fn mentioned(project: &Project, module: ModuleId, span: Span, name: &str) -> Answer {
    let answer = Answer::undecided(format!("No use of `{name}` is certain, but other code names it."));
    answer.showing(project.locate(module, span), "this may be a use")
}

/// The files that mention the name, its own first.
pub fn users<'p>(project: &'p Project, home: ModuleId, name: &'p str) -> impl Iterator<Item = ModuleId> {
    [home].into_iter().chain(project.mentioning(name).filter(move |&module| module != home))
}

/// The reads of the name in a module, and of any alias that it is imported as.
fn uses<'s>(project: &Project<'s>, module: ModuleId, name: &str) -> impl Iterator<Item = Use<'s>> {
    let mut uses = Use::all(project, module, name);
    for stmt in project.module(module).imports() {
        let StmtKind::ImportFrom { names, .. } = &stmt.kind else { continue };
        let aliases = names.iter().filter(|alias| alias.name == name).filter_map(|alias| alias.alias.as_ref());
        uses.extend(aliases.flat_map(|alias| Use::all(project, module, alias)));
    }
    uses.into_iter().filter(|one| !one.is_target)
}

/// Whether it is in the definition itself, as a recursive call is.
fn is_own(site: &Site, symbol: &Symbol, one: &Use) -> bool {
    one.env.module == site.module && symbol.bindings.iter().any(|binding| binding.statement.contains(one.expr.span))
}

/// `None` if what the use refers to cannot be told.
pub fn refers_to<'s>(project: &Project<'s>, one: &Use<'s>, symbol: &Symbol<'s>) -> Option<bool> {
    match project.definition(project.lookup(&one.env, one.expr)) {
        Member::Bound(found)
            if found.module() == symbol.module()
                && found.bindings.iter().any(|binding| binding.span == symbol.bindings[0].span) =>
        {
            Some(true)
        }
        // A call of a base's method may reach this one.
        Member::Bound(found) if found.env.class().is_some() && symbol.env.class().is_some() => None,
        Member::Unknown(_) | Member::Missing if one.expr.as_name().is_none() || symbol.env.is_module() => None,
        _ => Some(false),
    }
}

fn is_found_by_convention<'s>(site: &Site<'_, 's>, symbol: &Symbol<'s>) -> bool {
    let (project, name, tree) = (site.project, symbol.name, &site.project.sources.tree);
    let is_registered = match symbol.bindings[0].kind {
        BindingKind::Function(_) => project
            .function_of(symbol, &symbol.bindings[0])
            .is_none_or(|function| project.traits(function).is_opaque || project.traits(function).is_abstract),
        BindingKind::Class(def) => {
            let info = project.class(crate::project::ClassRef { module: site.module, def });
            info.style.has_unknown_decorator || info.has_foreign_base() || info.lineage().count() > 1
        }
        _ => project.info(site.module).path.contains("settings") || project.info(site.module).path.contains("conf"),
    };
    let is_in_framework = symbol.env.class().map(|class| project.class(class)).is_some_and(|info| {
        let is_field = symbol.bindings[0].method.is_none() && !symbol.bindings[0].is_definition();
        info.has_foreign_base()
            || info.is_enum()
            || (is_field && info.style.fields.is_some())
            || project.inherited(&info.ancestors[1..], name).exists()
            || info.lineage().any(|class| {
                ["getattr(", "__dict__", "vars("].iter().any(|sign| project.module(class.module).mentions(sign))
            })
    });
    let is_in_text = || {
        let files = tree.paths().iter().filter(|path| TEXT_FILES.iter().any(|end| path.ends_with(end)));
        // The review that names it may be in the tree too.
        let texts = files
            .filter_map(|path| tree.read_text(path).ok())
            .filter(|text| !text.contains(&project.info(site.module).path));
        texts.into_iter().any(|text| occurrences(&text, name).next().is_some())
    };
    is_registered
        || is_in_framework
        || is_dunder(name)
        || ["test", "Test", "pytest_", "main", "handler", "lambda_handler"].iter().any(|start| name.starts_with(start))
        || ["globals()", "getattr(sys.modules"].iter().any(|sign| site.source().mentions(sign))
        || is_in_text()
}
