//! Splits a message into the claims that can be checked, and checks them at a place.
//!
//! One confirmed claim confirms a finding. It is refuted only if every claim is, and the rest of it claims nothing.

use super::answer::Answer;
use super::facts::{self, Assertion, Fact};
use super::hazards::{self, Claim, Hazard};
use super::prose::{Clause, Message};
use super::site::Site;
use super::{Finding, Ruling};

/// Clauses past this many are taken to say something that was not checked.
const MAX_CLAUSES: usize = 60;

pub struct Claims<'m> {
    finding: &'m Finding,
    message: &'m Message,
    assertions: Vec<Assertion<'m>>,
}

#[derive(Clone)]
pub struct Checked {
    pub answer: Answer,
    /// What the message was read as claiming.
    pub names: Vec<&'static str>,
}

impl<'m> Claims<'m> {
    pub fn new(finding: &'m Finding, message: &'m Message, category: Option<&'m Message>) -> Self {
        let mut assertions = facts::assertions(message, category);
        assertions.truncate(MAX_CLAUSES);
        Self { finding, message, assertions }
    }

    /// `None` if it makes no claim of a known kind.
    pub fn check(&self, site: &Site, quote: Option<&str>) -> Option<Checked> {
        if let Some(why) = site.refusal() {
            return Some(Checked { answer: Answer::undecided(why), names: Vec::new() });
        }
        let claim =
            |message, category| Claim { module: site.module, lines: site.lines.clone(), message, category, quote };
        let (mut answers, mut names, mut settled) = (Vec::new(), Vec::new(), Vec::new());
        for assertion in &self.assertions {
            if let Some(answer) = facts::check(site, assertion) {
                answers.push(answer);
                names.push(assertion.fact.name());
                settled.push(assertion);
            }
        }
        let whole = claim(&self.finding.message, self.finding.category.as_deref());
        // Words that read as a fact which could not be settled may have meant a hazard.
        let is_open = answers.iter().all(|answer| answer.ruling == Ruling::Undecided);
        let hazard = hazards::kind_of(&whole).filter(|_| is_open);
        if let Some(hazard) = hazard {
            answers.extend(hazards::judge(site.project, &whole).map(Answer::from));
            names.push(name_of(hazard));
        }
        if answers.is_empty() {
            return None;
        }
        let mut unchecked = self.message.clauses.get(MAX_CLAUSES);
        for clause in self.message.clauses.iter().take(MAX_CLAUSES) {
            if answers.iter().any(Answer::is_confirmed) {
                break;
            }
            let text = clause.text();
            let part = Claim { message: &text, ..claim("", None) };
            let is_settled = settled.iter().any(|assertion| std::ptr::eq(assertion.clause, clause));
            match hazards::kind_of(&part)
                .filter(|&kind| !(clause.is_advice() || (is_settled && shares_words_with_facts(kind))))
            {
                // An exception is what any other fault leads to.
                Some(Hazard::UnhandledException)
                    if !clause.announces_addition() && hazard != Some(Hazard::UnhandledException) => {}
                Some(kind)
                    if Some(kind) != hazard && (hazard.is_none() || clause.announces_addition() || clause.is_added) =>
                {
                    answers.extend(hazards::judge(site.project, &part).map(Answer::from));
                    names.push(name_of(kind));
                    continue;
                }
                _ => {}
            }
            let is_more = match hazard {
                Some(hazard) => self.adds_to_hazard(clause, hazard, hazards::kind_of(&part)),
                None => !is_settled && self.adds_to_facts(clause, &settled),
            };
            unchecked = unchecked.or(is_more.then_some(clause));
        }
        names.dedup();
        let answer = Answer::of_all(answers)?;
        let answer = match unchecked {
            Some(clause) if answer.ruling == Ruling::Refuted => answer
                .doubted(&format!("But it says more, which was not checked: \"{}\".", super::headline(&clause.text()))),
            _ => answer,
        };
        Some(Checked { answer, names })
    }

    fn adds_to_hazard(&self, clause: &Clause, hazard: Hazard, own: Option<Hazard>) -> bool {
        let asserts_fact =
            || clause.is_added && self.assertions.iter().any(|one| std::ptr::eq(one.clause, clause) && !one.is_loose);
        // The clause that states the hazard may name any subject, such as an authorization header.
        let is_its_own_topic = hazard == Hazard::UnitMismatch || own == Some(hazard);
        own != Some(hazard) && !clause.is_label() && (clause.announces_addition() || asserts_fact())
            || (clause.raises_other_topic() && !is_its_own_topic)
    }

    fn adds_to_facts(&self, clause: &Clause, settled: &[&Assertion]) -> bool {
        let subjects =
            || settled.iter().flat_map(|assertion| assertion.clause.words.iter().filter_map(|word| word.code()));
        let is_same_code = |code: &str| subjects().any(|subject| code.contains(subject) || subject.contains(code));
        let mut code = clause.words.iter().filter_map(|word| word.code()).peekable();
        let names_other_code = code.peek().is_some() && !code.any(is_same_code);
        let asserts_fact = self.assertions.iter().any(|one| {
            std::ptr::eq(one.clause, clause) && !one.subjects.is_empty() && !one.is_loose && names_other_code
        });
        match () {
            _ if clause.announces_addition() || clause.raises_other_topic() || asserts_fact => true,
            _ if clause.is_advice() || clause.is_label() => false,
            _ if clause.tells_of_misdeed() => true,
            // Why something does not parse can be put in any words.
            _ if settled.iter().all(|assertion| assertion.fact == Fact::DoesNotParse) => {
                clause.is_added && !clause.explains_fact()
            }
            _ if settled.iter().any(|assertion| assertion.fact == Fact::Unreachable)
                && clause.has("return|returns|exits|raises|condition") =>
            {
                false
            }
            _ => !clause.explains_fact() || (names_other_code && clause.is_added),
        }
    }
}

/// "Has no attribute", "is not defined" and the errors that facts lead to also read as these.
fn shares_words_with_facts(hazard: Hazard) -> bool {
    matches!(hazard, Hazard::NoneDereference | Hazard::MissingKey | Hazard::UnhandledException)
}

fn name_of(hazard: Hazard) -> &'static str {
    match hazard {
        Hazard::DivisionByZero => "division-by-zero",
        Hazard::NoneDereference => "none-dereference",
        Hazard::MissingKey => "missing-key",
        Hazard::IndexOutOfRange => "index-out-of-range",
        Hazard::SqlInjection => "sql-injection",
        Hazard::ShellInjection => "shell-injection",
        Hazard::MissingAwait => "missing-await",
        Hazard::UnclosedResource => "unclosed-resource",
        Hazard::UnhandledException => "unhandled-exception",
        Hazard::UnitMismatch => "unit-mismatch",
    }
}
