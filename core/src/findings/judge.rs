//! Asks the three questions of one finding: is it there, can it happen, and did this change cause it?

use std::ops::RangeInclusive;

use super::answer::Answer;
use super::blame::Blame;
use super::claims::{Checked, Claims};
use super::decisions::Key;
use super::formats::Entry;
use super::locate::{Locator, Placed, Quote, Text, symbols, whole_line};
use super::prose::Message;
use super::site::{NEAR, Site, gap};
use super::types::NO_SUCH_CODE;
use super::{Finding, FindingVerdict, Ruling, context};
use crate::report::Location;

const UNSETTLED: &str = "It claims nothing that the code alone can settle.";
/// Words of a message that is about what the change took away.
const ABOUT_REMOVAL: &str =
    "remov-|delet-|drop-|longer|previous-|former-|lost|loses|replac-|chang-|was|were|old|renam-";

pub struct Judge<'a, 's> {
    pub locator: Locator<'a, 's>,
    pub blame: Option<Blame<'a, 's>>,
}

pub struct Judged {
    pub verdict: FindingVerdict,
    pub key: Key,
    pub root: Option<Location>,
}

/// A finding, read.
struct Case<'m> {
    finding: &'m Finding,
    message: &'m Message,
    claims: Claims<'m>,
}

impl<'a, 's> Judge<'a, 's> {
    pub fn judge(&self, entry: &Entry) -> Judged {
        let (finding, project) = (&entry.finding, self.locator.project);
        let (message, category) = (
            Message::new(&finding.message),
            finding.category.as_deref().map(|text| Message::new(&text.replace('_', " "))),
        );
        let case = Case { finding, message: &message, claims: Claims::new(finding, &message, category.as_ref()) };
        let placed = match self.locator.locate(entry, &message) {
            Ok(placed) => placed,
            Err(answer) => {
                return judged(finding, unchecked(*answer), None, Key::new(&finding.path, "", "", &finding.message));
            }
        };
        let Some(module) = project.sources.layout.at_path(&placed.path) else {
            return self.in_other_language(&case, &placed);
        };
        let stated = Site { project, module, lines: placed.lines.clone() };
        let (site, mut checked) = self.in_python(&case, &placed, stated);
        let is_there = checked.answer.reason != NO_SUCH_CODE || *site.lines.start() <= site.source().line_count();
        if let Some(blame) = self.blame.as_ref().filter(|_| !checked.answer.is_refuted()) {
            checked.answer = blame.judge(&site, &checked, &message, &|earlier| case.claims.check(earlier, None));
        }
        if checked.answer.ruling == Ruling::Undecided {
            context::gather(&site, &message, &mut checked.answer.evidence);
        }
        let is_whole_file = site.lines == (1..=site.source().line_count().max(1)) && finding.line == 0;
        let root = checked.answer.root.clone().filter(|root| checked.answer.is_confirmed() && root.path == placed.path);
        let location = match root {
            Some(root) if !matches!(placed.quote, Quote::Found(_)) || site.lines.contains(&root.line) => root,
            _ if is_whole_file => Location::line(&placed.path, 0, ""),
            _ => whole_line(&site),
        };
        let symbol = site.function().map(|function| project.function_path(function)).unwrap_or_default();
        let key = Key::new(&placed.path, &symbol, if is_whole_file { "" } else { site.text() }, &finding.message);
        judged(finding, checked, is_there.then_some(location), key)
    }

    /// The place that the finding turns out to mean, and what holds there.
    fn in_python(&self, case: &Case, placed: &Placed, stated: Site<'a, 's>) -> (Site<'a, 's>, Checked) {
        let last_line = stated.source().line_count().max(1);
        let clamped = |lines: &RangeInclusive<u32>| match *lines.start() {
            0 => stated.at(1..=last_line),
            start => stated.at(start.min(last_line)..=(*lines.end()).min(last_line)),
        };
        let site = clamped(&placed.lines);
        let checked = match &placed.quote {
            Quote::NotGiven => return self.by_names(case, stated.clone(), site),
            Quote::Found(quote) => {
                let checked = case.check(&site, Some(quote));
                let differs = |lines| case.check(&clamped(lines), Some(quote)).answer.ruling != checked.answer.ruling;
                match placed.rivals.iter().any(differs) {
                    true => checked.doubted("But the quoted code is in several places, and they differ."),
                    false => checked,
                }
            }
            Quote::Inexact => case.check(&site, None),
            Quote::Absent { rests_on_number } => {
                self.without_quote(case, &site, case.check(&site, None), *rests_on_number)
            }
        };
        (site, checked)
    }

    /// With no quote, the code that the message names may show that its line is off, or that there is no such code.
    fn by_names(&self, case: &Case, stated: Site<'a, 's>, site: Site<'a, 's>) -> (Site<'a, 's>, Checked) {
        let (text, last_line) = (Text::new(site.source().text()), site.source().line_count());
        let is_past_end = *stated.lines.start() > last_line + NEAR;
        let here = case.check(&site, None);
        let better = symbols::better_lines(if is_past_end { &stated } else { &site }, &text, case.message)
            .map(|lines| site.at(lines));
        let is_about_here = !is_past_end && here.answer.has_subject() && here.answer.reason != NO_SUCH_CODE;
        match better {
            _ if here.answer.is_confirmed() => (site, here),
            Some(better)
                if !is_about_here && (is_past_end || !here.names.is_empty() || text.on(&site.lines).is_empty()) =>
            {
                let there = case.check(&better, None);
                let is_settled_here =
                    here.answer.is_refuted() && there.answer.ruling == Ruling::Undecided && !is_past_end;
                if is_settled_here { (site, here) } else { (better, there) }
            }
            Some(better) if here.answer.is_refuted() && case.check(&better, None).answer.is_confirmed() => {
                (site, here.doubted(&format!("But it may mean line {}, where it holds.", better.lines.start())))
            }
            _ if !is_past_end && here.answer.is_refuted() && holds_nearby(case, &site, &text) => {
                (site, here.doubted("But it names no code on its line, and it holds on a line close by."))
            }
            _ if is_past_end => {
                let anywhere = case.check(&site.at(1..=last_line.max(1)), None);
                let was_there =
                    self.blame.as_ref().is_some_and(|blame| blame.earlier_line_count(&site) >= *stated.lines.start());
                let names_code = case.message.described_code().take(40).any(|code| !text.find(code).is_empty());
                let answer = Answer::refuted(NO_SUCH_CODE, format!("The file ends at line {last_line}."))
                    .showing(whole_line(&site), "its last line");
                match anywhere.answer.has_subject() || was_there || names_code {
                    true => (site, Checked { answer: answer.doubted("But only its line may be wrong."), ..here }),
                    false => (stated, Checked { answer, ..here }),
                }
            }
            _ if here.answer.ruling == Ruling::Undecided && !here.answer.has_subject() => {
                let invented = self.invention(case, &site, &text, !here.names.is_empty());
                let shown =
                    |why| Answer::refuted(NO_SUCH_CODE, why).showing(whole_line(&site), "this is what the line holds");
                let answer = invented.map_or(here.answer, shown);
                (site, Checked { answer, ..here })
            }
            _ => (site, here),
        }
    }

    /// Why the code that the message describes cannot be anywhere.
    fn invention(&self, case: &Case, site: &Site, text: &Text, is_of_known_kind: bool) -> Option<String> {
        let earlier = self.locator.comparison.map(|comparison| &comparison.before);
        let projects: Vec<_> = [self.locator.project].into_iter().chain(earlier).collect();
        if let Some(name) = symbols::invented(&projects, text, case.message) {
            return Some(format!("It describes `{name}`, and no Python file has that name."));
        }
        let code = symbols::absent_expression(text, case.message).filter(|_| is_of_known_kind)?;
        let function = site.at(site.lines_of(site.function()?.def.span));
        let is_elsewhere =
            || site.project.sources.layout.files().any(|module| site.project.module(module).mentions(code));
        (!case.check(&function, None).answer.has_subject() && !case.message.has(ABOUT_REMOVAL) && !is_elsewhere())
            .then(|| format!("No file has `{code}`, and nothing else in this function can fail in that way."))
    }

    /// The quote is not in the code. `checked` is what holds of the lines that are there instead.
    fn without_quote(&self, case: &Case, site: &Site, checked: Checked, rests_on_number: bool) -> Checked {
        let (quote, path) = (case.finding.quote.as_deref().unwrap_or_default(), &site.project.info(site.module).path);
        let mut answer = Answer::refuted(NO_SUCH_CODE, format!("The quoted code is not in {path}."))
            .showing(whole_line(site), "this is what the file has");
        let earlier = self.locator.in_earlier_file(path, quote);
        let is_about_removal = earlier.is_some() && case.message.has(ABOUT_REMOVAL);
        if let Some(earlier) = earlier {
            answer = answer.showing(earlier, "the change removes it");
        }
        let is_proposed = case.message.has("should|instead|missing|add|use")
            && case.message.clauses.iter().any(|clause| {
                let advice = clause.words[clause.advice_start()..].iter().filter_map(|word| word.code());
                advice.into_iter().any(|code| code.trim() == quote.trim())
            });
        let may_be_misquoted = checked.answer.has_subject() && !checked.answer.is_refuted() && !rests_on_number;
        let answer = match () {
            _ if is_about_removal && checked.answer.is_confirmed() => return checked,
            _ if is_about_removal => answer.doubted("But the finding may be about its removal."),
            _ if checked.answer.is_confirmed() => checked.answer.doubted("But the quoted code is not there."),
            _ if is_proposed || may_be_misquoted => answer.doubted("But it may mean the code that is."),
            _ => answer,
        };
        Checked { answer, names: checked.names }
    }

    /// Only the first question can be asked of a file that is not Python.
    fn in_other_language(&self, case: &Case, placed: &Placed) -> Judged {
        let (finding, line) = (case.finding, *placed.lines.start());
        let code = self.locator.with_text(&placed.path, |source| {
            source.source(source.line_span(line)).chars().take(400).filter(|_| line > 0).collect::<String>()
        });
        let location = Location::line(&placed.path, line, code.unwrap_or_default());
        let was_changed = self.locator.comparison.is_some_and(|comparison| comparison.change.touches(&placed.path));
        let answer = match placed.quote {
            Quote::Absent { .. } if !(was_changed && case.message.has(ABOUT_REMOVAL)) => {
                Answer::refuted(NO_SUCH_CODE, format!("The quoted text is not in {}.", placed.path))
                    .showing(location.clone(), "this is what the file has")
            }
            _ => Answer::undecided("The file is not Python."),
        };
        let key = Key::new(&placed.path, "", &location.code, &finding.message);
        judged(finding, unchecked(answer), Some(location), key)
    }
}

impl Case<'_> {
    fn check(&self, site: &Site, quote: Option<&str>) -> Checked {
        self.claims.check(site, quote).unwrap_or_else(|| unchecked(Answer::undecided(UNSETTLED)))
    }
}

impl Checked {
    fn doubted(self, doubt: &str) -> Self {
        Self { answer: self.answer.doubted(doubt), ..self }
    }
}

/// Whether a finding that nothing ties to its very line is confirmed within two lines of it.
fn holds_nearby(case: &Case, site: &Site, text: &Text) -> bool {
    let is_here = |code| text.find(code).iter().any(|place| gap(place, &site.lines) == 0);
    let Some(function) = site.function().filter(|_| !case.message.described_code().take(40).any(is_here)) else {
        return false;
    };
    let bounds = site.lines_of(function.def.span);
    let around = site.lines.start().saturating_sub(2).max(*bounds.start())..=(site.lines.end() + 2).min(*bounds.end());
    case.check(&site.at(around), None).answer.is_confirmed()
}

fn unchecked(answer: Answer) -> Checked {
    Checked { answer, names: Vec::new() }
}

fn judged(finding: &Finding, Checked { answer, names }: Checked, location: Option<Location>, key: Key) -> Judged {
    let stated = finding.line..=finding.end_line.unwrap_or(finding.line);
    let is_elsewhere = |at: &Location| {
        let is_same_file = finding.path.replace('\\', "/").ends_with(&at.path);
        !is_same_file || (finding.line > 0 && gap(&stated, &(at.line..=at.line)) > 0)
    };
    let verdict = FindingVerdict {
        id: finding.id.clone(),
        verdict: answer.ruling,
        reason: answer.reason.to_owned(),
        explanation: answer.explanation,
        evidence: answer.evidence,
        assumptions: answer.assumptions,
        duplicate_of: None,
        claims: names.into_iter().map(str::to_owned).collect(),
        finding: finding.clone(),
        relocated: location.as_ref().is_some_and(is_elsewhere),
        location,
        decision: None,
    };
    Judged { verdict, key, root: answer.root }
}
