//! Sentence boundaries.
//!
//! Unicode's own rules (UAX #29) do not fit: they never end a sentence before a lower-case name such as
//! `pytest`, always end one after "Dr.", and know nothing of code spans or of a citation after the full stop.

use super::{Span, quotations, trim, within};
use crate::citations::terms::{is_function_word, is_month};

/// Never the last word of a sentence.
const LEADING: &[&str] = &[
    "e.g", "i.e", "eg", "ie", "cf", "vs", "viz", "approx", "incl", "excl", "esp", "resp", "a.k.a", "w.r.t", "mr",
    "mrs", "dr", "prof", "z.b", "d.h", "bzw", "ggf", "vgl", "sra", "т.е", "напр",
];
/// Abbreviations only before a number: "No. 5", but "The answer is no."
const NUMBERING: &[&str] =
    &["no", "nos", "nr", "fig", "figs", "eq", "sec", "ch", "vol", "p", "pp", "v", "ver", "rev", "ca", "c", "art"];
/// Sometimes the last word, and then what follows is capitalised.
const TRAILING: &[&str] = &["etc", "al", "inc", "ltd", "corp", "co", "jr", "sr", "dept", "max", "min", "usw"];
/// Capitalised, these come before a name, as initials do.
const TITLES: &[&str] = &["Ms", "St", "Mt", "Gen", "Gov", "Sen", "Rev", "Lt", "Col", "Capt"];
/// A line of this many bytes probably ended because it was full.
const WRAPPED_LINE: Span = 50..101;
const LONGEST_WORD: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineBreaks {
    /// A line break is a space, unless the line is visibly complete.
    Soft,
    /// Also a boundary between lines that do not look wrapped: headers, logs, scraped pages.
    Significant,
}

/// Both lists are in source order.
pub struct Splitter<'a> {
    pub text: &'a str,
    /// Code spans and links: nothing inside them ends a sentence.
    pub opaque: &'a [Span],
    pub citations: &'a [Span],
    pub line_breaks: LineBreaks,
}

impl Splitter<'_> {
    /// Covers all of `block` but the white space between sentences.
    pub fn split(&self, block: Span) -> Vec<Span> {
        let text = &self.text[..block.end];
        let mut opaque = self.opaque_in(&block).into_iter().peekable();
        let mut sentences = Vec::new();
        let (mut start, mut line_start, mut at) = (block.start, block.start, block.start);
        while let Some(c) = text[at..].chars().next() {
            if let Some(span) = opaque.next_if(|span| span.start <= at) {
                at = at.max(span.end.min(block.end));
                continue;
            }
            let (next, ends) = match c {
                'a'..='z' | ' ' => {
                    let stop = opaque.peek().map_or(block.end, |span| span.start.min(block.end));
                    let run = text.as_bytes()[at..stop].iter().take_while(|byte| matches!(byte, b'a'..=b'z' | b' '));
                    (at + run.count(), false)
                }
                '\n' => {
                    let next = text.len() - text[at..].trim_start().len();
                    let line = std::mem::replace(&mut line_start, next)..at;
                    (next, self.ends_at_line_break(text, line, next))
                }
                c if is_terminator(c) => self.read_ending(text, start, at),
                c => (at + c.len_utf8(), false),
            };
            at = next;
            if ends {
                sentences.push(trim(text, start..at));
                start = at;
            }
        }
        sentences.push(trim(text, start..block.end));
        sentences.retain(|sentence| !sentence.is_empty());
        sentences
    }

    fn opaque_in(&self, block: &Span) -> Vec<Span> {
        let mut spans = within(self.opaque, block, |span| span.start).to_vec();
        spans.extend_from_slice(within(self.citations, block, |span| span.start));
        spans.sort_by_key(|span| span.start);
        if self.line_breaks == LineBreaks::Significant {
            return spans;
        }
        // A quotation is checked whole, so only its last full stop can end the sentence.
        let mut quoted = Vec::new();
        for quotation in quotations(&self.text[block.clone()]) {
            let start = block.start + quotation.start;
            let in_code = spans[..spans.partition_point(|span| span.start <= start)].last();
            let inner = self.text[block.clone()][quotation].trim_end_matches(|c| is_closer(c) || is_terminator(c));
            let cites = !within(self.citations, &(start..start + inner.len()), |span| span.start).is_empty();
            if !cites && in_code.is_none_or(|span| span.end <= start) {
                quoted.push(start..start + inner.len());
            }
        }
        spans.extend(quoted);
        spans.sort_by_key(|span| span.start);
        spans
    }

    /// Reads the punctuation at `at` and the citations after it: where they end, and whether the sentence does.
    fn read_ending(&self, text: &str, start: usize, at: usize) -> (usize, bool) {
        let marks_end = text.len() - text[at..].trim_start_matches(is_terminator).len();
        let closed = text.len() - text[marks_end..].trim_start_matches(is_closer).len();
        let marks = &text[at..marks_end];
        let end = self.skip_citations(text, closed);
        let cited_before = self.follows_citation(at);
        let following = text[end..].trim_start();
        let lower_case = following.starts_with(char::is_lowercase);
        if end > closed {
            let abbreviated = marks == "." && lower_case && is_abbreviation(&text[start..at], following);
            // In "It broke [1]. [2] says why.", the second citation opens the next sentence.
            let opens_next = cited_before && lower_case;
            return (if opens_next { closed } else { end }, !abbreviated);
        }
        let needs_no_space = cited_before || marks.ends_with(['。', '！', '？', '｡']);
        let ends = if needs_no_space {
            !following.starts_with([',', ';', '、', 'と'])
        } else if !text[end..].starts_with(char::is_whitespace) {
            false
        } else if marks == "." {
            let after_quotation = lower_case && text[marks_end..end].contains(['"', '”']);
            !(after_quotation || is_abbreviation(&text[start..at], following))
        } else {
            !lower_case
        };
        (end, ends)
    }

    fn skip_citations(&self, text: &str, mut end: usize) -> usize {
        let first = self.citations.partition_point(|span| span.start < end);
        for (index, citation) in self.citations[first..].iter().enumerate() {
            let filler = |c: char| c == ' ' || c == '\u{a0}' || (index > 0 && c == ',');
            if citation.end > text.len() || !text[end..citation.start].chars().all(filler) {
                break;
            }
            // "It broke. [1]." is one sentence.
            end = citation.end + usize::from(text[citation.end..].starts_with('.'));
        }
        end
    }

    fn follows_citation(&self, at: usize) -> bool {
        self.citations.binary_search_by_key(&at, |span| span.end).is_ok()
    }

    fn ends_at_line_break(&self, text: &str, line: Span, next: usize) -> bool {
        let following = &text[next..];
        let blank_line = text[line.end + 1..next].contains('\n');
        if blank_line
            || following.starts_with(['•', '・'])
            || following.starts_with("- ")
            || following.starts_with("* ")
        {
            return true;
        }
        let content = trim(text, line.clone());
        if self.line_breaks == LineBreaks::Soft {
            let more_citations = self.citations.binary_search_by_key(&next, |span| span.start).is_ok();
            let complete = self.follows_citation(content.end) || text[content].ends_with([':', '*']);
            return complete && !more_citations && !following.starts_with(char::is_lowercase);
        }
        let wrapped = WRAPPED_LINE.contains(&line.len());
        !wrapped && following.starts_with(char::is_uppercase) && !is_month(first_word(following))
    }
}

fn is_terminator(c: char) -> bool {
    matches!(c, '.' | '!' | '?' | '…' | '。' | '！' | '？' | '｡' | '؟' | '۔' | '।' | '։' | '።')
}

fn is_closer(c: char) -> bool {
    matches!(c, '"' | '\'' | '”' | '’' | '»' | ')' | '）' | '」' | '』' | '*' | '_')
}

/// Whether the full stop between `before` and `following` belongs to a word, and the sentence goes on.
fn is_abbreviation(before: &str, following: &str) -> bool {
    let tail = before.char_indices().rev().take(LONGEST_WORD).take_while(|(_, c)| c.is_alphanumeric() || *c == '.');
    let word = &before[tail.last().map_or(before.len(), |(at, _)| at)..];
    let lower = word.to_lowercase();
    let next = first_word(following.trim_start());
    let opens_sentence = next.starts_with(char::is_uppercase);
    let before_number = next.starts_with(|c: char| c.is_ascii_digit());
    let takes_number = NUMBERING.contains(&lower.as_str()) || (word.len() <= 4 && is_month(word));
    if word.is_empty() {
        false
    } else if word.bytes().all(|byte| byte.is_ascii_digit()) {
        // "3. März", or the number of a list item that Markdown did not take for one.
        word.len() <= 2 && (word.len() == before.trim_start().len() || (is_month(next) && next != "May"))
    } else if LEADING.contains(&lower.as_str()) || (before_number && takes_number) {
        true
    } else if TITLES.contains(&word) || is_initials(word) {
        !(opens_sentence && next.len() > 1 && is_function_word(&next.to_lowercase()))
    } else {
        TRAILING.contains(&lower.as_str()) && !opens_sentence
    }
}

/// "J", "U.S", "Ph.D", "a.m"; but not a file such as "a.py".
fn is_initials(word: &str) -> bool {
    let is_letter =
        |part: &str| part.chars().count() == 1 && part.chars().all(|c| c.is_lowercase() || c.is_uppercase());
    word == "Ph.D" || (word.split('.').all(is_letter) && (word.contains('.') || word.starts_with(char::is_uppercase)))
}

fn first_word(text: &str) -> &str {
    let letters = text.char_indices().take(LONGEST_WORD).take_while(|(_, c)| c.is_alphanumeric());
    &text[..letters.last().map_or(0, |(at, c)| at + c.len_utf8())]
}
