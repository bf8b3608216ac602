//! Removes what is only a matter of style: temporaries, result variables and conditional expressions.

use super::{Kind, Term, operators};
use crate::python::{Name, Op};

/// Each rule looks at the whole function for each variable, so a generated one of this many statements is left as it is.
const MAX_STATEMENTS: usize = 600;

/// Functions that see variables by name.
const INTROSPECTORS: [&str; 6] = ["locals", "vars", "eval", "exec", "_getframe", "currentframe"];

pub fn function(body: &mut Term, params: &[&str]) {
    if !is_introspective(body)
        && body.all().filter(|term| term.kind == Kind::Block).map(|block| block.parts.len()).sum::<usize>()
            <= MAX_STATEMENTS
    {
        inline_temporaries(body, params);
        if body.all().all(|term| !matches!(term.kind, Kind::Deferred) || !term.label.contains("def")) {
            return_directly(body);
        }
        propagate_literals(body, params);
        inline_temporaries(body, params);
    }
    body.rewrite(&mut branch_on_conditionals);
}

pub fn is_introspective(body: &Term) -> bool {
    body.all().any(|term| {
        term.kind == Kind::Call
            && INTROSPECTORS.contains(&term.name())
            && (term.parts.len() == 1 || term.name() != "vars")
    })
}

/// How many places bind or delete a variable.
pub fn assignments(body: &Term, local: &str) -> usize {
    fn binds(target: &Term, local: &str) -> usize {
        match target.kind {
            Kind::Collection | Kind::Other => target.parts.iter().map(|part| binds(part, local)).sum(),
            _ => usize::from(target.is(Kind::Local, local)),
        }
    }
    let targets = body.all().flat_map(|term| match (term.kind, term.label.as_str()) {
        (Kind::Assign, _) => &term.parts[..term.parts.len() - 1],
        (Kind::Binding, "with" | "async with") => &term.parts[1..],
        (Kind::Update(_) | Kind::Binding, _) | (Kind::Other, ":=") => &term.parts[..1],
        (Kind::Handler, _) => &term.parts[1..2],
        (Kind::Statement, _) | (Kind::Other, "case") => &term.parts[..],
        _ => &[],
    });
    targets.map(|target| binds(target, local)).sum()
}

/// The variable and the value of `variable = value`.
fn simple_assignment(stmt: &Term) -> Option<(&Name, &Term)> {
    match stmt.parts.as_slice() {
        [target, value] if stmt.kind == Kind::Assign && target.kind == Kind::Local => Some((&target.label, value)),
        _ => None,
    }
}

/// `t = f(); g(t)` is `g(f())`, if `t` is used nowhere else and nothing is evaluated between the two.
pub fn inline_temporaries(body: &mut Term, params: &[&str]) {
    let mut uses: rustc_hash::FxHashMap<Name, usize> = Default::default();
    body.all()
        .filter(|term| term.kind == Kind::Local)
        .for_each(|term| *uses.entry(term.label.clone()).or_default() += 1);
    body.rewrite(&mut |block| {
        for index in (1..block.parts.len()).rev().filter(|_| block.kind == Kind::Block) {
            let (earlier, later) = block.parts.split_at_mut(index);
            let Some((name, value)) = simple_assignment(&earlier[index - 1])
                .filter(|(name, _)| uses[*name] == 2 && !params.contains(&name.as_str()))
            else {
                continue;
            };
            let is_definition =
                value.kind == Kind::Deferred && (value.label.contains("def") || value.label.starts_with("class"));
            if let Search::Found(slot) = first_use(&mut later[0], name, value.has_effects())
                && !is_definition
            {
                *slot = value.clone();
                block.parts.remove(index - 1);
            }
        }
    });
}

enum Search<'t> {
    Found(&'t mut Term),
    /// Nothing here reads the variable or has an effect.
    Clear,
    Blocked,
}

/// Follows the order of evaluation. With `is_fragile`, reading an object is too much to come first.
fn first_use<'t>(term: &'t mut Term, local: &str, is_fragile: bool) -> Search<'t> {
    if term.is(Kind::Local, local) {
        return Search::Found(term);
    }
    let count = term.parts.len();
    let (evaluated, is_clear) = match (term.kind, term.label.as_str()) {
        (Kind::Local | Kind::Global | Kind::Literal | Kind::Operator(_), _) => return Search::Clear,
        (Kind::Assign, _) => (count - 1..count, false),
        (Kind::Update(_), _) if term.parts[0].kind == Kind::Local => (1..2, false),
        (Kind::Binding, "with" | "async with")
        | (Kind::If | Kind::For | Kind::With | Kind::Match | Kind::Assert, _) => (0..1, false),
        (Kind::Binding, _) => (1..2, false),
        (Kind::Logical(_) | Kind::Conditional, _) => (0..1, false),
        (Kind::Deferred, label) if label.starts_with(char::is_uppercase) => (0..1, false),
        (Kind::Return | Kind::Effect | Kind::Raise | Kind::Call, _)
        | (Kind::Other, "await" | "yield" | "yield from") => (0..count, false),
        (Kind::Other, ":=" | "comparison") => return Search::Blocked,
        (Kind::Attribute | Kind::Subscript, _) => (0..count, !is_fragile),
        (Kind::Keyword | Kind::Unary(_) | Kind::Binary | Kind::Compare(_) | Kind::Collection | Kind::Other, _) => {
            (0..count, true)
        }
        _ => return Search::Blocked,
    };
    let is_call = term.kind == Kind::Call;
    for (index, part) in term.parts[evaluated].iter_mut().enumerate() {
        // Looking a method up reads nothing that the value's effects would change.
        match first_use(
            part,
            local,
            is_fragile && !(is_call && index == 0 && part.parts.iter().all(|owner| owner.parts.is_empty())),
        ) {
            Search::Clear => {}
            found => return found,
        }
    }
    if is_clear { Search::Clear } else { Search::Blocked }
}

/// `if c: r = a` and then `return r` is `if c: return a` and then `return r`.
fn return_directly(block: &mut Term) {
    if let [.., previous, last] = block.parts.as_mut_slice()
        && last.kind == Kind::Return
        && last.parts[0].kind == Kind::Local
    {
        let name = last.parts[0].label.clone();
        if let Some((_, value)) = simple_assignment(previous).filter(|(assigned, _)| **assigned == name) {
            *last = Term::of(Kind::Return, vec![value.clone()], previous.origin);
            block.parts.remove(block.parts.len() - 2);
        } else if previous.kind == Kind::If && assignments(previous, &name) > 0 {
            let branches = previous.parts.iter_mut().filter(|part| part.kind == Kind::Block && part.exit().is_none());
            branches.for_each(|branch| branch.parts.push(last.clone()));
            block.parts.pop();
        }
    }
    // Not inside `try` or `with`, whose exits may read the variable.
    let compounds = block.parts.iter_mut().filter(|stmt| matches!(stmt.kind, Kind::If | Kind::For | Kind::While));
    compounds.flat_map(|stmt| &mut stmt.parts).filter(|part| part.kind == Kind::Block).for_each(return_directly);
}

/// A variable that is set once, to a literal, before any use of it.
fn propagate_literals(body: &mut Term, params: &[&str]) {
    for index in (0..body.parts.len()).rev() {
        let Some((name, value)) =
            simple_assignment(&body.parts[index]).filter(|(_, value)| value.kind == Kind::Literal)
        else {
            continue;
        };
        let (name, value) = (name.clone(), value.clone());
        if !params.contains(&name.as_str())
            && assignments(body, &name) == 1
            && body.parts[..index].iter().all(|earlier| earlier.uses(&name) == 0)
        {
            body.parts.remove(index);
            body.rewrite(&mut |term| {
                if term.is(Kind::Local, &name) {
                    *term = value.clone();
                }
            });
        }
    }
}

/// `return a if c else b` is an `if` statement, and `if a: if b:` is `if a and b:`.
fn branch_on_conditionals(stmt: &mut Term) {
    let origin = stmt.origin;
    if matches!(stmt.kind, Kind::Return | Kind::Assign)
        && stmt.parts.last().is_some_and(|value| value.kind == Kind::Conditional)
    {
        let Some(conditional) = stmt.parts.pop() else { return };
        let mut parts = conditional.parts;
        for value in &mut parts[1..] {
            let mut branch = stmt.clone();
            branch.parts.push(std::mem::replace(value, Term::of(Kind::Block, Vec::new(), origin)));
            branch_on_conditionals(&mut branch);
            value.parts.push(branch);
        }
        *stmt = Term::of(Kind::If, parts, origin);
    }
    let is_lone_if = |term: &Term| term.kind == Kind::If && term.parts.len() == 3 && term.parts[2].parts.is_empty();
    if is_lone_if(stmt) && matches!(stmt.parts[1].parts.as_slice(), [inner] if is_lone_if(inner)) {
        let mut inner = stmt.parts[1].parts.remove(0).parts;
        let outer_test = stmt.parts.remove(0);
        let span = outer_test.origin;
        inner[0] = operators::logical(Op::And, vec![outer_test, inner[0].clone()], span);
        stmt.parts = inner;
    }
}

/// A body that only chooses what to return, as one expression.
pub fn as_value(body: &Term) -> Option<Term> {
    fn value_of(stmts: &[Term]) -> Option<Term> {
        match stmts {
            [only, ..] if only.kind == Kind::Return => Some(only.parts[0].clone()),
            [choice, rest @ ..] if choice.kind == Kind::If && choice.parts.len() == 3 && rest.len() <= 1 => {
                let otherwise = if choice.parts[2].parts.is_empty() { rest } else { &choice.parts[2].parts };
                Some(Term::of(
                    Kind::Conditional,
                    vec![choice.parts[0].clone(), value_of(&choice.parts[1].parts)?, value_of(otherwise)?],
                    choice.origin,
                ))
            }
            _ => None,
        }
    }
    value_of(&body.parts)
}
