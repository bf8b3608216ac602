//! Tells the headings and list items that are signatures from those that are prose.

use crate::contract::declaration::{Declaration, Form, Head};
use crate::contract::markdown::{Block, Kind};

/// What may come between a signature that is not in a code span and its description.
const SEPARATORS: [&str; 8] = [" — ", " – ", " - ", " -- ", ": ", "：", " # ", "——"];
const MAX_SEPARATORS_TRIED: usize = 24;

pub struct Statement<'c> {
    pub text: &'c str,
    pub declaration: Declaration<'c>,
    /// For `class Grid(levels=5)`, which gives its constructor rather than its bases.
    pub as_call: Option<Declaration<'c>>,
    pub is_code: bool,
    /// It could not be prose, so it is a claim even if the code has no such name.
    pub is_certain: bool,
    /// What the block goes on to say.
    pub description: &'c str,
}

impl<'c> Statement<'c> {
    pub fn of(block: &'c Block) -> Option<Self> {
        if block.kind != Kind::Item && block.level().is_none() {
            return None;
        }
        Self::in_code_span(block).or_else(|| Self::in_plain_text(block))
    }

    fn in_code_span(block: &'c Block) -> Option<Self> {
        let (lead, text, description) = block.around_code()?;
        // "class `Grid`", and "`place`(mid)", are signatures only as a whole.
        if matches!(lead.trim(), "class" | "def" | "async" | "async def") || description.starts_with('(') {
            return Self::in_plain_text(block).map(|statement| Self { is_code: true, ..statement });
        }
        let has_label = lead.contains(|c: char| c.is_alphabetic() || c == '~');
        if has_label && (block.kind == Kind::Item || lead.contains(['~', '('])) {
            return None;
        }
        let with_returns = || {
            let whole = block.text[lead.len()..].trim_end();
            Self::leading(whole).filter(|_| description.trim_start().starts_with(['→', '-']))
        };
        let statement = Self::parse(text, description).or_else(|| Self::by_name(text, description, has_label))?;
        let statement = with_returns().filter(|whole| whole.declaration.annotation.is_some()).unwrap_or(statement);
        let head = &statement.declaration.head;
        // "Using `place()`" and "`place()` returns a list" name a function, and do not give its parameters.
        let is_sentence = has_label || description.trim_start().starts_with(char::is_alphabetic);
        let is_mention = is_sentence && !head.has_keyword && head.rest == "()";
        let is_certain = head.has_keyword || (head.form == Form::Callable && !is_mention);
        let mut statement = Self { is_code: true, is_certain, ..statement };
        statement.declaration.is_abridged |= is_mention;
        Some(statement)
    }

    fn in_plain_text(block: &'c Block) -> Option<Self> {
        let is_ornament = |c: char| !c.is_alphabetic() && !matches!(c, '_' | '@' | '~');
        let statement = Self::leading(block.text.trim_start_matches(is_ornament).trim_end())?;
        let Declaration { head, params, annotation, .. } = &statement.declaration;
        // "Parameter(s)" parses too, and so does "class hierarchy".
        let is_certain = match head.form {
            Form::Class => !head.name.starts_with(char::is_lowercase),
            Form::Callable => {
                head.has_keyword
                    || annotation.is_some()
                    || head.name.contains(['.', '_'])
                    || head.name.starts_with(|c: char| c.is_ascii_lowercase())
                    || params.iter().any(|param| param.annotation.is_some() || param.default.is_some())
            }
            Form::Variable => false,
        };
        Some(Self { is_certain, ..statement })
    }

    /// The text up to the first separator at which it is a whole declaration.
    fn leading(text: &'c str) -> Option<Self> {
        Head::of(text)?;
        let mut ends: Vec<_> =
            SEPARATORS.iter().flat_map(|separator| text.match_indices(separator).map(|(at, _)| at)).collect();
        ends.sort_unstable();
        ends.truncate(MAX_SEPARATORS_TRIED);
        ends.into_iter().chain([text.len()]).find_map(|end| Self::parse(&text[..end], &text[end..]))
    }

    fn parse(text: &'c str, description: &'c str) -> Option<Self> {
        let is_class = |head: &Head| head.form == Form::Class;
        let as_call =
            Head::of(text).filter(is_class).and_then(|head| Declaration::of(Head { form: Form::Callable, ..head }));
        let declaration = Declaration::parse(text).or_else(|| as_call.clone())?;
        Some(Self { text, declaration, as_call, is_code: false, is_certain: false, description })
    }

    /// `place(mid[, side])` is not Python, and still says that there is a `place`.
    fn by_name(text: &'c str, description: &'c str, has_label: bool) -> Option<Self> {
        let is_sentence = has_label || description.trim_start().starts_with(char::is_alphabetic);
        let head = Head::of(text).filter(|head| head.form == Form::Callable && head.rest.starts_with('('))?;
        // `place(1, "mid")` and `place(mid).side` are examples of a call.
        let is_notation = head.has_keyword || ["[,", ") =>"].iter().any(|mark| head.rest.contains(mark));
        let declaration = Declaration::of(Head { rest: "(...)", ..head }).filter(|_| is_notation && !is_sentence)?;
        Some(Self { text, declaration, as_call: None, is_code: false, is_certain: false, description })
    }

    pub fn name(&self) -> &'c str {
        self.declaration.head.name
    }

    pub fn form(&self) -> Form {
        if self.as_call.is_some() { Form::Class } else { self.declaration.head.form }
    }

    /// The block goes on as a sentence does, with no dash or colon.
    pub fn is_in_sentence(&self) -> bool {
        self.description.trim_start().starts_with(char::is_alphabetic)
    }

    /// It gives a name and nothing else.
    pub fn is_bare(&self) -> bool {
        let head = &self.declaration.head;
        head.form == Form::Variable && head.rest.trim_end_matches(':').is_empty()
    }
}
