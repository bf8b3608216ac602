//! Which of a reviewer's findings are real: each is derived again from the code.

mod answer;
mod blame;
mod claims;
mod conclude;
mod context;
mod decisions;
mod facts;
mod finding;
mod formats;
pub mod hazards;
mod judge;
mod locate;
mod merge;
mod prose;
pub mod rules;
mod site;
mod traps;
mod types;

pub use decisions::FILE as DECISIONS_FILE;
pub use finding::{Finding, StatedChange};
pub use formats::{Review, ReviewFormat, read};
pub use prose::headline;
pub use traps::{PlantedKind, PlantedResult, TrapsDetail, TrapsOptions, TrapsScore, traps};
pub use types::{Decision, FindingVerdict, FindingsDetail, FindingsOptions, Ruling, UndecidedPolicy};

use self::blame::Blame;
use self::decisions::Decisions;
use self::judge::{Judge, Judged};
use self::locate::Locator;
use crate::Result;
use crate::change::Comparison;
use crate::check::Subject;
use crate::project::{Project, Sources};
use crate::report::Report;

/// `decisions` is the content of `DECISIONS_FILE`, for a host that has a newer one than the tree's.
pub fn findings(
    subject: &Subject,
    review: &Review,
    decisions: Option<&[u8]>,
    options: &FindingsOptions,
) -> Result<Report<FindingsDetail>> {
    let (tree, change, scope) = match subject {
        Subject::Change(change) if !change.paths.is_empty() => (&change.after, Some(change), "against the change"),
        // The review's own file is often all that is not committed.
        Subject::Uncommitted(change) if change.paths.iter().any(|path| path.ends_with(".py")) => {
            (&change.after, Some(change), "against what is not committed yet")
        }
        Subject::Change(change) | Subject::Uncommitted(change) => (&change.after, None, "against the whole tree"),
        Subject::Tree(tree) => (tree, None, "against the whole tree"),
    };
    let mut decisions = match decisions {
        Some(bytes) => Decisions::parse(bytes)?,
        None if tree.contains(DECISIONS_FILE) => Decisions::parse(&tree.read(DECISIONS_FILE)?)?,
        None => Decisions::default(),
    };
    let sources = Sources::read(tree)?;
    let earlier = change.map(|change| (change, sources.before(change)));
    let project = Project::new(&sources);
    let mut judged: Vec<Judged> = match &earlier {
        Some((change, before)) => {
            let comparison = Comparison::new(change, Project::new(before), project);
            judge_all(review, Locator { project: &comparison.after, comparison: Some(&comparison), options })
        }
        None => judge_all(review, Locator { project: &project, comparison: None, options }),
    };
    merge::mark_duplicates(&mut judged);
    let (mut verdicts, keys): (Vec<_>, Vec<_>) = judged.into_iter().map(|judged| (judged.verdict, judged.key)).unzip();
    let recorded = decisions.record(options, &verdicts, &keys)?;
    for (verdict, key) in verdicts.iter_mut().zip(&keys) {
        verdict.decision = decisions.of(key, verdict);
    }
    let drops_undecided = options.undecided == Some(UndecidedPolicy::Drop);
    let mut outcome = conclude::outcome(&verdicts, drops_undecided, scope);
    if sources.layout.files().next().is_none() {
        outcome = outcome.inconclusive("There is no Python here to judge the findings by. Name the project's folder.");
    }
    let fates: Vec<_> = verdicts.iter().map(|verdict| conclude::fate(verdict, drops_undecided)).collect();
    let (plan, filtered) = (conclude::plan(&verdicts), review.filtered(&fates));
    Ok(outcome.with(FindingsDetail { format: review.format, verdicts, plan, filtered, decisions: recorded }))
}

fn judge_all(review: &Review, locator: Locator) -> Vec<Judged> {
    let judge = Judge { blame: locator.comparison.map(Blame::new), locator };
    review.entries.iter().map(|entry| judge.judge(entry)).collect()
}
