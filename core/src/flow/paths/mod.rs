//! Follows every path to one place with symbolic values, to learn what holds there on each.
//!
//! A `Run` walks a single path: wherever the code could go several ways it makes a choice, and `explore` replays it
//! with each other choice in turn. What a run cannot follow becomes an opaque value, so whatever is proven on all runs
//! holds in the program. A failure counts only on a run with nothing in doubt, and with inputs that lead to it.

mod callers;
mod calls;
mod collections;
mod constraints;
mod constructors;
mod documents;
mod exceptions;
mod expressions;
mod facts;
mod forgetting;
mod globals;
mod inequalities;
mod inputs;
mod library;
mod loops;
mod membership;
mod methods;
mod objects;
mod origins;
mod patterns;
mod proofs;
mod ranges;
mod run;
mod samples;
mod slice;
mod statements;
mod values;
mod witness;
mod writes;

pub use callers::callers;
pub use exceptions::{Catch, Exception};
pub use library::is_harmless;
pub use origins::{Reader, Trust};
pub use run::Run;
pub use values::{Form, Id, Type};
pub use writes::Survey;

use self::slice::Slice;
use super::Origin;
use crate::project::{FunctionRef, ModuleId, Project};
use crate::python::Expr;

/// With more paths than this, nothing is proven.
const MAX_PATHS: usize = 128;
const MAX_NARROW_PATHS: usize = 48;
/// Once a proof is out of reach, a failure is looked for over no more steps than this.
const MAX_STEPS_TO_CONFIRM: usize = 1500;

/// An expression in a function, or at the top level of a module.
#[derive(Debug, Clone, Copy)]
pub struct Leg<'s> {
    pub module: ModuleId,
    pub function: Option<FunctionRef<'s>>,
    pub expr: &'s Expr,
}

pub struct Question<'q, 's> {
    /// From the outermost caller inwards. Each leg is a call of the next one's function.
    pub route: &'q [Leg<'s>],
    /// Parts of the last leg, in the order in which Python evaluates them.
    pub watched: &'q [&'s Expr],
    pub inspect: &'q Inspect<'q, 's>,
}

/// Judges the watched values on one path.
pub type Inspect<'i, 's> = dyn Fn(&mut Run<'_, 's>, &[Id]) -> Outcome + 'i;

#[derive(Debug, Clone)]
pub enum Outcome {
    Safe(Proof),
    Fails(Failure),
    /// Not proven safe, though nothing suggests that it is not.
    Unsuspected,
    Unknown,
}

#[derive(Debug, Clone, Default)]
pub struct Proof {
    pub grounds: Vec<(Origin, Ground)>,
    /// A data file, and a key that it defines.
    pub entry: Option<(String, String)>,
    pub assumptions: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ground {
    Test,
    Definition,
    Handler,
}

#[derive(Debug, Clone, Default)]
pub struct Failure {
    /// Such as "`n` is 0".
    pub inputs: Vec<String>,
    /// The tests on the way, and how each came out.
    pub tests: Vec<(Origin, bool)>,
    /// Where the harmful value comes from.
    pub source: Option<Origin>,
    /// Whether a caller has any say in it.
    pub needs_arguments: bool,
    pub assumptions: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Answer {
    /// One for each time that a path reached the place.
    pub outcomes: Vec<Outcome>,
    pub is_complete: bool,
    /// The tests at which paths turned away.
    pub turns: Vec<Origin>,
}

impl Answer {
    fn is_unsafe(&self) -> bool {
        self.outcomes.iter().any(|outcome| !matches!(outcome, Outcome::Safe(_)))
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.outcomes.iter().find_map(|outcome| match outcome {
            Outcome::Fails(failure) => Some(failure),
            _ => None,
        })
    }

    /// The proofs of all paths as one.
    pub fn proof(&self) -> Option<Proof> {
        let mut whole = Proof::default();
        for outcome in &self.outcomes {
            let Outcome::Safe(proof) = outcome else {
                return None;
            };
            whole.add(proof);
        }
        if self.outcomes.is_empty() {
            whole.grounds.extend(self.turns.iter().map(|&turn| (turn, Ground::Test)));
        }
        self.is_complete.then_some(whole)
    }
}

impl Proof {
    pub fn at(origin: Origin, ground: Ground) -> Self {
        Self { grounds: vec![(origin, ground)], ..Self::default() }
    }

    pub fn add(&mut self, other: &Self) {
        for ground in &other.grounds {
            if !self.grounds.contains(ground) {
                self.grounds.push(*ground);
            }
        }
        self.entry = self.entry.take().or_else(|| other.entry.clone());
        other.assumptions.iter().for_each(|assumption| self.assume(assumption));
    }

    pub fn assume(&mut self, assumption: &str) {
        if !self.assumptions.iter().any(|known| known == assumption) {
            self.assumptions.push(assumption.to_owned());
        }
    }
}

pub fn explore<'s>(project: &Project<'s>, survey: &Survey<'s>, question: &Question<'_, 's>) -> Answer {
    let attempt = |is_narrow| {
        let slices: Vec<_> = question.route.iter().map(|leg| Slice::of_leg(project, leg, is_narrow)).collect();
        let (mut answer, mut choices) = (Answer::default(), Vec::new());
        let start = survey.spent();
        for _ in 0..if is_narrow { MAX_NARROW_PATHS } else { MAX_PATHS } {
            if answer.is_unsafe() && (is_narrow || survey.spent() - start > MAX_STEPS_TO_CONFIRM) {
                break;
            }
            let mut run = Run::new(project, survey, question, &slices, choices);
            if !run.walk(&mut answer) || answer.failure().is_some() {
                break;
            }
            let Some(next) = run.next_choices() else {
                answer.is_complete = true;
                break;
            };
            choices = next;
        }
        answer
    };
    // Most guards are close by, and finding those parses no other file.
    Some(attempt(true))
        .filter(|answer| answer.proof().is_some() && !answer.outcomes.is_empty())
        .unwrap_or_else(|| attempt(false))
}
