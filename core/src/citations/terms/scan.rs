//! One pass over normalised text, from left to right.

use smol_str::SmolStr;

use super::numbers::{self, Readings};
use super::value::{SHORT_SHA, Unit};
use super::words::{self, Stems, is_word_char};
use super::{Cursor, Value, dates};

#[derive(Debug)]
pub struct Term<'a> {
    pub text: &'a str,
    /// The byte offset of `text`.
    pub start: usize,
    pub value: Value,
    /// Another way to read the same text.
    pub or: Option<Value>,
}

const ISSUE_WORDS: &[&str] = &["issue", "pr", "pull", "request", "ticket", "bug", "gh", "bpo"];
const HTML_TAGS: &[&str] = &["a", "b", "br", "code", "div", "em", "i", "li", "p", "span", "strong", "sub", "sup", "ul"];
const LONGEST_SHA: usize = 64;

pub fn scan<'a>(text: &'a str, stems: &mut Stems) -> Vec<Term<'a>> {
    let mut scanner = Scanner { text, cursor: Cursor(text), stems, previous: "", terms: Vec::new() };
    scanner.terms.reserve(text.len() / 6);
    while let Some(c) = scanner.cursor.0.chars().next() {
        if !scanner.common_word() {
            scanner.step(c);
        }
    }
    scanner.terms
}

/// The values inside an identifier: `max_retries` speaks of retries, and `.../issues/412` of #412.
pub fn identifier_parts(identifier: &str, stems: &mut Stems) -> Vec<Value> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for (at, c) in identifier.char_indices() {
        let in_number = previous.is_ascii_digit() && Cursor(&identifier[at + c.len_utf8()..]).at_digit();
        if previous.is_lowercase() && (c.is_uppercase() || c.is_ascii_digit()) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() || in_number { c } else { ' ' });
        previous = c;
    }
    let terms = scan(&spaced, stems).into_iter().flat_map(|term| [Some(term.value), term.or]).flatten();
    // The 8 of UTF-8 is no count of anything.
    let mut values: Vec<_> = terms.filter(|value| !matches!(value, Value::Number(..))).collect();
    if identifier.chars().all(char::is_alphabetic) {
        values.extend(stems.entry(identifier).stem.map(Value::Word));
    }
    let segments: Vec<_> = identifier.split(['/', '#', '?', '@']).collect();
    for pair in segments.windows(2) {
        if matches!(pair[0], "issues" | "pull" | "ticket" | "merge_requests") {
            values.push(Value::Issue(pair[1].into()));
        }
        values.extend(sha(&mut Cursor(pair[1])));
    }
    values
}

struct Scanner<'a, 's> {
    text: &'a str,
    cursor: Cursor<'a>,
    stems: &'s mut Stems,
    /// The word before the cursor, if nothing but spacing came since.
    previous: &'a str,
    terms: Vec<Term<'a>>,
}

impl<'a> Scanner<'a, '_> {
    /// Most of any text is letters between spaces, which can be no detail and no identifier.
    fn common_word(&mut self) -> bool {
        let rest = self.cursor.0;
        let bytes = rest.as_bytes();
        let first = usize::from(bytes[0] == b' ');
        let mut end = first + usize::from(bytes.get(first).is_some_and(u8::is_ascii_uppercase));
        while end < bytes.len() && bytes[end].is_ascii_lowercase() {
            end += 1;
        }
        if end == first || !matches!(bytes[end..], [b' ' | b'\n' | b',', ..] | [b'.'] | []) {
            self.cursor.0 = &rest[first..];
            return first > 0;
        }
        let start = self.offset() + first;
        self.cursor.0 = &rest[end..];
        self.word(start, &rest[first..end]);
        true
    }

    fn step(&mut self, c: char) {
        let start = self.offset();
        if let Some(script) = words::script(c) {
            let run = self.cursor.take_while(|c| words::script(c) == Some(script));
            let first = self.terms.len();
            words::unspaced_words(run, script, &mut |text| self.push_word(text, text.into()));
            self.terms[first..].sort_by_key(|term| term.start);
            self.previous = "";
        } else if let Some(readings) = self.detail(c, start) {
            self.push(start, readings);
            self.previous = "";
        } else if is_word_char(c) {
            self.compound(start);
        } else if self.cursor.attempt(html_tag).is_none() {
            self.cursor.0 = &self.cursor.0[c.len_utf8()..];
            if !c.is_whitespace() && !matches!(c, '-' | ':' | '`') {
                self.previous = "";
            }
        }
    }

    fn offset(&self) -> usize {
        self.text.len() - self.cursor.0.len()
    }

    fn push(&mut self, start: usize, (value, or): Readings) {
        // In "from 60 to 180 seconds", 60 is in seconds too.
        if let (Value::Number(_, unit @ Unit::Named(_)), Some(last)) = (&value, self.terms.last_mut())
            && let Value::Number(_, earlier @ Unit::Unstated) = &mut last.value
            && matches!(self.text.get(last.start + last.text.len()..start), Some(" to " | "-" | "–"))
        {
            *earlier = *unit;
        }
        self.terms.push(Term { text: &self.text[start..self.offset()], start, value, or });
    }

    fn detail(&mut self, c: char, start: usize) -> Option<Readings> {
        let alone = |value| (value, None);
        let detached =
            || self.text[..start].chars().next_back().is_none_or(|c| c.is_whitespace() || "(=`|".contains(c));
        match c {
            '0'..='9' => self.numeric(),
            'a'..='f' | 'A'..='F' => self.cursor.attempt(sha).map(alone),
            'v' | 'V' => self.cursor.attempt(prefixed_version).map(alone),
            'h' => self.cursor.attempt(address).map(alone),
            '#' => self.cursor.attempt(issue).map(alone),
            '-' if detached() => self.cursor.attempt(negative).or_else(|| self.cursor.attempt(option).map(alone)),
            '.' if detached() => self
                .cursor
                .attempt(|cursor| Cursor(&cursor.0[1..]).at_digit().then(|| numbers::from_digits(cursor, ""))?),
            _ => None,
        }
    }

    fn numeric(&mut self) -> Option<Readings> {
        if let Some(value) = dates::from_digits(&mut self.cursor).or_else(|| self.cursor.attempt(sha)) {
            return Some((value, None));
        }
        let after = |word: &&str| self.previous.eq_ignore_ascii_case(word);
        let (after_issue, after_version) = (ISSUE_WORDS.iter().any(after), ["version", "release"].iter().any(after));
        let (value, or) = self.cursor.attempt(|cursor| numbers::from_digits(cursor, ""))?;
        let or = match (&value, or) {
            (Value::Number(number, Unit::Unstated), _) if after_issue => Some(Value::Issue(number.clone())),
            (Value::Number(number, Unit::Unstated), None) if after_version => numbers::version(&mut Cursor(number), 1),
            (_, or) => or,
        };
        Some((value, or))
    }

    /// A word, or words joined as in code.
    fn compound(&mut self, start: usize) {
        let first = self.cursor.take_while(is_word_char);
        let after_first = self.cursor;
        let tracked = ISSUE_WORDS.iter().any(|word| first.eq_ignore_ascii_case(word));
        let numbered = first.len() > 1 && first.bytes().all(|byte| byte.is_ascii_uppercase()) && !tracked;
        while self.cursor.attempt(|cursor| continuation(cursor, numbered)).is_some() {}
        let whole = &self.text[start..self.offset()];
        if is_identifier(whole) || self.cursor.0.starts_with("()") {
            self.push(start, (Value::Identifier, None));
            self.previous = "";
        } else if whole.len() == first.len() {
            self.word(start, first.trim_matches('_'));
        } else {
            // "and/or", "e.g"
            self.cursor = after_first;
            self.plain_word(first);
            for part in whole[first.len()..].split_inclusive(['.', '/', ':', '@', '-']) {
                self.cursor.eat(part);
                self.plain_word(part.trim_end_matches(|c| !is_word_char(c)));
            }
        }
    }

    fn word(&mut self, start: usize, word: &'a str) {
        let entry = self.stems.entry(word);
        let before = std::mem::replace(&mut self.previous, word);
        if entry.is_ordinary && !self.cursor.0.starts_with(['\'', '’']) {
            return entry.stem.into_iter().for_each(|stem| self.push_word(word, stem));
        }
        let month = |cursor: &mut Cursor| dates::from_month(cursor, word, entry.month?);
        if let Some((date, time)) = self.cursor.attempt(month) {
            self.push(start, (date, None));
            time.into_iter().for_each(|time| self.push(start, (time, None)));
        } else if let Some(number) = entry.number {
            let determined = ["the", "this", "that", "no", "any", "each", "which", "new", "old"].contains(&before);
            let followed =
                [" of ", " another", " can ", " must ", " should "].iter().any(|next| self.cursor.0.starts_with(next));
            let pronoun = number == 1 && (determined || followed);
            if !pronoun {
                let value = numbers::from_words(&mut self.cursor, number);
                self.push(start, (value, None));
            }
        } else if word.eq_ignore_ascii_case("twice") {
            self.push(start, (numbers::plain("2"), None));
        } else if self.cursor.0.starts_with("'t") || self.cursor.0.starts_with("’t") {
            // "don't" is grammar.
        } else if let Some(stem) = self.phrase(entry.phrases) {
            self.push(start, (Value::Word(stem.clone()), None));
        } else if word == "on" && matches!(before, "is" | "are" | "was" | "were" | "now") && self.means_enabled() {
            self.push_word(word, words::stem_of("enabled"));
        } else if let Some(stem) = entry.stem.filter(|stem| !stem.is_empty()) {
            self.push_word(word, stem);
        }
    }

    /// Reads the rest of "turn off" or "turn it off".
    fn phrase(&mut self, phrases: &'static [(&str, SmolStr)]) -> Option<&'static SmolStr> {
        phrases.iter().find_map(|(rest, stem)| {
            self.cursor.attempt(|cursor| {
                cursor.spaces().then_some(())?;
                let _pronoun = cursor.eat("it ") || cursor.eat("them ");
                (cursor.eat(rest) && cursor.at_boundary()).then_some(stem)
            })
        })
    }

    fn means_enabled(&self) -> bool {
        self.cursor.0.starts_with(" by default") || self.cursor.0.starts_with(['.', ';', ','])
    }

    fn plain_word(&mut self, word: &'a str) {
        if let Some(stem) = self.stems.entry(word).stem.filter(|_| word.len() > 1) {
            self.push_word(word, stem);
        }
    }

    /// `text` is a slice of the scanner's.
    fn push_word(&mut self, text: &'a str, stem: SmolStr) {
        let start = text.as_ptr().addr() - self.text.as_ptr().addr();
        self.terms.push(Term { text, start, value: Value::Word(stem), or: None });
    }
}

/// The next part of `a.b`, `a/b`, `a::b` or `a@b`; if `numbered`, also of `UTF-8` or `CVE-2021-44228`.
fn continuation(cursor: &mut Cursor, numbered: bool) -> Option<()> {
    let joined = ["::", ".", "/", "@"].into_iter().any(|joint| cursor.eat(joint));
    (joined || (numbered && cursor.eat("-") && cursor.at_digit())).then_some(())?;
    (!cursor.take_while(is_word_char).is_empty()).then_some(())
}

fn is_identifier(text: &str) -> bool {
    let bytes = text.as_bytes();
    let dunder = text.len() > 4 && text.starts_with("__") && text.ends_with("__");
    // An underscore at either end is as likely to be Markdown emphasis.
    let snake = text.trim_matches('_').contains('_');
    let dotted = text.contains(['.', ':', '@']) && text.split('.').any(|part| part.chars().count() > 2);
    let camel = bytes.windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    dunder || snake || dotted || (camel && !text.contains('/')) || bytes.iter().any(u8::is_ascii_digit)
}

fn sha(cursor: &mut Cursor) -> Option<Value> {
    let hex = cursor.take_while(|c| c.is_ascii_hexdigit());
    let mixed = hex.contains(|c: char| c.is_ascii_digit()) && hex.contains(|c: char| c.is_ascii_alphabetic());
    let found = (SHORT_SHA..=LONGEST_SHA).contains(&hex.len()) && mixed && cursor.at_boundary();
    found.then(|| Value::Sha(hex.to_ascii_lowercase().into()))
}

fn prefixed_version(cursor: &mut Cursor) -> Option<Value> {
    cursor.0 = &cursor.0[1..];
    numbers::version(cursor, 1)
}

fn issue(cursor: &mut Cursor) -> Option<Value> {
    cursor.expect("#")?;
    let digits = cursor.digits();
    (!digits.is_empty() && cursor.at_boundary()).then(|| Value::Issue(digits.into()))
}

fn negative(cursor: &mut Cursor) -> Option<Readings> {
    (cursor.eat("-") && cursor.at_digit()).then(|| numbers::from_digits(cursor, "-"))?
}

/// `--dry-run` or `-v`.
fn option(cursor: &mut Cursor) -> Option<Value> {
    let long = cursor.eat("--") || !cursor.eat("-");
    cursor.0.starts_with(|c: char| c.is_ascii_alphabetic()).then_some(())?;
    let name = cursor.take_while(|c| is_word_char(c) || c == '-');
    (long || name.len() == 1).then_some(Value::Identifier)
}

fn address(cursor: &mut Cursor) -> Option<Value> {
    let start = *cursor;
    (cursor.eat("https://") || cursor.eat("http://")).then_some(())?;
    cursor.take_while(|c| c.is_ascii_graphic() && !"<>()[]\"`|".contains(c));
    let address = start.0[..start.0.len() - cursor.0.len()].trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
    cursor.0 = &start.0[address.len()..];
    Some(Value::Identifier)
}

fn html_tag(cursor: &mut Cursor) -> Option<()> {
    cursor.expect("<")?;
    cursor.eat("/");
    let name = cursor.letters();
    cursor.eat("/");
    cursor.expect(">").filter(|()| HTML_TAGS.contains(&name))
}
