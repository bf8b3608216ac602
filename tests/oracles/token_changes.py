"""Print, as JSON, seeded single-token changes to the meaning of a package. CPython's own parser finds the tokens.

usage: token_changes.py FOLDER COUNT SEED
"""

from __future__ import annotations

import ast
import json
import random
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

SWAPS = {
    "operator": {"+": "*", "-": "/", "*": "+", "/": "//", "//": "/", "%": "//", "|": "&", "&": "|", "<<": ">>"}
    | {"and": "or", "or": "and", "+=": "-=", "-=": "+=", "|=": "&=", "*=": "/="},
    "comparison": {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "=="}
    | {"is": "is not", "is not": "is", "in": "not in", "not in": "in"},
    "sign": {"+": "-", "-": "+"},
}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Edit(NamedTuple):
    kind: str
    start: int
    end: int
    text: str


class Source:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.lines = [0, *(match.end() for match in re.finditer(b"\n", data))]

    def span(self, node: ast.expr) -> tuple[int, int]:
        assert node.end_lineno is not None and node.end_col_offset is not None
        return self.lines[node.lineno - 1] + node.col_offset, self.lines[node.end_lineno - 1] + node.end_col_offset

    def operator_edits(self, left: ast.expr, right: ast.expr) -> Iterator[Edit]:
        start, end = self.span(left)[1], self.span(right)[0]
        match = re.fullmatch(rb"[\s)]*([^#()\n]+?)[\s(]*", self.data[start:end])
        for kind, swaps in SWAPS.items():
            if match and match[1].decode() in swaps:
                yield Edit(kind, start + match.start(1), start + match.end(1), swaps[match[1].decode()])

    def literal_edits(self, node: ast.Constant, kind: str | None = None) -> Iterator[Edit]:
        value = node.value
        if isinstance(value, bool):
            yield Edit(kind or "boolean", *self.span(node), repr(not value))
        elif isinstance(value, (int, float)):
            yield Edit(kind or "number", *self.span(node), repr(value + 1))
            if value and not kind:
                yield Edit("sign", *self.span(node), f"-{value!r}")
        elif isinstance(value, str):
            yield Edit(kind or "string", *self.span(node), repr(value + "x"))
        elif value is None and kind:
            yield Edit(kind, *self.span(node), "0")

    def edits(self, node: ast.AST, parameters: list[str]) -> Iterator[Edit]:
        if not runs(node):
            return
        if isinstance(node, FUNCTIONS):
            parameters = [parameter.arg for parameter in node.args.args]
        if isinstance(node, ast.arguments):
            for default in [*node.defaults, *node.kw_defaults]:
                if isinstance(default, ast.Constant):
                    yield from self.literal_edits(default, "default")
            return
        if isinstance(node, ast.Constant):
            yield from self.literal_edits(node)
        elif isinstance(node, ast.BinOp):
            yield from self.operator_edits(node.left, node.right)
        elif isinstance(node, ast.AugAssign):
            yield from self.operator_edits(node.target, node.value)
        elif isinstance(node, ast.BoolOp):
            yield from self.operator_edits(*node.values[:2])
        elif isinstance(node, ast.Compare):
            yield from self.operator_edits(node.left, node.comparators[0])
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, (ast.Not, ast.USub)):
            start, is_not = self.span(node)[0], isinstance(node.op, ast.Not)
            if is_not or self.data[start + 1 : start + 2] != b"0":
                yield Edit("not" if is_not else "sign", start, start + (4 if is_not else 1), "")
        elif isinstance(node, (ast.If, ast.While, ast.IfExp)) and isinstance(node.test, (ast.Name, ast.Attribute)):
            start = self.span(node.test)[0]
            yield Edit("not", start, start, "not ")
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in parameters:
            for other in [name for name in parameters if name != node.id][-1:]:
                yield Edit("name", *self.span(node), other)
        for field, value in ast.iter_fields(node):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and field not in ("annotation", "returns"):
                    yield from self.edits(child, parameters)


def runs(node: ast.AST) -> bool:
    """False for docstrings and code for type checkers, and for f-strings, whose positions vary by version."""
    if isinstance(node, ast.Expr):
        return not isinstance(node.value, ast.Constant)
    if isinstance(node, ast.If):
        return "TYPE_CHECKING" not in ast.unparse(node.test)
    if isinstance(node, FUNCTIONS):
        return not any(ast.unparse(decorator).endswith("overload") for decorator in node.decorator_list)
    return not isinstance(node, ast.JoinedStr)


def main(folder: Path, count: int, seed: int) -> None:
    by_kind: dict[str, list[tuple[Path, Edit]]] = defaultdict(list)
    for path in sorted(folder.rglob("*.py")):
        data = path.read_bytes()
        # Tables of data would crowd out the code.
        if b"def " in data or b"class " in data:
            for edit in Source(data).edits(ast.parse(data), []):
                by_kind[edit.kind].append((path, edit))
    chance = random.Random(seed)
    changes: list[dict[str, object]] = []
    weights = {kind: 1 if kind == "name" else 3 for kind in sorted(by_kind)}
    while len(changes) < count:
        [kind] = chance.choices(list(weights), list(weights.values()))
        pool = by_kind[kind]
        path, edit = pool.pop(chance.randrange(len(pool)))
        if not pool:
            del weights[kind]
        data = path.read_bytes()
        changed = data[: edit.start] + edit.text.encode() + data[edit.end :]
        # A change that does not parse would fail for the wrong reason.
        ast.parse(changed)
        line = data.count(b"\n", 0, edit.start) + 1
        changes.append({"path": path.relative_to(folder).as_posix(), "line": line, **edit._asdict()})
    json.dump(changes, sys.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
