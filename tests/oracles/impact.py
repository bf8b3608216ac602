"""Runs each row of the tables in core/tests/impact under CPython, and prints those whose verdict is wrong.

Every row must work before its change. After it, it must fail unless it is marked `.`.
"""

import gc
import importlib
import re
import sys
import tempfile
import warnings
from pathlib import Path


def files_of(text: str, is_after: bool) -> dict[str, str]:
    text = re.sub("«(.*?)→(.*?)»", r"\2" if is_after else r"\1", text)
    files: dict[str, str] = {}
    for mark, path, code in re.findall(r"^#([-+x]) (\S+)\n(.*?)(?=^#[-+x] |\Z)", text, re.M | re.S):
        if mark == "-" or (mark == "+" and is_after):
            files[path] = code
        elif mark == "x" and is_after:
            del files[path]
    return files


def works(files: dict[str, str]) -> bool:
    """Whether importing the file `use.py` raises nothing and leaves no coroutine unawaited."""
    with tempfile.TemporaryDirectory() as folder:
        for path, code in files.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_text(code, encoding="utf-8")
        [entry] = [path.removesuffix(".py").replace("/", ".") for path in files if path.endswith("use.py")]
        known = set(sys.modules)
        sys.path.insert(0, folder)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                importlib.import_module(entry)
                has_raised = False
            except Exception:
                has_raised = True
            for name in set(sys.modules) - known:
                if name.split(".")[0] not in sys.stdlib_module_names:
                    del sys.modules[name]
            gc.collect()
        sys.path.remove(folder)
        return not has_raised and not any("never awaited" in str(warning.message) for warning in caught)


rows = 0
for tables in sorted(Path(sys.argv[1]).glob("*.txt")):
    for table in re.split(r"^== .*\n", tables.read_text(encoding="utf-8"), flags=re.M)[1:]:
        fixture, body = table.split("\n-\n")
        for verdict, row in re.findall(r"^([!?.~]) (.*\n(?:  .*\n)*)", body, re.M):
            text = fixture + "\n" + row.replace("\n  ", "\n")
            # A note may be for a failure that a handler hides.
            is_fine = verdict == "." or "hides the failure" in row
            rows += 1
            if not works(files_of(text, False)) or works(files_of(text, True)) != is_fine:
                print(f"{tables.name}: {verdict} {row}")
print(f"{rows} rows")
