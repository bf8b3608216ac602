//! Two guards to plant for the user's mutation tool, and the judgement of its report on them.

use std::cmp::Reverse;
use std::ops::Range;

use serde::Deserialize;

use super::ground::Ground;
use super::rules::HARNESS_RULE;
use super::transplant::NEW_TEST_FILE;
use super::{Proof, ProofState, ProveDetail};
use crate::files::{Tree, path};
use crate::mutation::merge::Run;
use crate::mutation::mutant::{Fate, Mutant};
use crate::mutation::{MutantCounts, ReportFile};
use crate::project::{ModuleId, Sources};
use crate::python::Module;
use crate::report::{Location, Outcome, Report};
use crate::settings::Settings;
use crate::{Error, Result};

const UNSEEN: &str = "_greenproof_unseen_guard";
const TESTED: &str = "_greenproof_tested_guard";

/// It has no loop, so no mutant of it can hang.
const GUARD: &str = "def NAME(amount: int, limit: int) -> bool:
    if amount > limit:
        return False
    return True
";

/// A `TestCase`, which pytest and unittest both run. The unseen guard is called, so that it counts as covered.
const TEST: &str = "import unittest as _greenproof_unittest


class TestGreenproofPlanted(_greenproof_unittest.TestCase):
    def test_greenproof_planted(self) -> None:
        from MODULE import _greenproof_tested_guard, _greenproof_unseen_guard

        for amount in (1, 2, 3):
            try:
                _greenproof_unseen_guard(amount, 2)
            except Exception:
                pass
            self.assertIs(_greenproof_tested_guard(amount, 2), amount <= 2)


";

const SHOWN_LINES: usize = 15;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct HarnessOptions {
    pub command: String,
    /// A file that the harness mutates.
    pub module: Option<String>,
    /// A test file that it runs.
    pub test: Option<String>,
}

/// How the harness's command ended.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Ending {
    pub status: Option<i32>,
    pub timed_out: bool,
    pub output: String,
}

pub struct Harness {
    /// The module and the test file, as the scratch copy must have them.
    pub files: [(String, Vec<u8>); 2],
}

impl Harness {
    pub fn plant(tree: &Tree, options: &HarnessOptions) -> Result<Self> {
        let (settings, sources) = (Settings::default(), Sources::new(tree));
        let nothing = || Error::usage("there is no Python here to plant a fault in; name the project's folder");
        let ground = Ground::survey(&sources, &settings).ok_or_else(nothing)?;
        let configuration = configuration(tree, &options.command);
        let choose = |given: &Option<String>, among: &[ModuleId]| match given {
            Some(given) => {
                let module = sources.layout.at_path(given.replace('\\', "/").trim_start_matches("./"));
                module.map(Some).ok_or_else(|| Error::usage(format!("{given} is not a Python file of the project")))
            }
            None => Ok(most_named(&ground, among, &configuration)),
        };
        let module = choose(&options.module, &ground.product)?.ok_or_else(nothing)?;
        let test_file = choose(&options.test, &ground.tests)?.map_or(NEW_TEST_FILE, |test| ground.path(test));
        if test_file == ground.path(module) {
            return Err(Error::usage(format!("{test_file} cannot hold both the guards and their test; give --module")));
        }
        let guards = [UNSEEN, TESTED].map(|name| GUARD.replace("NAME", name)).join("\n\n");
        let mut tests = ground.extended(test_file, "");
        // A file that is run as a script ends at `unittest.main()`.
        let end = memchr::memmem::rfind(&tests, b"\nif __name__ ==").map_or(tests.len(), |at| at + 1);
        tests.splice(end..end, TEST.replace("MODULE", &sources.info(module).name).into_bytes());
        let file = ground.path(module);
        Ok(Self { files: [(file.to_owned(), ground.extended(file, &guards)), (test_file.to_owned(), tests)] })
    }

    /// `reports` is what the command left at `name`, which is nothing if it wrote no report.
    pub fn judge(&self, name: &str, reports: &[ReportFile], ending: &Ending) -> Result<Report<ProveDetail>> {
        let run = match reports {
            _ if ending.timed_out => Err("the harness did not end within `--timeout`".to_owned()),
            [] => Err(format!("the harness left no report at {name}")),
            _ => Run::read(reports).map_err(|error| error.message),
        };
        if run.as_ref().is_ok_and(Run::has_only_totals) {
            return Err(Error::usage(format!(
                "{name} has only totals; give mutmut's folder, as in `--report mutants`"
            )));
        }
        let (file, bytes) = &self.files[0];
        let module = Module::from_bytes(bytes.clone());
        let (mut proofs, mut diagnostics) = (Vec::new(), Vec::new());
        for (guard, rule, wanted) in [(UNSEEN, "survivor", Fate::Survived), (TESTED, "kill", Fate::Killed)] {
            let line = module.line_of(module.text().rfind(guard).unwrap_or(0) as u32);
            let lines = line..line + GUARD.lines().count() as u32;
            let verdict = run.as_ref().map_err(Clone::clone).and_then(|run| self.verdict(run, guard, &lines, wanted));
            let state = if verdict.is_ok() { ProofState::Proven } else { ProofState::Blind };
            if let Err(cause) = &verdict {
                let location = Location::line(if run.is_ok() { file.as_str() } else { name }, 0, "");
                diagnostics.push(HARNESS_RULE.at(location, cause));
            }
            let (gate, rule, evidence) = ("harness".to_owned(), rule.to_owned(), verdict.unwrap_or_else(|cause| cause));
            proofs.push(Proof { gate, rule, state, path: file.clone(), severity: None, evidence });
        }
        diagnostics.dedup();
        let summary = match diagnostics.last_mut() {
            None => "The harness killed a fault that a test catches, and let one survive that no test can see.",
            Some(last) => {
                last.help = Some(last_words(ending));
                "The harness's kills cannot be trusted."
            }
        };
        let mutants = run.map_or(0, |run| run.mutants.len());
        Ok(Outcome::new(summary, diagnostics).counted("mutants", mutants).with(ProveDetail { proofs }))
    }

    /// What became of one guard's mutants, or why that proves nothing.
    fn verdict(&self, run: &Run, guard: &str, lines: &Range<u32>, wanted: Fate) -> std::result::Result<String, String> {
        let [(file, _), (test_file, _)] = &self.files;
        let ends_in = |long: &str, short: &str| format!("/{long}").ends_with(&format!("/{short}"));
        let is_planted = |mutant: &&Mutant| {
            let Location { path, line, .. } = &mutant.location;
            mutant.change.contains(guard) || (lines.contains(line) && (ends_in(path, file) || ends_in(file, path)))
        };
        let planted: Vec<Mutant> = run.mutants.iter().filter(is_planted).cloned().collect();
        let find = |fate| planted.iter().find(|mutant| mutant.fate == fate);
        let which =
            if wanted == Fate::Killed { "the guard that a test checks" } else { "the guard that no test checks" };
        let counts = MutantCounts::of(&planted);
        let cause = if let Some(mutant) = find(Fate::FalseKill) {
            format!("it counts kills with no failing test ({})", mutant.remark)
        } else if wanted == Fate::Survived && counts.killed > 0 {
            "it counts kills that no test can have made; do the tests fail without any mutant?".to_owned()
        } else if find(wanted).is_some() {
            return Ok(format!("{which}: {counts}"));
        } else if planted.is_empty() {
            return Err(format!(
                "the harness made no mutant of the guards in {file}; name a file that it mutates with `--module`"
            ));
        } else if counts.timeout > 0 {
            "code with no loop timed out; raise the tool's time limit".to_owned()
        } else if counts.survived + counts.no_coverage > 0 {
            format!("it does not run {test_file} on the mutated code; name a file that it runs with `--test`")
        } else {
            let remark = find(Fate::Crashed).map_or(String::new(), |mutant| format!(" ({})", mutant.remark));
            format!("it did not run the tests on them{remark}")
        };
        Err(format!("on {which} the harness reports {counts}: {cause}"))
    }
}

/// The command, and the files where mutation tools keep their settings.
fn configuration(tree: &Tree, command: &str) -> String {
    let is_settings = |file: &&String| {
        command.contains(file.as_str())
            || (!file.contains('/') && [".toml", ".cfg", ".ini"].iter().any(|end| file.ends_with(end)))
    };
    let texts = tree.paths().iter().filter(is_settings).filter(|file| !file.ends_with(".py"));
    let texts = texts.filter_map(|file| tree.read_text(file).ok());
    let is_of_a_tool = |text: &String| text.contains("mutmut") || text.contains("cosmic-ray");
    // A path in a list of exceptions is the one place not to plant.
    let wanted = |line: &&str| !line.contains("do_not_mutate") && !line.contains("excluded-modules");
    let lines = |text: String| text.lines().filter(wanted).collect::<Vec<_>>().join("\n");
    texts.filter(is_of_a_tool).map(lines).chain([command.to_owned()]).collect::<Vec<_>>().join("\n")
}

/// The module that the harness's settings name most closely: itself, or else a folder that holds it.
fn most_named(ground: &Ground, among: &[ModuleId], configuration: &str) -> Option<ModuleId> {
    let words = configuration.split(|c: char| c.is_whitespace() || "\"',[]=:".contains(c));
    let named: rustc_hash::FxHashSet<&str> = words
        .map(|word| word.trim_start_matches("./").trim_end_matches(['/', '*']))
        .filter(|word| !word.is_empty())
        .collect();
    let closeness = |module: ModuleId| {
        let file = ground.path(module);
        [file].into_iter().chain(path::ancestors(file)).find(|place| named.contains(place)).map_or(0, str::len)
    };
    let mut ranked = among.to_vec();
    ranked.sort_by_cached_key(|&module| Reverse(closeness(module)));
    ranked.into_iter().find(|&module| ground.sources.module(module).syntax_error().is_none())
}

fn last_words(ending: &Ending) -> String {
    // A spinner rewrites its line.
    let lines = ending.output.lines().filter_map(|line| line.rsplit('\r').find(|state| !state.trim().is_empty()));
    let lines: Vec<&str> = lines.collect();
    let how =
        ending.status.map_or("the command was stopped".to_owned(), |code| format!("the command exited with {code}"));
    match &lines[lines.len().saturating_sub(SHOWN_LINES)..] {
        [] => format!("{how} and printed nothing"),
        last => format!("{how}, after printing\n{}", last.join("\n")),
    }
}
