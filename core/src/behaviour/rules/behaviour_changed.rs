//! `behaviour-changed`.

use crate::report::{Rule, Severity};

pub static RULE: Rule = Rule {
    id: "behaviour-changed",
    severity: Severity::Note,
    summary: "Code differs in a way that fits no other rule and could not be shown to be harmless.",
    explanation: "\
This is what keeps `--refactor` honest: it never passes on a difference that it did not understand. The rewrite \
may well be right. Split it into steps that can be shown harmless, or review it as a change of behaviour.",
    red: "
        #- pay.py
        def net(gross, tax, fee):
            return gross - tax
        #+ pay.py
        def net(gross, tax, fee):
            return gross - fee",
    green: "
        #- pay.py
        def net(gross, tax, fee):
            return gross - tax
        #+ pay.py
        def net(gross, tax, fee):
            left = gross - tax
            return left",
};
