//! The ways in which a function's calls can differ from what is declared.

use std::collections::BTreeMap;

use super::ObservedFunction;
use super::promises::Promise;
use crate::report::{Diagnostic, Rule, Severity, plural};

pub static RETURN_RULE: Rule = Rule {
    id: "return-contradicted",
    severity: Severity::Error,
    summary: "A public function returned a type that its contract rules out.",
    explanation: "\
Only the outermost type is compared. Subclasses, mocks and `NotImplemented` pass, as does anything where the annotation \
is a protocol, a type variable or another package's class. Mend the function, or its annotation and contract.",
    red: "
        #- shop.py
        def price(item) -> int:
            return {'tea': 3}.get(item)
        price('cake')",
    green: "
        #- shop.py
        def price(item) -> int | None:
            return {'tea': 3}.get(item)
        price('cake')",
};

pub static EXCEPTION_RULE: Rule = Rule {
    id: "undeclared-exception",
    severity: Severity::Error,
    summary: "A public function raised an exception that nothing declares.",
    explanation: "\
An exception is declared by the function's own `raise`, or by naming it or a base class in the docstring or the \
contract's entry. It is an error when an operation in the project failed, such as a lookup, and a warning when it was \
passed on from a `raise` elsewhere or from other code.",
    red: "
        #- shop.py
        def in_stock(item) -> bool:
            return {'tea': 3}[item] > 0
        in_stock('cake')",
    green: "
        #- shop.py
        def in_stock(item) -> bool:
            'Raises KeyError for an unknown item.'
            return {'tea': 3}[item] > 0
        in_stock('cake')",
};

pub static EFFECT_RULE: Rule = Rule {
    id: "undeclared-effect",
    severity: Severity::Warning,
    summary: "A public function used files, the network or a process, and nothing declares that.",
    explanation: "Declare it in the docstring or the contract's entry, as `Effects: file, network, process`.",
    red: "
        #- shop.py
        def save():
            open('cart.txt', 'w').close()
        save()",
    green: "
        #- shop.py
        def save():
            'Effects: file'
            open('cart.txt', 'w').close()
        save()",
};

pub static UNEXERCISED_RULE: Rule = Rule {
    id: "unexercised-entry",
    severity: Severity::Note,
    summary: "A public function was never called, so its contract was not put to the test.",
    explanation: "Observe a command that calls it, or add a test.",
    red: "
        #- shop.py
        def price(): ...",
    green: "
        #- shop.py
        def price(): ...
        price()",
};

/// Python's own protocols ask for these.
const CUSTOMARY: [(&str, &str); 4] = [
    ("item__", "LookupError"),
    ("attr__", "AttributeError"),
    ("next__", "StopIteration"),
    ("next__", "StopAsyncIteration"),
];

/// A fact is `calls`, `returns LINEAGE`, `raises ORIGIN LINEAGE` or `effects KIND`.
pub(super) fn check(promise: &Promise, facts: &BTreeMap<String, u64>, found: &mut Vec<Diagnostic>) -> ObservedFunction {
    let mut seen = ObservedFunction {
        symbol: promise.symbol.clone(),
        declared: promise.returns.as_ref().map(|(written, _)| written.clone()),
        calls: facts.get("calls").copied().unwrap_or_default(),
        ..ObservedFunction::default()
    };
    // By what is said of it: the rule, how bad it is, and in how many calls.
    let mut faults: Vec<(String, &Rule, Severity, u64)> = Vec::new();
    for (fact, &count) in facts {
        let (kind, rest) = fact.split_once(' ').unwrap_or_default();
        let (origin, lineage) = if kind == "raises" { rest.split_once(' ').unwrap_or_default() } else { ("", rest) };
        let name = lineage.split(' ').next().map_or("", |name| if name == "NoneType" { "None" } else { name });
        let (counts, rule, what, is_declared) = match kind {
            "returns" => {
                let is_admitted = promise.returns.as_ref().is_none_or(|(_, accepted)| accepted.admits(lineage));
                (&mut seen.returns, &RETURN_RULE, format!("returned {name}"), is_admitted)
            }
            "raises" => {
                let is_declared = origin == "own" || declares_exception(promise, lineage);
                (&mut seen.raises, &EXCEPTION_RULE, format!("raised {name}"), is_declared)
            }
            "effects" => {
                (&mut seen.effects, &EFFECT_RULE, format!("had a {name} effect"), declares_effect(promise, name))
            }
            _ => continue,
        };
        *counts.entry(name.to_owned()).or_default() += count;
        let severity = if origin == "passed" { Severity::Warning } else { rule.severity };
        match faults.iter_mut().find(|fault| fault.0 == what) {
            _ if is_declared => {}
            Some(fault) => (fault.2, fault.3) = (fault.2.max(severity), fault.3 + count),
            None => faults.push((what, rule, severity, count)),
        }
    }
    for (what, rule, severity, count) in faults {
        let declared = seen.declared.as_ref().filter(|_| rule.id != EFFECT_RULE.id);
        let declared = declared.map_or(String::new(), |written| format!("declared {written}; "));
        let calls = plural(seen.calls as usize, "call");
        let message = format!("`{}`: {declared}{what} in {} of {calls}", promise.symbol, rate(count, seen.calls));
        let help = match what.split(' ').collect::<Vec<_>>()[..] {
            ["raised", name] => format!("handle it, or name {name} in the docstring or the contract's entry"),
            [_, _, kind, _] => {
                format!("if that is meant, write `Effects: {kind}` in the docstring or the contract's entry")
            }
            _ => "mend the function, or the type that it declares".to_owned(),
        };
        found.push(Diagnostic { severity, ..diagnose(rule, promise, message).help(help) });
    }
    seen
}

pub(super) fn unexercised(promise: &Promise) -> Diagnostic {
    diagnose(&UNEXERCISED_RULE, promise, format!("`{}` was never called", promise.symbol))
}

fn diagnose(rule: &Rule, promise: &Promise, message: String) -> Diagnostic {
    let diagnostic = rule.at(promise.location.clone(), message).symbol(&promise.symbol);
    promise.entry.iter().fold(diagnostic, |it, entry| it.evidence(entry.clone(), "the contract says this"))
}

fn declares_exception(promise: &Promise, lineage: &str) -> bool {
    // "Exception" is also an everyday word, so it declares only itself.
    let mut names = lineage.split(' ').enumerate().take_while(|&(depth, name)| depth == 0 || name != "Exception");
    names.any(|(_, name)| {
        has_word(&promise.prose, name)
            || CUSTOMARY.iter().any(|&(method, exception)| exception == name && promise.symbol.ends_with(method))
    })
}

fn declares_effect(promise: &Promise, kind: &str) -> bool {
    let prose = promise.prose.to_ascii_lowercase();
    prose.lines().any(|line| line.split_once("effects:").is_some_and(|(_, kinds)| kinds.contains(kind)))
}

fn has_word(text: &str, word: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|part| part == word)
}

/// Never 0% or 100% unless it is exactly that.
fn rate(count: u64, calls: u64) -> String {
    match (count * 100 + calls / 2) / calls.max(1) {
        0 => "under 1%".to_owned(),
        100.. if count < calls => "over 99%".to_owned(),
        percent => format!("{}%", percent.min(100)),
    }
}
