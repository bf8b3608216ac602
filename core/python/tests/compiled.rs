//! Files that parse, of which CPython compiles those marked `.` and refuses those marked `!`.
//!
//! Each line of `compiled.txt` is a file: `¶` ends a line, and `§` is a byte order mark. `tests/syntax.test.mjs` holds
//! the same files against CPython itself.

use greenproof_python::{Module, ProblemKind};

/// Apart, because the interpreter that runs the tests may be older than 3.13.
const NEWER: [&str; 15] = [
    ". def f():¶ type N = int¶ def g():¶  nonlocal N",
    "! def f():¶ type M = int¶ def g():¶  nonlocal N",
    ". type N[T: int = bool, *Ts = *tuple[int], **P = ...] = T",
    "! type N[T = *int] = T",
    "! def f[*Ts: int](): pass",
    "! def f[T, *T](): pass",
    "! class A[T = int, U]: pass",
    "! type N[T: (x := 1)] = T",
    "! async def f():¶ type N = await x",
    "! def f():¶ class A[T]((yield)): pass",
    "! def f[T](a: [(x := 1) for y in z]): pass",
    ". def f[T](a=(x := 1), b: (lambda: (y := 1)) = 2): pass",
    "! def f():¶ T = 1¶ def g[T]():¶  nonlocal T",
    "! type __debug__ = int",
    ". f'{1:{2:{3}}}'",
];

#[test]
fn only_what_cpython_refuses_is_a_syntax_error() {
    for line in include_str!("compiled.txt").lines().chain(NEWER) {
        let (mark, text) = line.split_at(2);
        let module = Module::from_bytes((text.replace('¶', "\n").replace('§', "\u{feff}") + "\n").into_bytes());
        let expected = (mark == "! ").then_some(ProblemKind::Syntax);
        assert_eq!(module.syntax_error().map(|problem| problem.kind), expected, "{line}");
    }
}

#[test]
fn a_notebooks_cell_may_await() {
    assert_eq!(Module::from_text("# %%\nawait f()\n").syntax_error(), None);
    assert!(Module::from_text("# %%\ndef g():\n    await f()\n").syntax_error().is_some());
}

#[test]
fn a_lazy_import_is_unread_and_no_error() {
    for text in ["lazy import json\n", "def f():\n    pass\nlazy from json import loads\n"] {
        assert_eq!(Module::from_text(text).syntax_error().map(|problem| problem.kind), Some(ProblemKind::Unreadable));
    }
}

#[test]
fn a_part_may_be_repeated_up_to_the_limit() {
    let shapes = [
        ("targets", "", "a[f(b=1)] = ", "1"),
        ("loops", "[1 ", "for a in b ", "]"),
        ("parameters", "def f(", "a#=(1, 2), ", "): pass"),
        ("decorators", "", "@a\n", "class A: pass"),
        ("branches", "if a: pass\n", "elif a: pass\n", ""),
    ];
    for (parts, start, part, end) in shapes {
        let problem = |count: usize| {
            let middle: String = (0..count).map(|index| part.replace('#', &index.to_string())).collect();
            Module::from_text([start, &middle, end].concat()).syntax_error().map(|problem| problem.message.clone())
        };
        assert_eq!(problem(5000), None, "{parts}");
        assert_eq!(problem(5002), Some(format!("a statement has more {parts} than the limit of 5000")));
    }
}
