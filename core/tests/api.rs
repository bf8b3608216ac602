//! What is public, and how it is described.

use greenproof_core::api::{self, Api, Entry, EntryKind};
use greenproof_core::files::Tree;
use greenproof_core::fixture;
use greenproof_core::project::{Project, Sources};

fn extract(tree: &Tree) -> Api {
    api::extract(&Project::new(&Sources::new(tree)))
}

/// Each row is a fixture and what `describe` says of its entries, joined by ` | `.
#[track_caller]
fn check(describe: fn(&Entry) -> Option<String>, rows: &[(&str, &str)]) {
    let failures = rows.iter().filter_map(|&(source, expected)| {
        let fixture = if source.starts_with("#- ") { source.to_owned() } else { format!("#- m.py\n{source}") };
        let found =
            extract(&fixture::tree(&fixture)).entries.iter().filter_map(describe).collect::<Vec<_>>().join(" | ");
        (found != expected).then(|| format!("\n{fixture}\nexpected: {expected}\nfound:    {found}\n"))
    });
    let failures = failures.collect::<Vec<_>>().concat();
    assert!(failures.is_empty(), "{failures}");
}

fn symbol(entry: &Entry) -> Option<String> {
    (entry.kind != EntryKind::Module).then(|| entry.symbol.clone())
}

#[test]
#[rustfmt::skip]
fn public_names() {
    check(symbol, &[
        ("def f(): ...\ndef _g(): ...\nclass _C: ...\n__author__ = __version__ = ''", "m.f | m.__version__"),
        ("import os\nfrom json import loads\nfrom json import dumps as dumps", "m.dumps"),
        ("for i in (): i = 1\nwith open('') as f: ...\nx = 1\ndel x\ny: int\na, (b, *c) = 1, (2, 3)", "m.a | m.b | m.c"),
        ("def f():\n def g(): ...\n class C: ...", "m.f"),
        ("__all__ = ['_g']\ndef f(): ...\ndef _g(): ...", "m._g"),
        ("__all__ = ['a']\n__all__ += ['b']\n__all__.extend(('c',))\n__all__.append('d')\na = b = c = d = e = 1", "m.a | m.b | m.c | m.d"),
        ("__all__ = ['a', 'b']\n__all__.remove('b')\na = b = 1", "m.a"),
        ("__all__ = [name for name in dir()]\na = 1", "m.a"),
        ("__all__ = ['a', 'gone']\na = 1", "m.a"),
        ("import sys\nif sys.flags:\n def f(): ...\nelse:\n def f(): ...\n def g(): ...", "m.f | m.g"),
        ("try:\n import fast\nexcept ImportError:\n fast = None\n def f(): ...", "m.f"),
        ("from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n a = 1\nif __name__ == '__main__':\n b = 1", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn reexports() {
    check(symbol, &[
        ("#- p/__init__.py\nfrom ._a import C\nfrom os import path\n#- p/_a.py\nclass C:\n x = 1\nclass D: ...", "p.C | p.C.x"),
        ("#- p/__init__.py\nfrom .a import f as g\n#- p/a.py\ndef f(): ...", "p.g | p.a.f"),
        ("#- p/__init__.py\n__all__ = []\n#- p/a.py\ndef f(): ...", "p.a.f"),
        ("#- p/__init__.py\n#- p/a.py\nfrom ._b import f\n# Once g was here.\nfrom ._b import g  # NOQA\n#- p/_b.py\nf = g = 1", "p.a.g"),
        ("#- p/__init__.py\nfrom ._a import *\n#- p/_a.py\nimport os\nfrom ._b import *\n_x = 1\n#- p/_b.py\n__all__ = ['f']\nf = g = 1", "p.f"),
        ("#- p/__init__.py\nfrom . import _a\nfrom ._a import *\n__all__ = _a.__all__ + ['g']\ng = h = 1\n#- p/_a.py\n__all__ = ['f']\nf = 1", "p.f | p.g"),
        ("#- a.py\nfrom b import *\nx = 1\n#- b.py\nfrom a import *\ny = 1", "a.y | a.x | b.x | b.y"),
    ]);
}

#[test]
#[rustfmt::skip]
fn members() {
    check(symbol, &[
        ("class C:\n __slots__ = ()\n def __len__(self): ...\n def _f(self): ...\n def __g(self): ...", "m.C | m.C.__len__"),
        ("class C:\n def __init__(self): self.a = self._b = 1\n def _f(self): self.c = 1", "m.C | m.C.__init__ | m.C.a"),
        ("class M(type):\n import os\n def __new__(cls, name, bases): made.a = 1", "m.M | m.M.__new__"),
        ("class C:\n class D:\n  x: int", "m.C | m.C.D | m.C.D.x"),
        ("class B:\n x = 1\nclass C(B): ...", "m.B | m.B.x | m.C"),
        ("class _B:\n x = y = 1\nclass C(_B):\n y = 2", "m.C | m.C.y | m.C.x"),
    ]);
}

#[test]
#[rustfmt::skip]
fn kinds_and_signatures() {
    check(|entry| symbol(entry).map(|_| format!("{:?} {}", entry.kind, entry.signature)), &[
        ("async def f(a, /, b:int=0x10, *c, d=\"x\", **e)->None: ...", "Function async def f(a, /, b: int = 16, *c, d='x', **e) -> None"),
        ("def f[T: int](a: T): ...\nclass C[T](dict, metaclass=type): ...", "Function def f[T: int](a: T) | Class class C[T](dict, metaclass=type)"),
        ("from typing import Final\nN = 1\nsize: int = 1\nlimit: Final = 1", "Constant N | Attribute size: int | Constant limit: Final"),
        ("def f(a): ...\ng = f\nDEFAULT = f", "Function def f(a) | Function def g(a) | Constant DEFAULT"),
        ("class C:\n @property\n def x(self) -> int: ...\n @x.setter\n def x(self, v): ...", "Class class C | Property def x(self) -> int"),
        ("class C:\n @property\n def x(self): ...\n y = x", "Class class C | Property def x(self) | Property def y(self)"),
        ("import enum\nclass E(enum.Enum):\n red = 1\n def f(self): ...", "Class class E(enum.Enum) | Constant red | Method def f(self)"),
        ("from typing import overload\n@overload\ndef f(a: int): ...\n@overload\ndef f(a: str): ...\ndef f(a): ...", "Function def f(a)"),
        ("from dataclasses import *\nimport dataclasses\n@dataclasses.dataclass\nclass P:\n x: int = 1", "Class class P | Method def __init__(self, x: int = 1) | Attribute x: int"),
        ("import typing\nclass P(typing.NamedTuple):\n x: int", "Class class P(typing.NamedTuple) | Method def __new__(cls, x: int) | Attribute x: int"),
    ]);
}

#[test]
#[rustfmt::skip]
fn details() {
    check(|entry| (!entry.raises.is_empty()).then(|| entry.raises.join(" ")), &[
        ("import os\ndef f(e):\n if e: raise KeyError(1)\n def g(): raise EOFError\n raise e\n raise os.error\n raise KeyError", "KeyError os.error"),
    ]);
    check(|entry| (!entry.overloads.is_empty()).then(|| entry.overloads.join("; ")), &[
        ("import typing as t\n@t.overload\ndef f(a: int): ...\n@t.overload\ndef f(a: str): ...\ndef f(a): ...", "def f(a: int); def f(a: str)"),
    ]);
    check(|entry| Some(format!("{} {}:{}", entry.defined_as.as_ref()?, entry.path, entry.line)), &[
        ("#- p/__init__.py\nfrom ._a import f as g\n#- p/_a.py\n\n@decorated\ndef f(): ...", "p._a.f p/_a.py:3"),
    ]);
}

#[test]
#[rustfmt::skip]
fn layouts() {
    check(|entry| Some(entry.symbol.clone()), &[
        ("#- p/__init__.py\n#- p/a.py\n#- p/_b.py\n#- p/_c/__init__.py\n#- p/_c/d.py\n#- setup.py", "p | p.a"),
        ("#- pyproject.toml\n#- src/p/__init__.py\n#- src/p/a.py\n#- helper.py", "p | p.a"),
        ("#- src/one.py", "one"),
        ("#- acme/auth/__init__.py\n#- acme/web/a.py", "acme.auth | acme.web.a"),
        ("#- pyproject.toml\n#- src/acme/auth/__init__.py", "acme.auth"),
        ("#- libs/a/pyproject.toml\n#- libs/a/src/a/__init__.py\n#- libs/b/setup.py\n#- libs/b/b/__init__.py", "a | b"),
        ("#- backend/app/__init__.py\nimport app.a\n#- backend/app/a.py", "app | app.a"),
        ("#- pyproject.toml\n[tool.setuptools.packages.find]\nwhere = ['code']\n#- code/p/__init__.py", "p"),
        ("#- __init__.py\nfrom package._a import f\n#- _a.py\ndef f(): ...\n#- b.py", "package | package.f | package.b"),
        ("#- p/__init__.py\n#- p/tests/a.py\n#- p/test_a.py\n#- p/conftest.py\n#- tests/a.py\n#- p/__main__.py", "p"),
        ("#- p/__init__.py\n#- p/test/__init__.py\n#- p/testing.py\n#- p/tools/__init__.py", "p | p.test | p.testing | p.tools"),
        ("#- p/__init__.py\n#- docs/conf.py\n#- examples/a.py\n#- scripts/a.py", "p"),
    ]);
}

#[test]
fn the_import_graph() {
    let api = extract(&fixture::tree(
        "
        #- p/__init__.py
        from . import a
        #- p/a.py
        import os.path
        def f():
            from .sub import b, name
        #- p/sub/__init__.py
        #- p/sub/b.py
        from ..a import f
        #- tests/test_a.py
        import p.a",
    ));
    let edges = api
        .modules
        .iter()
        .map(|m| format!("{} > {} > {}", m.imported_by.join(" "), m.module, m.dependencies.join(" ")));
    assert_eq!(
        edges.collect::<Vec<_>>(),
        [" > p > p.a", "p p.sub.b > p.a > os.path p.sub p.sub.b", "p.a > p.sub > ", "p.a > p.sub.b > p.a"]
    );
}
