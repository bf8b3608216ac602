//! A loop that only fills a collection, adds up or searches is a comprehension.

use super::simplify::simple_assignment;
use super::{Kind, Term, operators, order};
use crate::python::Op;

pub fn as_comprehensions(body: &mut Term, params: &[&str]) {
    if body.all().all(|term| term.kind != Kind::For) {
        return;
    }
    let whole = body.clone();
    body.rewrite(&mut |block| {
        for index in (1..block.parts.len()).rev().filter(|_| block.kind == Kind::Block) {
            let (first, second) = (&block.parts[index - 1], &block.parts[index]);
            let is_private = |stmt: &Term| {
                let mut targets =
                    stmt.all().filter(|term| term.is(Kind::Binding, "for")).flat_map(|it| it.parts[0].all());
                targets.all(|target| match target.kind {
                    Kind::Local => {
                        let name = target.label.as_str();
                        whole.uses(name) == stmt.uses(name)
                            && !params.contains(&name)
                            && !order::is_captured(stmt, name)
                    }
                    kind => kind == Kind::Collection,
                })
            };
            let merged = match (first.kind, second.kind) {
                (Kind::Assign, Kind::For) if is_private(second) => filled(first, second, &whole),
                (Kind::For, Kind::Return) if is_private(first) => searched(first, second),
                _ => None,
            };
            if let Some(merged) = merged {
                block.parts.splice(index - 1..=index, [merged]);
            }
        }
    });
}

fn filled(start: &Term, stmt: &Term, body: &Term) -> Option<Term> {
    let ((name, empty), (clauses, last)) = (simple_assignment(start)?, clauses_of(stmt)?);
    // After an exception, a handler would see what had been collected so far.
    let is_watched = body.all().any(|term| {
        (term.kind == Kind::Try || (term.kind == Kind::With && term.parts[0].parts[0].name() == "suppress"))
            && term.all().any(|inner| inner.origin == stmt.origin)
    });
    if stmt.uses(name) != 1 || is_watched || order::is_captured(body, name) {
        return None;
    }
    let is_own = |part: &Term| part.parts.first().is_some_and(|owner| owner.is(Kind::Local, name));
    let is_empty = |label| empty.is(Kind::Collection, label) && empty.parts.is_empty();
    let is_empty_set = empty.kind == Kind::Call && empty.parts.len() == 1 && empty.parts[0].label == "builtins.set";
    let value = match (last.kind, last.parts.as_slice()) {
        (Kind::Effect, [Term { kind: Kind::Call, parts, .. }]) if let [method, item] = parts.as_slice() => {
            let is_plain = is_own(method) && item.kind != Kind::Keyword && !item.label.starts_with('*');
            let label = match method.name() {
                "append" if is_plain && is_empty("list") => "List",
                "add" if is_plain && is_empty_set => "Set",
                _ => return None,
            };
            comprehension(label, clauses, vec![item.clone()], stmt)
        }
        (Kind::Assign, [slot, value])
            if slot.kind == Kind::Subscript
                && is_own(slot)
                && is_empty("dict")
                && order::can_swap(&slot.parts[1], value) =>
        {
            comprehension("Dict", clauses, vec![slot.parts[1].clone(), value.clone()], stmt)
        }
        (Kind::Update(op @ (Op::Add | Op::Sub)), [_, value]) if is_own(last) && empty.is(Kind::Literal, "0") => {
            let item = if op == Op::Add { value.clone() } else { operators::unary(op, value.clone(), last.origin) };
            reduced("builtins.sum", clauses, item, stmt)
        }
        _ => return None,
    };
    Some(Term::of(Kind::Assign, vec![start.parts[0].clone(), value], stmt.origin))
}

/// `for ...: if c: return True` and then `return False`.
fn searched(stmt: &Term, otherwise: &Term) -> Option<Term> {
    let (mut clauses, last) = clauses_of(stmt).filter(|(_, last)| last.kind == Kind::Return)?;
    let test = clauses.pop_if(|clause| clause.kind == Kind::Other)?.parts.remove(0);
    let value = match [last, otherwise].map(|exit| (exit.parts[0].kind, exit.parts[0].label.as_str())) {
        [(Kind::Literal, "True"), (Kind::Literal, "False")] => reduced("builtins.any", clauses, test, stmt),
        [(Kind::Literal, "False"), (Kind::Literal, "True")] => reduced("builtins.all", clauses, negated(&test), stmt),
        _ => return None,
    };
    Some(Term::of(Kind::Return, vec![value], stmt.origin))
}

/// The loops and tests in front of a loop's one statement, and that statement.
fn clauses_of(stmt: &Term) -> Option<(Vec<Term>, &Term)> {
    let is_unmovable = |term: &Term| {
        // Before Python 3.12, a comprehension is a function in which a bare `super()` fails.
        (term.kind == Kind::Other && matches!(term.label.as_str(), ":=" | "await" | "yield" | "yield from"))
            || (term.kind == Kind::Call && term.parts.len() == 1 && term.name() == "super")
    };
    let (mut clauses, mut rest) = (Vec::<Term>::new(), std::slice::from_ref(stmt));
    loop {
        let (test, inner) = match rest {
            [Term { kind: Kind::For, parts, .. }] if parts[0].label == "for" && parts[2].parts.is_empty() => {
                clauses.push(Term { label: Default::default(), ..parts[0].clone() });
                rest = &parts[1].parts;
                continue;
            }
            [Term { kind: Kind::If, parts, .. }, later @ ..] if parts.len() == 3 && parts[2].parts.is_empty() => {
                match (parts[1].parts.as_slice(), later) {
                    ([Term { kind: Kind::Continue, .. }], _) => (negated(&parts[0]), later),
                    (inner, []) => (parts[0].clone(), inner),
                    _ => return None,
                }
            }
            [last] if !clauses.is_empty() && !reads_ahead(&clauses) && !stmt.all().any(is_unmovable) => {
                return Some((clauses, last));
            }
            _ => return None,
        };
        let earlier = clauses.pop_if(|clause| clause.kind == Kind::Other).map(|clause| clause.parts);
        let origin = test.origin;
        let test = operators::logical(Op::And, earlier.into_iter().flatten().chain([test]).collect(), origin);
        clauses.push(Term::new(Kind::Other, "if", vec![test], origin));
        rest = inner;
    }
}

/// Whether a clause reads the variable of a later loop, or of its own, which a comprehension would keep apart.
fn reads_ahead(clauses: &[Term]) -> bool {
    clauses.iter().enumerate().filter(|(_, clause)| clause.kind == Kind::Binding).any(|(index, clause)| {
        let earlier = || clauses[..index].iter().chain(&clause.parts[1..]);
        clause.parts[0].all().any(|target| earlier().any(|part| part.uses(&target.label) > 0))
    })
}

fn negated(test: &Term) -> Term {
    match test.kind {
        Kind::Unary(Op::Not) => test.parts[0].clone(),
        _ => operators::unary(Op::Not, test.clone(), test.origin),
    }
}

fn reduced(function: &str, clauses: Vec<Term>, item: Term, stmt: &Term) -> Term {
    let items = comprehension("Generator", clauses, vec![item], stmt);
    Term::of(Kind::Call, vec![Term::leaf(Kind::Global, function, stmt.origin), items], stmt.origin)
}

/// Numbers the loops' variables as `Builder` numbers a comprehension's.
fn comprehension(label: &str, mut clauses: Vec<Term>, items: Vec<Term>, stmt: &Term) -> Term {
    let targets = clauses.iter().filter(|clause| clause.kind == Kind::Binding).flat_map(|clause| clause.parts[0].all());
    let names: Vec<_> = targets.filter(|target| target.kind == Kind::Local).map(|it| it.label.clone()).collect();
    let outermost = clauses[0].parts.pop();
    let mut term = Term::new(Kind::Deferred, label, [clauses, items].concat(), stmt.origin);
    term.rewrite(&mut |part| {
        let inner = part.label.strip_prefix('#').and_then(|number| number.parse::<usize>().ok());
        let number = inner.map(|number| number + names.len()).or(names.iter().position(|name| *name == part.label));
        if let Some(number) = number.filter(|_| part.kind == Kind::Local) {
            part.label = format!("#{number}").into();
        }
    });
    term.parts[0].parts.extend(outermost);
    term
}

/// In a loop that only a `return` follows, `break` is that `return`.
pub fn return_for_break(block: &mut Term, exit: &Term) {
    for stmt in &mut block.parts {
        match stmt.kind {
            Kind::Break => *stmt = exit.clone(),
            Kind::If | Kind::Block => return_for_break(stmt, exit),
            _ => {}
        }
    }
}
