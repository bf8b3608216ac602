"""One process for each job: its limits, what it leaves for its parent to read, and its end."""

from __future__ import annotations

import faulthandler
import json
import os
import random
import signal
import subprocess
import sys
import traceback
from contextlib import suppress
from typing import NoReturn

from .protocol import Job, Reply

KEPT_BYTES = 4000
HAS_TIMERS = hasattr(signal, "setitimer")


class Journal:
    """Files, since they outlast a process that is killed."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        flags = os.O_RDWR | os.O_CREAT | os.O_APPEND
        self._events, self._stack, self._output = (
            os.open(os.path.join(folder, name), flags) for name in ("events", "stack", "output")
        )

    def take_standard_streams(self) -> None:
        """A fault in the worker itself still goes to the host."""
        errors = os.fdopen(os.dup(2), "w", buffering=1)
        sys.excepthook = lambda *fault: traceback.print_exception(*fault, file=errors)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(self._output, 1)
        os.dup2(self._output, 2)

    def clear(self) -> None:
        for descriptor in (self._events, self._stack, self._output):
            os.ftruncate(descriptor, 0)

    def watch(self, job: Job) -> None:
        """faulthandler writes the stack from C, so it also works in a loop that never returns to Python."""
        if HAS_TIMERS:
            faulthandler.register(signal.SIGPROF, self._stack, all_threads=False, chain=True)
            signal.setitimer(signal.ITIMER_PROF, job["startup"])
        elif job["wall"]:
            faulthandler.dump_traceback_later(job["wall"], file=self._stack, exit=True)

    def starting(self, test: str, job: Job) -> None:
        os.write(self._events, json.dumps(test).encode() + b"\n")
        if HAS_TIMERS:
            signal.setitimer(signal.ITIMER_PROF, job["cpu"])

    def finish(self, reply: Reply) -> NoReturn:
        with open(self._events, "ab", closefd=False) as events:
            events.write(json.dumps(reply).encode() + b"\n")
        os._exit(0)

    def output(self) -> str:
        return read(self._output)[-KEPT_BYTES:].decode(errors="replace")

    def reply(self, status: int) -> Reply:
        events = [json.loads(line) for line in read(self._events).split(b"\n")[:-1]]
        stack = read(self._stack)[:KEPT_BYTES].decode(errors="replace")
        reply: Reply
        if events and isinstance(events[-1], dict):
            reply = events.pop()
        elif stack:
            copy = os.getcwd().encode("ascii", "backslashreplace").decode()  # As faulthandler spells it.
            reply = {"outcome": "hung", "message": stack.replace(copy + os.sep, "")}
        else:
            ending = f"signal {-status}" if status < 0 else f"exit code {status}"
            reply = {"outcome": "crashed", "message": f"the test process ended with {ending}"}
        reply["ran"] = [event for event in events if isinstance(event, str)]
        return reply


def read(descriptor: int) -> bytes:
    with open(descriptor, "rb", buffering=0, closefd=False) as file:
        file.seek(0)
        return file.read()


def fork_exactly() -> int:
    """`random` reseeds itself in a child, which would undo a seed that the tests set at import."""
    state = random.getstate()
    pid = os.fork()
    random.setstate(state)
    return pid


def fork(journal: Journal, job: Job) -> Reply | None:
    """Returns None in the child, and the child's reply in the parent."""
    journal.clear()
    pid = fork_exactly()
    if pid == 0:
        os.setpgid(0, 0)
        return None
    with suppress(OSError):
        os.setpgid(pid, pid)
    return journal.reply(supervise(pid, job))


def spawn(journal: Journal, job: Job) -> Reply:
    journal.clear()
    path = os.path.join(journal.folder, "job.json")
    with open(path, "w", encoding="utf-8") as file:
        json.dump(job, file)
    command = [sys.executable, journal.folder, path]
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=HAS_TIMERS)
    if HAS_TIMERS:
        child.returncode = supervise(child.pid, job)
    else:
        with suppress(subprocess.TimeoutExpired):
            child.wait(2 * job["wall"] or None)
        child.kill()
    return journal.reply(child.wait())


def supervise(pid: int, job: Job) -> int:
    """Waits for a process that leads a group, and then ends whatever it started."""
    warnings = [signal.SIGPROF]

    def send(number: int) -> None:
        with suppress(OSError):
            os.killpg(pid, number)

    def overdue(*_: object) -> None:
        send(warnings.pop() if warnings else signal.SIGKILL)

    def terminated(*_: object) -> None:
        send(signal.SIGKILL)
        os.waitpid(pid, 0)
        os._exit(1)

    earlier = signal.signal(signal.SIGALRM, overdue), signal.signal(signal.SIGTERM, terminated)
    signal.setitimer(signal.ITIMER_REAL, job["wall"], 2)
    status = os.waitpid(pid, 0)[1]
    signal.setitimer(signal.ITIMER_REAL, 0)
    send(signal.SIGKILL)
    signal.signal(signal.SIGALRM, earlier[0])
    signal.signal(signal.SIGTERM, earlier[1])
    return os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status)
