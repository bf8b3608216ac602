//! What the one pass without a mutant showed: the tests, their lines and their times.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::protocol::{Ending, Job, Limits, Reply, items, text};
use crate::report::plural;

/// The line that stands for code run out of sight, as in another process.
const UNSEEN: u32 = 0;
/// A first limit is a fixed time and this many times what the tests took, slowed by coverage as they were.
const SLACK: f64 = 3.0;
const CPU_SECONDS: f64 = 0.2;
const WALL_SECONDS: f64 = 2.0;

#[derive(Default)]
pub struct Suite {
    /// In pytest's order.
    pub tests: Vec<Test>,
    seconds: FxHashMap<String, f64>,
    at_import: Vec<u32>,
    startup: f64,
    fixtures: f64,
}

pub struct Test {
    pub id: String,
    /// Sorted.
    lines: Vec<u32>,
}

impl Suite {
    /// An error says why no mutant can be judged.
    pub fn read(json: &Value) -> Result<Self, String> {
        let (reply, tests) = (Reply::of(json), items(&json["tests"]));
        if reply.ending != Ending::Passed {
            let what = reply.message.lines().next().unwrap_or_default();
            let during = reply.ran.last().map_or(String::new(), |test| format!(" in {test}"));
            let cause = if reply.cause() == what { String::new() } else { format!(": {}", reply.cause()) };
            return Err(format!("The tests do not run even without a mutant: {what}{during}{cause}. {ADVICE}"));
        }
        if let Some(stray) = items(&json["strays"]).first() {
            let (module, file) = (text(&stray[0]), text(&stray[1]));
            return Err(format!(
                "The tests import `{module}` from {file}, not from the copy that gets the mutants. \
                 Uninstall that package, or take it off the path that the tests set."
            ));
        }
        let failed: Vec<&Value> = tests.iter().filter(|test| test["failure"].is_string()).collect();
        if let Some(first) = failed.first() {
            let (count, id, why) = (plural(failed.len(), "test"), text(&first["id"]), text(&first["failure"]));
            return Err(format!("{count} failed without any mutant, first {id} ({why}). {ADVICE}"));
        }
        if tests.iter().all(|test| test["skipped"] == true) {
            return Err("No test ran: pytest found none, or skipped all. Name the tests with `--test-command`.".into());
        }
        let lines = |json: &Value| items(json).iter().filter_map(|line| Some(line.as_u64()? as u32)).collect();
        let seconds = |json: &Value| json.as_f64().unwrap_or_default();
        let id = |test: &Value| text(&test["id"]).to_owned();
        Ok(Self {
            tests: tests.iter().map(|test| Test { id: id(test), lines: lines(&test["lines"]) }).collect(),
            seconds: tests.iter().map(|test| (id(test), seconds(&test["seconds"]))).collect(),
            at_import: lines(&json["at_import"]),
            startup: seconds(&json["startup"]),
            fixtures: seconds(&json["fixtures"]),
        })
    }

    pub fn runs_at_import(&self, lines: &RangeInclusive<u32>) -> bool {
        meets(&self.at_import, lines)
    }

    /// The tests that run one of the lines, and then those that may.
    pub fn covering(&self, lines: &RangeInclusive<u32>) -> Vec<String> {
        let seen = self.tests.iter().filter(|test| test.runs(lines));
        let unseen = self.tests.iter().filter(|test| test.lines.first() == Some(&UNSEEN) && !test.runs(lines));
        seen.chain(unseen).map(|test| test.id.clone()).collect()
    }

    pub fn limits(&self, job: &Job, factor: f64) -> Limits {
        let all = self.tests.iter().map(|test| &test.id).filter(|_| job.rest);
        let times = all.chain(job.tests.iter().filter(|_| !job.rest)).filter_map(|id| self.seconds.get(id));
        let (total, slowest) = times.fold((0.0, 0.0), |(total, slowest), &it| (total + it, it.max(slowest)));
        // Any test may be the first to need a shared fixture, and any job may turn out to need a fresh process.
        let limit = |fixed: f64, measured: f64| factor * (fixed + SLACK * (measured + self.fixtures));
        Limits {
            startup: limit(CPU_SECONDS, self.startup),
            cpu: limit(CPU_SECONDS, slowest),
            wall: limit(WALL_SECONDS, self.startup + total),
        }
    }
}

const ADVICE: &str = "Mend that, choose other tests with `--test-command`, or give them what the sandbox hides with \
                      `--allow-env`, `--allow-path` or `--allow-network`.";

impl Test {
    pub fn runs(&self, lines: &RangeInclusive<u32>) -> bool {
        meets(&self.lines, lines)
    }
}

fn meets(sorted: &[u32], lines: &RangeInclusive<u32>) -> bool {
    sorted.get(sorted.partition_point(|line| line < lines.start())).is_some_and(|line| lines.contains(line))
}
