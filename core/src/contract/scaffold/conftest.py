"""The `provider` fixture, which holds what Python really imports against a contract's declarations."""

from __future__ import annotations

import ast
import functools
import importlib
import inspect
import re
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

DECLARATION = re.compile(r"((?:@\w+ )*)(async def|def|class) ([^(\[]+)(.*)")
PLAIN_TYPES = (bool, int, float, str, bytes, type(None))


@pytest.fixture
def provider() -> type[Provider]:
    return Provider


class Provider:
    def __init__(self, module: str) -> None:
        self.module = imported(module)
        if self.module is None:
            pytest.skip(f"{module} cannot be imported, which its `test_imports` reports")

    @staticmethod
    def load(module: str) -> ModuleType:
        try:
            return importlib.import_module(module)
        except Exception as error:
            cause: BaseException | None = error
            while cause:
                missing = cause.name if isinstance(cause, ModuleNotFoundError) else None
                if missing and missing.split(".")[0] != module.split(".")[0]:
                    pytest.skip(f"{module} needs {missing}, which is not installed")
                cause = cause.__cause__ or cause.__context__
            raise

    def find(self, name: str) -> Any:
        """A member is taken as its class stores it, so that no property runs."""
        first, *members = name.split(".")
        return functools.reduce(member_of, members, getattr(self.module, first))

    def assert_declares(self, declaration: str, *, may_be_wrapped: bool = False) -> None:
        match = DECLARATION.fullmatch(declaration)
        assert match, f"not a declaration: {declaration}"
        marks, keyword, name, rest = match.groups()
        found = self.find(name)
        expected: Any = ast.parse(f"{keyword} _{rest}: ...").body[0]
        if keyword == "class":
            assert inspect.isclass(found), f"{name} is not a class"
            written = definitions(getattr(inspect.getmodule(found), "__file__", None), found.__name__)
            classes = [node for node in written if isinstance(node, ast.ClassDef)]
            assert not classes or spelling(expected) in map(spelling, classes), f"{name} has other bases"
            return
        function = unwrapped(found)
        own_name = name.rpartition(".")[2]
        if may_be_wrapped and not (inspect.isfunction(function) and function.__code__.co_name == own_name):
            return
        if inspect.isroutine(function) and not inspect.isfunction(function) and function.__name__ == own_name:
            return  # A compiled version has taken its place.
        assert inspect.isfunction(function), f"{name} is not a function"
        if not may_be_wrapped:
            assert_same_kind(found, own_name, marks.split())
        assert_same_signature(function, expected)


@functools.lru_cache(maxsize=1024)
def imported(module: str) -> ModuleType | None:
    """An import that fails may be slow, so it is tried once."""
    try:
        return importlib.import_module(module)
    except Exception:
        return None


def member_of(owner: Any, name: str) -> Any:
    try:
        return inspect.getattr_static(owner, name)
    except AttributeError:
        return getattr(owner, name)


def unwrapped(found: Any) -> Any:
    for holder in ("__func__", "fget", "func"):
        if not inspect.isfunction(found) and inspect.getattr_static(found, holder, None) is not None:
            found = getattr(found, holder)
    return inspect.unwrap(found)


def assert_same_kind(found: Any, name: str, marks: list[str]) -> None:
    # Python makes these static or class methods by itself.
    if name not in ("__new__", "__init_subclass__", "__class_getitem__"):
        for kind in (staticmethod, classmethod, property):
            assert isinstance(found, kind) == (f"@{kind.__name__}" in marks), f"{name}: @{kind.__name__} differs"
    assert "@setter" not in marks or found.fset, f"{name} cannot be set"
    assert "@deleter" not in marks or found.fdel, f"{name} cannot be deleted"


def assert_same_signature(function: Any, expected: Any) -> None:
    """Annotations and defaults are compared as they are written, wherever the function has source."""
    code = function.__code__
    for node in definitions(code.co_filename, code.co_name):
        if code.co_firstlineno in (part.lineno for part in [node, *node.decorator_list]):
            assert spelling(node) == spelling(expected), f"see {code.co_filename}:{node.lineno}"
            return
    # A generated constructor has none.
    arguments = expected.args
    positional = [argument.arg for argument in arguments.posonlyargs + arguments.args]
    keywords = [argument.arg for argument in arguments.kwonlyargs]
    padding = [None] * (len(positional) - len(arguments.defaults))
    written = [*padding, *arguments.defaults, *arguments.kw_defaults]
    defaults = {name: written[index] for index, name in enumerate(positional + keywords)}
    actual = list(inspect.signature(function).parameters.values())[1:]
    assert [each.name for each in actual if each.kind < each.VAR_POSITIONAL] == positional[1:]
    assert [each.name for each in actual if each.kind is each.KEYWORD_ONLY] == keywords
    for each in actual:
        default = defaults.get(each.name)
        assert (each.default is each.empty) == (default is None), f"whether {each.name} is required differs"
        if isinstance(default, ast.Constant) and type(each.default) in PLAIN_TYPES:
            assert each.default == default.value, f"the default of {each.name} differs"


@functools.lru_cache(maxsize=64)
def declared_in(file: str) -> list[Any]:
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
    return [node for node in ast.walk(ast.parse(Path(file).read_bytes())) if isinstance(node, kinds)]


def definitions(file: str | None, name: str) -> list[Any]:
    if not (file and file.endswith(".py") and Path(file).is_file()):
        return []
    return [node for node in declared_in(file) if node.name == name]


def spelling(node: Any) -> list[str]:
    """A definition's header, whatever its formatting."""
    if isinstance(node, ast.ClassDef):
        parts = [*node.bases, *node.keywords]
    else:
        parts = [node.args, *filter(None, [node.returns])]
    for inner in (inner for part in parts for inner in ast.walk(part) if isinstance(inner, ast.Constant)):
        inner.kind = None
    return [type(node).__name__, *map(getattr(ast, "unparse", ast.dump), parts)]
