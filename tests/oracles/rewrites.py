"""Print, as JSON, seeded random functions, a careless refactoring of each, and whether CPython can tell them apart.

usage: rewrites.py COUNT SEED
"""

from __future__ import annotations

import ast
import contextlib
import copy
import itertools
import json
import random
import sys
from collections.abc import Iterator
from typing import Any

VARIABLES = ["a", "b", "x", "y"]
chance = random.Random(int(sys.argv[2]))


def expression(depth: int = 0) -> str:
    forms = ["{v}", "{v}", "{n}", "box.n", "box.step({e})", "log({e})", "({e} + {f})", "({e} - {f})", "({e} // {v})"]
    form = chance.choice(forms[: 4 if depth > 1 else None])
    parts = {name: expression(depth + 1) for name in "ef" if "{" + name + "}" in form}
    return form.format(v=chance.choice(VARIABLES), n=chance.randrange(3), **parts)


def condition() -> str:
    form = chance.choice(["{} < {}", "{} >= {}", "{} == {}", "not {}", "{} and {}", "{} or {}", "{}"])
    return form.format(expression(1), expression(1))


def block(depth: int, in_loop: bool) -> list[str]:
    def nested(head: str, loops: bool = in_loop) -> list[str]:
        return [head, *("    " + line for line in block(depth + 1, loops))]

    lines: list[str] = []
    for _ in range(chance.randint(1, 3 if depth < 2 else 2)):
        kind = chance.choice("==0+lliiietwf"[: 6 if depth > 1 else None])
        variable = chance.choice(VARIABLES)
        if kind in "=0+":
            lines.append(f"{variable} {'+=' if kind == '+' else '='} {1 if kind == '0' else expression()}")
        elif kind == "l":
            lines.append(f"log({expression()})")
        elif kind in "ie":
            lines += nested(f"if {condition()}:") + (nested("else:") if kind == "e" else [])
        elif kind == "t":
            lines += nested("try:") + nested("except ArithmeticError:")
            lines += nested(chance.choice(["else:", "finally:"])) if chance.random() < 0.3 else []
        else:
            lines += nested("with suppress():") if kind == "w" else nested(f"for {variable} in (0, 2):", True)
    exits = [f"return {expression()}", "return x", "raise ArithmeticError", *(["continue", "break"] * in_loop)]
    return lines + [chance.choice(exits)] * (chance.random() < 0.35)


def parse(code: str) -> list[ast.stmt]:
    return ast.parse(code).body


def names(nodes: list[Any], context: type) -> list[str]:
    found = (inner for node in nodes for inner in ast.walk(node) if isinstance(inner, ast.Name))
    return sorted({name.id for name in found if isinstance(name.ctx, context)} & {*VARIABLES, "box", "t"})


def replace(root: ast.AST, old: ast.AST, new: ast.expr) -> None:
    class Replacer(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            return new if node is old else self.generic_visit(node)

    Replacer().visit(root)


def rewrite(module: ast.Module) -> None:
    """Applies one refactoring without asking whether it is allowed there. Raises IndexError if it does not fit."""
    function = module.body[-1]
    blocks = [getattr(node, field, []) for node in ast.walk(function) for field in ("body", "orelse", "finalbody")]
    body: list[Any] = chance.choice([body for body in blocks if body])
    at = chance.randrange(len(body))
    stmt, helper = body[at], f"_helper{len(module.body)}"
    values = (ast.BinOp, ast.Call, ast.Compare, ast.BoolOp)
    kind = chance.choice(
        ["invert", "exit", "exit", "swap", "mirror", "name", "value", "block", "block", "sink", "rename"]
    )
    if kind in ("invert", "exit"):
        at, stmt = chance.choice([pair for pair in enumerate(body) if isinstance(pair[1], ast.If)])
        stmt.test = ast.UnaryOp(ast.Not(), stmt.test)
        if kind == "invert":
            stmt.body, stmt.orelse = stmt.orelse or parse("pass"), stmt.body
        else:
            body[at + 1 : at + 1] = stmt.body
            stmt.body, stmt.orelse = stmt.orelse + parse(chance.choice(["return", "return x", "continue"])), []
    elif kind == "swap":
        body[at], body[at + 1] = body[at + 1], stmt
    elif kind == "sink":
        targets = [getattr(body[at + 1], field, []) for field in ("body", "orelse")]
        for target in [target for target in targets if target] or [[][0]]:
            target.insert(0, copy.deepcopy(stmt))
        del body[at]
    elif kind == "mirror":
        compare = chance.choice([node for node in ast.walk(stmt) if isinstance(node, ast.Compare)])
        compare.left, compare.comparators = compare.comparators[0], [compare.left]
        compare.ops = [{ast.Lt: ast.Gt(), ast.GtE: ast.LtE()}.get(type(compare.ops[0]), compare.ops[0])]
    elif kind == "rename":
        old = chance.choice("xy")
        for node in ast.walk(chance.choice([stmt, function])):
            if isinstance(node, ast.Name) and node.id == old:
                node.id = "z"
    elif kind in ("name", "value"):
        value = chance.choice([node for node in ast.walk(stmt) if isinstance(node, values)])
        if kind == "name":
            replace(stmt, value, ast.Name("t", ast.Load()))
            body[at:at] = parse(f"t = {ast.unparse(value)}")
            return
        parts = [node for node in ast.walk(value) if isinstance(node, (ast.BinOp, ast.Call)) and node is not value]
        passed = [ast.unparse(part) for part in chance.sample(parts, min(len(parts), 1))]
        code = ast.unparse(value).replace(passed[0], "p") if passed else ast.unparse(value)
        read = names(parse(code), ast.Load)
        module.body[:0] = parse(f"def {helper}({', '.join(read + ['p'] * len(passed))}): return {code}")
        replace(stmt, value, ast.parse(f"{helper}({', '.join(read + passed)})", mode="eval").body)
    else:
        moved = body[at : at + chance.randint(1, 3)]
        written = names(moved, ast.Store)
        given = ", ".join(sorted({*names(moved, ast.Load), *written[: chance.randrange(3)]}))
        results = ", ".join(written[: chance.choice([1, 4, 4])])
        definition: Any = parse(f"def {helper}({given}): return {results}")[0]
        definition.body[:0] = moved
        module.body.insert(0, definition)
        use = "return " if isinstance(moved[-1], ast.Return) else f"{results} = " * bool(results)
        body[at : at + len(moved)] = parse(f"{use}{helper}({given})")


def outcomes(code: str) -> list[object]:
    """For each input: the calls made, and the result or the exception."""
    trace: list[object] = []

    class Box:
        n = 0

        def step(self, by: int) -> int:
            self.n += by + 1
            return log(self.n)

    def log(value: int) -> int:
        trace.append(value)
        if value == 3:
            raise ArithmeticError
        return value

    @contextlib.contextmanager
    def suppress() -> Iterator[None]:
        with contextlib.suppress(ArithmeticError):
            yield
        trace.append("left")

    scope: dict[str, Any] = {"log": log, "suppress": suppress}
    exec(code, scope)
    for a, b in itertools.product(range(-1, 4), repeat=2):
        box = Box()
        try:
            trace.append(("returned", scope["f"](a, b, box), box.n))
        except Exception as error:
            trace.append(("raised", isinstance(error, ArithmeticError), box.n))
    return trace


def main(count: int) -> None:
    cases: list[dict[str, object]] = []
    while len(cases) < count:
        lines = [f"x = {chance.choice(['0', 'a'])}", f"y = {chance.choice(['2', 'b'])}", *block(0, False)]
        before = "def f(a, b, box):\n" + "".join(f"    {line}\n" for line in lines)
        module = ast.parse(before)
        try:
            for _ in range(chance.choice([1, 1, 2])):
                rewrite(module)
            after = ast.unparse(module) + "\n"
            cases.append({"before": before, "after": after, "same": outcomes(before) == outcomes(after)})
        except (IndexError, SyntaxError):
            continue
    json.dump(cases, sys.stdout)


if __name__ == "__main__":
    main(int(sys.argv[1]))
