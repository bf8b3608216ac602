//! The values of string and number literals, and how `repr` spells them.

use std::fmt::Write;

use super::problem::{Parsed, invalid};
use super::scan::{Piece, PieceRole};
use super::{Name, Span};

/// Appends the value of a stretch of a string literal.
pub(super) fn push_value(source: &str, piece: Piece, is_bytes: bool, value: &mut String) -> Parsed<()> {
    let mut rest = &source[piece.span.range()];
    if is_bytes && !rest.is_ascii() {
        return invalid(piece.span, "bytes can only contain ASCII characters");
    }
    let is_special = |byte| match byte {
        b'\\' => !piece.is_raw,
        b'{' | b'}' => piece.role == PieceRole::Braced,
        _ => false,
    };
    while let Some(at) =
        memchr::memchr3_iter(b'\\', b'{', b'}', rest.as_bytes()).find(|&at| is_special(rest.as_bytes()[at]))
    {
        value.push_str(&rest[..at]);
        rest = &rest[at..];
        let used = if rest.starts_with('\\') {
            let start = piece.span.end as usize - rest.len();
            let Some(used) = push_escape(rest, is_bytes, value) else {
                return invalid(
                    Span::new(start, start + 2),
                    "invalid escape; double the backslash or use a raw string",
                );
            };
            used
        } else {
            value.push_str(&rest[..1]);
            if rest.as_bytes().get(1) == rest.as_bytes().first() { 2 } else { 1 }
        };
        rest = &rest[used..];
    }
    value.push_str(rest);
    Ok(())
}

/// Returns the escape's length.
fn push_escape(escape: &str, is_bytes: bool, value: &mut String) -> Option<usize> {
    let number = |start: usize, length: usize, radix: u32| {
        let digits = escape.get(start..start + length).filter(|digits| digits.chars().all(|c| c.is_digit(radix)))?;
        let code = u32::from_str_radix(digits, radix).ok().filter(|&code| code <= char::MAX as u32)?;
        // A lone surrogate has no `char`. A private-use one keeps different values different.
        Some((char::from_u32(code).or_else(|| char::from_u32(code + 0xF0000))?, start + length))
    };
    let (c, length) = match escape.as_bytes().get(1) {
        Some(b'\n') => return Some(2),
        Some(&c @ (b'\\' | b'\'' | b'"')) => (char::from(c), 2),
        Some(b'a') => ('\x07', 2),
        Some(b'b') => ('\x08', 2),
        Some(b'f') => ('\x0c', 2),
        Some(b'n') => ('\n', 2),
        Some(b'r') => ('\r', 2),
        Some(b't') => ('\t', 2),
        Some(b'v') => ('\x0b', 2),
        Some(b'0'..=b'7') => (1..=3).rev().find_map(|length| number(1, length, 8))?,
        Some(b'x') => number(2, 2, 16)?,
        Some(b'u') if !is_bytes => number(2, 4, 16)?,
        Some(b'U') if !is_bytes => number(2, 8, 16)?,
        // The table of character names is larger than all of Greenproof, so a named one stays as written.
        Some(b'N') if !is_bytes => {
            let end = escape.find('}').filter(|_| escape[2..].starts_with('{'))?;
            value.push_str(&escape[..=end].to_ascii_uppercase());
            return Some(end + 1);
        }
        _ => ('\\', 1),
    };
    value.push(c);
    Some(length)
}

/// One spelling for each value: `0x10`, `1_6` and `16` are all `16`.
pub(super) fn number_repr(literal: &str) -> Name {
    if literal.bytes().all(|byte| byte.is_ascii_digit()) && !literal.starts_with("00") {
        return literal.into();
    }
    let text = literal.replace('_', "").to_ascii_lowercase();
    let integer = |digits: &str, radix| u128::from_str_radix(digits, radix).ok().map(|value| value.to_string());
    let repr = match text.split_at_checked(2) {
        Some(("0x", digits)) => integer(digits, 16),
        Some(("0o", digits)) => integer(digits, 8),
        Some(("0b", digits)) => integer(digits, 2),
        _ => match text.strip_suffix('j') {
            Some(real) => float_repr(real).map(|real| format!("{}j", real.strip_suffix(".0").unwrap_or(&real))),
            None if text.contains(['.', 'e']) => float_repr(&text),
            None => integer(&text, 10),
        },
    };
    repr.unwrap_or(text).into()
}

fn float_repr(text: &str) -> Option<String> {
    let value: f64 = text.parse().ok()?;
    if value.is_infinite() {
        return Some("1e309".to_owned());
    }
    let shortest = format!("{value:?}");
    Some(match shortest.split_once('e') {
        Some((mantissa, exponent)) => format!("{mantissa}e{:+03}", exponent.parse::<i32>().ok()?),
        None => shortest,
    })
}

/// A string as `repr` spells it.
pub fn string_repr(value: &str) -> String {
    let mut repr = String::new();
    push_quoted(value, false, &mut repr);
    repr
}

pub(super) fn push_quoted(value: &str, is_bytes: bool, out: &mut String) {
    let quote = if value.contains('\'') && !value.contains('"') { '"' } else { '\'' };
    out.push(quote);
    push_escaped(value, quote, is_bytes, out);
    out.push(quote);
}

pub(super) fn push_escaped(value: &str, quote: char, is_bytes: bool, out: &mut String) {
    for c in value.chars() {
        let is_printable = matches!(c, ' '..='~') || (!is_bytes && !c.is_ascii() && is_printable(c));
        let _ = match c {
            '\n' => out.write_str("\\n"),
            '\r' => out.write_str("\\r"),
            '\t' => out.write_str("\\t"),
            _ if c == quote || c == '\\' => write!(out, "\\{c}"),
            _ if is_printable => out.write_char(c),
            ..='\u{ff}' => write!(out, "\\x{:02x}", c as u32),
            '\u{100}'..='\u{ffff}' => write!(out, "\\u{:04x}", c as u32),
            _ => write!(out, "\\U{:08x}", c as u32),
        };
    }
}

fn is_printable(c: char) -> bool {
    // Past a string's first character, `escape_debug` escapes only what cannot be printed.
    format!("a{c}").escape_debug().count() == 2
}
