//! `unwired-code`: modules, functions and classes that only tests, or nothing, reach.
//!
//! `items` picks the code under question. A `survey` links it to its uses in a `graph`, reading Python (`code`,
//! `computed`), text (`named`, `launchers`) and what needs no use at all (`conventions`, `registration`, `library`).

mod code;
mod computed;
mod conventions;
mod graph;
mod items;
mod launchers;
mod library;
mod named;
mod registration;
mod survey;
mod verdict;

use serde::{Deserialize, Serialize};

use self::survey::Survey;
use crate::change::Comparison;
use crate::project::Project;
use crate::report::{Diagnostic, Rule, Severity, Unchecked};

pub static RULE: Rule = Rule {
    id: "unwired-code",
    severity: Severity::Warning,
    summary: "Only tests, or nothing, reach a module, function or class: it may pass its tests and never run.",
    explanation: "\
A new module is an error if it is private or the project sets `application = true`. Other findings are warnings: \
functions, classes, private methods, and older code under `--all`. Code that was moved or renamed is not new.

Imports, exports, entry points, scripts, shell, Docker, cron and systemd launchers, registering decorators and \
base classes, dotted strings, config files and frameworks' conventions all count as wiring. What a computed import \
may load is listed as unchecked. A library's public names are API, and its new public module is reported only \
when entry points reach every other module.

Call the code from the product, declare how it is started, or delete it.",
    red: "
        #- shop/__init__.py
        #- shop/cart.py
        def total(prices): return sum(prices)
        #+ shop/_limits.py
        def within_limit(amount): return amount < 100
        #+ tests/test_limits.py
        from shop._limits import within_limit
        def test_limit(): assert within_limit(5)",
    green: "
        #- shop/__init__.py
        #- shop/cart.py
        def total(prices): return sum(prices)
        #+ shop/_limits.py
        def within_limit(amount): return amount < 100
        #+ shop/cart.py
        from ._limits import within_limit
        def total(prices): return sum(filter(within_limit, prices))",
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Reach {
    Reached,
    /// Only a computed import, or code that does not parse, may reach it.
    Unchecked,
    TestOnly,
    Dead,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ModuleReach {
    pub module: String,
    pub path: String,
    pub reach: Reach,
    /// It is itself a test, or is there to help tests.
    pub is_test: bool,
    /// What reaches it. Null if nothing does, and for a test.
    pub reason: Option<String>,
}

#[derive(Debug, Default)]
pub struct Wiring {
    pub diagnostics: Vec<Diagnostic>,
    pub unchecked: Vec<Unchecked>,
    /// Empty unless the whole tree was audited.
    pub modules: Vec<ModuleReach>,
}

/// The unwired code that a change adds.
pub fn of_change(comparison: &Comparison, is_application: bool) -> Wiring {
    let items = items::added(comparison, is_application);
    if items.is_empty() {
        return Wiring::default();
    }
    let added: Vec<_> = items.iter().filter(|item| item.definition.is_none()).map(|item| item.module).collect();
    let mut survey = Survey::new(&comparison.after, items, is_application);
    survey.read_product(comparison.edits().iter().filter_map(|edit| edit.after));
    let api = survey.unreached_api();
    if !api.iter().any(|&module| survey.has_product_code(module)) || !survey.program_runs_all_but(&added) {
        survey.link_api(&api);
    }
    survey.read_tests();
    Wiring { diagnostics: survey.diagnostics(true), unchecked: survey.unchecked(), modules: Vec::new() }
}

/// All the unwired code of a tree, and what reaches each module.
pub fn audit(project: &Project, is_application: bool) -> Wiring {
    let mut survey = Survey::new(project, items::all(project, is_application), is_application);
    survey.read_product(project.sources.layout.files());
    let api = survey.unreached_api();
    if !survey.is_program_but_for_one(&api) {
        survey.link_api(&api);
    }
    survey.read_tests();
    Wiring { diagnostics: survey.diagnostics(false), unchecked: survey.unchecked(), modules: survey.classify() }
}

impl Wiring {
    /// Where an audit and then a change find the same code, the change's account replaces the audit's.
    pub fn merge(&mut self, later: Self) {
        self.diagnostics.retain(|old| !later.diagnostics.iter().any(|new| new.location == old.location));
        self.diagnostics.extend(later.diagnostics);
        self.unchecked.retain(|old| !later.unchecked.contains(old));
        self.unchecked.extend(later.unchecked);
        self.modules.extend(later.modules);
    }
}
