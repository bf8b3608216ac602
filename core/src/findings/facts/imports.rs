//! "Unused", of an import.

use super::SYMBOL_EXISTS;
use super::references::users;
use super::unused::{reads, unused, used};
use crate::findings::answer::Answer;
use crate::findings::site::{Site, Use};
use crate::project::mentions::{Words, occurrences};
use crate::project::{BindingKind, Condition, Member, ModuleId, Symbol};
use crate::python::{Span, StmtKind};

pub fn judge<'s>(site: &Site<'_, 's>, symbol: &Symbol<'s>) -> Answer {
    let (project, name, binding) = (site.project, symbol.name, symbol.bindings[0]);
    let is_repeated =
        project.scope(site.module).history(name).iter().filter(|other| other.condition == binding.condition).count()
            > 1
            && binding.condition != Condition::Sometimes;
    let reads = reads(site, symbol);
    // `import a.b` and `import a.c` bind one name.
    let is_through = |one: &&Use| match binding.kind {
        BindingKind::Import(alias) if alias.alias.is_none() && is_repeated => {
            alias.name.contains('.') && site.source().text()[one.expr.span.start as usize..].starts_with(&*alias.name)
        }
        _ => !is_repeated,
    };
    if let Some(one) = reads.iter().find(is_through) {
        return used(name, one, site);
    }
    if let Some(one) = reads.first() {
        return used(name, one, site).doubted("But the name is bound more than once.");
    }
    if let Some(exported) = project.exports(site.module).and_then(|exports| exports.names.get(name).copied()) {
        return Answer::refuted(SYMBOL_EXISTS, format!("`{name}` is exported."))
            .showing(site.locate(exported), "listed here");
    }
    if let Some(answer) = in_quoted_annotation(site, name).or_else(|| imported_elsewhere(site, symbol)) {
        return answer;
    }
    let answer =
        unused(site, symbol, format!("Nothing in the file reads `{name}`, and no other file imports it from here."));
    let (source, line) = (site.source(), site.source().lines_of(binding.statement));
    let is_mentioned = occurrences(source.text(), name).any(|at| {
        let (before, line) = (&source.text()[..at], source.lines_of(Span::new(at, at)));
        let is_hint = before.ends_with(['"', '\'', '[', '('])
            || line.contains("# type:")
            || line.contains(">>>")
            || line.contains("def ");
        is_hint && !line.contains("import ")
    });
    let runs_own_code = matches!(project.import_target(site.module, &binding), Some(Member::Module(module))
        if ["@", "register", ".connect("].iter().any(|sign| project.module(module).mentions(sign)));
    let is_passed_on =
        ["__init__.py", "conftest.py", ".pyi"].iter().any(|end| project.info(site.module).path.ends_with(end));
    let is_for_effect = line.contains('#')
        || line.contains("__future__")
        || binding.condition == Condition::Sometimes
        || ["readline", "rlcompleter", "site"].contains(&name);
    match is_mentioned || runs_own_code || is_passed_on || is_for_effect || source.mentions("globals()") {
        true => answer.doubted("But it may be imported for its effect, or for code that names it some other way."),
        false => answer,
    }
}

/// Another module that takes the name from this one.
fn imported_elsewhere<'s>(site: &Site<'_, 's>, symbol: &Symbol<'s>) -> Option<Answer> {
    let (project, name) = (site.project, symbol.name);
    let own_name = project.info(site.module).short_name();
    let is_this =
        |member: Member| member.symbol().is_some_and(|found| found.module() == site.module && found.name == name);
    let others = users(project, site.module, name).skip(1);
    let span = |module: ModuleId| {
        let imports = project.scope(module).names().flat_map(|bound| project.scope(module).history(bound));
        let import = imports.into_iter().find(|binding| project.import_target(module, binding).is_some_and(is_this));
        let read =
            || Use::all(project, module, name).into_iter().find(|one| is_this(project.lookup(&one.env, one.expr)));
        import.map(|binding| binding.span).or_else(|| Some(read()?.expr.span))
    };
    let may_import =
        |&module: &ModuleId| project.module(module).mentions(own_name) || project.module(module).mentions("from .");
    others.filter(may_import).find_map(|module| {
        let at = project.locate(module, span(module)?);
        Some(
            Answer::refuted(SYMBOL_EXISTS, format!("Another module takes `{name}` from this one."))
                .showing(at, "used here"),
        )
    })
}

/// An annotation in quotes that has the name.
fn in_quoted_annotation(site: &Site, name: &str) -> Option<Answer> {
    let (mut words, mut found) = (Words::default(), None);
    words.insert(name);
    site.project.walk(site.module, Some(&words), &mut |place| {
        let annotations: Vec<_> = match (&place.stmt.kind, place.expr) {
            (StmtKind::Function(def), None) => {
                def.params.iter().flat_map(|param| &param.annotation).chain(&def.returns).collect()
            }
            (StmtKind::Assign { annotation, .. }, None) => annotation.as_deref().into_iter().collect(),
            _ => return,
        };
        let has_name = |span: &Span| {
            let text = site.source().source(*span);
            text.contains(['"', '\'']) && !text.contains("Literal[") && occurrences(text, name).next().is_some()
        };
        found = found.or(annotations.iter().map(|annotation| annotation.span).find(has_name));
    });
    let answer = Answer::refuted(SYMBOL_EXISTS, format!("`{name}` is used in an annotation."));
    Some(answer.showing(site.locate(found?), "used here"))
}
