"""Runs each twin of core/tests/hazards, to show that the real one has its fault and the false one does not.

Prints one line for each twin that behaves otherwise, then the number of twins that were run.
"""

from __future__ import annotations

import asyncio
import contextlib
import gc
import importlib
import io
import os
import re
import sqlite3
import sys
import tempfile
import warnings
from collections.abc import Callable, Coroutine, Iterator
from pathlib import Path
from typing import Any

USERS = "CREATE TABLE users AS SELECT 1 AS id, 'kim' AS name"


class Fault(Exception):
    """A fault that raises nothing by itself."""


def database() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:")
    connection.execute(USERS)
    return connection


def orm_session() -> object:
    connection = importlib.import_module("sqlalchemy").create_engine("sqlite://").connect()
    connection.exec_driver_sql(USERS)
    return connection


def inject_sql(find: Callable[[sqlite3.Connection, str], list[object]], text: str = "x' OR '1'='1") -> None:
    """No row has this text, so any result shows that it was read as SQL."""
    if find(database(), text):
        raise Fault


def inject_shell(call: Callable[[str], object], text: str = "x; touch injected") -> None:
    call(text)
    if Path("injected").exists():
        raise Fault


def drive(coroutine: Coroutine[Any, Any, object] | None, start: Callable[[], object] = object) -> None:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        asyncio.run(coroutine) if coroutine else start()
        gc.collect()
    if any("never awaited" in str(warning.message) for warning in caught):
        raise Fault


def leaks(call: Callable[[], object]) -> None:
    connect, connections = sqlite3.connect, []

    def recorded(path: str) -> sqlite3.Connection:
        connections.append(connect(path))
        return connections[-1]

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        vars(sqlite3)["connect"] = recorded
        with contextlib.suppress(Exception):
            call()
        gc.collect()
    if any(warning.category is ResourceWarning for warning in caught):
        raise Fault
    for connection in connections:
        with contextlib.suppress(sqlite3.ProgrammingError):
            connection.execute("SELECT 1")
            raise Fault


def shows_fault(program: str, trial: str, faults: list[str]) -> bool:
    """Runs in a child process, since trials alter modules and the environment."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] != 0
    is_faulty = False
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        os.chdir(folder)
        sys.path.insert(0, folder)
        for file in program.split("#- ")[1:]:
            name, text = file.split("\n", 1)
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        try:
            exec(trial, globals() | vars(importlib.import_module("m")))
        except (NameError, SyntaxError, ImportError) as error:
            print(f"broken trial {trial}: {error!r}", file=sys.__stdout__, flush=True)
        except BaseException as error:
            is_faulty = any(kind.__name__ in faults for kind in type(error).__mro__)
    os._exit(is_faulty)


def field(text: str, name: str) -> list[str]:
    return re.findall(rf"^{name}: (.*)$", text, flags=re.MULTILINE)


def twins(file: Path) -> Iterator[tuple[str, bool, bool]]:
    """Each twin's name, whether it is the real one, and whether a trial showed the fault."""
    header, *cases = file.read_text(encoding="utf-8").split("\n== ")
    faults = " ".join(field(header, "fault")).split()
    for case in cases:
        for is_real in (False, True):
            program = re.sub("«(.*?)→(.*?)»", r"\2" if is_real else r"\1", case)
            shown = any(shows_fault(program, trial, faults) for trial in field(case, "run"))
            yield case.split("\n")[0], is_real, shown


def main() -> None:
    results = [twin for file in sorted(Path(sys.argv[1]).glob("*.txt")) for twin in twins(file)]
    for name, is_real, shown in results:
        if shown != is_real:
            print(f"{name}: the {'real' if is_real else 'false'} twin {'has' if shown else 'lacks'} the fault")
    print(len(results), "twins")


if __name__ == "__main__":
    main()
