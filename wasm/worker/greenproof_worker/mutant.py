"""Puts a mutant in place: in the scratch copy, for whatever imports it later, and in the functions already loaded."""

from __future__ import annotations
import __future__

import gc
import itertools
import os
import tokenize
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import CodeType, FunctionType
from typing import Callable, Iterator

from .coverage import Coverage
from .protocol import Edit

# Bytecode is reused if the size and the second of its source match, so each mutant gets a second of its own.
_seconds = itertools.count(1)


@contextmanager
def on_disk(edit: Edit | None) -> Iterator[Callable[[], object]]:
    """Yields a function that leaves the mutant in place, for a fork to call."""
    with ExitStack() as undo:
        if edit:
            path = Path(edit["path"]).absolute()
            original, status = path.read_bytes(), path.stat()
            with tokenize.open(path) as file:
                text, encoding = file.read(), file.encoding
            undo.callback(os.utime, path, ns=(status.st_atime_ns, status.st_mtime_ns))
            undo.callback(path.write_bytes, original)
            path.write_bytes((text[: edit["start"]] + edit["text"] + text[edit["end"] :]).encode(encoding))
            os.utime(path, (status.st_atime, status.st_mtime + next(_seconds)))
        yield undo.pop_all


class LiveFunctions:
    """Every function object from the files with mutants, wherever it is held."""

    def __init__(self, coverage: Coverage) -> None:
        self._by_path: dict[str, list[FunctionType]] = {}
        for function in gc.get_objects():
            target = type(function) is FunctionType and coverage.target_of(function.__code__.co_filename)
            if target:
                self._by_path.setdefault(target["path"], []).append(function)

    def replace(self, edit: Edit) -> bool:
        """False if only a new import can be trusted to show the mutant."""
        if edit["path"] not in self._by_path:
            return True
        first, last = edit["lines"]
        live = [each for each in self._by_path[edit["path"]] if first <= each.__code__.co_firstlineno <= last]
        if not live:
            return False
        old = live[0].__code__
        try:
            flags = old.co_flags & __future__.annotations.compiler_flag
            compiled = list(nested(compile(edit["function"], old.co_filename, "exec", flags, dont_inherit=True)))
        except (SyntaxError, Warning):
            return False
        for function in live:
            old = function.__code__
            new = [code for code in compiled if code.co_name == old.co_name and code.co_firstlineno >= first]
            if len(new) != 1 or (new[0].co_freevars, new[0].co_flags) != (old.co_freevars, old.co_flags):
                return False
            function.__code__ = new[0]
        return True


def nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested(constant)
