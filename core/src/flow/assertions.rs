//! unittest's assertions as the plain statements that pytest's users write.

use super::{Kind, Term, operators};
use crate::python::Op;

const COMPARISONS: [(&str, Op); 16] = [
    ("Equal", Op::Eq),
    ("Equals", Op::Eq),
    ("ListEqual", Op::Eq),
    ("TupleEqual", Op::Eq),
    ("DictEqual", Op::Eq),
    ("SetEqual", Op::Eq),
    ("MultiLineEqual", Op::Eq),
    ("NotEqual", Op::NotEq),
    ("Is", Op::Is),
    ("IsNot", Op::IsNot),
    ("In", Op::In),
    ("NotIn", Op::NotIn),
    ("Less", Op::Lt),
    ("LessEqual", Op::LtEq),
    ("Greater", Op::Gt),
    ("GreaterEqual", Op::GtEq),
];

/// The arguments of `self.name(...)`, without the message.
fn own_method(call: &Term) -> Option<(&str, Vec<Term>)> {
    let [callee @ Term { kind: Kind::Attribute, .. }, args @ ..] = call.parts.as_slice() else { return None };
    let args = args.iter().filter(|arg| !arg.is(Kind::Keyword, "msg")).cloned();
    (call.kind == Kind::Call && callee.parts[0].kind == Kind::Local && callee.parts[0].label.starts_with("self"))
        .then(|| (callee.label.as_str(), args.collect()))
}

pub fn plain(stmt: Term) -> Term {
    let Some((name, args)) = stmt.parts.first().filter(|_| stmt.kind == Kind::Effect).and_then(own_method) else {
        return stmt;
    };
    let origin = stmt.origin;
    let call = |path: &str, args: &[Term]| {
        Term::of(Kind::Call, [&[Term::leaf(Kind::Global, path, origin)], args].concat(), origin)
    };
    let none = || Term::leaf(Kind::Literal, "None", origin);
    let not = |test| operators::unary(Op::Not, test, origin);
    let is_plain = |arg: &Term| arg.kind != Kind::Keyword && !(arg.kind == Kind::Other && arg.label.starts_with('*'));
    let test = match (name.strip_prefix("assert").unwrap_or_default(), args.as_slice()) {
        _ if name == "skipTest" => return Term::of(Kind::Effect, vec![call("pytest.skip", &args)], origin),
        _ if name == "fail" => return Term::of(Kind::Effect, vec![call("pytest.fail", &args)], origin),
        ("Raises", [exception, callable, rest @ ..]) if is_plain(callable) => {
            let binding =
                Term::new(Kind::Binding, "with", vec![call("pytest.raises", std::slice::from_ref(exception))], origin);
            let action = Term::of(
                Kind::Effect,
                vec![Term::of(Kind::Call, [std::slice::from_ref(callable), rest].concat(), origin)],
                origin,
            );
            return Term::of(Kind::With, vec![binding, Term::of(Kind::Block, vec![action], origin)], origin);
        }
        _ if !args.iter().all(is_plain) => return stmt,
        ("True", [value, ..]) => value.clone(),
        ("False", [value, ..]) => not(value.clone()),
        ("IsNone", [value, ..]) => operators::compare(value.clone(), Op::Is, none(), origin),
        ("IsNotNone", [value, ..]) => operators::compare(value.clone(), Op::IsNot, none(), origin),
        ("IsInstance", [_, _, ..]) => call("builtins.isinstance", &args[..2]),
        ("NotIsInstance", [_, _, ..]) => not(call("builtins.isinstance", &args[..2])),
        (relation, [left, right, ..])
            if let Some((_, op)) = COMPARISONS.iter().find(|(known, _)| *known == relation) =>
        {
            operators::compare(left.clone(), *op, right.clone(), origin)
        }
        _ => return stmt,
    };
    Term::of(Kind::Assert, vec![test], origin)
}

pub fn plain_manager(manager: Term) -> Term {
    let origin = manager.origin;
    let (path, args) = match own_method(&manager) {
        Some(("assertRaises", args)) => ("pytest.raises", args),
        Some(("assertWarns", args)) => ("pytest.warns", args),
        Some(("assertRaisesRegex", mut args)) if args.len() == 2 => {
            let pattern = args.remove(1);
            args.push(Term::new(Kind::Keyword, "match", vec![pattern], origin));
            ("pytest.raises", args)
        }
        _ => return manager,
    };
    Term::of(Kind::Call, [Term::leaf(Kind::Global, path, origin)].into_iter().chain(args).collect(), origin)
}

/// What unittest's `caught.exception` holds, pytest calls `caught.value`.
pub fn plain_exceptions(body: &mut Term) {
    let holders: Vec<_> = body
        .all()
        .filter(|term| term.kind == Kind::Binding && term.parts.len() == 2 && term.parts[0].name() == "raises")
        // A call that `plain_manager` made up has one place for all its parts.
        .filter(|binding| binding.parts[0].parts.first().is_some_and(|callee| callee.origin == binding.parts[0].origin))
        .map(|binding| binding.parts[1].label.clone())
        .collect();
    body.rewrite(&mut |term| {
        if term.kind == Kind::Attribute && term.parts[0].kind == Kind::Local && holders.contains(&term.parts[0].label) {
            match term.label.as_str() {
                "exception" => term.label = "value".into(),
                "value" => term.label = "no value".into(),
                _ => {}
            }
        }
    });
}
