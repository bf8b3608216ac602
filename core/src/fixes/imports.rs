//! Imports that came or went. The behaviour diff shows most of them only through the code that uses them.

use rustc_hash::FxHashSet;

use super::clauses::overlap;
use crate::behaviour::{Difference, Part, Places};
use crate::change::Comparison;
use crate::flow::Origin;
use crate::project::{ModuleId, Project};
use crate::python::{Alias, Span, StmtKind, visit};

/// None of them has a rule, so one that no finding explains is not reported.
pub fn unreported(comparison: &Comparison, known: &[Difference]) -> Vec<Difference> {
    let mut found = Vec::new();
    for (old, new) in comparison.edits().iter().filter_map(|edit| edit.before.zip(edit.after)) {
        let (earlier, later) = (&comparison.before, &comparison.after);
        if earlier.module(old).outline_problem().or(later.module(new).outline_problem()).is_some() {
            continue;
        }
        let (was, is) = (imports(earlier, old), imports(later, new));
        for (own, others, is_new) in [(&was, &is, false), (&is, &was, true)] {
            let others: FxHashSet<_> = others.iter().map(|(text, _)| text).collect();
            for (text, alias) in own.iter().filter(|(text, _)| !others.contains(text)) {
                let origin = Origin { module: if is_new { new } else { old }, span: alias.span };
                let is_known = |difference: &Difference| {
                    let exact = if is_new { difference.after.exact } else { difference.before.exact };
                    exact.is_some_and(|exact| exact.module == origin.module && overlap(exact.span, origin.span))
                };
                if known.iter().any(is_known) {
                    continue;
                }
                let places = |project: &Project, module, exact: Option<Origin>| Places {
                    exact,
                    statement: exact,
                    definition: Some(Origin { module, span: Span::new(0, project.module(module).text().len()) }),
                    name: None,
                };
                found.push(Difference {
                    rule: None,
                    message: format!("`{text}` was {}", if is_new { "added" } else { "removed" }),
                    symbol: later.info(new).name.clone(),
                    part: Part::Import,
                    before: places(earlier, old, (!is_new).then_some(origin)),
                    after: places(later, new, is_new.then_some(origin)),
                });
            }
        }
    }
    found
}

/// Each imported name, as a statement of its own.
fn imports<'s>(project: &Project<'s>, module: ModuleId) -> Vec<(String, &'s Alias)> {
    let mut imports = Vec::new();
    visit::statements(project.module(module).imports(), &mut |stmt| {
        let (start, aliases) = match &stmt.kind {
            StmtKind::Import(aliases) => (String::new(), aliases),
            StmtKind::ImportFrom { level, module, names } => {
                (format!("from {}{module} ", ".".repeat(*level as usize)), names)
            }
            _ => return,
        };
        imports.extend(aliases.iter().map(|alias| {
            let rename = alias.alias.as_ref().map(|name| format!(" as {name}")).unwrap_or_default();
            (format!("{start}import {}{rename}", alias.name), alias)
        }));
    });
    imports
}
