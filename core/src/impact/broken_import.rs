//! `broken-import`.

use super::absence::Absence;
use super::guards::{self, Guard};
use super::{Analysis, attributes};
use crate::files::path;
use crate::project::mentions::occurrences;
use crate::project::{
    Binding, BindingKind, Condition, Doubt, Form, FromImport, Member, ModuleId, Place, Project, Symbol, Value, known,
};
use crate::python::{Span, StmtKind, last_name};
use crate::report::{Rule, Severity};

pub static RULE: Rule = Rule {
    id: "broken-import",
    severity: Severity::Error,
    summary: "An import in this repository now fails.",
    explanation: "\
Reported at the import, with the edit that broke it as evidence: a module or name that is gone, a relative import \
that a move left pointing nowhere, a name that is bound only under `TYPE_CHECKING` but needed at run time, a name \
that is used and no longer imported, and an import cycle in which a module needs a name before it exists.

Silent on an import whose `ImportError` is handled, on a cycle that works, and on a module that is compiled or that \
the build may generate.",
    red: "
        #- app/_html.py
        def render(text): ...
        #- app/page.py
        from ._html import render as _render
        #+ app/_html.py
        def to_html(text): ...",
    green: "
        #- app/_html.py
        def render(text): ...
        #- app/page.py
        from ._html import render as _render
        #+ app/_html.py
        def to_html(text): ...
        render = to_html",
};

/// Files that can name a module that the build makes, or a package that is installed.
const BUILD_FILES: [&str; 10] = [
    ".gitignore",
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "meson.build",
    "CMakeLists.txt",
    "Cargo.toml",
    "Makefile",
    "build.py",
    "Pipfile",
];
const GENERATED_SUFFIXES: [&str; 7] =
    ["version", "version__", "_pb2", "_pb2_grpc", "local_settings", "_local", "parsetab"];
const COMPILED_SOURCES: [&str; 7] = [".c", ".cpp", ".cc", ".pyx", ".rs", ".i", ".f90"];

pub(super) fn check_statement<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>) {
    match &place.stmt.kind {
        StmtKind::Import(aliases) => {
            for alias in aliases {
                check_module(analysis, place, 0, &alias.name, alias.span);
            }
        }
        StmtKind::ImportFrom { level, module, names } => {
            let Some(source) = check_module(analysis, place, *level, module, place.stmt.span) else { return };
            for alias in names.iter().filter(|alias| alias.name != "*") {
                check_member(analysis, place, source, FromImport { level: *level, module, alias });
            }
        }
        _ => {}
    }
}

/// Returns the module, if it is the project's.
pub(super) fn check_module<'s>(
    analysis: &mut Analysis<'_, 's>,
    place: &Place<'_, 's>,
    level: u32,
    path: &str,
    span: Span,
) -> Option<ModuleId> {
    let (project, importer) = (analysis.project, place.env.module);
    let found = project.import_module(importer, level, path);
    analysis.counts.imports += usize::from(!matches!(found, Member::External(_)));
    if let Member::Module(module) = found {
        return Some(module);
    }
    let name = project.absolute_name(importer, level, path);
    let removal = analysis.comparison().and_then(|comparison| {
        let by_name = comparison
            .before
            .sources
            .layout
            .named(&name)
            .first()
            .copied()
            .filter(|_| !matches!(found, Member::External(_)) || comparison.earlier_module(importer).is_none());
        let earlier =
            match comparison.earlier_module(importer).map(|old| comparison.before.import_module(old, level, path)) {
                Some(Member::Module(module)) => Some(module),
                _ => by_name,
            };
        comparison.module_removal(earlier?)
    });
    let last = last_name(&name);
    let absence = match (&found, removal) {
        (Member::Unknown(Doubt::Opaque), _) => return None,
        // Vendored code gave way to the real package, or a shim to the standard library.
        (Member::External(_), _)
            if name.split('.').next().is_some_and(|top| {
                known::is_stdlib_module(top) || (analysis.comparison().is_some() && is_required(project, top))
            }) =>
        {
            return None;
        }
        (_, Some(removal)) if !is_ignored_by_git(project, importer, last) => Absence::Removed(removal),
        (Member::Missing, None) if !may_be_generated(project, importer, &name) => Absence::Unheard,
        (Member::Unknown(_), None)
            if level > 0 && !analysis.is_audit() && !may_be_generated(project, importer, &name) =>
        {
            Absence::Unheard
        }
        _ => return None,
    };
    let message = match &absence {
        Absence::Removed(_) => format!("module `{name}` no longer exists"),
        Absence::Unheard if name.starts_with('.') => format!("`{name}` reaches above the top-level package"),
        Absence::Unheard => format!("there is no module `{name}`"),
    };
    let key = format!("{}{path}", ".".repeat(level as usize));
    report(analysis, place, span, (message, name.as_str(), key), &absence);
    None
}

fn check_member<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>, source: ModuleId, import: FromImport<'s>) {
    let (project, importer, name) = (analysis.project, place.env.module, import.alias.name.as_str());
    let found = match project.import_member(importer, import) {
        Member::Bound(symbol) => return check_runs(analysis, place, &symbol, import.alias.span),
        // A function runs after its module has finished importing.
        _ if source == importer && !place.runs_on_import() => return,
        found => found,
    };
    let Some(absence) = analysis.absence(importer, &Value::Module(source), name, &found) else { return };
    let info = project.info(source);
    let symbol = format!("{}.{name}", info.name);
    let may_be_built = match absence {
        Absence::Removed(_) => is_ignored_by_git(project, importer, name),
        Absence::Unheard => may_be_generated(project, importer, &symbol),
    };
    // A folder of examples is often named after the package that it shows off.
    let is_namesake = !absence.is_removal()
        && import.level == 0
        && project.sources.role(source) != crate::project::Role::Product
        && is_required(project, import.module.split('.').next().unwrap_or_default());
    if !is_namesake && (info.form == Form::File || !may_be_built) {
        let message =
            format!("`{}` {} `{name}`", info.name, if absence.is_removal() { "no longer has" } else { "has no" });
        report(analysis, place, import.alias.span, (message, &symbol, name.to_owned()), &absence);
    }
}

fn report<'s>(
    analysis: &mut Analysis<'_, 's>,
    place: &Place<'_, 's>,
    span: Span,
    (message, symbol, key): (String, &str, String),
    absence: &Absence,
) {
    let (project, importer) = (analysis.project, place.env.module);
    // A call may import a module that was made as the program ran.
    let is_optional = place.condition == Condition::TypeChecking || place.expr.is_some();
    if guards::against(analysis, place, "ModuleNotFoundError") != Guard::Absent
        || guards::may_never_run(project, place, absence.is_removal())
        || (is_optional && !absence.is_removal())
    {
        return;
    }
    let mut diagnostic = absence.explain(RULE.at(project.locate(importer, span), message).symbol(symbol));
    if let Some(old) = analysis
        .comparison()
        .filter(|_| !absence.is_removal())
        .and_then(|comparison| Some((comparison, comparison.moved_from(importer)?)))
    {
        diagnostic = diagnostic.evidence(old.0.before.locate(old.1, Span::default()), "the file moved from here");
    }
    analysis.report(importer, diagnostic, key, absence.is_removal());
}

/// A module-level name that is needed at run time must be bound at run time.
pub(super) fn check_runs<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>, symbol: &Symbol<'s>, span: Span) {
    let (project, user, module) = (analysis.project, place.env.module, symbol.module());
    // A bare annotation tells type checkers of a name that something else supplies.
    let is_supplied = |binding: &Binding| {
        binding.condition != Condition::TypeChecking || matches!(binding.kind, BindingKind::Declaration(_))
    };
    // Code that calls these is there to be type-checked, not run.
    let is_for_checkers = matches!(symbol.name, "assert_type" | "reveal_type");
    if symbol.bindings.iter().any(is_supplied) || place.is_target() || is_for_checkers {
        return;
    }
    let is_own_name = place.expr.is_some_and(|expr| expr.as_name().is_some());
    let error = match place.expr {
        None => "ImportError",
        Some(_) if is_own_name => "NameError",
        Some(_) => "AttributeError",
    };
    let may_be_supplied = match project.module_member(module, "no such name") {
        Member::Unknown(Doubt::Getattr) if is_own_name => project.module(module).mentions("globals()"),
        Member::Missing => {
            (!is_own_name && project.scope(module).get("__getattr__").is_some())
                || project.module(module).outer_names().iter().any(|name| name == symbol.name)
        }
        _ => true,
    };
    let is_bound_otherwise = (is_own_name && known::is_builtin(symbol.name))
        || project.scope(module).history(symbol.name).iter().any(Binding::runs_on_import)
        || !project.scope(module).stars.is_empty();
    if may_be_supplied
        || is_bound_otherwise
        || attributes::is_unevaluated(analysis, place)
        || guards::against(analysis, place, error) != Guard::Absent
        || is_after_type_checking(project, place)
        || guards::is_alternative(place)
        || (is_own_name && analysis.is_injected(symbol.name))
        || analysis.is_stored_on(&Value::Module(module), symbol.name)
        || (place.runs_on_import() && super::type_only::is_type_only(project, user))
    {
        return;
    }
    let diagnostic = RULE.at(
        project.locate(user, span),
        format!("`{}` is bound only under `TYPE_CHECKING`, and this needs it at run time", symbol.name),
    );
    let diagnostic = diagnostic
        .symbol(project.symbol_path(symbol))
        .evidence(project.locate(module, symbol.primary().span), "this never runs");
    analysis.report(user, diagnostic, format!("type checking {}", symbol.name), false);
}

/// `x if TYPE_CHECKING else y`, and the like.
fn is_after_type_checking(project: &Project, place: &Place) -> bool {
    place.expr.is_some()
        && place
            .enclosing()
            .filter_map(|outer| outer.expr)
            .any(|outer| project.module(place.env.module).source(outer.span).contains("TYPE_CHECKING"))
}

/// A star import of the module fails on a name that its `__all__` still lists.
pub(super) fn check_exports(analysis: &mut Analysis, module: ModuleId) {
    let (project, Some(comparison)) = (analysis.project, analysis.comparison()) else { return };
    for (&name, &statement) in project.exports(module).iter().flat_map(|exports| &exports.names) {
        let found = project.module_member(module, name);
        let Some(removal) = Some(&found)
            .filter(|found| !found.exists())
            .and_then(|found| comparison.removal(&Value::Module(module), name, found))
        else {
            continue;
        };
        let offset = occurrences(project.module(module).source(statement), name)
            .next()
            .map_or(statement.start, |at| statement.start + at as u32);
        let location = project.locate(module, Span { start: offset, end: offset + name.len() as u32 });
        let diagnostic =
            RULE.at(location, format!("`__all__` still lists `{name}`, so a star import of this module fails"));
        analysis.report(module, Absence::Removed(removal).explain(diagnostic), name, true);
    }
}

fn build_files<'p>(project: &'p Project, importer: ModuleId, names: &'p [&str]) -> impl Iterator<Item = String> {
    let tree = &project.sources.tree;
    let files = path::ancestors(&project.info(importer).path)
        .flat_map(|folder| names.iter().map(move |name| path::join(folder, name)));
    files.filter(|file| tree.contains(file)).filter_map(|file| tree.read_text(&file).ok())
}

fn is_ignored_by_git(project: &Project, importer: ModuleId, name: &str) -> bool {
    let file = format!("{name}.py");
    build_files(project, importer, &BUILD_FILES[..1])
        .any(|text| text.lines().any(|line| path::file_name(line.trim()) == file))
}

pub(super) fn is_required(project: &Project, package: &str) -> bool {
    let tree = &project.sources.tree;
    let lists = tree.paths().iter().filter(|file| {
        file.contains("requirements") && (file.ends_with(".txt") || file.ends_with(".in"))
            || matches!(file.as_str(), "pyproject.toml" | "setup.py" | "setup.cfg" | "Pipfile")
    });
    lists.filter_map(|file| tree.read_text(file).ok()).any(|text| {
        let text = text.to_ascii_lowercase().replace('-', "_");
        text.lines()
            .filter(|line| {
                !line.trim_start().starts_with("name") && !line.contains("packages") && !line.contains("modules")
            })
            .any(|line| {
                occurrences(line, &package.to_ascii_lowercase())
                    .any(|at| !line[at + package.len()..].starts_with(['.', ':', '/']))
            })
    })
}

/// Whether `owner` is a package to which a build may add a module of this name.
pub(super) fn may_be_built(project: &Project, user: ModuleId, owner: &Value, name: &str) -> bool {
    matches!(owner, Value::Module(module) if project.info(*module).form == crate::project::Form::Package)
        && may_be_generated(project, user, name)
}

fn may_be_generated(project: &Project, importer: ModuleId, module: &str) -> bool {
    let name = last_name(module);
    let compiles =
        || project.sources.tree.paths().iter().any(|file| COMPILED_SOURCES.iter().any(|suffix| file.ends_with(suffix)));
    let is_missing_step =
        |step: &&str| project.sources.layout.files().all(|other| project.info(other).short_name() != *step);
    module
        .split('.')
        .any(|step| GENERATED_SUFFIXES.iter().any(|suffix| step.ends_with(suffix)) || step.contains("generated"))
        || (name.starts_with('_') && compiles())
        || build_files(project, importer, &BUILD_FILES).any(|text| {
            module
                .split('.')
                .filter(is_missing_step)
                .any(|step| !step.is_empty() && occurrences(&text, step).next().is_some())
        })
}
