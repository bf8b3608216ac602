//! Patches that still apply, but that the code under test goes around.

use super::RULE;
use super::patches::Patch;
use super::reach::{Reach, tests_under};
use super::reads::{Read, identity, module_path};
use crate::change::Comparison;
use crate::impact::Analysis;
use crate::project::mentions::occurrences;
use crate::project::{Member, ModuleId, Project, Typed, Value};
use crate::python::{Name, Span, dotted};
use crate::report::Diagnostic;

/// This near to the test, a function is taken to be what the test is about.
const NEAR: usize = 2;

pub fn check<'s>(analysis: &mut Analysis<'_, 's>, patch: &Patch<'s>, all: &[Patch<'s>]) {
    let project = analysis.project;
    if let Value::Class(typed) = patch.owner {
        return check_override(analysis, patch, typed);
    }
    let (Some(slot), Some(object)) =
        (slot_of(project, patch), identity(project, project.attribute(&patch.owner, &patch.name)))
    else {
        return;
    };
    let reads = analysis.reads.reads(project, &object, &patch.name);
    let (hits, mut leaks): (Vec<_>, Vec<_>) = reads.iter().partition(|read| intercepts(&slot, read));
    let is_covered = |read: &Read| {
        all.iter().any(|other| {
            slot_of(project, other).is_some_and(|slot| intercepts(&slot, read)) && may_overlap(patch, other)
        })
    };
    leaks.retain(|read| {
        !is_covered(read)
            && !hits.iter().any(|hit| hit.function.is_some() && hit.function == read.function)
            && !is_imported_under_patch(project, patch, read)
    });
    if leaks.is_empty() {
        return;
    }
    let earlier = analysis.comparison().and_then(|comparison| earlier_reads(analysis, comparison, patch.module, &slot));
    let used_to_intercept = earlier.as_ref().is_some_and(|reads| reads.iter().any(|read| intercepts(&slot, read)));
    let turned = earlier
        .as_ref()
        .filter(|_| used_to_intercept)
        .and_then(|earlier| turned_away(project, patch, &slot, (&hits, &leaks), earlier));
    let Some(leak) = turned.or_else(|| never_intercepted(analysis, patch, &hits, &leaks)) else { return };
    let reader = leak
        .function
        .map_or_else(|| project.info(leak.module).name.clone(), |function| project.function_path(function));
    let how = if turned.is_some() { "no longer intercepts" } else { "does not intercept" };
    let (message, help) = match leak.is_captured {
        true => (
            format!("the patch of `{slot}` {how}: `{reader}` takes the real one as it is imported"),
            format!("look it up when it is called, or patch what `{reader}` keeps it in"),
        ),
        false => {
            (format!("the patch of `{slot}` {how}: `{reader}` reads `{}`", leak.slot), format!("patch `{}`", leak.slot))
        }
    };
    let diagnostic = RULE.at(project.locate(patch.module, patch.span), message).symbol(slot.as_str()).help(help);
    analysis.report(patch.module, with_binding(project, diagnostic, leak), slot.as_str(), turned.is_some());
}

fn intercepts(slot: &str, read: &Read) -> bool {
    read.slot == slot && !read.is_captured
}

fn slot_of(project: &Project, patch: &Patch) -> Option<Name> {
    Some(dotted(&module_path(project, &patch.owner)?, &patch.name))
}

/// Whether two patches can be in force at once: they are, unless each belongs to a test of its own.
fn may_overlap(one: &Patch, other: &Patch) -> bool {
    let test = |patch: &Patch| {
        patch.function.filter(|function| function.def.name.starts_with("test")).map(|function| function.def.span)
    };
    test(one).zip(test(other)).is_none_or(|(one, other)| one == other)
}

/// A module that is first imported, or reloaded, while the patch is in force binds the mock.
fn is_imported_under_patch(project: &Project, patch: &Patch, read: &Read) -> bool {
    let source = project.module(patch.module);
    let Some(host) = patch.function.map(|function| function.def.span) else { return false };
    let text = source.source(host);
    let imports_reader = |stmt: &crate::python::Stmt| {
        host.contains(stmt.span)
            && stmt.span > patch.span
            && project.imported_by_statement(patch.module, stmt).iter().any(|found| found.module == Some(read.module))
    };
    ["reload(", "import_module(", "runpy", "sys.modules"].iter().any(|word| text.contains(word))
        || source.imports().iter().any(imports_reader)
}

/// The earlier side's reads of what the patch replaced there.
fn earlier_reads<'s>(
    analysis: &mut Analysis<'_, 's>,
    comparison: &Comparison<'s>,
    test: ModuleId,
    slot: &str,
) -> Option<std::rc::Rc<[Read<'s>]>> {
    let before = &comparison.before;
    let (owner, name) = slot.rsplit_once('.')?;
    let owner = before.resolve_dotted(comparison.earlier_module(test)?, owner).ok()?;
    Some(analysis.reads.reads(before, &identity(before, before.attribute(&owner, name))?, name))
}

/// A read that went through the patch before the change, and that the test still makes.
fn turned_away<'r, 's>(
    project: &Project<'s>,
    patch: &Patch<'s>,
    slot: &str,
    (hits, leaks): (&[&Read<'s>], &[&'r Read<'s>]),
    earlier: &[Read<'s>],
) -> Option<&'r Read<'s>> {
    let same_reader = |read: &Read, wanted: bool| {
        earlier.iter().any(|old| old.reader() == read.reader() && intercepts(slot, old) == wanted)
    };
    let has_lost_a_reader =
        earlier.iter().any(|old| intercepts(slot, old) && !hits.iter().any(|hit| hit.reader() == old.reader()));
    // The read may also have gone to a new helper, or to the module's own level.
    let mut turned: Vec<_> = leaks
        .iter()
        .copied()
        .filter(|read| same_reader(read, true) || (has_lost_a_reader && !same_reader(read, false)))
        .collect();
    turned.sort_by_key(|read| !same_reader(read, true));
    let reach = Reach::of(project, patch);
    let depth = |read: &Read<'s>| reach.depth(read.function?);
    let is_still_in_use = hits.iter().any(|hit| depth(hit).is_some());
    let reached = turned.iter().find(|read| depth(read).is_some_and(|depth| depth <= NEAR || !is_still_in_use));
    // Code outside the project may read one of its own bindings, so there the test has to be seen to matter.
    let is_in_view = |read: &&&Read<'s>| {
        matches!(patch.owner, Value::Module(_))
            || project.info(patch.module).short_name() == "conftest"
            || project.dependencies(patch.module).iter().any(|found| found.module == Some(read.module))
    };
    reached.or_else(|| turned.iter().filter(|_| hits.is_empty()).find(is_in_view)).copied()
}

/// A read near the test that goes around a patch which nothing that the test runs goes through.
fn never_intercepted<'r, 's>(
    analysis: &Analysis<'_, 's>,
    patch: &Patch<'s>,
    hits: &[&Read<'s>],
    leaks: &[&'r Read<'s>],
) -> Option<&'r Read<'s>> {
    let project = analysis.project;
    // The test may use the mock itself, or only want to see that it goes unused.
    let text =
        project.module(patch.module).source(patch.function.map_or(Span::default(), |function| function.def.span));
    let is_own_use = occurrences(text, &patch.name)
        .any(|at| text[..at].ends_with('.') && !text[at + patch.name.len()..].starts_with(['"', '\'', '.']));
    if is_own_use || (analysis.is_audit() && (!hits.is_empty() || !matches!(patch.owner, Value::Module(_)))) {
        return None;
    }
    let reach = Reach::of(project, patch);
    let is_dynamic = matches!(patch.owner, Value::Module(module) if project.mentioning(&patch.name).any(|other| project.sources.role(other) != crate::project::Role::Test && other != module && project.module(other).mentions("getattr(") && project.quotes(other, &patch.name)));
    let may_hit = is_dynamic || hits.iter().any(|hit| hit.function.is_none_or(|function| reach.may_include(function)));
    leaks
        .iter()
        .copied()
        .filter(|_| !may_hit)
        .find(|read| read.function.and_then(|function| reach.depth(function)).is_some_and(|depth| depth <= NEAR))
}

/// Points at the read, and at the import or assignment that gave it a binding of its own.
fn with_binding(project: &Project, diagnostic: Diagnostic, read: &Read) -> Diagnostic {
    let root = project.module(read.module).source(read.span).split('.').next().unwrap_or_default();
    let diagnostic = match project.global(read.module, root, u32::MAX) {
        Member::Bound(symbol) if !read.is_captured => diagnostic
            .evidence(project.locate(symbol.module(), symbol.primary().span), format!("`{root}` is bound here")),
        _ => diagnostic,
    };
    diagnostic.evidence(project.locate(read.module, read.span), "the real one is used here")
}

/// For a target that is gone, the binding that its former readers go through now.
pub fn successor(analysis: &mut Analysis, test: ModuleId, target: &str) -> Option<String> {
    let (project, comparison) = (analysis.project, analysis.comparison()?);
    let before = &comparison.before;
    let (owner, name) = target.rsplit_once('.')?;
    let owner = before.resolve_dotted(comparison.earlier_module(test)?, owner).ok()?;
    let (slot, object) =
        (dotted(&module_path(before, &owner)?, name), identity(before, before.attribute(&owner, name))?);
    let earlier = analysis.reads.reads(before, &object, name);
    let moved =
        comparison.edits().iter().filter_map(|edit| identity(project, project.global(edit.after?, name, u32::MAX)));
    let reads: Vec<_> =
        std::iter::once(object).chain(moved).map(|object| analysis.reads.reads(project, &object, name)).collect();
    let was_intercepted = |read: &&Read| {
        !read.is_captured && earlier.iter().any(|old| intercepts(&slot, old) && old.reader() == read.reader())
    };
    reads.iter().flat_map(|reads| reads.iter()).find(was_intercepted).map(|read| read.slot.to_string())
}

/// A method patched on a base class, where the subclass that the test uses has just got its own.
fn check_override<'s>(analysis: &mut Analysis<'_, 's>, patch: &Patch<'s>, base: Typed<'s>) {
    let (project, Some(comparison)) = (analysis.project, analysis.comparison()) else { return };
    let source = project.module(patch.module);
    let edited = comparison
        .edits()
        .iter()
        .filter(|edit| edit.members.contains(patch.name.as_str()))
        .filter_map(|edit| edit.after);
    for class in edited
        .flat_map(|module| project.classes_in(module))
        .filter(|&class| class != base.class && project.is_subclass(class, base.class))
    {
        let Some(def) = project.class(class).own(&patch.name).and_then(|symbol| symbol.primary().function()) else {
            continue;
        };
        let was_inherited =
            comparison.earlier_class(class).is_some_and(|old| comparison.before.class(old).own(&patch.name).is_none());
        let calls_base = occurrences(project.module(class.module).source(def.span), &patch.name).count() > 1;
        let uses = |name: &str| {
            tests_under(project, patch).iter().any(|test| source.source(test.def.span).contains(&format!("{name}(")))
        };
        if was_inherited && !calls_base && uses(&class.def.name) && !uses(&base.class.def.name) {
            let (slot, successor) =
                (dotted(&project.class_path(base.class), &patch.name), dotted(&project.class_path(class), &patch.name));
            let message = format!("the patch of `{slot}` no longer intercepts: `{}` now has its own", class.def.name);
            let diagnostic = RULE
                .at(project.locate(patch.module, patch.span), message)
                .symbol(slot.as_str())
                .help(format!("patch `{successor}`"));
            analysis.report(
                patch.module,
                diagnostic.evidence(project.locate(class.module, def.name_span), "overridden here"),
                slot,
                true,
            );
        }
    }
}
