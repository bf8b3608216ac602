//! Hashes that are equal for terms that mean the same.
//!
//! A statement is hashed together with what runs after it, and a test as a choice between two such hashes. That
//! describes the paths through a block, and not how they were nested, negated or ordered in the source.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Kind, Term, operators, order};
use crate::python::Op;

fn mix(parts: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    parts.hash(&mut hasher);
    hasher.finish()
}

/// The hash of `return` with this literal.
fn returns(literal: &str) -> u64 {
    mix((Kind::Return, "", [mix((Kind::Literal, literal, [0_u64; 0].as_slice()))].as_slice()))
}

/// The hash of `continue`.
fn repeats() -> u64 {
    mix((Kind::Continue, "", [0_u64; 0].as_slice()))
}

/// What runs next after each way of ending a block.
#[derive(Clone, Copy)]
struct Next {
    fallthrough: u64,
    leave: u64,
}

impl Next {
    /// As seen from inside a `with` or a `try`. Only a bare jump is the same there as it is outside.
    fn outside(self) -> Self {
        let beyond = |next| if next == returns("None") || next == repeats() { next } else { mix(("outside", next)) };
        Self { fallthrough: beyond(self.fallthrough), leave: beyond(self.leave) }
    }
}

impl Term {
    /// Sets `hash` throughout.
    pub fn seal(&mut self) {
        self.parts.iter_mut().for_each(Term::seal);
        self.hash = self.own_hash();
    }

    /// As `seal`, for a function's body, where running off the end returns `None`.
    pub fn seal_body(&mut self) {
        self.seal();
        self.hash = self.body_hash();
    }

    /// For a test: the same for it and for its negation, and whether this is the one of the two that counts as true.
    pub fn test_key(&self) -> (u64, bool) {
        let (yes, no) = (mix("yes"), mix("no"));
        let (straight, negated) = (choice(self, yes, no), choice(self, no, yes));
        (straight.min(negated), straight < negated)
    }

    fn body_hash(&self) -> u64 {
        paths(self, Next { fallthrough: returns("None"), leave: 0 })
    }

    fn own_hash(&self) -> u64 {
        let mut parts: Vec<u64> = self.parts.iter().map(|part| part.hash).collect();
        match self.kind {
            Kind::Block | Kind::If | Kind::Inlined | Kind::While | Kind::For => {
                return paths(self, Next { fallthrough: mix("next"), leave: mix("leave") });
            }
            Kind::Conditional => return choice(&self.parts[0], parts[1], parts[2]),
            Kind::Assert => parts[0] = choice(&self.parts[0], mix("holds"), mix("fails")),
            Kind::Other if self.label == "if" => parts[0] = choice(&self.parts[0], mix("holds"), mix("fails")),
            Kind::Deferred if self.label.ends_with("def") => {
                parts.last_mut().into_iter().zip(self.parts.last()).for_each(|(hash, body)| *hash = body.body_hash())
            }
            Kind::Compare(Op::Eq | Op::NotEq | Op::Is | Op::IsNot) if self.can_swap() => parts.sort_unstable(),
            Kind::Collection if self.label == "set" && !self.has_effects() => parts.sort_unstable(),
            _ => {}
        }
        mix((self.kind, self.label.as_str(), parts.as_slice()))
    }

    fn can_swap(&self) -> bool {
        order::can_swap(&self.parts[0], &self.parts[1])
    }
}

fn paths(term: &Term, next: Next) -> u64 {
    let then = |fallthrough| Next { fallthrough, ..next };
    match term.kind {
        Kind::Block => term.parts.iter().rev().fold(next.fallthrough, |following, stmt| paths(stmt, then(following))),
        Kind::If => {
            let (branches, otherwise) = term.parts.split_at(term.parts.len() - 1);
            branches.rchunks(2).fold(paths(&otherwise[0], next), |otherwise, branch| {
                choice(&branch[0], paths(&branch[1], next), otherwise)
            })
        }
        Kind::Inlined => paths(&term.parts[0], Next { leave: next.fallthrough, ..next }),
        Kind::Leave => next.leave,
        Kind::Return if is_boolean(&term.parts[0]) => choice(&term.parts[0], returns("True"), returns("False")),
        Kind::Assert if term.parts.len() == 1 => choice(&term.parts[0], next.fallthrough, mix("fails")),
        Kind::Return | Kind::Raise | Kind::Break | Kind::Continue => term.hash,
        Kind::While | Kind::For => {
            let (body, exhausted) = (paths(&term.parts[1], then(repeats())), paths(&term.parts[2], next));
            let head = if term.kind == Kind::While {
                choice(&term.parts[0], body, exhausted)
            } else {
                mix((term.parts[0].hash, body, exhausted))
            };
            // `break` goes past the `else` block.
            mix((term.kind, head, next.fallthrough))
        }
        // A manager may swallow an exception, and so go on to what follows even if its block never does.
        Kind::With => mix((term.parts[0].hash, paths(&term.parts[1], next.outside()), next.fallthrough)),
        Kind::Try => {
            let [body, handlers @ .., orelse, finally] = term.parts.as_slice() else { return term.hash };
            let next = next.outside();
            let success = if orelse.parts.is_empty() { next.fallthrough } else { mix(("else", paths(orelse, next))) };
            let start = mix((paths(body, Next { fallthrough: success, ..next }), finally.hash));
            let start =
                if finally.all().any(|inner| inner.kind == Kind::Leave) { mix((start, next.leave)) } else { start };
            handlers.iter().fold(start, |hash, handler| {
                let head = (handler.label.as_str(), handler.parts[0].hash, handler.parts[1].hash);
                mix((hash, head, paths(&handler.parts[2], next)))
            })
        }
        Kind::Match => term.parts[1..].chunks(2).fold(mix((term.parts[0].hash, next.fallthrough)), |hash, case| {
            mix((hash, case[0].hash, paths(&case[1], next)))
        }),
        _ => mix((term.hash, next.fallthrough)),
    }
}

/// Whether the value is `True` or `False`. A comparison is taken to be, although one of arrays is not.
fn is_boolean(value: &Term) -> bool {
    match value.kind {
        Kind::Logical(_) => value.parts.iter().all(is_boolean),
        Kind::Call => matches!(
            value.parts[0].label.as_str(),
            "builtins.bool" | "builtins.isinstance" | "builtins.any" | "builtins.all"
        ),
        kind => matches!(kind, Kind::Unary(Op::Not) | Kind::Compare(_)),
    }
}

/// Sets are not ordered: both `a <= b` and `a > b` can be false.
fn is_set(value: &Term) -> bool {
    value.is(Kind::Collection, "set")
        || value.is(Kind::Deferred, "Set")
        || (value.kind == Kind::Call && matches!(value.name(), "set" | "frozenset" | "keys" | "items"))
}

/// Takes `not`, `and` and `or` apart. `not a < b` is taken for `a >= b`, which holds unless a value is NaN or a set.
fn choice(test: &Term, yes: u64, no: u64) -> u64 {
    let relation = |op: Op, mut operands: [u64; 2], yes, no| {
        if matches!(op, Op::Eq | Op::Is) && test.can_swap() {
            operands.sort_unstable();
        }
        mix((op, operands, yes, no))
    };
    match test.kind {
        Kind::Unary(Op::Not) => choice(&test.parts[0], no, yes),
        Kind::Logical(Op::And) => test.parts.iter().rev().fold(yes, |yes, operand| choice(operand, yes, no)),
        Kind::Logical(_) => test.parts.iter().rev().fold(no, |no, operand| choice(operand, yes, no)),
        Kind::Conditional => choice(&test.parts[0], choice(&test.parts[1], yes, no), choice(&test.parts[2], yes, no)),
        Kind::Literal if test.label == "True" => yes,
        Kind::Literal if test.label == "False" => no,
        Kind::Call
            if test.parts[0].is(Kind::Global, "builtins.bool")
                && test.parts.len() == 2
                && test.parts[1].kind != Kind::Keyword =>
        {
            choice(&test.parts[1], yes, no)
        }
        Kind::Compare(Op::LtEq | Op::GtEq) if test.parts.iter().any(is_set) => mix((test.hash, yes, no)),
        Kind::Compare(op) => match (op, [test.parts[0].hash, test.parts[1].hash]) {
            (Op::LtEq, [left, right]) if test.can_swap() => relation(Op::Lt, [right, left], no, yes),
            (Op::NotEq | Op::IsNot | Op::NotIn | Op::LtEq | Op::GtEq, operands) => {
                relation(operators::opposite(op), operands, no, yes)
            }
            (_, operands) => relation(op, operands, yes, no),
        },
        _ => mix((test.hash, yes, no)),
    }
}
