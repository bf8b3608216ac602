//! Where strings end, and where the fields of f-strings are (PEP 701).

use super::{Piece, PieceRole, Scanner, Tok, Token};
use crate::Span;
use crate::problem::{Parsed, invalid};

/// CPython's own limit.
const MAX_NESTED_FIELDS: u8 = 3;

#[derive(Clone, Copy)]
pub(super) struct Prefix {
    length: usize,
    is_raw: bool,
    is_bytes: bool,
    has_fields: bool,
}

#[derive(Clone, Copy)]
struct Quoting {
    quote: u8,
    width: usize,
    is_raw: bool,
    opening: Span,
    /// How many fields of this string are open.
    fields: u8,
}

impl Scanner<'_> {
    /// The prefix of the string that starts here, if one does.
    pub(super) fn string_prefix(&self) -> Option<Prefix> {
        let letter = |ahead| self.peek(ahead).map_or(0, |byte: u8| byte.to_ascii_lowercase());
        let (length, is_raw, kind) = match [letter(0), letter(1), letter(2)] {
            [b'"' | b'\'', ..] => (0, false, b'u'),
            [kind @ (b'r' | b'u' | b'b' | b'f' | b't'), b'"' | b'\'', _] => (1, kind == b'r', kind),
            [b'r', kind @ (b'b' | b'f' | b't'), b'"' | b'\''] | [kind @ (b'b' | b'f' | b't'), b'r', b'"' | b'\''] => {
                (2, true, kind)
            }
            _ => return None,
        };
        Some(Prefix { length, is_raw, is_bytes: kind == b'b', has_fields: matches!(kind, b'f' | b't') })
    }

    /// Scans adjacent strings as the one value they are.
    pub(super) fn strings(&mut self) -> Parsed<()> {
        let (start, first) = (self.at, self.tokens.len());
        self.push(Tok::FormatStart, start);
        let mut is_bytes = None;
        let mut end = start;
        while let Some(prefix) = self.string_prefix() {
            self.string(prefix)?;
            end = self.at;
            if is_bytes.replace(prefix.is_bytes) == Some(!prefix.is_bytes) {
                return invalid(Span::new(start, end), "cannot join bytes and text literals");
            }
            self.skip_trivia();
        }
        self.at = end;
        if self.tokens.len() == first + 1 {
            let kind = if is_bytes == Some(true) { Tok::Bytes } else { Tok::Str };
            self.tokens[first] = Token { kind, span: Span::new(start, end) };
        } else {
            self.push(Tok::FormatEnd, end);
        }
        Ok(())
    }

    fn string(&mut self, prefix: Prefix) -> Parsed<()> {
        let start = self.at;
        self.at += prefix.length;
        let quote = self.text.as_bytes()[self.at];
        let width = if self.peek(1) == Some(quote) && self.peek(2) == Some(quote) { 3 } else { 1 };
        self.at += width;
        let quoting = Quoting { quote, width, is_raw: prefix.is_raw, opening: Span::new(start, self.at), fields: 0 };
        if prefix.has_fields {
            self.formatted(quoting)?
        } else {
            self.plain(quoting)?
        }
        self.at += width;
        Ok(())
    }

    fn plain(&mut self, quoting: Quoting) -> Parsed<()> {
        let start = self.at;
        let line_end = if quoting.width == 1 { b'\n' } else { quoting.quote };
        loop {
            let rest = self.text.as_bytes().get(self.at..).unwrap_or_default();
            self.at += memchr::memchr3(quoting.quote, b'\\', line_end, rest).unwrap_or(rest.len());
            if self.at_closing_quote(quoting)? {
                self.piece(start, quoting, PieceRole::Plain);
                return Ok(());
            }
            self.at += if self.peek(0) == Some(b'\\') { 2 } else { 1 };
        }
    }

    fn formatted(&mut self, quoting: Quoting) -> Parsed<()> {
        let mut start = self.at;
        while !self.at_closing_quote(quoting)? {
            match (self.peek(0), self.peek(1)) {
                (Some(b'{'), Some(b'{')) | (Some(b'}'), Some(b'}')) => self.at += 2,
                (Some(b'{'), _) => {
                    self.piece(start, quoting, PieceRole::Braced);
                    self.field(quoting)?;
                    start = self.at;
                }
                (Some(b'}'), _) => return invalid(Span::new(self.at, self.at + 1), "a single `}` in an f-string"),
                _ => self.skip_text(quoting),
            }
        }
        self.piece(start, quoting, PieceRole::Braced);
        Ok(())
    }

    /// Moves past one character or escape of an f-string's text.
    fn skip_text(&mut self, quoting: Quoting) {
        self.at += match &self.text.as_bytes()[self.at..] {
            [b'\\', b'N', b'{', name @ ..] if !quoting.is_raw => memchr::memchr(b'}', name).map_or(2, |end| end + 4),
            [b'\\', b'{' | b'}', ..] => 1,
            [b'\\', ..] => 2,
            _ => 1,
        };
    }

    fn field(&mut self, quoting: Quoting) -> Parsed<()> {
        let (opening, quoting) = (self.tokens.len(), Quoting { fields: quoting.fields + 1, ..quoting });
        self.open(Tok::FieldStart)?;
        if quoting.fields > MAX_NESTED_FIELDS {
            return invalid(self.tokens[opening].span, "the fields of this f-string's format are nested too deeply");
        }
        let depth = self.open.len();
        loop {
            self.skip_trivia();
            match (self.peek(0), self.peek(1)) {
                (None, _) => return self.never_closed(opening),
                (Some(b'}' | b':'), _) if self.open.len() == depth => break,
                (Some(b'!' | b'='), next) if self.open.len() == depth && next != Some(b'=') => break,
                (Some(byte), _) => self.token(byte)?,
            }
        }
        if self.tokens.len() == opening + 1 {
            return invalid(self.tokens[opening].span, "an f-string field needs an expression");
        }
        self.push(Tok::FieldEnd, self.at);
        self.field_format(quoting, opening)?;
        self.open.pop();
        Ok(())
    }

    fn field_format(&mut self, quoting: Quoting, opening: usize) -> Parsed<()> {
        let mut start = self.at;
        if self.peek(0) == Some(b'=') {
            self.at += 1;
            self.skip_trivia();
        }
        if self.peek(0) == Some(b'!') && matches!(self.peek(1), Some(b'r' | b's' | b'a')) {
            self.at += 2;
            self.skip_trivia();
        }
        if !matches!(self.peek(0), Some(b':' | b'}')) {
            return self.never_closed(opening);
        }
        while self.peek(0) != Some(b'}') {
            if self.at_closing_quote(quoting)? {
                return self.never_closed(opening);
            }
            if self.peek(0) == Some(b'{') {
                self.piece(start, quoting, PieceRole::Format);
                self.field(quoting)?;
                start = self.at;
            } else {
                self.skip_text(quoting);
            }
        }
        self.at += 1;
        self.piece(start, quoting, PieceRole::Format);
        Ok(())
    }

    fn at_closing_quote(&self, quoting: Quoting) -> Parsed<bool> {
        match self.peek(0) {
            Some(byte) if byte != b'\n' || quoting.width == 3 => {
                Ok((0..quoting.width).all(|ahead| self.peek(ahead) == Some(quoting.quote)))
            }
            _ => invalid(quoting.opening, "this string is never closed"),
        }
    }

    fn piece(&mut self, start: usize, quoting: Quoting, role: PieceRole) {
        if start < self.at {
            self.pieces.push(Piece { span: Span::new(start, self.at), is_raw: quoting.is_raw, role });
        }
    }
}
