//! What a sentence needs its records to hold.

use rustc_hash::FxHashMap;

use super::phrases::{Match, Phrase};
use super::terms::{Stems, Term, Value, normalize, scan};
use super::text::{one_line, quotations};

/// Words that show a sentence to be German, where a capital letter marks any noun and not just a name.
const GERMAN: &[&str] = &["der", "das", "dem", "und", "ist", "wird", "wurde", "wurden", "nicht", "eine", "mit"];

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Need {
    AnyOf(Vec<Value>),
    Phrase(Phrase),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Must be in a record. Holds the noun for its type.
    Detail(&'static str),
    /// A capitalised word inside the sentence. It must be in a record too.
    Name,
    /// Enough of these must be.
    Word,
}

#[derive(Debug)]
pub struct Part {
    pub role: Role,
    /// As the sentence has it.
    pub text: String,
    pub need: Need,
}

/// A sentence without its citations and link destinations.
pub enum Piece<'a> {
    Prose(&'a str),
    Code(&'a str),
}

/// No two parts have the same need.
#[derive(Debug)]
pub struct Claim {
    pub parts: Vec<Part>,
}

impl Claim {
    pub fn new(pieces: &[Piece], stems: &mut Stems) -> Self {
        let mut claim = Builder::default();
        let (mut prose, mut quotable) = (String::new(), String::new());
        for piece in pieces {
            match piece {
                Piece::Prose(text) => {
                    prose.push_str(text);
                    quotable.push_str(text);
                }
                Piece::Code(code) => {
                    claim.add_code(code, stems);
                    prose.push('\u{fffc}');
                    quotable.push_str(&code.replace(['"', '\''], " "));
                }
            }
        }
        claim.add_quotations(&normalize(&quotable));
        claim.add_prose(&normalize(&prose), stems);
        Self { parts: claim.parts }
    }

    pub fn has_details(&self) -> bool {
        self.parts.iter().any(|part| matches!(part.role, Role::Detail(_)))
    }
}

#[derive(Default)]
struct Builder {
    parts: Vec<Part>,
    positions: FxHashMap<Need, usize>,
}

impl Builder {
    fn add_code(&mut self, code: &str, stems: &mut Stems) {
        let code = normalize(code.trim());
        // `v1.2` is a version, in backticks or not.
        let typed = |term: &Term| term.text == code && !matches!(term.value, Value::Word(_) | Value::Identifier);
        match scan(&code, stems).into_iter().next().filter(typed) {
            Some(term) => self.add_term(Role::Detail(term.value.noun()), term),
            None if code.contains(char::is_whitespace) => self.add_phrase("code", &code, Match::Code),
            None => self.add_phrase("identifier", &code, Match::Code),
        }
    }

    fn add_quotations(&mut self, text: &str) {
        for quotation in quotations(text) {
            let mut inner = text[quotation].chars();
            let _marks = (inner.next(), inner.next_back());
            for run in inner.as_str().split('…').flat_map(|run| run.split("...")) {
                self.add_phrase("quotation", run, Match::Words);
            }
        }
    }

    fn add_prose(&mut self, text: &str, stems: &mut Stems) {
        let capitals_mark_names = !text.split(' ').any(|word| GERMAN.contains(&word));
        for term in scan(text, stems) {
            match &term.value {
                // "GitHub" is a name in prose, and "GitHub-hosted" has it.
                Value::Identifier if term.text.chars().all(char::is_alphabetic) => {
                    self.add_phrase("name", term.text, Match::Words);
                }
                Value::Identifier => self.add_phrase("identifier", hyphenated(text, &term), Match::Code),
                Value::Word(_) if capitals_mark_names && is_name(text, &term) => self.add_term(Role::Name, term),
                Value::Word(_) => self.add_term(Role::Word, term),
                value => self.add_term(Role::Detail(value.noun()), term),
            }
        }
    }

    fn add_term(&mut self, role: Role, term: Term) {
        let values = [term.value].into_iter().chain(term.or).flat_map(Value::backed_by).collect::<Vec<_>>();
        let role = match values[..] {
            [Value::Number(ref digits, _), Value::Version(_)] if digits.contains('.') => Role::Detail("value"),
            _ => role,
        };
        self.add(Part { role, text: one_line(term.text), need: Need::AnyOf(values) });
    }

    fn add_phrase(&mut self, noun: &'static str, text: &str, mode: Match) {
        // `run()` names the function, however it is called.
        let sought = text.strip_suffix("()").filter(|name| !name.is_empty()).unwrap_or(text);
        if let Some(phrase) = Phrase::new(sought, mode) {
            self.add(Part { role: Role::Detail(noun), text: one_line(text), need: Need::Phrase(phrase) });
        }
    }

    fn add(&mut self, part: Part) {
        let position = *self.positions.entry(part.need.clone()).or_insert(self.parts.len());
        match self.parts.get_mut(position) {
            Some(other) if other.role == Role::Word => other.role = part.role,
            Some(_) => {}
            None => self.parts.push(part),
        }
    }
}

/// All of `docker-compose.yml`, of which the scanner takes only the end for an identifier.
fn hyphenated<'a>(text: &'a str, term: &Term) -> &'a str {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let (before, after) = (&text[..term.start], &text[term.start + term.text.len()..]);
    let lead = &before[before.trim_end_matches(is_part).len()..];
    let lead = lead.rsplit("--").next().unwrap_or(lead).trim_start_matches(['-', '_']);
    let tail = &after[..after.len() - after.trim_start_matches(is_part).len()];
    let tail = tail.split("--").next().unwrap_or(tail).trim_end_matches(['-', '_']);
    &text[before.len() - lead.len()..text.len() - after.len() + tail.len()]
}

fn is_name(text: &str, term: &Term) -> bool {
    let before = text[..term.start].trim_end_matches(|c: char| c.is_whitespace() || "*_(\"“'‘".contains(c));
    let in_first_place = before.is_empty() || before.ends_with([':', '|', '.', '!', '?', '—', '–', '•', '>', '¿', '¡']);
    let acronym = term.text.len() > 1 && term.text.chars().all(char::is_uppercase);
    acronym || (term.text.starts_with(char::is_uppercase) && !in_first_place)
}
