//! Which mutants a run is about.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use crate::behaviour::{self, rules::test_weakened};
use crate::change::lines::{LineDiff, touches};
use crate::change::{Change, Comparison};
use crate::mutation::merge::short_hash;
use crate::mutation::mutants::{Fault, faults};
use crate::project::{ModuleId, Project, Role, Sources};
use crate::python::{Module, last_name};
use crate::report::Unchecked;
use crate::syntax_error::Problems;

pub struct Plan {
    pub sources: Sources,
    /// The files that have mutants, each with what makes its line numbers unique across them.
    pub targets: Vec<(ModuleId, u32)>,
    pub mutants: Vec<Planned>,
    /// The tests that the change weakened. What they run is mutated too.
    pub weakened: Vec<Weakened>,
    pub problems: Problems,
}

pub struct Planned {
    /// The same in every shard.
    pub id: usize,
    pub module: ModuleId,
    pub offset: u32,
    pub fault: Fault,
    /// Otherwise it is tried only if a weakened test runs it.
    pub is_touched: bool,
}

pub struct Weakened {
    path: String,
    name: String,
}

impl Plan {
    /// Without a change, every line counts as touched.
    pub fn new(sources: Sources, change: Option<&Change>) -> Self {
        let earlier = change.map(|change| (change, sources.before(change)));
        let comparison = earlier
            .as_ref()
            .map(|(change, before)| Comparison::new(change, Project::new(before), Project::new(&sources)));
        let weakened = comparison.as_ref().map_or(Vec::new(), weakened_tests);
        let (mut targets, mut mutants, mut problems, mut offset) = (Vec::new(), Vec::new(), Problems::default(), 0);
        let project = Project::new(&sources);
        for id in sources.layout.files() {
            let is_edited = change.is_none_or(|change| change.touches(&sources.info(id).path));
            if (!is_edited && weakened.is_empty()) || sources.role(id) != Role::Product || sources.is_excluded(id) {
                continue;
            }
            let module = sources.module(id);
            if module.syntax_error().is_some() {
                problems.add(&project, id, module.syntax_error().filter(|_| is_edited));
                continue;
            }
            let old = comparison.as_ref().and_then(|both| Some(both.before.module(both.counterpart(&both.after, id)?)));
            let diff = old.map(|old| LineDiff::of_text(old.text(), module.text()));
            let count = mutants.len();
            for fault in faults(module) {
                let lines = module.line_of(fault.span.start)..=module.line_of(fault.span.end);
                let is_touched = diff.as_ref().is_none_or(|diff| diff.hunks.iter().any(|it| touches(&it.new, &lines)));
                if is_touched || !weakened.is_empty() {
                    mutants.push(Planned { id: mutants.len() + 1, module: id, offset, fault, is_touched });
                }
            }
            if mutants.len() > count {
                targets.push((id, offset));
                offset += module.line_count() + 1;
            }
        }
        drop((project, comparison));
        Self { sources, targets, mutants, weakened, problems }
    }

    /// The same for two runs only if they have the same mutants of the same code.
    pub fn fingerprint(&self) -> String {
        let files = self.targets.iter().map(|&(id, _)| [&self.sources.info(id).path, self.sources.module(id).text()]);
        let mut text: String = files.flatten().collect();
        for Planned { fault, is_touched, .. } in &self.mutants {
            text.push_str(&format!(" {} {is_touched} {}", fault.span.start, fault.replacement));
        }
        short_hash(&text)
    }

    /// `Setup` of the worker's protocol.
    pub fn setup(&self, command: &str) -> Value {
        let targets = self.targets.iter().map(|&(id, offset)| {
            let info = self.sources.info(id);
            json!({"path": info.path, "module": info.name.as_str(), "root": info.root, "offset": offset})
        });
        json!({"command": command, "targets": Value::from_iter(targets)})
    }

    /// `Edit` of the worker's protocol.
    pub fn edit(&self, Planned { module: id, fault, .. }: &Planned) -> Value {
        let module = self.sources.module(*id);
        let characters = |offset: u32| module.text()[..offset as usize].chars().count();
        let (function, lines) = mutated_function(module, fault).unwrap_or_default();
        json!({
            "path": self.sources.info(*id).path,
            "start": characters(fault.span.start),
            "end": characters(fault.span.end),
            "text": fault.replacement,
            "function": function,
            "lines": [lines.0, lines.1],
        })
    }
}

impl Planned {
    /// Its lines, as coverage numbers them.
    pub fn lines(&self) -> RangeInclusive<u32> {
        self.offset + self.fault.lines.start()..=self.offset + self.fault.lines.end()
    }
}

impl Weakened {
    /// `tests/test_tax.py::TestTax::test_gross[100]`, which is relative to pytest's root and so perhaps not to ours.
    pub fn is(&self, test: &str) -> bool {
        let mut parts = test.split('[').next().unwrap_or_default().split("::");
        let file = parts.next().unwrap_or_default();
        (file.ends_with(&self.path) || self.path.ends_with(file)) && parts.any(|part| part == self.name)
    }

    pub fn unjudged(&self) -> Unchecked {
        let reason = format!("`{}` was weakened and no longer runs, so only `--all` shows what that lost", self.name);
        Unchecked { path: self.path.clone(), reason }
    }
}

fn weakened_tests(comparison: &Comparison) -> Vec<Weakened> {
    if !comparison.edits().iter().any(|edit| edit.before.is_some() && comparison.role(edit) == Role::Test) {
        return Vec::new();
    }
    let differences = behaviour::diff(comparison).differences;
    let found = differences.iter().filter_map(|difference| {
        let rule = difference.rule.filter(|rule| rule.id == test_weakened::RULE.id)?;
        let name = last_name(&difference.symbol).to_owned();
        Some(Weakened { path: difference.diagnostic(comparison, rule)?.location.path, name })
    });
    found.collect()
}

/// Source that compiles to the mutated function alone, on its own lines. A whole module would take longer than its tests.
fn mutated_function(module: &Module, fault: &Fault) -> Option<(String, (u32, u32))> {
    let function = fault.function.as_ref()?;
    let (first, last) = (module.line_of(function.span.start), module.line_of(function.span.end));
    let start = module.line_span(first).start;
    let header = match function.class {
        Some(name) => format!("class {}:", module.source(name)),
        None if start < function.span.start => "if True:".to_owned(),
        None => String::new(),
    };
    let before = &module.text()[start as usize..fault.span.start as usize];
    let after = &module.text()[fault.span.end as usize..function.span.end as usize];
    Some(([&header, &"\n".repeat(first as usize - 1), before, &fault.replacement, after].concat(), (first, last)))
}
