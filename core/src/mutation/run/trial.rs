//! From the runs of one mutant's tests to its verdict.
//!
//! A failure or a hang counts only if the same tests, in the same order, pass without the mutant. If they do not, they
//! depend on tests that were left out, and the whole suite decides.

use super::protocol::{Ending, Job, Reply};

/// A second run after a hang gets this many times as long.
pub const PATIENCE: f64 = 3.0;

/// In the words of the Stryker schema.
#[derive(Clone, Default)]
pub struct Verdict {
    pub status: &'static str,
    pub reason: String,
    pub killer: Option<String>,
    pub tests_run: usize,
}

impl Verdict {
    pub fn of(status: &'static str, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into(), ..Self::default() }
    }
}

pub struct Trial {
    pub mutant: usize,
    job: Job,
    has_hung: bool,
    /// What the mutant did, while the same tests run without it.
    suspect: Option<Reply>,
}

pub enum Progress {
    Continues,
    Decided(Verdict),
    /// Tests that passed at first now fail with no mutant, in their own order.
    Unsound(String),
}

impl Trial {
    pub fn new(mutant: usize, job: Job) -> Self {
        Self { mutant, job, has_hung: false, suspect: None }
    }

    /// The job, whether the mutant is in place for it, and by how much to stretch its limits.
    pub fn next(&self) -> (Job, bool, f64) {
        match &self.suspect {
            Some(reply) => (Job { is_fresh: false, tests: reply.ran.clone(), rest: false }, false, PATIENCE),
            None => (self.job.clone(), true, if self.has_hung { PATIENCE } else { 1.0 }),
        }
    }

    pub fn advance(&mut self, reply: Reply) -> Progress {
        if let Some(suspect) = self.suspect.take() {
            if reply.ending == Ending::Passed {
                return Progress::Decided(blame(&suspect));
            }
            if self.job.tests.is_empty() {
                return Progress::Unsound(reply.ran.last().cloned().unwrap_or(reply.message));
            }
            *self = Self::new(self.mutant, Job::whole_suite(self.job.is_fresh));
            return Progress::Continues;
        }
        match reply.ending {
            Ending::Passed => {
                return Progress::Decided(Verdict { tests_run: reply.ran.len(), ..Verdict::of("Survived", "") });
            }
            Ending::Hung if !self.has_hung => self.has_hung = true,
            _ => self.suspect = Some(reply),
        }
        Progress::Continues
    }
}

fn blame(reply: &Reply) -> Verdict {
    let test = reply.ran.last();
    let during = test.map_or("while the tests were collected".to_owned(), |test| format!("in {test}"));
    let verdict = match (reply.ending, test) {
        (Ending::Failed, Some(test)) => Verdict { killer: Some(test.clone()), ..Verdict::of("Killed", &reply.message) },
        (Ending::Hung, _) => Verdict::of("Timeout", format!("hung twice {during}, at {}", reply.place())),
        // No test failed, so this is no kill. Nor could anyone ship it unawares.
        (_, None) if reply.message.starts_with("pytest") => {
            Verdict::of("CompileError", format!("the tests cannot be imported: {}", reply.cause()))
        }
        _ => Verdict::of("RuntimeError", format!("{} {during}", reply.cause())),
    };
    Verdict { tests_run: reply.ran.len(), ..verdict }
}
