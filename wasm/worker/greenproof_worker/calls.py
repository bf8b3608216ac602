"""How one call ended, and what it did on the way. Only the names of types are kept, never a value."""

from __future__ import annotations

import collections.abc
from opcode import opname
from types import CodeType, FrameType, TracebackType
from typing import Any, Callable

GENERATOR, COROUTINE, ASYNC_GENERATOR = 0x20, 0x80, 0x200
RAISING = {"RAISE_VARARGS", "RERAISE", "END_FINALLY", "END_ASYNC_FOR", "CLEANUP_THROW"}
ABSTRACT = [getattr(collections.abc, name) for name in collections.abc.__all__ if name != "ByteString"]
# Each mock has a class of its own.
MAX_REMEMBERED_TYPES = 4096

_lineages: dict[int, tuple[type, str]] = {}


class Call:
    """The trace function of one frame. `count` takes a fact, such as `returns bool int object`."""

    def __init__(self, count: Callable[[str], None], is_product: Callable[[str], bool]) -> None:
        self._count = count
        self._is_product = is_product
        self._effects: set[str] = set()
        # By instruction: the exceptions seen since the frame last started to run.
        self._seen: dict[int, str] = {}
        count("calls")

    def effect(self, kind: str) -> None:
        if kind not in self._effects:
            self._effects.add(kind)
            self._count(f"effects {kind}")

    def __call__(self, frame: FrameType, event: str, arg: Any) -> Any:
        if event == "exception":
            self._on_exception(frame, arg[0], arg[2])
        elif event == "return":
            self._on_exit(frame, arg)
            self._seen = {}
        return self

    def _on_exception(self, frame: FrameType, kind: type, traceback: TracebackType | None) -> None:
        flags = frame.f_code.co_flags
        # A loop or an `await` that ends is shown as an exception too.
        if issubclass(kind, (StopIteration, StopAsyncIteration)) and (traceback is None or flags & COROUTINE):
            return
        is_thrown_in = flags & (GENERATOR | ASYNC_GENERATOR) and instruction(frame) in ("YIELD_VALUE", "RESUME")
        self._seen[frame.f_lasti] = "" if is_thrown_in else self._describe(frame.f_code, kind, traceback)

    def _on_exit(self, frame: FrameType, value: object) -> None:
        """A frame also exits to yield, and for an exception it gives the same None as a `return` may."""
        flags, last = frame.f_code.co_flags, instruction(frame)
        if last in ("RETURN_VALUE", "RETURN_CONST"):
            if not flags & (GENERATOR | ASYNC_GENERATOR):
                self._count(f"returns {lineage(type(value))}")
            return
        can_pause = flags & (GENERATOR | COROUTINE | ASYNC_GENERATOR)
        if can_pause and (value is not None or not (frame.f_lasti in self._seen or last in RAISING)):
            return
        candidates = {self._seen[frame.f_lasti]} if frame.f_lasti in self._seen else set(self._seen.values())
        if len(candidates) == 1:
            self._raised(candidates.pop())
        elif frame.f_back and not flags & (GENERATOR | ASYNC_GENERATOR):
            self._ask(frame.f_back, frame.f_code)

    def _ask(self, caller: FrameType, code: CodeType) -> None:
        """Of several exceptions, one was raised again. Only the caller is told which."""
        earlier = caller.f_trace

        def once(frame: FrameType, event: str, arg: Any) -> Any:
            frame.f_trace = earlier
            inner = arg[2].tb_next if event == "exception" and arg[2] else None
            if inner and inner.tb_frame.f_code is code:
                self._raised(self._describe(code, arg[0], inner))
            return earlier(frame, event, arg) if earlier else None

        caller.f_trace = once

    def _raised(self, fact: str) -> None:
        if fact:
            self._count(fact)

    def _describe(self, code: CodeType, kind: type, traceback: TracebackType | None) -> str:
        """Exits and cancellations are no part of a contract."""
        if not issubclass(kind, Exception) or traceback is None:
            return ""
        while traceback.tb_next:
            traceback = traceback.tb_next
        source = traceback.tb_frame.f_code
        if opname[source.co_code[traceback.tb_lasti]] in RAISING:
            origin = "own" if source is code else "passed"
        else:
            origin = "slip" if self._is_product(source.co_filename) else "passed"
        return f"raises {origin} {lineage(kind)}"


def instruction(frame: FrameType) -> str:
    return opname[frame.f_code.co_code[frame.f_lasti]]


def lineage(kind: type) -> str:
    """The names of a class and of all that it counts as. `*` marks a mock or a proxy, which may count as anything."""
    if id(kind) not in _lineages:
        if len(_lineages) >= MAX_REMEMBERED_TYPES:
            _lineages.clear()
        names = [base.__name__.replace(" ", "") for base in kind.__mro__]
        try:
            names += [abstract.__name__ for abstract in ABSTRACT if issubclass(kind, abstract)]
        except Exception:
            names.append("*")
        if any("__class__" in vars(base) for base in kind.__mro__[:-1]):
            names.append("*")
        _lineages[id(kind)] = kind, " ".join(names)
    return _lineages[id(kind)][1]
