"""Counts what public functions do in this process, and keeps the counts in a file for the core to read."""

from __future__ import annotations

import _thread
import atexit
import json
import os
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from types import FrameType
from typing import Any, Callable, NoReturn

from .calls import Call

SAVE_SECONDS = 1
FILE_EVENTS = """open os.chmod os.chown os.link os.listdir os.mkdir os.remove os.rename os.rmdir os.scandir os.symlink
    os.truncate"""
NETWORK_EVENTS = "socket.bind socket.connect socket.getaddrinfo socket.gethostbyname socket.sendmsg socket.sendto"
PROCESS_EVENTS = "subprocess.Popen os.exec os.fork os.forkpty os.posix_spawn os.spawn os.startfile os.system"
EFFECTS = {
    event: kind
    for kind, events in (("file", FILE_EVENTS), ("network", NETWORK_EVENTS), ("process", PROCESS_EVENTS))
    for event in events.split()
}
# What these do is Python's doing, and not that of the function that needed them.
MACHINERY = (
    "importlib _frozen_importlib _frozen_importlib_external zipimport linecache logging greenproof_worker".split()
)


class Observer:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        with open(os.path.join(folder, "setup.json"), encoding="utf-8") as file:
            setup = json.load(file)
        # For each file of the product, the number of each public function by its `line name`.
        self._files: dict[str, dict[str, int]] = {
            os.path.realpath(os.path.join(setup["root"], path)): functions for path, functions in setup["files"].items()
        }
        self._by_filename: dict[str, dict[str, int] | None] = {}
        self._trace = self._on_call
        self._is_displaced = False

    def start(self) -> None:
        self._begin_process()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._begin_process)
        atexit.register(self._save)
        atexit.register(self._check_tracer)
        # multiprocessing ends its children this way.
        os._exit = partial(self._exit, os._exit)
        threading.settrace(self._trace)
        sys.settrace(self._trace)
        sys.addaudithook(self._on_audit)

    def _begin_process(self) -> None:
        self._counts: dict[str, int] = {}
        self._saved: object = None
        self._counting, self._saving = threading.RLock(), threading.RLock()
        self._path = os.path.join(self._folder, f"{os.getpid()}-{time.time_ns()}.counts")
        self._is_saver_started = False

    def _functions_in(self, filename: str) -> dict[str, int] | None:
        if filename not in self._by_filename:
            self._by_filename[filename] = self._files.get(os.path.realpath(filename))
        return self._by_filename[filename]

    def _is_product(self, filename: str) -> bool:
        return self._functions_in(filename) is not None

    def _on_call(self, frame: FrameType, event: str, arg: object) -> Any:
        code = frame.f_code
        functions = self._functions_in(code.co_filename)
        number = functions.get(f"{code.co_firstlineno} {code.co_name}") if functions else None
        if number is None:
            return None
        frame.f_trace_lines = False
        # A generator or a coroutine that resumes already has one.
        return frame.f_trace or Call(partial(self._count, number), self._is_product)

    def _count(self, number: int, fact: str) -> None:
        key = f"{number} {fact}"
        with self._counting:
            self._counts[key] = self._counts.get(key, 0) + 1
        if not self._is_saver_started:
            self._is_saver_started = True
            # Not a `threading.Thread`, which the program could see and wait for.
            with suppress(RuntimeError):
                _thread.start_new_thread(self._keep_saving, ())

    def _on_audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event not in EFFECTS and event != "os.putenv":
            return
        if threading.get_ident() == threading.main_thread().ident:
            self._check_tracer()
        if event in EFFECTS and not (event == "open" and (isinstance(args[0], int) or args[0] == os.devnull)):
            frame = sys._getframe().f_back
            while frame and str(frame.f_globals.get("__name__")).split(".")[0] not in MACHINERY:
                if isinstance(frame.f_trace, Call):
                    return frame.f_trace.effect(EFFECTS[event])
                frame = frame.f_back

    def _check_tracer(self) -> None:
        """A RecursionError switches tracing off. pytest sets a variable before each test, and so it comes back on."""
        if sys.gettrace() is None:
            sys.settrace(self._trace)
        self._is_displaced |= sys.gettrace() is not self._trace

    def _keep_saving(self, sleep: Callable[[float], None] = time.sleep) -> None:
        while True:
            sleep(SAVE_SECONDS)
            self._save()

    # The defaults are out of reach of tests that mock the file system.
    def _save(self, open: Any = open, replace: Any = os.replace, dumps: Any = json.dumps) -> None:
        with self._saving, suppress(OSError):
            state = {"counts": self._counts.copy(), "displaced": self._is_displaced}
            if state != self._saved and any(state.values()):
                with open(f"{self._path}.partial", "w", encoding="utf-8") as file:
                    file.write(dumps(state))
                replace(f"{self._path}.partial", self._path)
                self._saved = state

    def _exit(self, end: Callable[[int], NoReturn], status: int) -> NoReturn:
        self._save()
        end(status)
