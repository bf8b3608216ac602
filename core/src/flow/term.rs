//! One tree type for statements and expressions, so that comparing and searching are written once.

use crate::project::ModuleId;
use crate::python::{Name, Op, Span, last_name};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    pub module: ModuleId,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct Term {
    pub kind: Kind,
    pub label: Name,
    pub parts: Vec<Term>,
    pub origin: Origin,
    /// Equal for terms that mean the same. Set by `seal`.
    pub hash: u64,
}

/// Each kind's parts are listed in order. A label is in `quotes`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// `name`: a parameter or variable.
    Local,
    /// `dotted path` of what it resolves to, or else the name as written.
    Global,
    /// `repr`.
    Literal,
    /// `name`: the object.
    Attribute,
    /// The callee, then the arguments.
    Call,
    /// `name`: the value. Also a parameter with its default.
    Keyword,
    /// The object and the index.
    Subscript,
    Unary(Op),
    /// Operands of one precedence, with an `Operator` between each two.
    Binary,
    Operator(Op),
    /// Two operands. `>` and `>=` are mirrored unless both sides have effects.
    Compare(Op),
    Logical(Op),
    /// The test and the two values.
    Conditional,
    /// `tuple`, `list`, `set` or `dict`: the items.
    Collection,
    /// Runs its parts later, or many times: `lambda`, a comprehension, a nested `def` or `class`.
    Deferred,
    /// Any other expression or part of one, told apart by its label.
    Other,

    Block,
    /// The targets, then the value.
    Assign,
    /// The target and the value.
    Update(Op),
    /// An expression that is run for its effect.
    Effect,
    /// The value.
    Return,
    /// The exception and its cause, if given.
    Raise,
    /// The test, and the message if it matters.
    Assert,
    /// A test and a block for each branch, then the `else` block.
    If,
    /// The test, the body and the `else` block.
    While,
    /// `async` or empty: a `Binding` of the target and the iterable, the body and the `else` block.
    For,
    /// `async` or empty: a `Binding` of the manager and any target, then the body.
    With,
    Binding,
    /// The body, each `Handler`, the `else` block and the `finally` block.
    Try,
    /// The exception, the variable and the block.
    Handler,
    /// The subject, then a pattern and a block for each case.
    Match,
    Break,
    Continue,
    /// The block of a helper that was called here. `Leave` ends it.
    Inlined,
    Leave,
    /// Any other statement, told apart by its label.
    Statement,
}

/// How a block ends on every path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Raises,
    /// By `return`, `break` or `continue` on at least one path.
    Jumps,
}

impl Term {
    pub fn new(kind: Kind, label: impl Into<Name>, parts: Vec<Term>, origin: Origin) -> Self {
        Self { kind, label: label.into(), parts, origin, hash: 0 }
    }

    pub fn of(kind: Kind, parts: Vec<Term>, origin: Origin) -> Self {
        Self::new(kind, "", parts, origin)
    }

    pub fn leaf(kind: Kind, label: impl Into<Name>, origin: Origin) -> Self {
        Self::new(kind, label, Vec::new(), origin)
    }

    pub fn is(&self, kind: Kind, label: &str) -> bool {
        self.kind == kind && self.label == label
    }

    /// This term and all inside it, parents first.
    pub fn all(&self) -> impl Iterator<Item = &Term> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let term = pending.pop()?;
            pending.extend(term.parts.iter().rev());
            Some(term)
        })
    }

    /// Changes every term, children first.
    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut Term)) {
        self.parts.iter_mut().for_each(|part| part.rewrite(change));
        change(self);
    }

    pub fn rename(&mut self, local: &str, name: &Name) {
        self.rewrite(&mut |term| {
            if term.is(Kind::Local, local) {
                term.label = name.clone();
            }
        });
    }

    pub fn uses(&self, local: &str) -> usize {
        usize::from(self.is(Kind::Local, local)) + self.parts.iter().map(|part| part.uses(local)).sum::<usize>()
    }

    /// Whether evaluating it may do more than read.
    pub fn has_effects(&self) -> bool {
        match (self.kind, self.label.as_str()) {
            (Kind::Call, _) if !self.parts[0].is_pure_function() => true,
            (Kind::Other, "await" | "yield" | "yield from" | ":=") => true,
            _ => self.parts.iter().any(Term::has_effects),
        }
    }

    pub(super) fn is_pure_function(&self) -> bool {
        let builtin = self.label.strip_prefix("builtins.").filter(|_| self.kind == Kind::Global);
        matches!(builtin, Some("len" | "isinstance" | "abs" | "type" | "id" | "bool" | "callable"))
    }

    /// The last name of a global or an attribute, or of a call's callee.
    pub fn name(&self) -> &str {
        match self.kind {
            Kind::Call | Kind::Effect => self.parts[0].name(),
            Kind::Other if self.label == "await" => self.parts[0].name(),
            Kind::Global | Kind::Attribute | Kind::Local => last_name(&self.label),
            _ => "",
        }
    }

    pub fn keyword(&self, name: &str) -> Option<&Term> {
        self.parts.iter().find(|part| part.is(Kind::Keyword, name)).and_then(|part| part.parts.first())
    }

    pub fn number(&self) -> Option<f64> {
        let is_number =
            self.kind == Kind::Literal && self.label.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        self.label.parse().ok().filter(|_| is_number)
    }

    /// For a statement or a block: `None` if running it can reach whatever follows.
    pub fn exit(&self) -> Option<Exit> {
        let blocks = || self.parts.iter().filter(|part| part.kind == Kind::Block);
        match self.kind {
            Kind::Raise => Some(Exit::Raises),
            Kind::Return | Kind::Break | Kind::Continue | Kind::Leave => Some(Exit::Jumps),
            Kind::Effect
                if matches!(
                    self.parts[0].parts.first().map(|callee| callee.label.as_str()),
                    Some("sys.exit" | "flask.abort" | "pytest.fail")
                ) =>
            {
                Some(Exit::Raises)
            }
            Kind::Block => {
                let end = self.parts.iter().position(|part| part.exit().is_some())?;
                let may_jump = self.parts[..end]
                    .iter()
                    .flat_map(Term::all)
                    .any(|term| matches!(term.kind, Kind::Return | Kind::Break | Kind::Continue));
                if may_jump { Some(Exit::Jumps) } else { self.parts[end].last_exit() }
            }
            Kind::If => blocks().try_fold(Exit::Raises, |worst, block| Some(worst.max(block.exit()?))),
            _ => None,
        }
    }

    /// For a statement that is known to exit. It spares a second descent through nested branches.
    fn last_exit(&self) -> Option<Exit> {
        let jumps =
            self.all().any(|term| matches!(term.kind, Kind::Return | Kind::Break | Kind::Continue | Kind::Leave));
        Some(if jumps { Exit::Jumps } else { Exit::Raises })
    }

    /// A test without its negations, and whether it keeps its sense.
    pub fn unnegated(&self) -> (&Term, bool) {
        match self.kind {
            Kind::Unary(Op::Not) => {
                let (inner, holds) = self.parts[0].unnegated();
                (inner, !holds)
            }
            _ => (self, true),
        }
    }
}
