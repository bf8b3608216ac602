//! Python as typed data. Parentheses, comments and the spelling of literals are gone.

use std::cell::OnceCell;
use std::ops::Range;

pub type Name = smol_str::SmolStr;

/// Byte offsets in a module's text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, inner: Self) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

#[derive(Debug, Clone)]
pub struct Stmt {
    /// From the first decorator or keyword to the end of the last nested statement.
    pub span: Span,
    pub kind: StmtKind,
}

#[derive(Debug, Clone)]
pub enum StmtKind {
    Function(Box<Function>),
    Class(Box<Class>),
    /// `a = b = value`, `a: annotation` or `a: annotation = value`.
    Assign {
        targets: Vec<Expr>,
        annotation: Option<Box<Expr>>,
        value: Option<Expr>,
    },
    AugAssign {
        target: Box<Expr>,
        op: Op,
        value: Expr,
    },
    TypeAlias {
        name: Name,
        value: Expr,
    },
    Expr(Expr),
    Return(Option<Expr>),
    Raise {
        exception: Option<Expr>,
        cause: Option<Box<Expr>>,
    },
    Assert {
        test: Expr,
        message: Option<Box<Expr>>,
    },
    Delete(Vec<Expr>),
    Import(Vec<Alias>),
    /// `level` counts leading dots. A star import has the one name `*`.
    ImportFrom {
        level: u32,
        module: Name,
        names: Vec<Alias>,
    },
    Global(Vec<Name>),
    Nonlocal(Vec<Name>),
    /// The `if` and each `elif`, side by side, so that a long ladder is not deep.
    If {
        branches: Vec<Branch>,
        orelse: Vec<Stmt>,
    },
    While {
        test: Expr,
        body: Vec<Stmt>,
        orelse: Vec<Stmt>,
    },
    For {
        is_async: bool,
        target: Box<Expr>,
        iterable: Box<Expr>,
        body: Vec<Stmt>,
        orelse: Vec<Stmt>,
    },
    With {
        is_async: bool,
        items: Vec<WithItem>,
        body: Vec<Stmt>,
    },
    Try {
        body: Vec<Stmt>,
        handlers: Vec<Handler>,
        orelse: Vec<Stmt>,
        finally: Vec<Stmt>,
    },
    Match {
        subject: Expr,
        cases: Vec<Case>,
    },
    Pass,
    Break,
    Continue,
    /// Does not parse. `Module::syntax_error` says why.
    Invalid,
}

/// Its body is parsed on demand, by `Module::body`.
#[derive(Debug, Clone)]
pub struct Function {
    pub name: Name,
    pub name_span: Span,
    /// Decorators and body included.
    pub span: Span,
    pub is_async: bool,
    pub is_generator: bool,
    pub decorators: Vec<Expr>,
    pub type_params: Vec<TypeParam>,
    pub params: Vec<Param>,
    pub returns: Option<Expr>,
    pub(super) statements: Range<usize>,
    pub(super) body: OnceCell<Vec<Stmt>>,
    pub(super) digest: OnceCell<Vec<Stmt>>,
}

#[derive(Debug, Clone)]
pub struct Class {
    pub name: Name,
    pub name_span: Span,
    /// Decorators and body included.
    pub span: Span,
    pub decorators: Vec<Expr>,
    pub type_params: Vec<TypeParam>,
    /// Bases, and keywords such as `metaclass`.
    pub args: Vec<Arg>,
    pub body: Vec<Stmt>,
}

#[derive(Debug, Clone)]
pub struct TypeParam {
    /// With its `*` or `**`.
    pub name: Name,
    pub bound: Option<Expr>,
    pub default: Option<Expr>,
}

#[derive(Debug, Clone)]
pub struct Param {
    pub name: Name,
    pub span: Span,
    pub kind: ParameterKind,
    pub annotation: Option<Expr>,
    pub default: Option<Expr>,
}

/// The kinds of `inspect.Parameter`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ParameterKind {
    PositionalOnly,
    PositionalOrKeyword,
    VarPositional,
    KeywordOnly,
    VarKeyword,
}

#[derive(Debug, Clone)]
pub struct Alias {
    /// Dotted in an `import` statement.
    pub name: Name,
    pub alias: Option<Name>,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct Branch {
    pub test: Expr,
    pub body: Vec<Stmt>,
}

#[derive(Debug, Clone)]
pub struct WithItem {
    pub manager: Expr,
    pub target: Option<Expr>,
}

#[derive(Debug, Clone)]
pub struct Handler {
    /// The `except` line alone.
    pub span: Span,
    pub is_group: bool,
    pub exception: Option<Expr>,
    pub name: Option<Name>,
    pub body: Vec<Stmt>,
}

#[derive(Debug, Clone)]
pub struct Case {
    /// The `case` line alone.
    pub span: Span,
    /// The pattern's tokens in one spelling: equal for patterns that differ only in layout.
    pub pattern: String,
    /// The classes and constants that the pattern names.
    pub values: Vec<Expr>,
    pub captures: Vec<Name>,
    pub matches_anything: bool,
    pub guard: Option<Expr>,
    pub body: Vec<Stmt>,
}

#[derive(Debug, Clone)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Debug, Clone)]
pub enum ExprKind {
    Name(Name),
    Attribute {
        value: Box<Expr>,
        name: Name,
    },
    Call {
        callee: Box<Expr>,
        args: Vec<Arg>,
    },
    Subscript {
        value: Box<Expr>,
        index: Box<Expr>,
    },
    /// Lower bound, upper bound and step.
    Slice(Box<[Option<Expr>; 3]>),
    Literal(Literal),
    /// An f-string, or with `is_template` a t-string, that has at least one field.
    Formatted {
        is_template: bool,
        parts: Vec<StringPart>,
    },
    Tuple(Vec<Expr>),
    List(Vec<Expr>),
    Set(Vec<Expr>),
    /// An item without a key is `**mapping`.
    Dict(Vec<(Option<Expr>, Expr)>),
    Starred(Box<Expr>),
    Named {
        name: Name,
        value: Box<Expr>,
    },
    Unary {
        op: Op,
        operand: Box<Expr>,
    },
    /// Operators of one precedence, applied from the left, so that a long sum is not deep.
    Binary {
        first: Box<Expr>,
        rest: Vec<(Op, Expr)>,
    },
    Compare {
        first: Box<Expr>,
        rest: Vec<(Op, Expr)>,
    },
    Logical {
        op: Op,
        operands: Vec<Expr>,
    },
    Conditional {
        test: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Lambda {
        params: Vec<Param>,
        body: Box<Expr>,
    },
    Comprehension(Box<Comprehension>),
    Await(Box<Expr>),
    Yield(Option<Box<Expr>>),
    YieldFrom(Box<Expr>),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Literal {
    None,
    Ellipsis,
    Bool(bool),
    /// As `repr` spells it.
    Number(Name),
    Str(Name),
    /// One character for each byte.
    Bytes(Name),
}

#[derive(Debug, Clone)]
pub enum StringPart {
    Text(String),
    /// Opens a field.
    Value(Expr),
    /// What follows a field's value, such as `!r:>8}`. Fields nested in it come as further parts.
    Format(String),
}

#[derive(Debug, Clone)]
pub struct Arg {
    pub span: Span,
    pub kind: ArgKind,
    pub value: Expr,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ArgKind {
    /// Also `*values`, whose value is `Starred`.
    Positional,
    Keyword(Name),
    /// `**mapping`.
    Mapping,
}

#[derive(Debug, Clone)]
pub struct Comprehension {
    pub kind: ComprehensionKind,
    /// A dictionary's key.
    pub key: Option<Expr>,
    pub element: Expr,
    pub clauses: Vec<Clause>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ComprehensionKind {
    List,
    Set,
    Dict,
    Generator,
}

#[derive(Debug, Clone)]
pub struct Clause {
    pub is_async: bool,
    pub target: Expr,
    pub iterable: Expr,
    pub conditions: Vec<Expr>,
}

pub use super::operator::Op;
