//! Turns what is known on a path into a proof that cites only the tests it needs.

use super::facts::Claim;
use super::{Ground, Id, Outcome, Proof, Run};

impl Run<'_, '_> {
    /// Why a claim holds, with as few of the facts as will do. `None` if it may not hold.
    pub fn prove(&mut self, (test, holds): Claim) -> Option<Proof> {
        self.prove_by(&[test], &|run| run.decide(test) == Some(holds))
    }

    /// As `prove`, for anything that `is_proven` can tell from the facts about `subjects`.
    pub fn prove_by(&mut self, subjects: &[Id], is_proven: &dyn Fn(&mut Self) -> bool) -> Option<Proof> {
        if !is_proven(self) {
            return None;
        }
        let all = self.facts.clone();
        for index in (0..all.len()).rev() {
            let fact = self.facts.remove(index);
            if !is_proven(self) {
                self.facts.insert(index, fact);
            }
        }
        let needed = std::mem::replace(&mut self.facts, all);
        let used: Vec<_> = needed.iter().map(|fact| fact.test).chain(subjects.iter().copied()).collect();
        let mut proof = Proof::default();
        needed.iter().for_each(|fact| proof.add(&Proof::at(fact.origin, Ground::Test)));
        self.suppositions(&used).iter().for_each(|assumption| proof.assume(assumption));
        Some(proof)
    }

    /// Safe if one of the claims cannot hold, and failing if there are inputs for which all do. `value` is the one at
    /// fault.
    pub fn judge(&mut self, value: Id, failing: &[Claim]) -> Outcome {
        match failing.iter().find_map(|&(test, holds)| self.prove((test, !holds))) {
            Some(proof) => self.safe(value, proof),
            None => self.failure(value, failing).map_or(Outcome::Unknown, Outcome::Fails),
        }
    }

    /// A proof that needs no test rests on where the value is made.
    pub fn safe(&self, value: Id, mut proof: Proof) -> Outcome {
        if proof.grounds.is_empty() {
            proof.grounds.push((self.node(self.first(value)).origin, Ground::Definition));
        }
        self.suppositions(&[value]).iter().for_each(|assumption| proof.assume(assumption));
        Outcome::Safe(proof)
    }
}
