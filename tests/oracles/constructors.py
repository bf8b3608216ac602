"""Holds the constructors in a `contract show` report against those that CPython and attrs really generate.

usage: constructors.py FOLDER... < REPORT.json

Imports the report's modules from the folders. Prints the number of classes compared and each disagreement, as JSON.
"""

import dataclasses
import importlib
import inspect
import json
import sys
from collections.abc import Iterator
from operator import attrgetter
from typing import Any


def is_generated(cls: type) -> bool:
    return dataclasses.is_dataclass(cls) or hasattr(cls, "__attrs_attrs__") or hasattr(cls, "_field_defaults")


def describe(name: str, kind: str, default: object) -> str:
    """Only a literal default is compared by value: a factory's is not in the signature."""
    is_literal = default is None or type(default) in (bool, int, float, str)
    return f"{kind} {name}" + ("" if default is inspect.Parameter.empty else f"={default!r}" if is_literal else "=...")


def generated_classes(report: Any) -> Iterator[tuple[Any, type, dict[str, Any]]]:
    for entry in (entry for entry in report["entries"] if entry["kind"] == "class" and not entry["defined_as"]):
        try:
            module = importlib.import_module(entry["module"])
        except ImportError:
            continue  # It needs a package that is not installed.
        cls = attrgetter(entry["symbol"].removeprefix(entry["module"] + "."))(module)
        if is_generated(cls):
            yield entry, cls, vars(module) | dict(vars(cls))


def main() -> None:
    sys.path[:0] = sys.argv[1:]
    sys.dont_write_bytecode = True
    classes, differences = list(generated_classes(json.load(sys.stdin.buffer))), []
    for entry, cls, scope in classes:
        actual = inspect.signature(cls).parameters.values()
        expected = [describe(each.name, each.kind.name.lower(), each.default) for each in actual]
        found = [
            describe(each["name"], each["kind"], eval(each["default"], scope) if each["default"] else inspect._empty)
            for each in entry["parameters"]
        ]
        if expected != found:
            differences.append(f"{entry['symbol']}: expected {expected}, found {found}")
    json.dump({"compared": len(classes), "differences": differences}, sys.stdout, indent=1)


if __name__ == "__main__":
    main()
