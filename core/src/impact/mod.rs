//! What a change breaks elsewhere: calls, imports and mocks.
//!
//! Each rule looks for faults on one side. A change is blamed for those that the earlier side does not have.

mod absence;
mod attributes;
mod awaiting;
pub mod broken_call;
pub mod broken_import;
mod cycles;
mod extent;
mod fields;
mod focus;
pub(crate) mod guards;
pub mod mocks;
mod overrides;
pub mod possible_caller;
mod type_only;

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use self::focus::{Focus, Interest};
use crate::change::Comparison;
use crate::project::{Condition, ModuleId, Place, Project, Role};
use crate::python::{ExprKind, StmtKind};
use crate::report::Diagnostic;

const DATA_FOLDERS: [&str; 3] = ["data", "testdata", "test_data"];

#[derive(Debug, Default)]
pub struct Impact {
    pub diagnostics: Vec<Diagnostic>,
    pub counts: Counts,
}

#[derive(Debug, Default, Clone, Copy)]
pub struct Counts {
    pub files: usize,
    /// Calls that were bound to a signature in the project, and calls whose target could not be told.
    pub calls: usize,
    pub unresolved: usize,
    pub imports: usize,
    pub mocks: usize,
}

/// Every fault in a tree that can be proven without knowing its past. It holds no syntax between batches of files.
#[derive(Default)]
pub struct Audit {
    found: Impact,
    supplied: absence::Supplied,
}

impl Audit {
    pub fn add(&mut self, project: &Project, modules: &[ModuleId]) {
        self.resume(project, |analysis| modules.iter().for_each(|&module| analysis.module(module, None)));
    }

    pub fn finish(mut self, project: &Project) -> Impact {
        self.resume(project, |analysis| cycles::check(analysis, None));
        self.found
    }

    fn resume(&mut self, project: &Project, work: impl FnOnce(&mut Analysis)) {
        let mut analysis = Analysis::new(project, Mode::Audit);
        (analysis.counts, analysis.supplied) = (self.found.counts, std::mem::take(&mut self.supplied).into());
        work(&mut analysis);
        (self.found.counts, self.supplied) = (analysis.counts, analysis.supplied.into_inner());
        self.found.diagnostics.extend(analysis.faults.into_iter().map(|fault| fault.diagnostic));
    }
}

/// The faults that a change caused.
pub fn of_change(comparison: &Comparison, is_application: bool) -> Impact {
    blame(comparison, &Focus::of(comparison), is_application)
}

/// As `of_change`, but reading all of the code. It is there to show that leaving some out loses nothing.
#[doc(hidden)]
pub fn of_change_unfocused(comparison: &Comparison) -> Impact {
    blame(comparison, &Focus::everything(&comparison.after), false)
}

fn blame(comparison: &Comparison, focus: &Focus, is_application: bool) -> Impact {
    let mut after = Analysis::new(&comparison.after, Mode::After(comparison));
    after.suspects = possible_caller::Suspects::of(comparison);
    focus.modules().for_each(|(module, interest)| after.module(module, interest));
    cycles::check(&mut after, Some(is_application));

    let mut before = Analysis::new(&comparison.before, Mode::Before);
    let mut doubtful: Vec<_> =
        after.faults.iter().filter(|fault| !fault.is_proven_new).map(|fault| fault.module).collect();
    doubtful.sort_unstable();
    doubtful.dedup();
    if !doubtful.is_empty() {
        // A fault may have moved with its code, from any module that the change edited.
        comparison.edits().iter().filter_map(|edit| edit.before).for_each(|module| before.module(module, None));
    }
    for (module, interest) in focus.modules().filter(|(module, _)| doubtful.contains(module)) {
        if let Some(earlier) = comparison
            .earlier_module(module)
            .filter(|_| !comparison.edits().iter().any(|edit| edit.after == Some(module)))
        {
            before.module(earlier, interest);
        }
    }
    let mut known: FxHashMap<(String, String), usize> = FxHashMap::default();
    before.faults.into_iter().for_each(|fault| *known.entry((fault.diagnostic.rule, fault.key)).or_default() += 1);
    let is_new = |fault: &Fault| match known.get_mut(&(fault.diagnostic.rule.clone(), fault.key.clone())) {
        Some(count @ 1..) if !fault.is_proven_new => {
            *count -= 1;
            false
        }
        _ => true,
    };
    Impact {
        counts: after.counts,
        diagnostics: after.faults.into_iter().filter(is_new).map(|fault| fault.diagnostic).collect(),
    }
}

#[derive(Clone, Copy)]
enum Mode<'a, 's> {
    Audit,
    /// The earlier side of a change, searched for the faults that it had already.
    Before,
    After(&'a Comparison<'s>),
}

struct Fault {
    diagnostic: Diagnostic,
    module: ModuleId,
    /// Equal for the same fault on both sides, wherever it has moved.
    key: String,
    /// The earlier side has been seen not to have it.
    is_proven_new: bool,
}

struct Analysis<'a, 's> {
    project: &'a Project<'s>,
    mode: Mode<'a, 's>,
    faults: Vec<Fault>,
    counts: Counts,
    suspects: possible_caller::Suspects<'s>,
    supplied: RefCell<absence::Supplied>,
    /// The names that a module read without binding them, before the change.
    unbound: RefCell<FxHashMap<ModuleId, FxHashSet<&'s str>>>,
    reads: mocks::ReadIndex<'s>,
}

impl<'a, 's> Analysis<'a, 's> {
    fn new(project: &'a Project<'s>, mode: Mode<'a, 's>) -> Self {
        let (faults, counts, suspects, supplied, unbound, reads) = Default::default();
        Self { project, mode, faults, counts, suspects, supplied, unbound, reads }
    }

    fn comparison(&self) -> Option<&'a Comparison<'s>> {
        match self.mode {
            Mode::After(comparison) => Some(comparison),
            Mode::Audit | Mode::Before => None,
        }
    }

    fn is_audit(&self) -> bool {
        matches!(self.mode, Mode::Audit)
    }

    fn module(&mut self, module: ModuleId, interest: Option<Interest>) {
        let project = self.project;
        self.counts.files += 1;
        let checks_names = !self.is_audit() || project.module(module).mentions("TYPE_CHECKING");
        let has_mocks = project.sources.role(module) == Role::Test || project.module(module).mentions("mock");
        let mut mocks = has_mocks.then(|| mocks::Survey::of(project, module)).flatten();
        broken_import::check_exports(self, module);
        project.walk(module, interest.filter(|_| mocks.is_none()).and_then(Interest::words), &mut |place| {
            if interest.is_none_or(|interest| interest.covers(project, place)) {
                self.place(place, checks_names);
            }
            if let Some(survey) = &mut mocks {
                survey.visit(self, place);
            }
        });
        if let Some(survey) = mocks {
            survey.finish(self);
        }
    }

    fn place(&mut self, place: &Place<'_, 's>, checks_names: bool) {
        match (place.expr.map(|expr| &expr.kind), &place.stmt.kind) {
            (None, StmtKind::Import(_) | StmtKind::ImportFrom { .. }) => broken_import::check_statement(self, place),
            _ if place.condition == Condition::TypeChecking => {}
            (None, StmtKind::Class(def)) => fields::check_order(self, place, def),
            (Some(ExprKind::Call { callee, args }), _) => broken_call::check(self, place, callee, args),
            (Some(ExprKind::Attribute { value, name }), _) => {
                attributes::check(self, place, value, name);
                broken_call::check_implied(self, place);
            }
            (Some(ExprKind::Name(name)), _) => {
                if checks_names {
                    attributes::check_name(self, place, name);
                }
                broken_call::check_implied(self, place);
            }
            _ => {}
        }
    }

    fn report(&mut self, module: ModuleId, diagnostic: Diagnostic, key: impl Into<String>, is_proven_new: bool) {
        // What the author has marked for another checker is known to them, and may be meant or never run.
        let is_marked = ["type: ignore", "pyright: ignore", "ty: ignore"]
            .iter()
            .any(|mark| diagnostic.location.code.contains(mark));
        let is_meant = match self.mode {
            Mode::Audit => is_marked || self.is_test_data(module),
            Mode::After(_) => {
                (is_marked && self.project.sources.role(module) != Role::Product) || self.is_test_data(module)
            }
            Mode::Before => false,
        };
        if is_proven_new || !is_meant {
            self.faults.push(Fault { diagnostic, module, key: key.into(), is_proven_new });
        }
    }

    /// A module among the tests that no runner collects and nothing imports. Such are often broken on purpose.
    fn is_test_data(&self, module: ModuleId) -> bool {
        let (project, name) = (self.project, self.project.info(module).short_name());
        let imports_it = |other| project.dependencies(other).iter().any(|found| found.module == Some(module));
        let is_collected = name == "conftest"
            || ((name.starts_with("test") || name.ends_with("test") || name.ends_with("tests"))
                && ["def test", "class ", "import *"].iter().any(|sign| project.module(module).mentions(sign)));
        let is_among_data = project.info(module).path.split('/').any(|folder| DATA_FOLDERS.contains(&folder));
        project.sources.role(module) == Role::Test
            && !is_collected
            && (is_among_data || !project.mentioning(name).any(imports_it))
    }
}
