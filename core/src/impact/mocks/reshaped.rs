//! Patches whose target is still read, but has come to mean something else.

use super::suite::tests_under;
use super::{Patch, RULE};
use crate::change::Comparison;
use crate::impact::Analysis;
use crate::project::mentions::occurrences;
use crate::project::{Typed, Value};
use crate::python::dotted;
use crate::report::Diagnostic;

pub fn check<'s>(analysis: &mut Analysis<'_, 's>, patch: &Patch<'s>) {
    let Some(comparison) = analysis.comparison() else { return };
    let diagnostic = match patch.owner {
        Value::Class(base) => overridden(analysis, comparison, patch, base),
        _ => became_module(comparison, patch),
    };
    if let Some(diagnostic) = diagnostic {
        analysis.report(patch.module, diagnostic.symbol(patch.slot.as_str()), patch.slot.as_str(), true);
    }
}

/// A method patched on a base class, where the subclass that the test uses has just got its own.
fn overridden<'s>(
    analysis: &Analysis<'_, 's>,
    comparison: &Comparison<'s>,
    patch: &Patch<'s>,
    base: Typed<'s>,
) -> Option<Diagnostic> {
    let (project, name) = (analysis.project, patch.name.as_str());
    let edited = comparison.edits().iter().filter(|edit| edit.members.contains(name)).filter_map(|edit| edit.after);
    let classes = edited.flat_map(|module| project.classes_in(module));
    classes.filter(|&class| class != base.class && project.is_subclass(class, base.class)).find_map(|class| {
        let def = project.class(class).own(name)?.primary().function()?;
        let was_inherited = comparison.before.class(comparison.earlier_class(class)?).own(name).is_none();
        let calls_base = occurrences(project.module(class.module).source(def.span), name).count() > 1;
        let successor = dotted(&project.class_path(class), name);
        let is_bypassed = || {
            tests_under(project, &analysis.reads, patch).iter().any(|test| {
                let makes = |class: &str| test.says(project, &format!("{class}("));
                makes(&class.def.name) && !makes(&base.class.def.name) && !test.blocks(&successor)
            })
        };
        (was_inherited && !calls_base && is_bypassed()).then(|| {
            let message =
                format!("the patch of `{}` no longer intercepts: `{}` now has its own", patch.slot, class.def.name);
            RULE.at(project.locate(patch.module, patch.span), message)
                .help(format!("patch `{successor}`"))
                .evidence(project.locate(class.module, def.name_span), "overridden here")
        })
    })
}

/// After `from time import time` becomes `import time`, what a test has set on its mock is never reached.
fn became_module<'s>(comparison: &Comparison<'s>, patch: &Patch<'s>) -> Option<Diagnostic> {
    let (before, after, name) = (&comparison.before, &comparison.after, patch.name.as_str());
    let was = before.attribute_value(&comparison.earlier(&patch.owner), name);
    if after.attribute_value(&patch.owner, name).external() != name || was.external() != dotted(name, name) {
        return None;
    }
    let text = after.module(patch.module).source(patch.host?.def.span);
    let is_unchanged = before.module(comparison.earlier_module(patch.module)?).mentions(text);
    let import = after.attribute(&patch.owner, name).symbol()?;
    (is_unchanged && ["return_value", "side_effect", "lambda"].iter().any(|word| text.contains(word))).then(|| {
        let message = format!("the patch of `{}` now replaces the module `{name}`, not `{name}.{name}`", patch.slot);
        RULE.at(after.locate(patch.module, patch.span), message)
            .help(format!("patch `{}.{name}`", patch.slot))
            .evidence(after.locate(import.module(), import.primary().span), format!("`{name}` is bound here"))
    })
}
