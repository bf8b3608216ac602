//! A fix that is not on the finding's own line: a guard above it, or the statement that feeds it.

use super::anchor::{Anchor, Code};
use super::clauses::{Clause, Names, share};
use super::direct::{cites, cites_value};
use super::edit::{Edit, Shape};
use super::likeness::is_container_method;
use super::site::{Site, lines_of};
use super::wording::{is_telling, mentions, words};
use crate::behaviour::Part;
use crate::behaviour::rules::{exception_swallowed, guard_removed};
use crate::change::lines::meet;
use crate::project::known::is_builtin;
use crate::python::{ExprKind, Literal, Span, StmtKind, is_keyword};

const REPORTERS: [&str; 9] = ["print", "debug", "info", "warning", "warn", "error", "exception", "critical", "log"];

/// How closely an edit bears on a finding, the closest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closeness {
    /// A new check of just what the finding names, or a further thing that it asks for by name.
    /// It counts even beside a direct fix; the others only without one.
    Guards,
    /// In the same function, and about a name in the message.
    Named,
    /// In the same function, and about the same variables or in the same place.
    Near,
    /// A changed value or a removal in the same function, which the statement depends on.
    Feeds,
    /// In a definition that the statement uses, or in a caller.
    Remote,
}

pub const ALL: [Closeness; 5] =
    [Closeness::Guards, Closeness::Named, Closeness::Near, Closeness::Feeds, Closeness::Remote];

pub struct Target<'a, 'f, 's> {
    pub anchor: &'a Anchor<'f, 's>,
    pub code: &'a Code<'s>,
    /// The variables of its statements that the message names.
    pub named: Vec<&'s str>,
}

impl<'a, 'f, 's> Target<'a, 'f, 's> {
    pub fn new(anchor: &'a Anchor<'f, 's>, code: &'a Code<'s>) -> Self {
        let named = code.names.variables.iter().copied().filter(|name| anchor.wording.names(name));
        Self { anchor, code, named: named.filter(|name| !code.owners.contains(name)).collect() }
    }

    pub fn closeness(&self, edit: &Edit) -> Option<Closeness> {
        if edit.is_in_test && !self.is_inside(edit) || self.only_reports(edit) || self.costs_another_check(edit) {
            return None;
        }
        if !self.is_inside(edit) {
            return if self.is_also_asked_for(edit) {
                Some(Closeness::Guards)
            } else {
                self.is_remote(edit).then_some(Closeness::Remote)
            };
        }
        let is_delicate = edit.shape == Shape::Tweaked || (edit.weakens() && edit.shape != Shape::Added);
        match () {
            () if edit.shape == Shape::Added && self.guards(edit) => Some(Closeness::Guards),
            () if is_delicate => self.feeds(edit).then_some(Closeness::Feeds),
            () if self.is_about(edit, &self.named) || self.has_named_word(edit) => Some(Closeness::Named),
            () => self.is_near(edit).then_some(Closeness::Near),
        }
    }

    /// How much of the message the edit's statement has. It ranks edits of one closeness.
    pub fn score(&self, edit: &Edit) -> usize {
        let texts =
            edit.sites().map(|site| if edit.part() == Part::Header { site.text() } else { site.statement_text() });
        let shared = texts.map(|text| self.anchor.wording.shared_with(text)).max().unwrap_or(0);
        let is_stale_default = edit.part() == Part::Header && !self.anchor.wording.speaks_of("default");
        2 * shared
            + usize::from(edit.part() != Part::Header)
            + 4 * usize::from(cites(self.anchor, edit) && !is_stale_default)
    }

    /// Whether anything at all connects the two. It is enough for a change that the findings file states.
    pub fn is_connected(&self, edit: &Edit) -> bool {
        let is_sharing = self.uses(edit, &self.code.names.variables) || cites(self.anchor, edit);
        let is_gentle = edit.shape != Shape::Tweaked && !edit.weakens();
        self.closeness(edit).is_some()
            || (self.is_inside(edit) && (is_gentle || is_sharing))
            || (is_gentle
                && (self.is_in_caller(edit) || mentions(self.code.source.source(self.code.region), edit.owner())))
    }

    /// A new member is inside the class or module that a finding is about, and not inside any function.
    fn is_inside(&self, edit: &Edit) -> bool {
        let code = self.code;
        match edit.difference.before.definition {
            Some(holder) if holder.module != code.module => false,
            Some(holder) if code.is_broad => code.region.contains(holder.span),
            Some(holder) => {
                holder.span == code.region || (holder.span.contains(code.span) && code.region.contains(holder.span))
            }
            None => {
                let class = edit.difference.symbol.rsplit('.').nth(1);
                code.is_broad && edit.part() == Part::Definition && class == code.owners.last().copied()
            }
        }
    }

    fn uses(&self, edit: &Edit, names: &[&str]) -> bool {
        edit.sites().any(|site| share(&site.names.variables, names))
    }

    /// Whether the edit decides what these variables hold at the finding's statement, or whether that runs.
    fn is_about(&self, edit: &Edit, names: &[&str]) -> bool {
        let is_check = edit.site().clause().is_some_and(|clause| {
            matches!(clause.stmt.kind, StmtKind::If { .. } | StmtKind::Assert { .. } | StmtKind::While { .. })
        });
        let is_written = edit.sites().any(|site| share(&site.names.writes, names));
        let is_deciding = is_written || (self.uses(edit, names) && (is_check || self.is_nested(edit)));
        is_deciding && (self.code.is_broad || self.comes_first(edit))
    }

    /// Whether the edit can run before the finding's statement.
    fn comes_first(&self, edit: &Edit) -> bool {
        let code = self.code;
        let is_loop = |clause: &Clause| matches!(clause.stmt.kind, StmtKind::For { .. } | StmtKind::While { .. });
        match (&edit.before, &code.successor) {
            (Some(site), _) => {
                site.exact.start < code.span.end
                    || site.path.iter().any(|clause| is_loop(clause) && clause.whole.contains(code.span))
            }
            (None, Some((_, lines))) => {
                edit.site().lines().start() <= lines.end() || edit.site().path.iter().any(is_loop)
            }
            (None, None) => true,
        }
    }

    /// Whether the finding gives reason to think that this edit, which is close to it, is its fix.
    pub fn is_convincing(&self, edit: &Edit) -> bool {
        let (code, wording) = (self.code, &self.anchor.wording);
        let is_on_it = edit.before.as_ref().is_some_and(|site| site.statement == code.span);
        let is_asked_for = |word: &&str| is_telling(word) && wording.has(word) && !code.names.variables.contains(word);
        match edit.shape {
            Shape::Tweaked if edit.part() == Part::Header => {
                is_on_it || wording.speaks_of("default") || cites_value(self.anchor, edit)
            }
            Shape::Tweaked if cites(self.anchor, edit) => true,
            _ if code.is_broad
                || edit.lost.iter().chain(&edit.gained).any(is_asked_for) && edit.shape != Shape::Tweaked =>
            {
                true
            }
            _ if !self.is_inside(edit) && !edit.is_constant() => edit.shape == Shape::Added || !self.is_in_caller(edit),
            // Another entry of the table that the finding is in.
            Shape::Tweaked if is_on_it => false,
            Shape::Tweaked => {
                edit.sites().any(|site| site.names.writes.iter().any(|name| wording.names(name)))
                    || (self.score(edit) > 1 && self.is_about(edit, &self.named))
            }
            Shape::Displaced => self.uses(edit, &code.names.variables),
            Shape::Added => self.is_convincing_addition(edit),
            Shape::Removed | Shape::Rewritten => {
                let is_downstream = self.uses(edit, &code.names.writes) || self.is_nested(edit);
                self.is_about(edit, &code.names.variables) || (!edit.weakens() && is_downstream && self.score(edit) > 1)
            }
        }
    }

    fn is_convincing_addition(&self, edit: &Edit) -> bool {
        let site = edit.site();
        let Some(clause) = site.clause() else { return false };
        let is_about_it = self.is_about(edit, &self.named) || self.has_named_word(edit);
        is_about_it
            || match clause.stmt.kind {
                StmtKind::Expr(_) => {
                    self.score(edit) > 1 || site.names.calls.iter().any(|call| is_container_method(call))
                }
                _ if clause.is_compound() => {
                    self.is_plain_check(site, &self.code.names.variables)
                        || (self.named.is_empty() && self.comes_first(edit))
                }
                _ => {
                    let mut is_plain = true;
                    clause.each_expr(&mut |expr| {
                    is_plain &= !matches!(&expr.kind, ExprKind::Literal(Literal::Number(value)) if value != "0" && value != "1");
                });
                    is_plain
                }
            }
    }

    /// Passing a variable that the message names to something new is not enough.
    fn has_named_word(&self, edit: &Edit) -> bool {
        let is_passed = |word: &&str| {
            edit.shape == Shape::Added && edit.site().names.variables.contains(word) && !edit.introduces(word)
        };
        let mut changed = edit.gained.iter().chain(&edit.lost).filter(|word| !is_passed(word));
        let wording = &self.anchor.wording;
        changed.any(|word| is_telling(word) && (wording.has(word) || (edit.introduces(word) && wording.names(word))))
    }

    /// Whether it takes the place of a check that has nothing to do with the finding.
    pub fn costs_another_check(&self, edit: &Edit) -> bool {
        let is_apart = |old: &Site| {
            !share(&old.names.variables, &self.code.names.variables)
                && !words(old.text()).any(|word| is_telling(word) && self.anchor.wording.has(word))
        };
        edit.has_rule(&guard_removed::RULE) && edit.after.is_some() && edit.before.as_ref().is_some_and(is_apart)
    }

    /// Logging a fault does not mend it.
    fn only_reports(&self, edit: &Edit) -> bool {
        let Some(clause) = edit.site().clause() else { return false };
        matches!(clause.stmt.kind, StmtKind::Expr(_))
            && clause.calls().first().is_some_and(|(name, _)| REPORTERS.contains(name))
            && !self.anchor.wording.speaks_of("log print warn report message silent silently output")
    }

    fn guards(&self, edit: &Edit) -> bool {
        let (site, wording) = (edit.site(), &self.anchor.wording);
        let Some(clause) = site.clause().filter(|_| edit.part() == Part::Statement) else { return false };
        match &clause.stmt.kind {
            StmtKind::Try { .. } => {
                let is_about_errors = wording.speaks_of("exception error raise crash catch fail handle leak close")
                    || self.has_named_word(edit);
                self.holds_successor(site, clause.stmt.span)
                    && (is_about_errors || !edit.has_rule(&exception_swallowed::RULE))
            }
            StmtKind::With { .. } => self.holds_successor(site, clause.whole),
            StmtKind::If { .. } | StmtKind::Assert { .. } => self.is_plain_check(site, &self.named),
            _ => site.names.calls.iter().any(|call| is_telling(call) && edit.introduces(call) && wording.has(call)),
        }
    }

    /// Whether the statement tests one of these variables, and against nothing that is foreign to the finding.
    fn is_plain_check(&self, site: &Site, variables: &[&str]) -> bool {
        let Some(clause) = site.clause() else { return false };
        let test = match &clause.stmt.kind {
            StmtKind::If { .. } => clause.head,
            StmtKind::Assert { test, .. } => test.span,
            _ => return false,
        };
        let is_plain = |word: &str| {
            is_keyword(word)
                || is_builtin(word)
                || matches!(word, "0" | "1" | "self")
                || self.anchor.wording.names(word)
                || mentions(self.code.source.source(self.code.span), word)
        };
        share(&Names::of(&[*clause], test).variables, variables) && words(site.source.source(test)).all(is_plain)
    }

    fn holds_successor(&self, site: &Site, block: Span) -> bool {
        let holds = |(module, lines): &(_, _)| *module == site.module && meet(&lines_of(site.source, block), lines);
        self.code.successor.as_ref().is_some_and(holds)
    }

    fn is_near(&self, edit: &Edit) -> bool {
        let (code, has_wording) = (self.code, self.score(edit) > 1);
        let is_next_to = |site: &Site| {
            code.successor.as_ref().is_some_and(|(module, own)| {
                let lines = site.lines();
                let between = (*lines.end()).min(*own.end()) + 1..(*lines.start()).max(*own.start());
                let texts = between.map(|line| site.source.source(site.source.line_span(line)).trim());
                *module == site.module
                    && texts.filter(|text| !text.is_empty() && !text.starts_with('#')).nth(1).is_none()
            })
        };
        let steers = |clause: &Clause| {
            use StmtKind::{Break, Continue, Raise, Return};
            clause.is_compound() || matches!(clause.stmt.kind, Return(_) | Raise { .. } | Break | Continue)
        };
        let is_inserted = edit.shape == Shape::Added
            && is_next_to(edit.site())
            && (has_wording
                || edit.site().clause().is_some_and(steers)
                || edit.site().names.writes.iter().any(|name| !edit.introduces(name))
                || self.uses(edit, &code.names.variables));
        code.is_broad
            || is_inserted
            || self.is_nested(edit)
            || self.is_about(edit, &code.names.variables)
            || self.uses(edit, &code.names.writes)
            || (has_wording && self.uses(edit, &code.names.variables))
    }

    /// Whether the edit is the condition that the statement is under, or is under the statement.
    fn is_nested(&self, edit: &Edit) -> bool {
        let code = self.code;
        edit.before.as_ref().is_some_and(|site| {
            site.governs(code.module, code.span)
                || code.clauses.iter().any(|clause| clause.defines().is_none() && clause.whole.contains(site.exact))
        })
    }

    fn feeds(&self, edit: &Edit) -> bool {
        let focus = if self.named.is_empty() { &self.code.names.variables } else { &self.named };
        self.code.is_broad || cites(self.anchor, edit) || self.is_about(edit, focus)
    }
}
