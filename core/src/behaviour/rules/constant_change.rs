//! `constant-change`.

use crate::behaviour::{Found, Sides};
use crate::flow::{Kind, Term};
use crate::report::{Rule, Severity};

pub static RULE: Rule = Rule {
    id: "constant-change",
    severity: Severity::Note,
    summary: "A number, a string or another constant has a new value.",
    explanation: "\
A named constant counts as its value: replacing `3600` by `SECONDS_PER_HOUR` is silent only if the two are \
equal. A constant that is edited is reported where it is defined, and not at each use.",
    red: "
        #- fees.py
        def fee(amount, bps):
            return amount * bps / 10000
        #+ fees.py
        BPS = 1_000
        def fee(amount, bps):
            return amount * bps / BPS",
    green: "
        #- fees.py
        def fee(amount, bps):
            return amount * bps / 10000
        #+ fees.py
        BPS = 10_000
        def fee(amount, bps):
            return amount * bps / BPS",
};

pub(in crate::behaviour) fn between(sides: Sides, old: &Term, new: &Term) -> Option<Found> {
    let is_constant = |term: &Term| match term.kind {
        Kind::Literal => true,
        // An enum's member, or a constant whose value is out of sight.
        Kind::Global | Kind::Attribute => {
            term.name().contains(char::is_uppercase) && !term.name().contains(char::is_lowercase)
        }
        _ => false,
    };
    (is_constant(old) && is_constant(new) && old.label != new.label).then(|| sides.became(&RULE, old, new))
}
