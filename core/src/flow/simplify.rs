//! Removes what is only a matter of style: temporaries, result variables and conditional expressions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::order::{Search, first_use};
use super::{Kind, Term, loops, operators, variables};
use crate::python::{Name, Op};

/// Each rule looks at the whole function for each variable, so a generated one of this many statements is left as it is.
const MAX_STATEMENTS: usize = 600;

/// A long run of statements, each feeding the next, must not become one expression too deep to walk.
const MAX_DEPTH: usize = 60;

/// Functions that see variables by name.
const INTROSPECTORS: [&str; 6] = ["locals", "vars", "eval", "exec", "_getframe", "currentframe"];

pub fn function(body: &mut Term, params: &[&str]) {
    if !is_introspective(body)
        && body.all().filter(|term| term.kind == Kind::Block).map(|block| block.parts.len()).sum::<usize>()
            <= MAX_STATEMENTS
    {
        variables::separate(body, params);
        inline_temporaries(body, params);
        loops::as_comprehensions(body, params);
        if body.all().all(|term| !matches!(term.kind, Kind::Deferred) || !term.label.contains("def")) {
            return_directly(body);
            variables::sink_literals(body);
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
pub fn simple_assignment(stmt: &Term) -> Option<(&Name, &Term)> {
    match stmt.parts.as_slice() {
        [target, value] if stmt.kind == Kind::Assign && target.kind == Kind::Local => Some((&target.label, value)),
        _ => None,
    }
}

/// `t = f(); g(t)` is `g(f())`, if nothing else reads that value of `t` and nothing is evaluated between the two.
pub fn inline_temporaries(body: &mut Term, params: &[&str]) {
    let mut uses: FxHashMap<Name, usize> = Default::default();
    body.all()
        .filter(|term| term.kind == Kind::Local)
        .for_each(|term| *uses.entry(term.label.clone()).or_default() += 1);
    // A closure may read these at any time, and so may whatever runs after an exception.
    let watchers = body.all().filter(|term| {
        matches!(term.kind, Kind::Try | Kind::With | Kind::Deferred) || term.is(Kind::Statement, "outer")
    });
    let exposed: FxHashSet<Name> =
        watchers.flat_map(Term::all).filter(|term| term.kind == Kind::Local).map(|term| term.label.clone()).collect();
    let is_last_use = |name: &Name, next: &Term| {
        let is_replaced =
            simple_assignment(next).is_some_and(|(target, value)| target == name && value.uses(name) == 1);
        (uses[name] == 2 && !params.contains(&name.as_str()))
            || (!exposed.contains(name) && (is_replaced || (next.kind == Kind::Return && next.uses(name) == 1)))
    };
    body.rewrite(&mut |block| {
        for index in (1..block.parts.len()).rev().filter(|_| block.kind == Kind::Block) {
            let (earlier, later) = block.parts.split_at_mut(index);
            let Some((name, value)) =
                simple_assignment(&earlier[index - 1]).filter(|(name, _)| is_last_use(name, &later[0]))
            else {
                continue;
            };
            let is_definition =
                value.kind == Kind::Deferred && (value.label.contains("def") || value.label.starts_with("class"));
            let is_shallow = depth(&later[0]) < MAX_DEPTH;
            if let Search::Found(slot) = first_use(&mut later[0], name, value.has_effects())
                && !is_definition
                && is_shallow
            {
                *slot = value.clone();
                block.parts.remove(index - 1);
            }
        }
    });
}

/// `if c: r = a` and then `return r` is `if c: return a` and then `return r`.
fn return_directly(block: &mut Term) {
    return_assigned(block);
    if let [.., previous, last] = block.parts.as_mut_slice()
        && matches!((previous.kind, last.kind), (Kind::For | Kind::While, Kind::Return))
        && last.parts[0].parts.is_empty()
    {
        loops::return_for_break(&mut previous.parts[1], last);
    }
    if let [.., previous, last] = block.parts.as_mut_slice()
        && last.kind == Kind::Return
        && last.parts[0].kind == Kind::Local
    {
        let name = last.parts[0].label.clone();
        if previous.kind == Kind::If && assignments(previous, &name) > 0 {
            let branches = previous.parts.iter_mut().filter(|part| part.kind == Kind::Block && part.exit().is_none());
            branches.for_each(|branch| branch.parts.push(last.clone()));
            block.parts.pop();
        } else if previous.kind == Kind::Try
            && assignments(previous, &name) > 0
            && let [body, handlers @ .., orelse, finally] = previous.parts.as_mut_slice()
            && finally.parts.is_empty()
        {
            let success = if orelse.parts.is_empty() { body } else { orelse };
            for end in handlers.iter_mut().map(|handler| &mut handler.parts[2]).chain([success]) {
                end.parts.extend(end.exit().is_none().then(|| last.clone()));
                return_assigned(end);
            }
            block.parts.pop();
        }
    }
    // Not inside `try` or `with`, whose exits may read the variable.
    let compounds = block.parts.iter_mut().filter(|stmt| matches!(stmt.kind, Kind::If | Kind::For | Kind::While));
    compounds.flat_map(|stmt| &mut stmt.parts).filter(|part| part.kind == Kind::Block).for_each(return_directly);
}

/// `r = a` and then `return r` is `return a`.
fn return_assigned(block: &mut Term) {
    while let [.., previous, last] = block.parts.as_mut_slice()
        && last.kind == Kind::Return
        && let Some((_, value)) = simple_assignment(previous).filter(|(name, _)| last.parts[0].is(Kind::Local, name))
    {
        *last = Term::of(Kind::Return, vec![value.clone()], previous.origin);
        block.parts.remove(block.parts.len() - 2);
    }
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
            && body.uses(&name) > 1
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

/// Of a statement's own line.
fn depth(term: &Term) -> usize {
    1 + term.parts.iter().filter(|part| part.kind != Kind::Block).map(depth).max().unwrap_or(0)
}
