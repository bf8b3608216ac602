"""Write small random programs: usage `programs.py COUNT FOLDER`. Nearly all parse, and many do not compile.

They mix what CPython's compiler is strict about: scopes, comprehensions, jumps and patterns.
"""

import random
import re
import sys
from pathlib import Path

# `<kind>` is replaced by a random form of that kind. The first form of each ends the recursion.
FORMS = {
    "name": ["a", "b", "c"],
    "expr": [
        *["<name>"] * 4,
        "(<name> := <expr>)",
        "(await <expr>)",
        "(yield <expr>)",
        "(yield from <expr>)",
        "(lambda: <expr>)",
        "(lambda x=<expr>: <expr>)",
        "f(<expr>, <expr>)",
        "[<expr> <loop>]",
        "(<expr> <loop>)",
        "{<expr>: <expr> <loop>}",
    ],
    "loop": ["for <name> in <expr>", "for <name>, x in y if <expr>", "async for x in <expr>", "<loop> <loop>"],
    "pattern": [
        *["1", "<name>", "_", "x.y", "'s'"],
        "<pattern> | <pattern>",
        "(<pattern>)",
        "(<pattern> as <name>)",
        "[<item>, <item>]",
        "(<item>,)",
        "K(<pattern>, <name>=<pattern>, <name>=1)",
        "{<key>: <pattern>, <key>: <pattern>}",
        "{<key>: <pattern>, **<name>}",
    ],
    "item": ["<pattern>", "<pattern>", "*<name>", "*_"],
    "key": ["0", "-0", "1", "-1", "1.0", "True", "None", "'1'", "b'1'", "x.y", "10", "0x1"],
    "simple": ["<expr>", "x = <expr>", "<name>: int", "pass", "global <name>", "nonlocal <name>"],
    "jump": ["pass", "return", "return 1", "break", "continue"],
}
BLOCKS = [
    ["def f(<name>):"],
    ["def f(x=<expr>):"],
    ["async def f():"],
    ["async def f():"],
    ["class K:"],
    ["for x in y:"],
    ["while x:", "else:"],
    ["async with x:"],
    ["try:", "except* E:"],
    ["try:", "except E:", "finally:"],
]


def filled(text: str, choose: random.Random, depth: int = 3) -> str:
    def form(hole: re.Match[str]) -> str:
        forms = FORMS[hole[1]]
        return filled(choose.choice(forms) if depth > 0 or hole[1] == "name" else forms[0], choose, depth - 1)

    return re.sub(r"<(\w+)>", form, text)


def block(choose: random.Random, depth: int) -> list[str]:
    if depth == 0:
        return [choose.choice(["<simple>", "<simple>", "<jump>"]) for _ in range(choose.choice([1, 1, 2]))]
    *first, last = choose.choice(BLOCKS)
    before = [line for header in first for line in (header, " <jump>")]
    return [*before, last, *(f" {line}" for line in block(choose, depth - 1))]


def program(choose: random.Random) -> str:
    match = ["match x:", " case <pattern>: pass", " case <pattern>: pass"]
    lines = match if choose.random() < 0.3 else block(choose, choose.randrange(4))
    return filled("\n".join(lines), choose) + "\n"


if __name__ == "__main__":
    for seed in range(int(sys.argv[1])):
        Path(sys.argv[2], f"{seed}.py").write_text(program(random.Random(seed)))
