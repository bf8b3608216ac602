//! `--scope`: the files that a fix may touch.

use super::rules::phantom_change;
use crate::change::Change;
use crate::report::{Diagnostic, Location, Side};
use crate::settings::Pattern;
use crate::{Error, Result};

pub struct Scope(Vec<Pattern>);

impl Scope {
    pub fn parse(globs: &[String]) -> Result<Self> {
        let parse = |glob: &String| {
            Pattern::parse(glob, Location::default())
                .map_err(|cause| Error::usage(format!("cannot use `{glob}` as a scope: {cause}")))
        };
        globs.iter().map(parse).collect::<Result<_>>().map(Self)
    }

    /// The last pattern that matches decides. Exceptions alone are exceptions from everything.
    pub fn has(&self, file: &str) -> bool {
        match self.0.iter().rfind(|pattern| pattern.reaches(file)) {
            Some(last) => !last.brings_back,
            None => self.0.iter().all(|pattern| pattern.brings_back),
        }
    }

    pub fn check(&self, change: &Change) -> Vec<Diagnostic> {
        let globs: Vec<_> = self.0.iter().map(|pattern| format!("`{}`", pattern.text)).collect();
        let report = |file: &String| {
            let side = if change.after.contains(file) { Side::After } else { Side::Before };
            phantom_change::RULE
                .at(
                    Location::line(file, 0, "").on(side),
                    format!("this file changed, and is outside the scope {}", globs.join(", ")),
                )
                .help("leave it out of this commit, or add a `--scope` for it")
        };
        change.paths.iter().filter(|file| !self.has(file)).map(report).collect()
    }
}
