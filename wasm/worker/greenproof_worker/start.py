"""Points Python at the scratch copy, and starts pytest."""

from __future__ import annotations

import importlib.util
import json
import os
import shlex
import sys
from typing import Any

from .coverage import is_standard
from .process import Journal
from .protocol import Channel, Setup
from .server import Server


def main() -> None:
    """A second process, for one job, gets that job's file as its argument."""
    folder = sys.path.pop(0)
    setup: Setup = read_json(os.path.join(folder, "setup.json"))
    job = read_json(sys.argv[1]) if sys.argv[1:] else None
    journal = Journal(folder)
    channel = Channel(os.dup(0), os.dup(1))
    journal.take_standard_streams()
    prefer_the_copy(setup)
    server = Server(setup, journal, channel, job)
    try:
        # pytest empties that folder before its first use in a process. Otherwise each mutant would leave one.
        arguments = [f"--basetemp={os.path.join(folder, 'tmp')}", *pytest_arguments(setup["command"])]
        sys.argv = ["pytest", *arguments]
        if job:
            server.begin(job)
        if not importlib.util.find_spec("pytest"):
            raise ValueError(f"{sys.executable} has no pytest. Install it, or name another interpreter with --python")
    except ValueError as error:
        server.refuse(str(error))

    import pytest

    from .plugin import Plugin

    server.watch_imports()
    server.ended(int(pytest.main(arguments, plugins=[Plugin(server)])))


def read_json(path: str) -> Any:
    with open(path, encoding="utf-8") as file:
        return json.load(file)


def pytest_arguments(command: str) -> list[str]:
    words = shlex.split(command)
    if words[1:2] == ["-m"]:
        words = words[2:]
    if not words or os.path.basename(words[0]) not in ("pytest", "py.test"):
        advice = "pytest also runs unittest's tests, and --python chooses the interpreter"
        raise ValueError(f"--test-command must start with `pytest` or `python -m pytest`; {advice}")
    return words[1:]


def prefer_the_copy(setup: Setup) -> None:
    """Puts the copy ahead of an installed one, editable or not, here and in the processes that tests start."""
    first = [os.getcwd()]
    for root, name in sorted({(target["root"], target["module"].split(".")[0]) for target in setup["targets"]}):
        installed = name.isidentifier() and name not in sys.modules and importlib.util.find_spec(name)
        if installed and not is_standard(installed.origin or ""):
            first.append(os.path.abspath(root))
    sys.path[:0] = first
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [*first[1:], os.environ.get("PYTHONPATH")]))
    # A package that is not installed at all can then be imported too.
    sys.path += sorted({os.path.abspath(target["root"]) for target in setup["targets"]} - set(sys.path))
