//! Did this change cause it? Judges a finding on the earlier side too, and traces what the change can reach.

mod reach;

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use similar::{Algorithm, DiffTag};

use self::reach::Reach;
use super::answer::Answer;
use super::claims::Checked;
use super::locate::whole_line;
use super::prose::Message;
use super::site::{Site, gap};
use super::types::PRE_EXISTING;
use crate::behaviour::{self, Difference};
use crate::change::{Comparison, Pairing, UnitKind};
use crate::report::Location;

/// Words of a message that ties its fault to the change, as in "was not updated for the new field".
const ABOUT_THE_CHANGE: &str = "now|new|newly|longer|anymore|chang-|pr|diff|patch|commit|remov-|renam-|added|adds|\
    updat-|introduc-|regress-|moved|sync|stale|outdated|forgot-|other|too";

pub struct Blame<'a, 's> {
    comparison: &'a Comparison<'s>,
    pairing: OnceCell<Pairing<'s>>,
    reach: OnceCell<Reach>,
    differences: OnceCell<Vec<Difference>>,
}

/// Where some lines were before the change.
struct Earlier<'a, 's> {
    site: Site<'a, 's>,
    is_untouched: bool,
}

impl<'a, 's> Blame<'a, 's> {
    pub fn new(comparison: &'a Comparison<'s>) -> Self {
        let (pairing, reach, differences) = Default::default();
        Self { comparison, pairing, reach, differences }
    }

    /// `now` is not refuted. `check` asks the same of other lines.
    pub fn judge(
        &self,
        site: &Site<'_, 's>,
        now: &Checked,
        message: &Message,
        check: &dyn Fn(&Site) -> Option<Checked>,
    ) -> Answer {
        let answer = now.answer.clone();
        let Some(earlier) = self.earlier(site) else { return answer };
        let was = Some(&earlier.site).filter(|_| !now.names.is_empty()).and_then(check).map(|was| was.answer);
        match was {
            Some(was) if was.is_confirmed() && answer.is_confirmed() => self.compare(site, answer, was),
            Some(was) if was.is_refuted() && !answer.is_refuted() && was.reason != super::types::NO_SUCH_CODE => {
                let mut answer = answer;
                answer.evidence.extend(was.evidence.into_iter().take(2));
                answer.explanation = format!("{} Before the change it could not happen.", answer.explanation);
                answer
            }
            _ if earlier.is_untouched && !message.has(ABOUT_THE_CHANGE) && !self.reach().touches(site, message) => {
                let why = "The change edits neither this code, nor what it uses, nor what uses it. It may be real all the same.";
                Answer::refuted(PRE_EXISTING, why)
                    .showing(whole_line(&earlier.site), "the same code")
                    .assuming("code depends on other code only through the names that it mentions")
            }
            _ => answer,
        }
    }

    pub fn earlier_line_count(&self, site: &Site<'_, 's>) -> u32 {
        self.comparison.earlier_module(site.module).map_or(0, |old| self.comparison.before.module(old).line_count())
    }

    /// The fault is confirmed on both sides.
    fn compare(&self, site: &Site<'_, 's>, now: Answer, was: Answer) -> Answer {
        let symbol = site.function().map(|function| site.project.function_path(function));
        let is_rewritten = || self.differences().iter().any(|difference| Some(&difference.symbol) == symbol.as_ref());
        let is_same_fault = match now.reason {
            "fact" => {
                now.explanation == was.explanation && now.root.as_ref().map(marked) == was.root.as_ref().map(marked)
            }
            _ => {
                now.root.as_ref().map(marked) == was.root.as_ref().map(marked) || (symbol.is_some() && !is_rewritten())
            }
        };
        let is_in_function = |at: &Location| {
            let lines = site.function().map(|function| site.lines_of(function.def.span));
            at.path == site.project.info(site.module).path && lines.is_some_and(|lines| lines.contains(&at.line))
        };
        let is_new = |at: &&Location| was.evidence.iter().all(|old| marked(&old.location) != marked(at));
        let has_new_way_in =
            now.evidence.iter().map(|evidence| &evidence.location).filter(is_new).any(|at| !is_in_function(at));
        if !is_same_fault || (now.reason != "fact" && has_new_way_in) {
            return now;
        }
        if now.reason != "fact"
            && site.function().is_some_and(|function| self.alters_a_caller(&function.def.name, symbol.as_deref()))
        {
            return now.doubted("It could happen before too, but the change alters a caller, and may add a way to it.");
        }
        let may_worsen = |difference: &Difference| {
            Some(&difference.symbol) == symbol.as_ref()
                && difference.rule.is_some_and(|rule| rule.id.starts_with("guard-") || rule.id == "default-drift")
        };
        if now.reason != "fact" && self.differences().iter().any(may_worsen) {
            return now
                .doubted("It could happen before too, but the change alters a guard or a default of its function.");
        }
        let why = format!("It is real, but the change did not cause it. {}", now.explanation);
        let earlier = was
            .root
            .into_iter()
            .map(|root| crate::report::Evidence { location: root, note: "the same fault".to_owned() });
        Answer {
            evidence: earlier.chain(now.evidence).collect(),
            assumptions: now.assumptions,
            ..Answer::refuted(PRE_EXISTING, why)
        }
    }

    /// Whether a definition that calls `name` has lost or weakened a guard.
    fn alters_a_caller(&self, name: &str, own: Option<&str>) -> bool {
        let after = &self.comparison.after;
        self.differences().iter().filter(|difference| Some(difference.symbol.as_str()) != own).any(|difference| {
            let calls = |origin: crate::flow::Origin| {
                after.module(origin.module).source(origin.span).contains(&format!("{name}("))
            };
            difference.rule.is_some_and(|rule| rule.id.starts_with("guard-") || rule.id == "operator-change")
                && difference.after.definition.is_some_and(calls)
        })
    }

    fn earlier(&self, site: &Site<'_, 's>) -> Option<Earlier<'a, 's>> {
        let (before, path) = (&self.comparison.before, &site.project.info(site.module).path);
        if !self.comparison.change.touches(path) {
            let module = before.sources.layout.at_path(path)?;
            return Some(Earlier {
                site: Site { project: before, module, lines: site.lines.clone() },
                is_untouched: true,
            });
        }
        // A function is followed to wherever it was; anything else is looked for in the earlier file.
        let pairing = self.pairing();
        let unit = pairing.new.iter().rposition(|unit| {
            unit.module() == site.module && matches!(unit.kind, UnitKind::Function(_)) && {
                let lines = site.lines_of(unit.span);
                lines.contains(site.lines.start()) && lines.contains(site.lines.end())
            }
        });
        let whole = |site: Site<'a, 's>| site.at(1..=site.source().line_count().max(1));
        let (old, new) = match unit {
            Some(unit) => {
                let old = &pairing.old[pairing.predecessors[unit]?];
                let old_site = Site { project: before, module: old.module(), lines: 1..=1 };
                (old_site.at(old_site.lines_of(old.span)), site.at(site.lines_of(pairing.new[unit].span)))
            }
            None => {
                let module = self.comparison.earlier_module(site.module)?;
                (whole(Site { project: before, module, lines: 1..=1 }), site.at(1..=site.source().line_count().max(1)))
            }
        };
        let (lines, is_untouched) = earlier_lines(&old, &new, &site.lines)?;
        Some(Earlier { site: old.at(lines), is_untouched })
    }

    fn pairing(&self) -> &Pairing<'s> {
        self.pairing.get_or_init(|| Pairing::of(self.comparison))
    }

    fn reach(&self) -> &Reach {
        self.reach.get_or_init(|| Reach::of(self.comparison, self.pairing()))
    }

    fn differences(&self) -> &[Difference] {
        self.differences.get_or_init(|| behaviour::diff(self.comparison).differences)
    }
}

/// The lines of `old` that `wanted` of `new` were or replaced, and whether they are the same. `None` if all are new.
fn earlier_lines(old: &Site, new: &Site, wanted: &RangeInclusive<u32>) -> Option<(RangeInclusive<u32>, bool)> {
    let (old_lines, new_lines): (Vec<&str>, Vec<&str>) =
        (old.text().lines().map(str::trim).collect(), new.text().lines().map(str::trim).collect());
    let (mut found, mut is_same): (Option<RangeInclusive<u32>>, _) = (None, true);
    for op in similar::capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines) {
        let (tag, was, is) = op.as_tag_tuple();
        let absolute = |site: &Site, range: std::ops::Range<usize>| {
            site.lines.start() + range.start as u32..=site.lines.start() + range.end as u32 - 1
        };
        if is.is_empty() || gap(&absolute(new, is.clone()), wanted) > 0 {
            continue;
        }
        is_same &= tag == DiffTag::Equal;
        let is = absolute(new, is);
        let part = match tag {
            DiffTag::Insert => continue,
            DiffTag::Equal => {
                let shifted =
                    |line: u32| line.clamp(*is.start(), *is.end()) - is.start() + old.lines.start() + was.start as u32;
                shifted(*wanted.start())..=shifted(*wanted.end())
            }
            _ => absolute(old, was),
        };
        found = Some(found.map_or(part.clone(), |found| *found.start()..=*part.end()));
    }
    Some((found?, is_same))
}

/// The code that a location marks, without its spaces.
fn marked(location: &Location) -> String {
    let length =
        if location.column == 0 { usize::MAX } else { location.end_column.saturating_sub(location.column) as usize };
    let marked = location.code.chars().skip(location.column.saturating_sub(1) as usize).take(length);
    marked.filter(|c| !c.is_whitespace()).map(|c| if c == '\'' { '"' } else { c }).collect()
}
