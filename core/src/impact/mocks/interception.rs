//! Patches that still apply, but that the code under test goes around.
//!
//! A read of the patched slot is a *hit*. A read of the same thing through another slot is a *leak*.

use super::patches::{Owner, Target};
use super::reach::Reach;
use super::reads::{Read, Route, slot_of};
use super::subject::{Subject, edited, is_same_reader};
use super::suite::{Test, tests_under};
use super::{Index, Patch, RULE};
use crate::change::Comparison;
use crate::impact::Analysis;
use crate::project::{Env, Member, Project, Value, known};
use crate::python::{Name, last_name};
use crate::report::Diagnostic;

/// This near to the test, a function is taken to be what the test is about.
const NEAR: usize = 2;

pub fn check<'s>(analysis: &mut Analysis<'_, 's>, patch: &Patch<'s>) {
    let (project, index) = (analysis.project, &analysis.reads);
    let Some(subject) = Subject::of(project, &patch.owner, &patch.name) else { return };
    let case = Case { project, index, patch, subject };
    let turned = analysis.comparison().and_then(|comparison| case.turned_away(comparison));
    let never = || {
        let is_to_blame = analysis.comparison().is_none_or(|comparison| case.may_be_new(comparison));
        is_to_blame.then(|| case.never_intercepted(analysis.is_audit()))?
    };
    if let Some(leak) = turned.clone().or_else(never) {
        let how = if turned.is_some() { "no longer intercepts" } else { "does not intercept" };
        let diagnostic = describe(project, patch, how, &leak);
        analysis.report(patch.module, diagnostic, patch.slot.as_str(), turned.is_some());
    }
}

/// For a target that is gone, the slot that its former readers go through now.
pub fn successor<'s>(analysis: &Analysis<'_, 's>, env: &Env<'s>, target: &Target<'s>) -> Option<String> {
    let (comparison, index) = (analysis.comparison()?, &analysis.reads);
    let (before, name) = (&comparison.before, target.name.as_str());
    let owner = match &target.owner {
        Owner::Dotted(path) => before.resolve_dotted(comparison.earlier_module(env.module)?, path).ok()?,
        Owner::Object(owner) => comparison.earlier(&comparison.after.eval(env, owner)),
    };
    let (slot, subject) = (slot_of(before, &owner, name)?, Subject::of(before, &owner, name)?);
    let [earlier, later] = [before, &comparison.after].map(|side| subject.reads(side, index, edited(comparison, side)));
    let is_heir = |read: &&Read<'s>| {
        !matches!(read.route, Route::Kept | Route::Declared)
            && earlier.iter().any(|old| old.goes_through(&slot) && is_same_reader(comparison, old, read))
            && !earlier.iter().any(|old| {
                old.slot == read.slot
                    && old.object == read.object
                    && old.slot != slot
                    && is_same_reader(comparison, old, read)
            })
    };
    later.iter().filter(is_heir).min_by_key(|read| read.object != subject.object).map(|read| read.slot.to_string())
}

struct Case<'c, 's> {
    project: &'c Project<'s>,
    index: &'c Index<'s>,
    patch: &'c Patch<'s>,
    subject: Subject,
}

/// How a leak stands to a hit that the change took away.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kinship {
    /// The same function reads the same object.
    Rerouted,
    /// The same function reads something else of the same name, or a part of the patched module.
    Replaced,
    /// The read is new, and in another function.
    Moved,
}

impl<'s> Case<'_, 's> {
    /// A read that went through the patch before the change, and that a test now makes around it.
    fn turned_away(&self, comparison: &Comparison<'s>) -> Option<Read<'s>> {
        let Self { project, index, patch, subject } = self;
        let before = &comparison.before;
        let earlier = subject.reads(before, index, edited(comparison, before));
        if !earlier.iter().any(|old| old.goes_through(&patch.slot)) {
            return None;
        }
        let (hits, others) = self.hits_and_others();
        let lost: Vec<_> = earlier
            .iter()
            .filter(|old| old.goes_through(&patch.slot) && !hits.iter().any(|hit| is_same_reader(comparison, old, hit)))
            .collect();
        let kinship = |read: &Read<'s>| {
            let is_old = |old: &Read<'s>| old.slot == read.slot && is_same_reader(comparison, old, read);
            let is_new = edited(comparison, project).any(|module| module == read.module) && !earlier.iter().any(is_old);
            let is_it = read.object == subject.object;
            let is_delegate = subject.delegate.as_ref() == Some(&read.object)
                && read.function.is_none_or(|reader| project.function_path(reader) != subject.object);
            match lost.iter().any(|old| is_same_reader(comparison, old, read)) {
                _ if !is_new || lost.is_empty() => None,
                true if is_it => Some(Kinship::Rerouted),
                true if is_delegate || self.is_stand_in(read) => Some(Kinship::Replaced),
                false if is_it => Some(Kinship::Moved),
                _ => None,
            }
        };
        let mut leaks: Vec<_> = others.iter().filter_map(|read| Some((kinship(read)?, read))).collect();
        leaks.sort_by_key(|&(kinship, _)| kinship);
        let tests = if leaks.is_empty() { Vec::new() } else { tests_under(project, index, patch) };
        let mut unseen = None;
        let mut is_in_use = false;
        for test in &tests {
            let reach = Reach::of(project, test, patch);
            let nearest_hit = hits.iter().filter_map(|hit| reach.depth(hit)).min();
            is_in_use |= nearest_hit.is_some() || reach.uses_patch;
            for &(kinship, leak) in leaks.iter().filter(|(_, leak)| !test.covers(project, patch, leak)) {
                match (reach.depth(leak), nearest_hit) {
                    (Some(depth), Some(_)) if kinship == Kinship::Rerouted && depth <= NEAR => {
                        return Some(leak.clone());
                    }
                    (Some(depth), None) if depth <= NEAR || self.is_meant(test, &hits, leak) => {
                        return Some(leak.clone());
                    }
                    (None, None) if (reach.is_open || leak.function.is_none()) && self.is_meant(test, &hits, leak) => {
                        unseen = unseen.or(Some(leak));
                    }
                    _ => {}
                }
            }
        }
        unseen.filter(|_| !is_in_use).cloned()
    }

    /// A read near a test that goes around a patch which nothing that its tests run goes through.
    fn never_intercepted(&self, is_audit: bool) -> Option<Read<'s>> {
        let Self { project, index, patch, subject } = self;
        let is_closed = matches!(patch.owner, Value::Module(_));
        // Code outside the project may read its own bindings, and any object may be an instance.
        if !is_closed && (is_audit || !matches!(patch.owner, Value::External(_))) {
            return None;
        }
        let (hits, mut leaks) = self.hits_and_others();
        leaks.retain(|read| read.object == subject.object);
        let looks_it_up = |module| project.module(module).mentions("getattr(") && project.quotes(module, &patch.name);
        if leaks.is_empty()
            || (is_audit && !hits.is_empty())
            || index.mentioning(project, &patch.name).into_iter().any(looks_it_up)
        {
            return None;
        }
        let mut found = None;
        for test in tests_under(project, index, patch) {
            // With no read that the patch intercepts, only what is near matters.
            let reach = Reach::within(project, &test, patch, if hits.is_empty() { NEAR } else { usize::MAX });
            if reach.uses_patch || hits.iter().any(|hit| reach.may_include(hit)) {
                return None;
            }
            let is_near =
                |leak: &&Read<'s>| reach.depth(leak).is_some_and(|depth| depth <= if is_closed { NEAR } else { 1 });
            found = found.or_else(|| leaks.iter().filter(is_near).find(|leak| !test.covers(project, patch, leak)));
        }
        found.cloned()
    }

    fn hits_and_others(&self) -> (Vec<Read<'s>>, Vec<Read<'s>>) {
        let reads = self.subject.reads_anywhere(self.project, self.index);
        let (hits, mut others): (Vec<_>, Vec<_>) =
            reads.into_iter().partition(|read| read.goes_through(&self.patch.slot));
        others.retain(|read| read.function.is_none() || hits.iter().all(|hit| hit.function != read.function));
        (hits, others)
    }

    /// Whether something else is read in place of the patched object.
    fn is_stand_in(&self, read: &Read<'s>) -> bool {
        let (object, package) = (&self.subject.object, |path: &str| path.split('.').next().map(Name::from));
        let is_part = read.object.rsplit_once('.').is_some_and(|(parent, _)| parent == object);
        // One outside function may well call its namesake: `gzip.open` calls `open`.
        let is_outside = matches!(self.patch.owner, Value::External(_));
        let is_related = package(object) == package(&read.object)
            || [object, &read.object].iter().all(|path| package(path).is_some_and(|top| known::is_stdlib_module(&top)));
        let is_member_of_a_class = matches!(self.patch.owner, Value::Class(_) | Value::Instance(_));
        let is_namesake = last_name(&read.object) == last_name(object) && !(is_outside && is_related);
        is_part || (is_namesake && !(is_member_of_a_class && read.route == Route::Member))
    }

    /// Whether the patch is evidently there for this read, even if the way from the test to it is long or hidden.
    fn is_meant(&self, test: &Test<'s>, hits: &[Read<'s>], leak: &Read<'s>) -> bool {
        let (project, patch) = (self.project, self.patch);
        let is_owner = |module| patch.owner == Value::Module(module);
        let is_on_the_way = patch.named_modules.contains(&leak.module) && !is_owner(leak.module);
        let test_name = project.info(test.function.module).short_name();
        let tested = test_name.strip_prefix("test_").or_else(|| test_name.strip_suffix("_test"));
        let is_imported =
            project.dependencies(test.function.module).iter().any(|found| found.module == Some(leak.module));
        let is_everywhere = project.info(patch.module).short_name() == "conftest";
        if hits.is_empty() {
            return matches!(patch.owner, Value::Module(_))
                || is_on_the_way
                || is_imported
                || is_everywhere
                || tested == Some(project.info(leak.module).short_name());
        }
        (is_on_the_way || tested == Some(project.info(leak.module).short_name()))
            && hits.iter().all(|hit| hit.module != leak.module)
    }

    /// False if both the test and every module that reads the object are as they were.
    fn may_be_new(&self, comparison: &Comparison<'s>) -> bool {
        let Self { project, index, patch, subject } = self;
        let text = project.module(patch.module).source(patch.host.map_or(patch.span, |host| host.def.span));
        let is_read_in_an_edit = |side| {
            subject.reads(side, index, edited(comparison, side)).iter().any(|read| read.object == subject.object)
        };
        comparison.earlier_module(patch.module).is_none_or(|old| !comparison.before.module(old).mentions(text))
            || [project, &comparison.before].into_iter().any(is_read_in_an_edit)
    }
}

fn describe<'s>(project: &Project<'s>, patch: &Patch<'s>, how: &str, leak: &Read<'s>) -> Diagnostic {
    let reader =
        leak.function.map_or_else(|| project.info(leak.module).name.clone(), |reader| project.function_path(reader));
    let (cause, help) = match leak.route {
        Route::Declared => {
            (format!("`{reader}` takes the real one as it is defined"), "look it up in the function's body".to_owned())
        }
        Route::Kept => (
            format!("`{}` is made from the real one on import", leak.slot),
            format!("look it up when it is needed, or replace `{}`", leak.slot),
        ),
        _ => (format!("`{reader}` reads `{}`", leak.slot), format!("patch `{}`", leak.slot)),
    };
    let message = format!("the patch of `{}` {how}: {cause}", patch.slot);
    let diagnostic = RULE.at(project.locate(patch.module, patch.span), message).symbol(patch.slot.as_str()).help(help);
    let root = project.module(leak.module).source(leak.span).split('.').next().unwrap_or_default();
    let diagnostic = match project.global(leak.module, root, u32::MAX) {
        Member::Bound(symbol) if !leak.is_captured() => diagnostic
            .evidence(project.locate(symbol.module(), symbol.primary().span), format!("`{root}` is bound here")),
        _ => diagnostic,
    };
    let note = if leak.is_captured() { "the real one is taken here, on import" } else { "the real one is used here" };
    diagnostic.evidence(project.locate(leak.module, leak.span), note)
}
