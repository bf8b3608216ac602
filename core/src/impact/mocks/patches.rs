//! Reads `patch`, `mocker` and `monkeypatch` calls, and reports the targets that are gone.

use super::RULE;
use crate::impact::Analysis;
use crate::impact::absence::Absence;
use crate::impact::guards::{self, Guard};
use crate::project::{BindingKind, ClassRef, Env, FunctionRef, Member, ModuleId, Place, Project, Value, known};
use crate::python::{Arg, ArgKind, Expr, Span, StmtKind, argument, keyword, positional, unparse};

/// The keywords of `patch.multiple` that name no attribute.
const MULTIPLE_OPTIONS: [&str; 6] = ["target", "spec", "create", "spec_set", "autospec", "new_callable"];

/// One attribute that a test replaces.
pub struct Patch<'s> {
    pub module: ModuleId,
    pub span: Span,
    pub owner: Value<'s>,
    pub name: String,
    /// The function that the patch decorates or is in, and the class likewise.
    pub function: Option<FunctionRef<'s>>,
    pub class: Option<ClassRef<'s>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Patcher {
    Patch,
    Object,
    Multiple,
    Monkeypatch,
}

pub enum Target<'s> {
    /// `"package.module.name"`, or for `patch.multiple` a dotted owner and a keyword.
    Dotted {
        owner: String,
        name: String,
    },
    Attribute {
        owner: &'s Expr,
        name: String,
    },
}

/// The function of `unittest.mock` that `callee` is, directly or through pytest-mock: `patch.object`, `Mock`.
pub fn mock_function<'s>(project: &Project<'s>, env: &Env<'s>, callee: &'s Expr) -> Option<String> {
    if let Some(name) = project.eval(env, callee).external().strip_prefix("unittest.mock.") {
        return Some(name.trim_start_matches("mock.").to_owned());
    }
    let written = unparse(callee);
    let (fixture, name) = written.split_once("mocker.")?;
    matches!(fixture, "" | "self." | "self._" | "class_" | "module_" | "package_" | "session_").then(|| name.to_owned())
}

pub fn patcher<'s>(project: &Project<'s>, env: &Env<'s>, callee: &'s Expr) -> Option<Patcher> {
    let is_imported_alias = || {
        callee.as_name().is_some_and(|name| {
            project
                .scope(env.module)
                .history(name)
                .iter()
                .any(|binding| binding.is_import() || binding.value().is_some())
        })
    };
    match callee.as_attribute() {
        Some((receiver, "setattr" | "delattr")) => {
            return is_monkeypatch(project, env, receiver).then_some(Patcher::Monkeypatch);
        }
        Some((_, "patch" | "object" | "multiple" | "spy" | "context_manager")) => {}
        _ if is_imported_alias() => {}
        _ => return None,
    }
    match mock_function(project, env, callee)?.as_str() {
        "patch" => Some(Patcher::Patch),
        "patch.object" | "patch.context_manager" | "spy" => Some(Patcher::Object),
        "patch.multiple" => Some(Patcher::Multiple),
        _ => None,
    }
}

fn is_monkeypatch<'s>(project: &Project<'s>, env: &Env<'s>, receiver: &'s Expr) -> bool {
    let names_it = |expr: &Expr| unparse(expr).to_ascii_lowercase().contains("monkeypatch");
    names_it(receiver)
        || project.lookup(env, receiver).symbol().is_some_and(|symbol| {
            symbol.bindings.iter().any(|binding| match binding.kind {
                BindingKind::Entered(manager) => names_it(manager),
                _ => binding.value().or(binding.annotation()).is_some_and(names_it),
            })
        })
}

pub fn targets<'s>(project: &Project<'s>, env: &Env<'s>, patcher: Patcher, args: &'s [Arg]) -> Vec<Target<'s>> {
    let Some(first) = argument(args, 0, "target") else { return Vec::new() };
    let text = project.string(env, first);
    let on_first = |name: String| match text.clone() {
        Some(owner) => Target::Dotted { owner, name },
        None => Target::Attribute { owner: first, name },
    };
    let second =
        || argument(args, 1, "attribute").or_else(|| keyword(args, "name")).and_then(|name| project.string(env, name));
    match (patcher, text.as_deref().and_then(|text| text.rsplit_once('.'))) {
        (Patcher::Multiple, _) => {
            let names = args.iter().filter_map(|arg| match &arg.kind {
                ArgKind::Keyword(name) if !MULTIPLE_OPTIONS.contains(&name.as_str()) => Some(name.to_string()),
                _ => None,
            });
            names.map(on_first).collect()
        }
        (Patcher::Patch | Patcher::Monkeypatch, Some((owner, name))) => {
            vec![Target::Dotted { owner: owner.to_owned(), name: name.to_owned() }]
        }
        (Patcher::Object | Patcher::Monkeypatch, None) => second().map(on_first).into_iter().collect(),
        _ => Vec::new(),
    }
}

pub fn collect<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>, patches: &mut Vec<Patch<'s>>) {
    let (project, module) = (analysis.project, place.env.module);
    let Some((callee, args)) = place.expr.and_then(Expr::as_call) else { return };
    let Some(patcher) = patcher(project, place.env, callee) else { return };
    let may_create = keyword(args, "create").is_some_and(|value| value.as_bool() != Some(false))
        || keyword(args, "raising").is_some_and(|value| value.as_bool() != Some(true))
        || positional(args).nth(3).is_some()
        || args.iter().any(|arg| arg.kind == ArgKind::Mapping);
    for target in targets(project, place.env, patcher, args) {
        analysis.counts.mocks += 1;
        let (owner, name, written) = match target {
            Target::Attribute { owner, name } => (Ok(project.eval(place.env, owner)), name, unparse(owner)),
            Target::Dotted { owner, name } => (resolve(analysis, place, &owner, &name), name, owner),
        };
        let Ok(owner) = owner else { continue };
        let found = project.attribute(&owner, &name);
        // `patch` adds a built-in to the module for as long as it is in force.
        let is_builtin =
            patcher != Patcher::Monkeypatch && matches!(owner, Value::Module(_)) && known::is_builtin(&name);
        if !found.exists() && !may_create && !is_builtin {
            report_gone(analysis, place, (&owner, &name, &found), &format!("{written}.{name}"));
        } else if found.exists() {
            let (function, class) = match &place.stmt.kind {
                StmtKind::Function(def) => {
                    (Some(FunctionRef { module, def, owner: place.env.class() }), place.env.class())
                }
                StmtKind::Class(def) => (None, Some(ClassRef { module, def })),
                _ => (place.env.function(), place.env.class().or_else(|| place.env.function()?.owner)),
            };
            patches.push(Patch { module, span: place.span(), owner, name, function, class });
        }
    }
}

/// Reports a step of the dotted `owner` that is gone.
fn resolve<'s>(
    analysis: &mut Analysis<'_, 's>,
    place: &Place<'_, 's>,
    owner: &str,
    name: &str,
) -> Result<Value<'s>, ()> {
    let (project, module) = (analysis.project, place.env.module);
    let target = format!("{owner}.{name}");
    let value = project
        .resolve_dotted(module, owner)
        .map_err(|(value, step, found)| report_gone(analysis, place, (&value, step, &found), &target))?;
    let top = owner.split('.').next().unwrap_or_default();
    let removal = analysis
        .comparison()
        .filter(|_| matches!(value, Value::External(_)) && !known::is_stdlib_module(top))
        .and_then(|comparison| {
            comparison
                .module_removal(comparison.before.sources.layout.top_level(comparison.earlier_module(module)?, top)?)
        });
    match removal
        .filter(|removal| removal.renamed_to.is_some() || !crate::impact::broken_import::is_required(project, top))
    {
        Some(removal) => {
            report(analysis, place, &target, top, Absence::Removed(removal));
            Err(())
        }
        None => Ok(value),
    }
}

fn report_gone<'s>(
    analysis: &mut Analysis<'_, 's>,
    place: &Place<'_, 's>,
    (owner, name, found): (&Value<'s>, &str, &Member<'s>),
    target: &str,
) {
    if let Some(absence) = analysis.absence_of_target(place.env.module, owner, name, found) {
        report(analysis, place, target, name, absence);
    }
}

fn report<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>, target: &str, step: &str, absence: Absence) {
    let (project, module) = (analysis.project, place.env.module);
    let is_expected = ["AttributeError", "ModuleNotFoundError"]
        .iter()
        .any(|error| guards::against(analysis, place, error) != Guard::Absent);
    if is_expected || guards::is_probed(project, place, step) || guards::is_alternative(place) {
        return;
    }
    let message = format!(
        "the patch's target `{target}` {}",
        if absence.is_removal() { "no longer exists" } else { "does not exist" }
    );
    let mut diagnostic = absence.explain(RULE.at(project.locate(module, place.span()), message).symbol(target));
    if let Absence::Removed(removal) = &absence {
        let renamed = removal.renamed_to.as_ref().map(|new| match target.strip_prefix(&removal.symbol) {
            Some(rest) if new.contains('.') || !removal.symbol.contains('.') => format!("{new}{rest}"),
            _ => target.split('.').map(|part| if part == step { new } else { part }).collect::<Vec<_>>().join("."),
        });
        diagnostic.help = renamed
            .or_else(|| super::interception::successor(analysis, module, target))
            .map(|target| format!("patch `{target}`"));
    }
    analysis.report(module, diagnostic, target, absence.is_removal());
}
