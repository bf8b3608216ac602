//! A statement's shape: its tokens with every name and literal made alike, one byte each.
//!
//! `self.size = len(rows)` and `x = f(1)` share a shape, so tree-sitter parses it once. Where the grammar
//! and CPython disagree, the shape disguises or hides a token, and lowering reads the real one.

use super::Op;
use super::scan::{Bracket, Tok, Token};

/// Stands for a token that the grammar does not see.
const HIDDEN: u8 = b'_';
/// An atom that the grammar reads as a number.
const NUMBER: u8 = b'0';
pub const ATOM: u8 = b'x';

pub fn write_shape(tokens: &[Token], shape: &mut Vec<u8>) {
    shape.clear();
    shape.extend(tokens.iter().map(|token| code(token.kind)));
    let offset = usize::from(tokens[0].kind == Tok::Async && tokens.len() > 1);
    let head = tokens[offset].kind;
    let mut in_pattern = head == Tok::Case;
    for (index, token) in tokens.iter().enumerate().skip(1) {
        match (token.kind, tokens[index - 1].kind) {
            (Tok::If, _) => in_pattern = false,
            (kind, _) if in_pattern => {
                let is_literal = kind.is_atom() && !matches!(kind, Tok::Name | Tok::Dotted);
                if is_literal {
                    shape[index] = NUMBER;
                }
            }
            // The grammar binds `:=` and `as` tighter than `a if b else c`.
            (Tok::Walrus, Tok::Name) => shape[index - 1..=index].fill(HIDDEN),
            (Tok::As, _) if matches!(head, Tok::With | Tok::Except) => shape[index] = b',',
            (Tok::Ellipsis, _) if head == Tok::From => shape[index] = b'.',
            // An annotation that starts with a name gets a grammar of its own, which lacks most expressions.
            (kind, Tok::Colon | Tok::Arrow) if kind.is_atom() => shape[index] = NUMBER,
            (kind, Tok::Equal) if kind.is_atom() && head == Tok::Type => shape[index] = NUMBER,
            (kind, Tok::Unpack) if kind.is_atom() && index > 1 && tokens[index - 2].kind == Tok::Colon => {
                shape[index] = NUMBER
            }
            _ => {}
        }
    }
    match head {
        Tok::Def | Tok::Class | Tok::Type => disguise_type_parameters(tokens, shape, offset + 2),
        Tok::Elif => shape[offset] = code(Tok::If),
        Tok::Else | Tok::Finally => shape[offset] = code(Tok::Try),
        _ => {}
    }
}

/// The grammar has no defaults for type parameters: show it `[T: bound = default]` as a plain list.
fn disguise_type_parameters(tokens: &[Token], shape: &mut [u8], start: usize) {
    if tokens.get(start).map(|token| token.kind) != Some(Tok::Open(Bracket::Square)) {
        return;
    }
    let (mut depth, mut open_lambdas) = (0, 0);
    for (index, token) in tokens.iter().enumerate().skip(start) {
        match token.kind {
            Tok::Open(_) => depth += 1,
            Tok::Close(_) if depth == 1 => return,
            Tok::Close(_) => depth -= 1,
            _ if depth > 1 => {}
            Tok::Lambda => open_lambdas += 1,
            Tok::Colon if open_lambdas > 0 => open_lambdas -= 1,
            _ if open_lambdas > 0 => {}
            Tok::Colon | Tok::Equal => shape[index] = b',',
            Tok::Op(Op::Pow) if !tokens[index - 1].kind.ends_operand() => shape[index] = HIDDEN,
            kind if kind.is_atom() && tokens[index - 1].kind != Tok::Dot => shape[index] = NUMBER,
            _ => {}
        }
    }
}

pub fn opens(code: u8) -> bool {
    matches!(code, b'(' | b'[' | b'{')
}

pub fn closes(code: u8) -> bool {
    matches!(code, b')' | b';' | b']' | b'}')
}

pub fn closer_of(opener: u8) -> u8 {
    match opener {
        b'(' => b')',
        b'[' => b']',
        _ => b'}',
    }
}

pub fn ends_operand(code: u8) -> bool {
    matches!(code, ATOM | NUMBER | b')' | b']' | b'}')
}

/// How many brackets deep they start to hold expressions, and not parameters, imports or patterns.
pub fn first_plain_level(shape: &[u8]) -> Option<usize> {
    match spelling(shape[usize::from(shape[0] == code(Tok::Async) && shape.len() > 1)]) {
        "case" | "from" | "import" => None,
        "def" | "class" | "type" | "with" => Some(1),
        _ => Some(0),
    }
}

/// The smallest program that holds the shape, and the offset at which each token starts in it.
pub fn program(shape: &[u8]) -> (String, Vec<usize>) {
    let (before, after) = match spelling(shape[0]) {
        "except" => ("try:pass\n", "pass"),
        "case" => ("match x:\n ", "pass"),
        "match" => ("", "\n case x:pass"),
        "@" => ("", "\ndef x():pass"),
        "if" | "for" | "while" | "try" | "with" | "def" | "class" | "async" => ("", "pass"),
        _ => ("", ""),
    };
    let mut text = before.to_owned();
    let mut starts = Vec::with_capacity(shape.len());
    for code in with_numbers(shape) {
        let word = spelling(code);
        let follows_word = text.ends_with(|c: char| c.is_ascii_alphanumeric());
        let follows_symbol = text.ends_with(|c| "<>=*/+-&|^.:".contains(c));
        match word.bytes().next() {
            Some(b'a'..=b'z' | b'0') if follows_word || text.ends_with('.') => text.push(' '),
            Some(b'.') if follows_word => text.push(' '),
            Some(first) if follows_symbol && first.is_ascii_punctuation() => text.push(' '),
            _ => {}
        }
        starts.push(text.len());
        text.push_str(word);
    }
    (text + after + "\n", starts)
}

/// The children that lead from the root of that program's tree to the shape.
pub fn path_in_program(shape: &[u8]) -> &'static [u32] {
    match spelling(shape[0]) {
        "except" => &[0, 1],
        "case" => &[0, 1, 0],
        "@" => &[0, 0],
        _ => &[0],
    }
}

/// Shows the atoms of plain expressions as numbers. A name might start an assignment's target, and tree-sitter
/// would follow both readings to the end of the statement.
fn with_numbers(shape: &[u8]) -> Vec<u8> {
    let mut codes = shape.to_vec();
    let declares =
        |code| matches!(spelling(code), "def" | "class" | "type" | "import" | "from" | "global" | "nonlocal" | "case");
    if shape.iter().take(2).copied().any(declares) {
        return codes;
    }
    let (mut depth, mut values_start) = (0, 0);
    for (index, &code) in shape.iter().enumerate() {
        match spelling(code) {
            "(" | "[" | "{" => depth += 1,
            ")" | ")," | "]" | "}" => depth -= 1,
            "=" | "+=" if depth == 0 => values_start = index,
            ":" if depth == 0 && index + 1 < shape.len() => values_start = index,
            _ => {}
        }
    }
    // From the first `lambda` or `for` on, names may be parameters or targets.
    for index in (values_start..shape.len()).take_while(|&index| !matches!(spelling(shape[index]), "lambda" | "for")) {
        let is_name =
            shape.get(index + 1) == Some(&code(Tok::Equal)) || (index > 0 && shape[index - 1] == code(Tok::Dot));
        if shape[index] == code(Tok::Name) && !is_name {
            codes[index] = NUMBER;
        }
    }
    if shape[..values_start].contains(&code(Tok::Lambda)) { shape.to_vec() } else { codes }
}

macro_rules! alphabet {
    ($($tokens:pat => $code:literal $spelling:literal,)*) => {
        fn code(token: Tok) -> u8 {
            match token { $($tokens => $code,)* }
        }

        fn spelling(code: u8) -> &'static str {
            match code { $($code => $spelling,)* _ => "0" }
        }
    };
}

alphabet! {
    Tok::Name | Tok::Dotted | Tok::Number | Tok::Str | Tok::Bytes | Tok::None | Tok::True | Tok::False | Tok::Ellipsis => b'x' "x",
    // The grammar allows `*` before few operands and in few places.
    Tok::Unpack => b'_' "",
    Tok::Open(Bracket::Round) | Tok::FieldStart => b'(' "(",
    Tok::Close(Bracket::Round) => b')' ")",
    Tok::FieldEnd => b';' "),",
    Tok::Open(Bracket::Square) | Tok::FormatStart => b'[' "[",
    Tok::Close(Bracket::Square) | Tok::FormatEnd => b']' "]",
    Tok::Open(Bracket::Curly) => b'{' "{",
    Tok::Close(Bracket::Curly) => b'}' "}",
    Tok::Comma => b',' ",",
    Tok::Colon => b':' ":",
    Tok::Dot => b'.' ".",
    Tok::Equal => b'=' "=",
    Tok::Walrus => b'#' ":=",
    Tok::Arrow => b'$' "->",
    Tok::Decorator => b'@' "@",
    Tok::Augmented(_) => b'?' "+=",
    Tok::Op(Op::Eq | Op::NotEq | Op::Lt | Op::LtEq | Op::Gt | Op::GtEq) => b'<' "<",
    Tok::Op(Op::ShiftLeft | Op::ShiftRight) => b'>' ">>",
    Tok::Op(Op::Div | Op::FloorDiv | Op::Mod | Op::MatMul) => b'/' "/",
    Tok::Op(Op::Mul) => b'*' "*",
    Tok::Op(Op::Pow) => b'P' "**",
    Tok::Op(Op::Add) => b'+' "+",
    Tok::Op(Op::Sub) => b'-' "-",
    Tok::Op(Op::Invert) => b'~' "~",
    Tok::Op(Op::BitOr) => b'|' "|",
    // The grammar has the precedence of these two the wrong way round.
    Tok::Op(Op::BitAnd) => b'&' "^",
    Tok::Op(Op::BitXor) => b'^' "&",
    Tok::Op(Op::And) => b'a' "and",
    Tok::Op(Op::Or) => b'o' "or",
    Tok::Op(Op::Not) => b'n' "not",
    Tok::Op(Op::In | Op::NotIn) => b'i' "in",
    Tok::Op(Op::Is | Op::IsNot) => b's' "is",
    Tok::As => b'A' "as",
    Tok::Assert => b'S' "assert",
    Tok::Async => b'Y' "async",
    Tok::Await => b'W' "await",
    Tok::Break => b'b' "break",
    Tok::Case => b'K' "case",
    Tok::Class => b'C' "class",
    Tok::Continue => b'c' "continue",
    Tok::Def => b'D' "def",
    Tok::Del => b'd' "del",
    Tok::Elif => b'L' "elif",
    Tok::Else => b'e' "else",
    Tok::Except => b'E' "except",
    Tok::Finally => b'Z' "finally",
    Tok::For => b'f' "for",
    Tok::From => b'F' "from",
    Tok::Global => b'g' "global",
    Tok::If => b'I' "if",
    Tok::Import => b'm' "import",
    Tok::Lambda => b'l' "lambda",
    Tok::Match => b'M' "match",
    Tok::Nonlocal => b'N' "nonlocal",
    Tok::Pass => b'p' "pass",
    Tok::Raise => b'R' "raise",
    Tok::Return => b'r' "return",
    Tok::Try => b't' "try",
    Tok::Type => b'T' "type",
    Tok::While => b'w' "while",
    Tok::With => b'H' "with",
    Tok::Yield => b'y' "yield",
}
