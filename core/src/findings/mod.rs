//! Which of a reviewer's findings are real: each is derived again from the code.

mod answer;
mod conclude;
mod decisions;
mod finding;
mod formats;
pub mod hazards;
mod judge;
mod merge;
mod prose;
pub mod rules;
mod types;

pub use decisions::FILE as DECISIONS_FILE;
pub use finding::{Finding, StatedChange};
pub use formats::{Review, ReviewFormat, read};
pub use prose::headline;
pub use types::{Decision, FindingVerdict, FindingsDetail, FindingsOptions, Ruling, UndecidedPolicy};

use self::decisions::Decisions;
use self::judge::{Judge, Judged};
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
    let judge_all = |judge: Judge| review.entries.iter().map(|entry| judge.judge(entry)).collect();
    let project = Project::new(&sources);
    let mut judged: Vec<Judged> = match &earlier {
        Some((change, before)) => {
            let comparison = Comparison::new(change, Project::new(before), project);
            judge_all(Judge { project: &comparison.after, comparison: Some(&comparison) })
        }
        None => judge_all(Judge { project: &project, comparison: None }),
    };
    merge::mark_duplicates(&mut judged);
    let (mut verdicts, keys, quotes): (Vec<_>, Vec<_>, Vec<_>) =
        judged.into_iter().map(|judged| (judged.verdict, judged.key, judged.quote)).collect();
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
    let (plan, filtered) = (conclude::plan(&verdicts, &quotes), review.filtered(&fates));
    Ok(outcome.with(FindingsDetail { format: review.format, verdicts, plan, filtered, decisions: recorded }))
}
