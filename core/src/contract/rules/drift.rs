//! `contract-drift`: a contract and the code disagree.

use rustc_hash::FxHashSet;

use super::{WRITE, remedy};
use crate::contract::code::{Code, owner_of};
use crate::contract::document::Contract;
use crate::contract::verdict::{Fault, Finding, Verdict};
use crate::report::{Diagnostic, Rule, Severity, plural};

pub static RULE: Rule = Rule {
    id: "contract-drift",
    severity: Severity::Error,
    summary: "An INTERFACE.md no longer says what the code offers.",
    explanation: "\
Reported for a public name that its contract leaves out, for an entry that the code does not have, and for a \
signature that differs: parameters, their kinds, defaults and annotations, the return type, bases, `async`, and \
decorators such as `@property`.

Silent on formatting, prose, docstrings, raised exceptions, line numbers, importers, the header's counts and the \
values of constants. A hand-written contract is held only to what it states, and to the kinds of entry that it lists.

If the code is right, run `greenproof contract write` and commit the result.",
    red: "
        #- shop/INTERFACE.md
        - `add_tax(amount, rate=0.2)`
        #- shop/tax.py
        def add_tax(amount, rate=0.2): ...
        #+ shop/tax.py
        def add_tax(amount, rate=0.2, *, rounded=False): ...",
    green: "
        #- shop/INTERFACE.md
        - `add_tax(amount, rate=0.2)`
        #- shop/tax.py
        def add_tax(amount, rate=0.2): ...
        #+ shop/tax.py
        def add_tax(
            amount,
            rate=0.20,
        ): ...",
};

pub fn diagnostics(code: &Code, verdict: &Verdict) -> Vec<Diagnostic> {
    let (contract, name) = (&verdict.contract, &verdict.name);
    let heading = || contract.locate_block(verdict.heading);
    let whole = |diagnostic: Diagnostic| vec![diagnostic.symbol(name).help(remedy(contract))];
    let Some(module) = verdict.module else {
        return whole(RULE.at(heading(), format!("module `{name}` is in the contract but not in the code")));
    };
    if verdict.doc_count == 0 && verdict.findings.len() > 1 {
        let note = format!("{} should be listed", plural(verdict.code_count, "public name"));
        let message = format!("{} has no entry for module `{name}`", contract.path);
        return whole(RULE.at(code.locate(module, ""), message).evidence(heading(), note));
    }
    // A class that is missing stands for its members.
    let is_absent = |finding: &&Finding| !matches!(finding.fault, Fault::Changed { .. });
    let absent: FxHashSet<&str> = verdict.findings.iter().filter(is_absent).map(|finding| &*finding.name).collect();
    let is_own = |finding: &&Finding| !owner_of(&finding.name).is_some_and(|owner| absent.contains(owner));
    let diagnostic = |finding: &Finding| {
        let symbol = verdict.symbol(&finding.name);
        let (message, note) = match &finding.fault {
            Fault::MissingInDoc => (format!("`{symbol}` is not in its contract"), "the contract leaves it out"),
            Fault::MissingInCode => {
                (format!("`{symbol}` is in the contract but not in the code"), "the contract lists it here")
            }
            Fault::Changed { difference, .. } => {
                (format!("`{symbol}` differs from its contract: {difference}"), "the contract says this")
            }
        };
        let documented = contract.locate_block(finding.block.or(verdict.heading));
        RULE.at(code.locate(module, &finding.name), message)
            .symbol(symbol)
            .evidence(documented, note)
            .help(remedy(contract))
    };
    verdict.findings.iter().filter(is_own).map(diagnostic).collect()
}

pub fn conflict(contract: &Contract) -> Option<Diagnostic> {
    let diagnostic = RULE.at(contract.locate(contract.conflict()?), format!("{} has a merge conflict", contract.path));
    Some(diagnostic.help(if contract.marker.is_some() { format!("run `{WRITE}`") } else { "resolve it".to_owned() }))
}
