//! Is it there? Finds a finding's file, lines and quoted code, and mends a near miss.

mod paths;
mod quotes;
pub mod symbols;

use std::ops::RangeInclusive;

use self::paths::Resolved;
pub use self::quotes::Text;
use super::FindingsOptions;
use super::answer::Answer;
use super::formats::Entry;
use super::prose::{Message, fenced_blocks};
use super::site::{NEAR, Site, gap};
use super::types::NO_SUCH_CODE;
use crate::change::Comparison;
use crate::project::Project;
use crate::python::{Module, Span};
use crate::report::{Location, Side};

/// Lines that have this share of a quote may be what it misquotes.
const LEAST_LIKENESS: f64 = 0.6;
/// A shorter quote could be in another file by chance.
const LEAST_TOKENS_ELSEWHERE: usize = 5;
const MAX_FILES_TRIED: usize = 50;

pub struct Placed {
    pub path: String,
    /// `0..=0` for the whole file.
    pub lines: RangeInclusive<u32>,
    /// Other places that the quote may as well mean.
    pub rivals: Vec<RangeInclusive<u32>>,
    pub quote: Quote,
}

pub enum Quote {
    NotGiven,
    Found(String),
    /// The lines that are most like it differ only by slips that change no claim.
    Inexact,
    /// Nothing is like it, or the message rests on the very part that is not there.
    Absent {
        rests_on_number: bool,
    },
}

pub struct Locator<'a, 's> {
    pub project: &'a Project<'s>,
    pub comparison: Option<&'a Comparison<'s>>,
    pub options: &'a FindingsOptions,
}

impl Locator<'_, '_> {
    /// The error is the verdict on a finding that has no place.
    pub fn locate(&self, entry: &Entry, message: &Message) -> Result<Placed, Box<Answer>> {
        let finding = &entry.finding;
        let quote = finding.quote.as_deref().map(quotes::cleaned).filter(|quote| quotes::is_code(quote));
        let stated = finding.line..=finding.end_line.unwrap_or(finding.line);
        let path = self.file(entry, quote.as_deref(), message)?;
        if entry.side == Side::Before {
            return Err(Answer::undecided("It is about a line that the change removes.").into());
        }
        let found = self.with_text(path, |source| {
            let text = Text::new(source.text());
            match &quote {
                Some(quote) => place_quote(path, &text, quote, &stated)
                    .ok_or_else(|| near_miss(path, &text, quote, &stated, message)),
                None => Ok(place_anchor(path, &text, entry, &stated)),
            }
        });
        match (found, quote) {
            (None, _) => Err(Answer::undecided(format!("{path} could not be read as text.")).into()),
            (Some(Ok(placed)), None) if entry.is_anchor_exact && matches!(placed.quote, Quote::NotGiven) => {
                Err(Answer::undecided("The line that it was written on has changed since.").into())
            }
            (Some(Err(missed)), Some(quote)) if matches!(missed.quote, Quote::Absent { .. }) => {
                Ok(self.in_other_file(&quote, &stated).unwrap_or(missed))
            }
            (Some(Ok(placed) | Err(placed)), _) => Ok(placed),
        }
    }

    pub fn with_text<T>(&self, path: &str, read: impl FnOnce(&Module) -> T) -> Option<T> {
        match self.project.sources.layout.at_path(path) {
            Some(module) => Some(self.project.module(module))
                .filter(|source| !source.text().is_empty() || source.outline_problem().is_none())
                .map(read),
            None => self.project.sources.tree.read_text(path).ok().map(|text| read(&Module::from_text(text))),
        }
    }

    /// Where the earlier side has the quote.
    pub fn in_earlier_file(&self, path: &str, quote: &str) -> Option<Location> {
        let before = &self.comparison?.before;
        let module = before.sources.layout.at_path(path)?;
        let lines = Text::new(before.module(module).text()).find(&quotes::cleaned(quote)).into_iter().next()?;
        Some(whole_line(&Site { project: before, module, lines }))
    }

    fn file(&self, entry: &Entry, quote: Option<&str>, message: &Message) -> Result<&str, Box<Answer>> {
        let (given, tree) = (&entry.finding.path, &self.project.sources.tree);
        let code: Vec<&str> = quote.map_or_else(|| message.described_code().take(10).collect(), |quote| vec![quote]);
        let has_code = |path: &&str| {
            self.with_text(path, |source| {
                let text = Text::new(source.text());
                !code.is_empty() && code.iter().all(|code| !text.find(code).is_empty())
            }) == Some(true)
        };
        let by_quote = || {
            self.in_other_file(quote?, &(0..=0))
                .and_then(|placed| tree.starting_with(&placed.path).first())
                .map(String::as_str)
        };
        let undecided = |why: String| Box::new(Answer::undecided(why));
        if given.trim().is_empty() {
            return by_quote().ok_or_else(|| undecided("It names no file.".to_owned()));
        }
        let was_there = |path: &str| self.comparison.is_some_and(|comparison| comparison.change.before.contains(path));
        match paths::resolve(tree, given, self.options) {
            Resolved::File(path) => Ok(path),
            Resolved::Namesakes(paths) => {
                match paths.iter().copied().take(MAX_FILES_TRIED).filter(has_code).collect::<Vec<_>>()[..] {
                    [only] => Ok(only),
                    _ => Err(undecided(format!("There is no {given}, and it may or may not mean {}.", paths[0]))),
                }
            }
            Resolved::Outside => Err(undecided(format!("{given} is outside the folder that is checked."))),
            Resolved::Missing(path) => by_quote().ok_or_else(|| match () {
                _ if was_there(&path) => undecided(format!("The change deletes {path}.")),
                // It may be ignored by git, or be the very file that the reviewer asks for.
                _ if !path.ends_with(".py")
                    || message.has("file|module|tests|__init__.py * missing|absent|exist|added")
                    || message.has("missing|add|create|no * file|module|test|tests|migration")
                        && entry.finding.line <= 1 =>
                {
                    undecided(format!("There is no {path} among the project's files."))
                }
                _ => Answer::refuted(NO_SUCH_CODE, "There is no such file, and none of that name in any other folder.")
                    .showing(Location::line(path, 0, ""), "not among the project's files")
                    .assuming("it is not a file that git ignores")
                    .into(),
            }),
        }
    }

    /// The one Python file that has the quote.
    fn in_other_file(&self, quote: &str, stated: &RangeInclusive<u32>) -> Option<Placed> {
        let tokens = quotes::tokens(quote);
        let mut words: Vec<&str> =
            tokens.iter().filter(|token| token.is_word()).map(|token| token.text).take(20).collect();
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        let has_words = |module: &_| words.iter().all(|word| self.project.module(*module).mentions(word));
        let modules = self
            .project
            .mentioning(words.first().filter(|_| tokens.len() >= LEAST_TOKENS_ELSEWHERE)?)
            .filter(has_words);
        let mut found = modules.take(MAX_FILES_TRIED).filter_map(|module| {
            place_quote(&self.project.info(module).path, &Text::new(self.project.module(module).text()), quote, stated)
        });
        found.next().filter(|_| found.next().is_none())
    }
}

fn place_quote(path: &str, text: &Text, quote: &str, stated: &RangeInclusive<u32>) -> Option<Placed> {
    let mut places = text.find(quote);
    places.sort_by_key(|place| gap(place, stated));
    let (nearest, distance) = places.first().map(|place| (place.clone(), gap(place, stated)))?;
    let is_rival = |place: &RangeInclusive<u32>| {
        distance > 0 && (gap(place, stated) <= 2 * distance || *stated.end() == 0 || distance > 4 * NEAR)
    };
    let rivals = places.into_iter().skip(1).filter(is_rival).take(4).collect();
    Some(Placed { path: path.to_owned(), lines: nearest, rivals, quote: Quote::Found(quote.to_owned()) })
}

/// With no quote, the stated lines hold unless code that came with the finding is elsewhere.
fn place_anchor(path: &str, text: &Text, entry: &Entry, stated: &RangeInclusive<u32>) -> Placed {
    let blocks = fenced_blocks(&entry.finding.message);
    let anchors = entry.anchor.iter().chain(blocks.iter().take(3)).map(|anchor| quotes::cleaned(anchor));
    let mut anchors = anchors.filter(|anchor| entry.is_anchor_exact || quotes::tokens(anchor).len() >= 3);
    let is_sure = |placed: &Placed| entry.anchor.is_some() || gap(&placed.lines, stated) <= NEAR || *stated.end() == 0;
    match anchors.find_map(|anchor| place_quote(path, text, &anchor, stated)).filter(is_sure) {
        Some(placed) if entry.is_anchor_exact => {
            let height = stated.end() - stated.start();
            Placed { lines: placed.lines.end().saturating_sub(height).max(1)..=*placed.lines.end(), ..placed }
        }
        // A block of context around the line says less than the line does.
        Some(placed) if gap(&placed.lines, stated) > 0 || *stated.end() == 0 => placed,
        _ => Placed { path: path.to_owned(), lines: stated.clone(), rivals: Vec::new(), quote: Quote::NotGiven },
    }
}

fn near_miss(path: &str, text: &Text, quote: &str, stated: &RangeInclusive<u32>, message: &Message) -> Placed {
    let tokens = quotes::tokens(quote);
    let like = text.most_like(&tokens, *stated.start()).filter(|(_, likeness)| *likeness >= LEAST_LIKENESS);
    let lines = like.clone().map_or(stated.clone(), |(lines, _)| lines);
    let actual = text.on(&lines);
    let is_absent = |word: &str| actual.iter().all(|token| token.text != word);
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let value = |word: &str| word.replace('_', "").parse::<f64>().ok();
    // The number may be there in another spelling, or as a constant.
    let is_there = |number: &str| {
        actual.iter().any(|token| {
            (is_number(token.text) && value(token.text) == value(number))
                || !text.find(&format!("{} = {number}", token.text)).is_empty()
        })
    };
    let mut numbers = tokens.iter().map(|token| token.text).filter(|word| is_number(word) && is_absent(word));
    let rests_on_number = like.is_some()
        && numbers.any(|number| !is_there(number) && message.raw_words().any(|word| word.contains(number)));
    let is_renamed = actual.len() == tokens.len()
        && actual
            .iter()
            .zip(&tokens)
            .all(|(one, other)| one.text == other.text || (one.is_word() && other.is_word() && !is_number(other.text)));
    let quoted = Text::new(quote);
    let is_invented = |code: &str| {
        let parts = quotes::tokens(code);
        parts.len() > 1
            && !quoted.find(code).is_empty()
            && parts.iter().any(|part| is_absent(part.text) && !"()".contains(part.text))
    };
    let quote = match like {
        Some(_) if !rests_on_number && (is_renamed || !message.described_code().take(20).any(is_invented)) => {
            Quote::Inexact
        }
        _ => Quote::Absent { rests_on_number },
    };
    Placed { path: path.to_owned(), lines, rivals: Vec::new(), quote }
}

/// The first of the site's lines, without its indentation.
pub fn whole_line(site: &Site) -> Location {
    let line = site.source().line_span(*site.lines.start());
    let indent = site.source().source(line).len() - site.source().source(line).trim_start().len();
    site.locate(Span { start: line.start + indent as u32, ..line })
}
