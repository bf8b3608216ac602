//! Whether a change can have any bearing on some code. It goes by names, and errs towards yes.

use rustc_hash::FxHashSet;

use crate::change::{Comparison, Pairing, Unit, UnitKind};
use crate::files::path;
use crate::findings::prose::Message;
use crate::findings::site::Site;
use crate::project::mentions::occurrences;
use crate::project::{Member, ModuleId, Project, Scope};
use crate::python::{Name, Span, Stmt, StmtKind, in_word, is_dunder, is_keyword};

/// A longer search is given up, and the change is taken to reach the code.
const MAX_DEFINITIONS: usize = 120;
const DOCUMENTS: [&str; 3] = [".md", ".rst", ".adoc"];
const MANIFESTS: [&str; 6] = ["pyproject.toml", "requirements", "setup.cfg", ".lock", "Pipfile", ".env"];

#[derive(Default)]
pub struct Reach {
    /// The names whose definitions were added, removed or edited.
    names: FxHashSet<Name>,
    /// Every word of those definitions, on either side.
    words: FxHashSet<Name>,
    /// Data or dependencies have changed, or a file could not be compared.
    is_unbounded: bool,
}

impl Reach {
    pub fn of<'s>(comparison: &Comparison<'s>, pairing: &Pairing<'s>) -> Self {
        let (before, after, mut reach) = (&comparison.before, &comparison.after, Self::default());
        let sides = [(before, &pairing.old, &pairing.successors), (after, &pairing.new, &pairing.predecessors)];
        for (index, (project, units, partners)) in sides.into_iter().enumerate() {
            let (other_project, others, _) = sides[1 - index];
            for (unit, partner) in units.iter().zip(partners) {
                let kept = partner.map(|partner| own_statements(other_project, &others[partner])).unwrap_or_default();
                let is_moved = partner.is_some_and(|partner| others[partner].path != unit.path);
                for (text, stmt) in own_statements(project, unit) {
                    if is_moved || kept.iter().all(|(other, _)| *other != text) {
                        reach.add(unit, text, stmt);
                    }
                }
            }
        }
        let is_unread =
            |edit| comparison.sides(edit).any(|(project, module)| project.module(module).outline_problem().is_some());
        reach.is_unbounded |= comparison.edits().iter().any(is_unread)
            || comparison.change.paths.iter().any(|file| is_read_by_code(after, file));
        reach
    }

    fn add(&mut self, unit: &Unit, text: &str, stmt: Option<&Stmt>) {
        self.words.extend(words(text).map(Name::from));
        match (unit.kind, stmt) {
            (UnitKind::Module, Some(stmt)) => {
                let scope = Scope::of_block(std::slice::from_ref(stmt));
                self.names.extend(scope.names().map(Name::from));
                self.is_unbounded |= !scope.stars.is_empty();
            }
            _ => drop(self.names.insert(unit.name.into())),
        }
    }

    pub fn touches(&self, site: &Site, message: &Message) -> bool {
        let is_named = message.described_code().flat_map(words).any(|word| self.names.contains(word));
        let Some(span) = outermost(site.project, site.module, site.span()) else { return true };
        self.is_unbounded || is_named || self.reaches(site.project, (site.module, span))
    }

    /// Follows the code's users upwards, and from it and each of them whatever they use.
    fn reaches(&self, project: &Project, start: (ModuleId, Span)) -> bool {
        let mut pending = vec![(start, true)];
        let mut seen = FxHashSet::default();
        while let Some(((module, span), follows_users)) = pending.pop() {
            if !seen.insert((module, span, follows_users)) {
                continue;
            }
            let text = project.module(module).source(span);
            if seen.len() > MAX_DEFINITIONS || words(text).any(|word| self.names.contains(word)) {
                return true;
            }
            for word in words(text).collect::<FxHashSet<_>>() {
                let Member::Bound(symbol) = project.definition(project.global(module, word, u32::MAX)) else {
                    continue;
                };
                // Edited code may write to a variable that this code reads.
                if self.names.contains(symbol.name)
                    || (!symbol.primary().is_definition() && self.words.contains(symbol.name))
                {
                    return true;
                }
                pending.extend(symbol.bindings.iter().map(|binding| ((symbol.module(), binding.statement), false)));
            }
            for name in defined_by(project, module, span).into_iter().filter(|_| follows_users) {
                if self.words.contains(name) {
                    return true;
                }
                for user in project.mentioning(name).take(MAX_DEFINITIONS) {
                    let uses = occurrences(project.module(user).text(), name);
                    let statements = uses.filter_map(|at| outermost(project, user, Span::new(at, at)));
                    pending.extend(statements.map(|span| ((user, span), true)));
                }
            }
        }
        false
    }
}

/// A definition's text, or for a module each statement that is not a definition of its own.
fn own_statements<'s>(project: &Project<'s>, unit: &Unit<'s>) -> Vec<(&'s str, Option<&'s Stmt>)> {
    let source = project.module(unit.module());
    let loose =
        source.top_level().iter().filter(|stmt| !matches!(stmt.kind, StmtKind::Function(_) | StmtKind::Class(_)));
    match unit.kind {
        UnitKind::Module => loose.map(|stmt| (source.source(stmt.span), Some(stmt))).collect(),
        _ => vec![(unit.text(project), None)],
    }
}

/// The top-level statement that holds some lines. A class counts whole, since its methods share their state.
fn outermost(project: &Project, module: ModuleId, lines: Span) -> Option<Span> {
    let statements = project.module(module).top_level().iter().map(|stmt| stmt.span);
    statements.filter(|span| span.start <= lines.end && lines.start <= span.end).reduce(Span::to)
}

/// The names by which other code can get at a statement's definitions, and at their methods.
fn defined_by<'s>(project: &Project<'s>, module: ModuleId, span: Span) -> Vec<&'s str> {
    let scope = project.scope(module);
    let names = scope.names().filter(|name| scope.history(name).iter().any(|binding| span.contains(binding.span)));
    let classes = project.classes_in(module).into_iter().filter(|class| span.contains(class.def.span));
    let methods = classes.flat_map(|class| &class.def.body).filter_map(|stmt| match &stmt.kind {
        StmtKind::Function(def) if !is_dunder(&def.name) => Some(def.name.as_str()),
        _ => None,
    });
    names.chain(methods).collect()
}

fn is_read_by_code(project: &Project, file: &str) -> bool {
    let name = path::file_name(file);
    let is_mentioned = |part: &str| {
        !part.is_empty() && project.sources.layout.files().any(|module| project.module(module).mentions(part))
    };
    let suffix = name.rfind('.').map_or("", |at| &name[at..]);
    !file.ends_with(".py")
        && !DOCUMENTS.contains(&suffix)
        && file != crate::findings::DECISIONS_FILE
        && (MANIFESTS.iter().any(|manifest| name.contains(manifest))
            || is_mentioned(name)
            || ["\"", "'"].iter().any(|quote| is_mentioned(&format!("{suffix}{quote}"))))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_ascii() && !in_word(c as u8));
    words.filter(|word| !word.is_empty() && !is_keyword(word) && !is_dunder(word))
}
