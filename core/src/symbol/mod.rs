//! One name's contract, and the code that uses it.

mod find;
mod uses;

use serde::{Deserialize, Serialize};

use self::find::Target;
use crate::api::{self, Entry};
use crate::files::Tree;
use crate::project::{Project, Sources};
use crate::python::last_name;
use crate::report::{Location, Outcome, Report, Unchecked, plural};
use crate::{Error, Result};

const MAX_NAME_BYTES: usize = 1000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SymbolDetail {
    /// The definition, followed by the public members of a class or a module.
    pub entries: Vec<Entry>,
    pub uses: Vec<SymbolUse>,
    /// If the name fits several definitions, the dotted path of each.
    pub candidates: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SymbolUse {
    pub kind: UseKind,
    #[serde(flatten)]
    pub location: Location,
    /// The dotted path of the function, class or module that holds it.
    pub within: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum UseKind {
    Call,
    /// Read, assigned, subclassed or patched.
    Reference,
    Import,
    /// An attribute of that name, on something that may be of the right class.
    Possible,
}

/// `name` is a dotted path, or the end of one.
pub fn symbol(tree: &Tree, name: &str) -> Result<Report<SymbolDetail>> {
    let name = name.trim().trim_end_matches("()");
    if name.len() > MAX_NAME_BYTES || name.contains(['/', ':']) || name.split('.').any(str::is_empty) {
        return Err(Error::usage("give a dotted name, such as `shop.tax.add_tax`, `Cart.total` or `add_tax`"));
    }
    let sources = Sources::read(tree)?;
    let project = Project::new(&sources);
    let unanswered = |reason: String| Outcome::new("", Vec::new()).inconclusive(reason);
    let mut targets = find::named(&project, name);
    if targets.len() > 1 {
        let reason = format!("`{name}` fits {} definitions. Give one of their full names.", targets.len());
        let candidates = targets.iter().map(|target| target.full_name(&project)).collect();
        return Ok(unanswered(reason).with(SymbolDetail { candidates, ..SymbolDetail::default() }));
    }
    let Some(target) = targets.pop() else {
        let mut outcome = unanswered(format!("No definition of `{name}` was found in this project."));
        outcome.unchecked = unparsed(&project, last_name(name));
        return Ok(outcome.with(SymbolDetail::default()));
    };
    let uses = uses::of(&project, &target);
    let count = |kind| uses.iter().filter(|found| found.kind == kind).count();
    let summary = format!(
        "`{}` has {}, {}, {} and {}.",
        target.path,
        plural(count(UseKind::Call), "call"),
        plural(count(UseKind::Reference), "other reference"),
        plural(count(UseKind::Import), "import"),
        plural(count(UseKind::Possible), "possible use"),
    );
    let outcome = Outcome::new(summary, Vec::new()).counted("uses", uses.len());
    let outcome = outcome.with_unreadable(unparsed(&project, target.name()));
    Ok(outcome.with(SymbolDetail { entries: entries(&project, target), uses, candidates: Vec::new() }))
}

fn entries<'s>(project: &Project<'s>, target: Target<'s>) -> Vec<Entry> {
    match target.member.clone().symbol() {
        Some(symbol) => api::symbol_entries(project, symbol),
        None => {
            let mut entries = api::module_entries(project, target.module);
            entries.retain(|entry| entry.symbol.matches('.').count() <= target.path.matches('.').count() + 1);
            entries
        }
    }
}

/// The files in which a use could be missed.
fn unparsed(project: &Project, word: &str) -> Vec<Unchecked> {
    let problem = |module| {
        let reason = project.module(module).outline_problem()?.message.clone();
        Some(Unchecked { path: project.info(module).path.clone(), reason })
    };
    project.mentioning(word).filter_map(problem).collect()
}
