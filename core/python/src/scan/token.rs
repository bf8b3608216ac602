//! The tokens of one statement.

use crate::{Op, Span};

#[derive(Debug, Clone, Copy)]
pub struct Token {
    pub kind: Tok,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tok {
    Name,
    /// `a.b.c` with no spaces.
    Dotted,
    Number,
    /// Adjacent strings with no fields.
    Str,
    Bytes,
    None,
    True,
    False,
    Ellipsis,
    /// Adjacent strings with fields: `FormatStart (FieldStart tokens FieldEnd)+ FormatEnd`.
    FormatStart,
    FieldStart,
    FieldEnd,
    FormatEnd,
    Op(Op),
    Augmented(Op),
    /// A `*` that begins an operand.
    Unpack,
    /// The `@` that begins a statement.
    Decorator,
    Open(Bracket),
    Close(Bracket),
    Comma,
    Colon,
    Dot,
    Equal,
    Walrus,
    Arrow,
    As,
    Assert,
    Async,
    Await,
    Break,
    Case,
    Class,
    Continue,
    Def,
    Del,
    Elif,
    Else,
    Except,
    Finally,
    For,
    From,
    Global,
    If,
    Import,
    Lambda,
    Match,
    Nonlocal,
    Pass,
    Raise,
    Return,
    Try,
    Type,
    While,
    With,
    Yield,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bracket {
    Round,
    Square,
    Curly,
}

/// A stretch of a string literal, inside its quotes.
#[derive(Debug, Clone, Copy)]
pub struct Piece {
    pub span: Span,
    pub is_raw: bool,
    pub role: PieceRole,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PieceRole {
    Plain,
    /// Text of an f-string, where braces are doubled.
    Braced,
    /// What follows a field's value.
    Format,
}

impl Tok {
    /// Soft keywords are left as names: the scanner promotes them by their place.
    pub fn of_word(word: &[u8]) -> Self {
        match word {
            b"False" => Self::False,
            b"None" => Self::None,
            b"True" => Self::True,
            b"and" => Self::Op(Op::And),
            b"as" => Self::As,
            b"assert" => Self::Assert,
            b"async" => Self::Async,
            b"await" => Self::Await,
            b"break" => Self::Break,
            b"class" => Self::Class,
            b"continue" => Self::Continue,
            b"def" => Self::Def,
            b"del" => Self::Del,
            b"elif" => Self::Elif,
            b"else" => Self::Else,
            b"except" => Self::Except,
            b"finally" => Self::Finally,
            b"for" => Self::For,
            b"from" => Self::From,
            b"global" => Self::Global,
            b"if" => Self::If,
            b"import" => Self::Import,
            b"in" => Self::Op(Op::In),
            b"is" => Self::Op(Op::Is),
            b"lambda" => Self::Lambda,
            b"nonlocal" => Self::Nonlocal,
            b"not" => Self::Op(Op::Not),
            b"or" => Self::Op(Op::Or),
            b"pass" => Self::Pass,
            b"raise" => Self::Raise,
            b"return" => Self::Return,
            b"try" => Self::Try,
            b"while" => Self::While,
            b"with" => Self::With,
            b"yield" => Self::Yield,
            _ => Self::Name,
        }
    }

    /// The operator or delimiter that `text` starts with, and its length. Brackets are not among them.
    pub fn of_symbol(text: &[u8]) -> Option<(Self, usize)> {
        let (op, length) = match text {
            [b',', ..] => return Some((Self::Comma, 1)),
            [b'=', b'=', ..] => return Some((Self::Op(Op::Eq), 2)),
            [b'=', ..] => return Some((Self::Equal, 1)),
            [b':', b'=', ..] => return Some((Self::Walrus, 2)),
            [b':', ..] => return Some((Self::Colon, 1)),
            [b'.', b'.', b'.', ..] => return Some((Self::Ellipsis, 3)),
            [b'.', ..] => return Some((Self::Dot, 1)),
            [b'-', b'>', ..] => return Some((Self::Arrow, 2)),
            [b'!', b'=', ..] => return Some((Self::Op(Op::NotEq), 2)),
            [b'<', b'=', ..] => return Some((Self::Op(Op::LtEq), 2)),
            [b'>', b'=', ..] => return Some((Self::Op(Op::GtEq), 2)),
            [b'<', b'<', ..] => (Op::ShiftLeft, 2),
            [b'>', b'>', ..] => (Op::ShiftRight, 2),
            [b'<', ..] => return Some((Self::Op(Op::Lt), 1)),
            [b'>', ..] => return Some((Self::Op(Op::Gt), 1)),
            [b'~', ..] => return Some((Self::Op(Op::Invert), 1)),
            [b'*', b'*', ..] => (Op::Pow, 2),
            [b'/', b'/', ..] => (Op::FloorDiv, 2),
            [b'*', ..] => (Op::Mul, 1),
            [b'/', ..] => (Op::Div, 1),
            [b'+', ..] => (Op::Add, 1),
            [b'-', ..] => (Op::Sub, 1),
            [b'%', ..] => (Op::Mod, 1),
            [b'@', ..] => (Op::MatMul, 1),
            [b'&', ..] => (Op::BitAnd, 1),
            [b'|', ..] => (Op::BitOr, 1),
            [b'^', ..] => (Op::BitXor, 1),
            _ => return None,
        };
        Some(if text.get(length) == Some(&b'=') { (Self::Augmented(op), length + 1) } else { (Self::Op(op), length) })
    }

    pub fn is_atom(self) -> bool {
        use Tok::*;
        matches!(self, Name | Dotted | Number | Str | Bytes | None | True | False | Ellipsis)
    }

    pub fn ends_operand(self) -> bool {
        self.is_atom() || matches!(self, Self::Close(_) | Self::FormatEnd)
    }

    /// Whether a statement that starts with this token is a header, ended by a colon.
    pub fn opens_block(self) -> bool {
        use Tok::*;
        matches!(
            self,
            If | Elif | Else | For | While | Try | Except | Finally | With | Def | Class | Async | Match | Case
        )
    }
}
