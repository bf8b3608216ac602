"""What the core asks and what the worker answers, each as one line of JSON. See core/src/mutation/run/protocol.rs."""

from __future__ import annotations

import json
import os
from typing import Any, TypedDict


class Target(TypedDict):
    path: str
    module: str
    root: str
    # Added to a line's number, it gives one that is unique across the files.
    offset: int


class Setup(TypedDict):
    command: str
    targets: list[Target]


class Edit(TypedDict):
    path: str
    # In characters, with each line ending as one.
    start: int
    end: int
    text: str
    # The outermost function around the edit, as it then reads: inside its classes, and on its own lines.
    function: str
    lines: tuple[int, int]


class Job(TypedDict):
    edit: Edit | None
    # Import the project anew.
    fresh: bool
    # Record the lines that each test runs, and go on after a failure.
    trace: bool
    tests: list[str]
    # After `tests`, run all the others.
    rest: bool
    # Limits in seconds, where 0 is none: processor time before the first test and for each, and time in all.
    startup: float
    cpu: float
    wall: float


class Reply(TypedDict, total=False):
    # passed, failed, hung, crashed, refused or unpatchable.
    outcome: str
    # The tests that started. After a failure or a hang, the last is the one concerned.
    ran: list[str]
    message: str
    # The rest answer a job with `trace`.
    tests: list[dict[str, Any]]
    at_import: list[int]
    strays: list[tuple[str, str]]
    startup: float
    fixtures: float


class Channel:
    """Two file descriptors, read and written in turn."""

    def __init__(self, incoming: int, outgoing: int) -> None:
        self._incoming = os.fdopen(incoming, "rb")
        self._outgoing = os.fdopen(outgoing, "wb")

    def send(self, message: object) -> None:
        self._outgoing.write(json.dumps(message).encode() + b"\n")
        self._outgoing.flush()

    def receive(self) -> Any:
        """None once the other end has gone."""
        line = self._incoming.readline()
        return json.loads(line) if line else None

    def close(self) -> None:
        self._incoming.close()
        self._outgoing.close()
