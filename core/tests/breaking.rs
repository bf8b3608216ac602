//! Each kind of `breaking-change`, beside harmless changes that look like it.

use greenproof_core::breaking::{Bump, RULE};
use greenproof_core::check::{self, CheckDetail, CheckOptions, Subject};
use greenproof_core::fixture;
use greenproof_core::report::Report;

fn run(fixture: &str) -> Report<CheckDetail> {
    check::check(&Subject::Change(fixture::change(fixture)), &CheckOptions::default()).unwrap()
}

/// Each row is a fixture and its breaks, as `symbol: witness`, joined by ` | `.
#[track_caller]
fn check(rows: &[(impl AsRef<str>, &str)]) {
    let mut failures = String::new();
    for (fixture, expected) in rows {
        let diagnostics = run(fixture.as_ref()).outcome.diagnostics;
        assert!(diagnostics.iter().all(|found| found.rule != "syntax-error"), "{}", fixture.as_ref());
        let breaks = diagnostics.into_iter().filter(|found| found.rule == RULE.id);
        let mut breaks: Vec<_> =
            breaks.map(|found| format!("{}: {}", found.symbol.unwrap(), found.witness.unwrap())).collect();
        breaks.sort();
        if breaks.join(" | ") != *expected {
            failures += &format!("\n{}\nexpected: {expected}\nfound:    {}\n", fixture.as_ref(), breaks.join(" | "));
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

const IMPORTS: &str = "import abc, asyncio, attrs, contextlib, enum, functools, logging, typing, vendor
from dataclasses import dataclass, field";

/// Each row is the module `m` before and after a change, and the breaks.
#[track_caller]
fn edits(rows: &[(&str, &str, &str)]) {
    let fixture = |before, after| format!("#- m.py\n{IMPORTS}\n{before}\n#+ m.py\n{IMPORTS}\n{after}");
    check(&rows.iter().map(|&(before, after, breaks)| (fixture(before, after), breaks)).collect::<Vec<_>>());
}

/// The same for the body of a class `C`.
#[track_caller]
fn members(rows: &[(&str, &str, &str)]) {
    let class = |body: &str| format!("class C:\n {}", body.replace('\n', "\n "));
    let rows: Vec<_> = rows.iter().map(|&(before, after, breaks)| (class(before), class(after), breaks)).collect();
    edits(&rows.iter().map(|(before, after, breaks)| (&**before, &**after, *breaks)).collect::<Vec<_>>());
}

#[test]
fn the_rules_own_examples() {
    check(&[(RULE.red, "shop.tax.add_tax: add_tax(amount, rate=rate)"), (RULE.green, "")]);
}

#[test]
#[rustfmt::skip]
fn parameters() {
    edits(&[
        ("def f(a, b): ...", "def f(a): ...", "m.f: f(a, b)"),
        ("def f(a, *, b=1): ...", "def f(a): ...", "m.f: f(a, b=b)"),
        ("def f(a, *, b=1): ...", "def f(a, **options): ...", ""),
        ("def f(a, b=1): ...", "def f(a, **options): ...", "m.f: f(a, b)"),
        ("def f(a, b=1): ...", "def f(*args, **options): ...", ""),
        ("def f(a): ...", "def f(a, b): ...", "m.f: f(a)"),
        ("def f(a): ...", "def f(a, *, b): ...", "m.f: f(a)"),
        ("def f(a): ...", "def f(a, b=1, *c, d=2, **e): ...", ""),
        ("def f(a, b=1): ...", "def f(a, b): ...", "m.f: f(a)"),
        ("def f(a, b): ...", "def f(a, b=1): ...", ""),
        ("def f(a, b): ...", "def f(b, a): ...", "m.f: f(a, b) | m.f: f(a, b)"),
        ("def f(*, a, b): ...", "def f(*, b, a): ...", ""),
        ("def f(a, b=1, c=2, d=3): ...", "def f(a, new=0, b=1, c=2, d=3): ...", "m.f: f(a, b)"),
        ("def f(a, b=1, c=2): ...", "def f(a, *, b=1, c=2): ...", "m.f: f(a, b)"),
        ("def f(a, *, b=1): ...", "def f(a, b=1): ...", ""),
        ("def f(a): ...", "def f(a, /): ...", "m.f: f(a=a)"),
        ("def f(a, /): ...", "def f(a): ...", ""),
        ("def f(a): ...", "def f(b): ...", "m.f: f(a=a)"),
        ("def f(a, /): ...", "def f(b, /): ...", ""),
        ("def f(__a): ...", "def f(b, /): ...", ""),
        ("def f(a=1, **kw): ...", "def f(b=1, **kw): ...", "m.f: f(a=a)"),
        ("def f(a=1, **kw): ...", "def f(b=1, **kw): b = kw.pop('a', b)", ""),
        ("def f(a=1): ...", "def f(b=1, **kw): ...", ""),
        ("def f(a: int) -> int: ...", "def f(a: float) -> str: ...", ""),
        ("def _f(a): ...", "def _f(): ...", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn variadic_parameters() {
    edits(&[
        ("def f(a, *rest): ...", "def f(a): ...", "m.f: f(a, extra)"),
        ("def f(a, **kw): ...", "def f(a): ...", "m.f: f(a, extra=extra)"),
        ("def f(*args, **kw): ...", "def f(*items, **options): ...", ""),
        ("def f(*values): return sum(values)", "def f(values): return sum(values)", "m.f: f(extra, extra)"),
        ("def f(*args, **kw): vendor.g(*args, **kw)", "def f(a, *, b): vendor.g(a, b=b)", ""),
        ("def f(**kw): return kw.get('a'), kw.get('b')", "def f(*, a=None): ...", "m.f: f(b=b)"),
        ("def f(**kw): return kw.get('a'), kw.get('b')", "def f(*, a=None, b=None): ...", ""),
        ("def f(**kw): return dict(kw)", "def f(a=None): ...", "m.f: f(extra=extra)"),
        ("def f(**kw): kw.pop('a')", "def f(a, **kw): ...", ""),
        ("def f(*parts): return ''.join(parts)", "def f(sep='', *parts): ...", "m.f: f(extra)"),
        ("def f(*parts): return ''.join(parts)", "def f(*parts, sep=''): ...", ""),
        ("def f(*parts): return ''.join(parts)", "def f(sep, *parts): ...", "m.f: f()"),
    ]);
}

#[test]
#[rustfmt::skip]
fn defaults() {
    const MODE: &str = "class M(str, enum.Enum):\n A = 'a'\n B = 'b'\n";
    edits(&[
        ("def f(a=1): ...", "def f(a=2): ...", "m.f: f()"),
        ("def f(a=True): ...", "def f(a=False): ...", "m.f: f()"),
        ("def f(a=None): ...", "def f(a=30): ...", "m.f: f()"),
        ("def f(a=30): ...", "def f(a=None): ...", "m.f: f()"),
        ("def f(a=(1, 2)): ...", "def f(a=(2, 1)): ...", "m.f: f()"),
        ("def f(a='x', b=1000, c=300, d=1): ...", "def f(a=\"x\", b=1_000, c=5 * 60, d=1.0): ...", ""),
        ("def f(a=5): ...", "_N = 5\ndef f(a=_N): ...", ""),
        ("def f(a=5): ...", "_N = 6\ndef f(a=_N): ...", "m.f: f()"),
        ("def f(a=[]): ...", "def f(a=None): ...", ""),
        ("def f(a=5): ...", "def f(a=None):\n if a is None: a = 5", ""),
        ("def f(a=5): ...", "def f(a=None):\n if a is None: a = 6", "m.f: f()"),
        ("def f(a=5): ...", "def f(a=None): return vendor.g(a or 5)", ""),
        ("def f(a=None): return 5 if a is None else a", "def f(a=5): return a", ""),
        ("def f(c, a=5): ...", "def f(c, a=None):\n if a is None: a = c.size", ""),
        ("_A = object()\ndef f(a=_A): ...", "class _Unset(enum.Enum):\n X = 0\n_UNSET = _Unset.X\ndef f(a=_UNSET): ...", ""),
        ("def f(a=vendor.T(1)): ...", "from vendor import T\ndef f(a=T(1)): ...", ""),
        ("def f(a=vendor.T(1)): ...", "def f(a=vendor.T(2)): ...", "m.f: f()"),
        ("def f(a=20): ...", "def f(a=logging.INFO): ...", ""),
        ("def f(a=logging.DEBUG): ...", "def f(a=logging.INFO): ...", "m.f: f()"),
        ("def f(a='a'): ...", &format!("{MODE}def f(a=M.A): ..."), ""),
        (&format!("{MODE}def f(a=M.A): ..."), &format!("{MODE}def f(a=M.B): ..."), "m.f: f()"),
    ]);
}

#[test]
#[rustfmt::skip]
fn awaiting_and_decorators() {
    const KEEPS: &str = "def _d(fn):\n @functools.wraps(fn)\n def w(*a, **k): return fn(*a, **k)\n return w\n@_d\n";
    edits(&[
        ("def f(): ...", "async def f(): ...", "m.f: f()"),
        ("async def f(): ...", "def f(): ...", "m.f: await f()"),
        ("async def f(): yield", "def f(): yield", "m.f: async for item in f(): ..."),
        ("async def f(): ...", "async def f(): yield", "m.f: await f()"),
        ("def f() -> typing.Awaitable[int]: ...", "async def f() -> int: ...", ""),
        ("class Task: ...\ndef f() -> list[Task]: ...", "class Task: ...\nasync def f() -> list[Task]: ...", "m.f: f()"),
        ("class Task: ...\ndef f() -> Task: ...", "class Task: ...\nasync def f() -> Task: ...", "m.f: f()"),
        ("async def _g(): ...\ndef f(): return _g()", "async def _g(): ...\nasync def f(): return await _g()", ""),
        ("def _g(): ...\ndef f(): return _g()", "async def _g(): ...\nasync def f(): return await _g()", "m.f: f()"),
        ("@contextlib.contextmanager\ndef f(): yield", "@contextlib.asynccontextmanager\nasync def f(): yield", "m.f: f()"),
        ("def f(a): ...", "@vendor.inject\nasync def f(db, a): ...", ""),
        ("@vendor.command\ndef f(a): ...", "@vendor.command\ndef f(a, b): ...", ""),
        ("@vendor.command\ndef f(a): ...", "", "m.f: from m import f"),
        ("@functools.cache\ndef f(a): ...", "@functools.cache\ndef f(): ...", "m.f: f(a)"),
        (&format!("{KEEPS}def f(a): ..."), &format!("{KEEPS}def f(): ..."), "m.f: f(a)"),
    ]);
}

#[test]
#[rustfmt::skip]
fn names_and_kinds() {
    edits(&[
        ("def f(): ...\nclass C: ...\nN = 1", "", "m.C: from m import C | m.N: from m import N | m.f: from m import f"),
        ("N = 1", "N = 2", ""),
        ("import os\nfrom json import loads", "", ""),
        ("T = typing.TypeVar('T')\nlog = logging.getLogger()", "", ""),
        ("__all__ = ['T']\nT = typing.TypeVar('T')", "", "m.T: from m import T"),
        ("def f(a): ...", "def g(a): ...\nf = g", ""),
        ("def f(a): ...", "def g(): ...\nf = g", "m.f: f(a)"),
        ("def f(a): ...", "def g(a): ...\nf = vendor.deprecated(g)", ""),
        ("def f(a): ...", "f = lambda a: a", ""),
        ("def f(a): ...", "f = 1", "m.f: f(a)"),
        ("size = 60 * 60", "def size(): ...", "m.size: value = size"),
        ("class C: ...", "def C(): ...", "m.C: isinstance(value, C)"),
        ("class C: ...", "class D: ...\nC = D", ""),
        ("def f(a): return {'a': a}", "class f:\n def __init__(self, a): ...", "m.f: f(a)"),
        ("def f(a): return vendor.Thing(a)", "class f:\n def __init__(self, a): ...", ""),
        ("def f(a): return vendor.Thing(a)", "class f: ...", "m.f: f(a)"),
        ("def f(): ...", "if typing.TYPE_CHECKING:\n def f(): ...", "m.f: from m import f"),
        ("def f(a): ...", "if vendor.X:\n def f(a): ...\nelse:\n def f(a, b=1): ...", ""),
        ("def f(a): ...", "if vendor.X:\n def f(): ...\nelse:\n def f(): ...", "m.f: f(a)"),
        ("def f(a): ...", "try:\n from fast import f\nexcept ImportError:\n def f(a): ...", ""),
        ("def f(a): ...", "@typing.overload\ndef f(): ...\n@typing.overload\ndef f(a): ...\ndef f(a=1): ...", ""),
        ("def f(): ...", "def __getattr__(name): return vendor.old(name)", ""),
        ("def f(): ...\ndef g(): ...", "def __getattr__(n):\n if n == 'f': return 1\n raise AttributeError(n)", "m.g: from m import g"),
        ("def f(): ...", "from vendor import *", ""),
        ("__all__ = ['f']\ndef f(): ...\ndef g(): ...", "__all__ = ['f']\ndef f(): ...", ""),
        ("__all__ = ['f']\ndef f(): ...", "__all__ = []\ndef f(): ...", "m.f: from m import *; f"),
        ("__all__ = ['f']\ndef f(): ...", "__all__ = []\n__all__.extend(['f'])\ndef f(): ...", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn methods_and_attributes() {
    const GET: &str = "@property\ndef x(self): ...";
    const SET: &str = "@property\ndef x(self): ...\n@x.setter\ndef x(self, v): ...";
    const FIELD: &str = "def __init__(self, x): self.x = x";
    const INIT: &str = "def __init__(self, x): self._x = x";
    members(&[
        ("def f(self): ...", "def g(self): ...", "m.C.f: c.f"),
        ("def f(self): ...", "def g(self): ...\nf = g", ""),
        ("def f(self): ...", "def f(this): ...", ""),
        ("def f(self): ...", "def __getattr__(self, name): ...", ""),
        ("def _f(self): ...", "pass", ""),
        ("def f(self): ...", "async def f(self): ...", "m.C.f: c.f()"),
        ("def f(self, a): ...", "@staticmethod\ndef f(a): ...", ""),
        ("@staticmethod\ndef f(a): ...", "@classmethod\ndef f(cls, a): ...", ""),
        ("@classmethod\ndef f(cls, a): ...", "def f(self, a): ...", "m.C.f: C.f(a)"),
        ("def x(self): ...", GET, "m.C.x: c.x()"),
        (GET, "def x(self): ...", "m.C.x: value = c.x"),
        (SET, GET, "m.C.x: c.x = value"),
        (SET, "x = property(vendor.get, vendor.set)", ""),
        (GET, SET, ""),
        (GET, "@functools.cached_property\ndef x(self): ...", ""),
        (GET, "def __init__(self): self.x = 1", ""),
        (&format!("{GET}\n@x.deleter\ndef x(self): ..."), GET, "m.C.x: del c.x"),
        (FIELD, INIT, "m.C.x: c.x"),
        (FIELD, "def __init__(self, x): self._set(x)\ndef _set(self, x): self.x = x", ""),
        (FIELD, &format!("{INIT}\n{GET}"), "m.C.x: c.x = value"),
        (FIELD, &format!("{INIT}\n{SET}"), ""),
        (FIELD, &format!("{INIT}\ndef x(self): ..."), "m.C.x: value = c.x"),
        ("def __init__(self, x): self.close = x.close", "def __init__(self, x): ...\ndef close(self): ...", ""),
        ("N = 1", "pass", "m.C.N: C.N"),
        ("class D:\n def f(self, a): ...", "class D:\n def f(self): ...", "m.C.D.f: d.f(a)"),
        ("pass", FIELD, "m.C.__init__: C()"),
        (INIT, "pass", "m.C.__init__: C(x)"),
        ("def __init__(self): ...", "pass", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn protocols() {
    members(&[
        ("def __len__(self): ...", "pass", "m.C.__len__: len(c)"),
        ("def __iter__(self): ...", "pass", "m.C.__iter__: iter(c)"),
        ("def __iter__(self): ...", "__iter__ = None", "m.C.__iter__: iter(c)"),
        ("def __contains__(self, a): ...", "def __iter__(self): ...", ""),
        ("def __enter__(self): ...", "def __aenter__(self): ...", "m.C.__enter__: with c: ..."),
        ("def __radd__(self, o): ...", "pass", "m.C.__radd__: other + c"),
        ("def __iadd__(self, o): ...", "def __add__(self, o): ...", ""),
        ("def __repr__(self): ...\ndef __del__(self): ...", "pass", ""),
        ("def __getitem__(self, i): ...", "def __getitem__(self, index): ...", ""),
        ("def __call__(self, a): ...", "def __call__(self, b): ...", "m.C.__call__: c.__call__(a=a)"),
        ("pass", "def __eq__(self, o): ...", "m.C.__hash__: hash(c)"),
        ("pass", "def __eq__(self, o): ...\ndef __hash__(self): ...", ""),
        ("def __eq__(self, o): ...\ndef __hash__(self): ...", "def __eq__(self, o): ...", "m.C.__hash__: hash(c)"),
        ("def __hash__(self): ...", "pass", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn bases_and_abstract_methods() {
    const B: &str = "class B:\n def f(self, a): ...\n";
    const ABSTRACT: &str = "\n @abc.abstractmethod\n def f(self): ...";
    edits(&[
        (&format!("{B}class C(B): ..."), &format!("{B}class C: ..."), "m.C: isinstance(c, B)"),
        (&format!("{B}class C(B): ..."), &format!("{B}class D(B): ...\nclass C(D): ..."), ""),
        (&format!("{B}class C(B): ..."), &format!("{B}class C(B):\n def f(self): ..."), "m.C.f: c.f(a)"),
        (&format!("{B}class C(B): ..."), &format!("{B}class C(B):\n def f(self, a, b=1): ..."), ""),
        ("class C:\n def f(self, a): ...", &format!("{B}class C(B): ..."), ""),
        ("class C:\n def f(self): ...", &format!("{B}class C(B): ..."), "m.C.f: c.f()"),
        ("class C:\n def f(self): ...", "class C(vendor.Base): ...", ""),
        ("class _B:\n def f(self): ...\nclass C(_B): ...", "class C: ...", "m.C.f: c.f"),
        ("class _B:\n def f(self): ...\nclass C(_B): ...", "class C:\n def f(self): ...", ""),
        ("class E(ValueError): ...", "class E(Exception): ...", "m.E: isinstance(e, ValueError)"),
        ("class E(LookupError): ...", "class E(KeyError): ...", ""),
        ("class E(Exception): ...", "class E(Exception):\n def __init__(self, text, code): ...", "m.E.__init__: E(message)"),
        ("class E(Exception): ...", "class E(Exception):\n def __init__(self, text, code=1): ...", ""),
        ("class C(object): ...\nclass D(abc.ABC): ...", "class C: ...\nclass D: ...", ""),
        ("class C(vendor.Base): ...", "class C: ...", "m.C: isinstance(c, Base)"),
        ("class C(vendor.Base): ...", "class C: ...\nvendor.Base.register(C)", ""),
        ("class C(abc.ABC): ...", &format!("class C(abc.ABC):{ABSTRACT}"), "m.C.f: C()"),
        ("class C(abc.ABC):\n def f(self): ...", &format!("class C(abc.ABC):{ABSTRACT}"), "m.C.f: C()"),
        (&format!("class C:{ABSTRACT}"), &format!("class C(metaclass=abc.ABCMeta):{ABSTRACT}"), "m.C.f: C()"),
        ("class C: ...", &format!("class C:{ABSTRACT}"), ""),
        (&format!("class C(abc.ABC):{ABSTRACT}"), "class C(abc.ABC):\n def f(self): ...\n def g(self): ...", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn generated_constructors_and_enums() {
    const POINT: &str = "@dataclass\nclass P:\n x: int\n y: int";
    const PAIR: &str = "class P(typing.NamedTuple):\n x: int\n y: int";
    edits(&[
        (POINT, &format!("{POINT}\n z: int"), "m.P.__init__: P(x, y)"),
        (POINT, &format!("{POINT}\n z: int = 0\n w: int = field(init=False)\n N: typing.ClassVar[int]"), ""),
        (POINT, "@dataclass\nclass P:\n x: int", "m.P.__init__: P(x, y) | m.P.y: p.y"),
        (POINT, "@dataclass(kw_only=True)\nclass P:\n x: int\n y: int", "m.P.__init__: P(x, y)"),
        (POINT, "from dataclasses import KW_ONLY\n@dataclass\nclass P:\n x: int\n _: KW_ONLY\n y: int", "m.P.__init__: P(x, y)"),
        (POINT, "@dataclass(frozen=True)\nclass P:\n x: int\n y: int", "m.P: p.x = value"),
        (POINT, "@dataclass(slots=True, order=True)\nclass P:\n x: int\n y: int", ""),
        (POINT, "@attrs.define\nclass P:\n x: int\n y: int", ""),
        (POINT, "@dataclass\nclass _B:\n x: int\n@dataclass\nclass P(_B):\n y: int", ""),
        ("@dataclass(frozen=True)\nclass P:\n x: int\n y: int", POINT, "m.P.__hash__: hash(p)"),
        ("@dataclass(order=True)\nclass P:\n x: int\n y: int", POINT, "m.P.__lt__: p < other"),
        ("class P:\n def __init__(self, x, y): self.x, self.y = x, y", POINT, ""),
        ("@dataclass\nclass P:\n x: int = 1", "@dataclass\nclass P:\n x: int = field(default=1)", ""),
        ("@dataclass\nclass P:\n x: int = 1", "@dataclass\nclass P:\n x: int = field(default=2)", "m.P.__init__: P()"),
        ("@attrs.define\nclass P:\n _x: int", "@attrs.define\nclass P:\n x: int", ""),
        (PAIR, &format!("{PAIR}\n z: int = 0"), "m.P: x, y = p"),
        (PAIR, &format!("{PAIR}\n def norm(self): ..."), ""),
        (PAIR, "@dataclass(frozen=True)\nclass P:\n x: int\n y: int", "m.P: isinstance(p, tuple)"),
        ("class D(typing.TypedDict):\n x: int", "class D(typing.TypedDict):\n y: int", ""),
        ("class E(enum.Enum):\n A = 1", "class E(enum.Enum):\n B = 1", "m.E.A: E.A"),
        ("class E(enum.Enum):\n A = 1", "class E(enum.Enum):\n B = 1\n A = B\n C = 2", ""),
        ("class E(enum.Enum):\n A = 'a'", "class E(enum.Enum):\n A = 'b'", "m.E.A: E('a')"),
        ("class E(str, enum.Enum):\n A = 'a'", "class E(enum.StrEnum):\n A = 'a'", ""),
        ("class E(enum.IntEnum):\n A = 1", "class E(enum.Enum):\n A = 1", "m.E: isinstance(e, IntEnum)"),
    ]);
}

#[test]
#[rustfmt::skip]
fn modules_and_reexports() {
    const P: &str = "#- p/__init__.py\nfrom ._a import f, g\n#- p/_a.py\ndef f(a): ...\ndef g(): ...\n";
    const STAR: &str = "#- p/__init__.py\nfrom ._a import *\n#- p/_a.py\n__all__ = ['f']\ndef f(): ...\n";
    const A: &str = "#- p/__init__.py\n#- p/a.py\ndef f(): ...\n";
    check(&[
        (format!("{P}#+ p/_a.py\ndef f(): ...\ndef g(): ..."), "p.f: f(a)"),
        (format!("{P}#+ p/_a.py\ndef f(a): ..."), "p.g: from p import g"),
        (format!("{P}#+ p/__init__.py\nfrom ._a import f"), "p.g: from p import g"),
        (format!("{P}#+ p/__init__.py\nfrom ._a import *"), ""),
        (format!("{P}#+ p/__init__.py\nfrom ._a import f\nfrom ._b import h as g\n#+ p/_b.py\ndef h(): ..."), ""),
        (format!("{P}#+ p/__init__.py\ndef __getattr__(name):\n from . import _a\n return getattr(_a, name)"), ""),
        (format!("{P}#+ p/__init__.py\nimport typing\nfrom ._a import f\nif typing.TYPE_CHECKING:\n from ._a import g"), "p.g: from p import g"),
        (format!("{STAR}#+ p/_a.py\n__all__ = []\ndef f(): ..."), "p.f: from p import f"),
        (format!("{STAR}#+ p/_a.py\ndef f(): ..."), ""),
        (format!("{STAR}#+ p/__init__.py"), "p.f: from p import f"),
        (format!("{A}#x p/a.py\n#+ p/b.py\ndef f(): ..."), "p.a: import p.a"),
        (format!("{A}#x p/a.py\n#+ p/a/__init__.py\nfrom .b import f\n#+ p/a/b.py\ndef f(): ..."), ""),
        (format!("{A}#+ p/a.py\nfrom .b import f\n#+ p/b.py\ndef f(): ..."), ""),
        (format!("{A}#+ p/a.py\nfrom .b import f\n#+ p/b.py\ndef f(a): ..."), "p.a.f: f()"),
        (format!("{A}#+ p/a.py\n#+ p/b.py\ndef f(): ..."), "p.a.f: from p.a import f"),
        (format!("{A}#x p/a.py\n#x p/__init__.py\n#+ q.py"), "p: import p"),
        (format!("{A}#x p/a.py\n#+ p/a.pyx"), ""),
        (format!("{A}#x p/a.py\n#+ p/__init__.py\nimport sys, json\nsys.modules['p.a'] = json"), ""),
        (format!("{A}#x p/__init__.py"), ""),
        (format!("{A}#x p/a.py\n#x p/__init__.py\n#+ src/p/__init__.py\n#+ src/p/a.py\ndef f(): ..."), ""),
        (format!("{A}#- tests/test_a.py\ndef test(): ...\n#x tests/test_a.py"), ""),
        (format!("{A}#- pyproject.toml\n[tool.greenproof]\napplication = true\n#+ p/a.py"), ""),
    ]);
}

#[test]
fn version_advice() {
    let bump =
        |after: &str| run(&format!("#- m.py\nclass C:\n def f(self): ...\n#+ m.py\n{after}")).detail.version_bump;
    assert_eq!(bump("class C:\n def f(self): return 1\n def _g(self): ...\ndef _h(): ..."), Some(Bump::Patch));
    assert_eq!(bump("class C:\n def f(self, a=1): ..."), Some(Bump::Minor));
    assert_eq!(bump("class C:\n def f(self): ...\n def __len__(self): ..."), Some(Bump::Minor));
    assert_eq!(bump("class C:\n def f(self): ...\nN = 1"), Some(Bump::Minor));
    assert_eq!(bump("class C:\n def f(self): ...\n#+ n.py\nN = 1"), Some(Bump::Minor));
    assert_eq!(bump("class C: ..."), Some(Bump::Major));
    assert_eq!(bump("import vendor\nclass C:\n @vendor.adapt\n def f(self): ..."), Some(Bump::Patch));
    assert_eq!(bump("import vendor\nclass C:\n @vendor.adapt\n def f(self, a): ..."), None);
}
