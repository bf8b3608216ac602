//! What is asked of the Python worker, and what it answers. See wasm/worker/greenproof_worker/protocol.py.

use serde_json::{Value, json};

/// Some tests to run, up to the first that fails.
#[derive(Clone, Default)]
pub struct Job {
    pub is_fresh: bool,
    pub tests: Vec<String>,
    /// After `tests`, all the others.
    pub rest: bool,
}

/// In seconds. 0 is no limit.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    /// Processor time before the first test.
    pub startup: f64,
    /// Processor time for each test. Unlike the clock, it does not depend on how busy the machine is.
    pub cpu: f64,
    pub wall: f64,
}

impl Job {
    pub fn whole_suite(is_fresh: bool) -> Self {
        Self { is_fresh, tests: Vec::new(), rest: true }
    }

    /// With no limits, it is the pass that records coverage.
    pub fn to_json(&self, edit: Value, limits: Option<Limits>) -> String {
        let Limits { startup, cpu, wall } = limits.unwrap_or_default();
        let job = json!({
            "edit": edit, "fresh": self.is_fresh, "tests": self.tests, "rest": self.rest,
            "trace": limits.is_none(), "startup": startup, "cpu": cpu, "wall": wall,
        });
        job.to_string()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Passed,
    Failed,
    Hung,
    Crashed,
    /// The request cannot be carried out with this command or interpreter.
    Refused,
}

#[derive(Clone)]
pub struct Reply {
    pub ending: Ending,
    /// The tests that started. After a failure or a hang, the last is the one concerned.
    pub ran: Vec<String>,
    pub message: String,
}

impl Reply {
    pub fn of(json: &Value) -> Self {
        let ending = match text(&json["outcome"]) {
            "passed" => Ending::Passed,
            "failed" => Ending::Failed,
            "hung" => Ending::Hung,
            "refused" => Ending::Refused,
            _ => Ending::Crashed,
        };
        let ran = items(&json["ran"]).iter().map(|test| text(test).to_owned()).collect();
        Self { ending, ran, message: text(&json["message"]).trim().to_owned() }
    }

    /// Where a hang was, from faulthandler's lines, which read `File "shop/tax.py", line 7 in add_tax`.
    pub fn place(&self) -> String {
        const SHOWN: usize = 3;
        let frames = self.message.lines().filter_map(|line| line.trim().strip_prefix("File \""));
        let frames: Vec<String> = frames.map(|frame| frame.replacen("\", line ", ":", 1)).collect();
        // The innermost frame, wherever it is, and then the project's own.
        let own = frames.iter().skip(1).filter(|frame| !frame.starts_with(['/', '<']));
        frames.first().into_iter().chain(own).take(SHOWN).cloned().collect::<Vec<_>>().join(", from ")
    }

    /// What went wrong, in one line: the exception if there was one.
    pub fn cause(&self) -> &str {
        let mut errors = self.message.lines().filter_map(|line| line.strip_prefix("E   "));
        errors.rfind(|line| !line.starts_with(' ')).or(self.message.lines().last()).unwrap_or_default()
    }
}

pub fn text(json: &Value) -> &str {
    json.as_str().unwrap_or_default()
}

pub fn items(json: &Value) -> &[Value] {
    json.as_array().map_or(&[], Vec::as_slice)
}
