//! `contract-missing`: a project keeps contracts, and a public module has none.

use super::{WRITE, remedy};
use crate::contract::document::Contract;
use crate::project::{ModuleId, Project};
use crate::python::Span;
use crate::report::{Diagnostic, Rule, Severity, Side, plural};

pub static RULE: Rule = Rule {
    id: "contract-missing",
    severity: Severity::Error,
    summary: "A public module has no contract, in a project that keeps them.",
    explanation: "\
Reported for a new public module or package that no INTERFACE.md covers, and for a contract, or a module's part of \
one, that was deleted while its code stayed.

Silent in a project that keeps no contracts, and on private modules, tests, scripts and modules with no public name.

Run `greenproof contract write`, or make the module private with a leading underscore.",
    red: "
        #- shop/INTERFACE.md
        - `add_tax(amount)`
        #- shop/tax.py
        def add_tax(amount): ...
        #+ shop/refunds.py
        def refund(order): ...",
    green: "
        #- shop/INTERFACE.md
        - `add_tax(amount)`
        #- shop/tax.py
        def add_tax(amount): ...
        #+ shop/tax.py
        from shop._rounding import to_cents
        def add_tax(amount): return to_cents(amount)
        #+ shop/_rounding.py
        def to_cents(amount): ...",
};

/// `precedent` is a contract that shows the project to keep them.
pub fn uncovered(project: &Project, module: ModuleId, precedent: &Contract) -> Diagnostic {
    let name = &project.info(module).name;
    RULE.at(project.locate(module, Span::default()), format!("no contract covers the public module `{name}`"))
        .symbol(name.as_str())
        .evidence(precedent.locate(0), "the project keeps contracts, such as this one")
        .help(remedy(precedent))
}

/// `modules` are those that it covered, and that are still there.
pub fn deleted(project: &Project, modules: &[ModuleId], contract: &Contract) -> Diagnostic {
    let name = &project.info(modules[0]).name;
    let others = (modules.len() > 1).then(|| format!(" or {}", plural(modules.len() - 1, "other module")));
    let message =
        format!("{} was deleted, and no contract covers `{name}`{}", contract.path, others.unwrap_or_default());
    RULE.at(project.locate(modules[0], Span::default()), message)
        .symbol(name.as_str())
        .evidence(contract.locate(0).on(Side::Before), "the contract that was deleted")
        .help(format!("restore it, or run `{WRITE}`"))
}
