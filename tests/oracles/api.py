"""Holds a `contract show` report against CPython's `ast`, in both directions.

usage: api.py FOLDER < REPORT.json

Prints the number of entries compared and each disagreement, as JSON. Only a folder of regular packages is understood.
"""

import ast
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

Entry = dict[str, Any]
Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Import = ast.Import | ast.ImportFrom

CONSTRUCTORS = ("__init__", "__new__", "__post_init__", "__attrs_post_init__")


@dataclass
class Module:
    name: str
    path: str
    text: str
    tree: ast.Module

    @property
    def is_package(self) -> bool:
        return self.path.endswith("__init__.py")

    @property
    def is_public(self) -> bool:
        return all(part.isidentifier() and not part.startswith("_") for part in self.name.split("."))

    def source_of(self, statement: ast.ImportFrom) -> str:
        package = self.name if self.is_package else self.name.rpartition(".")[0]
        return resolve_name("." * statement.level + (statement.module or ""), package)

    @cached_property
    def by_line(self) -> dict[tuple[int, str], ast.AST]:
        """Each definition, assignment and import, by its line and the name that it binds."""
        found: dict[tuple[int, str], ast.AST] = {}
        for node in ast.walk(self.tree):
            if isinstance(node, Definition):
                found[node.lineno, node.name] = node
            elif isinstance(node, ast.alias):
                found[node.lineno, node.asname or node.name] = node
            for target in targets(node):
                found[target.lineno, last_name(target)] = node
        return found


def read_modules(folder: Path) -> dict[str, Module]:
    modules = {}
    for init in folder.glob("*/__init__.py"):
        for file in init.parent.rglob("*.py"):
            path, text = file.relative_to(folder).as_posix(), file.read_text(encoding="utf-8")
            name = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            modules[name] = Module(name, path, text, ast.parse(text))
    return modules


def last_name(node: ast.AST) -> str:
    return str(getattr(node, "id", getattr(node, "attr", "")))


def targets(node: ast.AST) -> Iterator[ast.Name | ast.Attribute]:
    pending = list(node.targets) if isinstance(node, ast.Assign) else []
    if isinstance(node, ast.AnnAssign | ast.AugAssign):
        pending.append(node.target)
    for target in pending:
        if isinstance(target, ast.Tuple | ast.List):
            pending.extend(target.elts)
        elif isinstance(target, ast.Starred):
            pending.append(target.value)
        elif isinstance(target, ast.Name | ast.Attribute):
            yield target


def statements(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Those that can run in the block's own scope when its module is imported."""
    for statement in block:
        yield statement
        if isinstance(statement, ast.If) and never_runs(statement.test):
            yield from statements(statement.orelse)
        elif not isinstance(statement, Definition):
            for part in (statement, *getattr(statement, "handlers", []), *getattr(statement, "cases", [])):
                for field in ("body", "orelse", "finalbody"):
                    yield from statements(getattr(part, field, []))


def never_runs(test: ast.expr) -> bool:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return any(map(never_runs, test.values))
    return last_name(test) == "TYPE_CHECKING" or ast.unparse(test) == "__name__ == '__main__'"


def definitions(block: list[ast.stmt]) -> dict[str, ast.stmt]:
    found: dict[str, ast.stmt] = {}
    for statement in statements(block):
        if isinstance(statement, Definition):
            found[statement.name] = statement
        elif isinstance(statement, ast.Delete):
            found = {name: node for name, node in found.items() if name not in map(last_name, statement.targets)}
        for target in targets(statement):
            if isinstance(target, ast.Name):
                found.setdefault(target.id, statement)
    return found


def public_names(module: Module, modules: dict[str, Module]) -> dict[str, ast.stmt | None]:
    """Each name, with its statement if the module defines it."""
    own = definitions(module.tree.body)
    names: dict[str, ast.stmt | None] = {}
    if "__all__" in own:
        for statement in statements(module.tree.body):
            if isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr) and ast.unparse(statement)[:7] == "__all__":
                for node in ast.walk(statement.value):
                    if isinstance(node, ast.Constant):
                        names[str(node.value)] = own.get(str(node.value))
                    elif isinstance(node, ast.Name) and node.id != "__all__":
                        names |= dict.fromkeys(public_names(modules[all_imported_as(module, node.id)], modules))
        return names
    # An assignment that only stands in for an import, or to a loop's variable, makes nothing public.
    private = {last_name(loop.target) for loop in statements(module.tree.body) if isinstance(loop, ast.For)}
    for statement in statements(module.tree.body):
        for alias in statement.names if isinstance(statement, Import) else []:
            name = alias.asname or alias.name
            source = module.source_of(statement) if isinstance(statement, ast.ImportFrom) else ""
            if name == "*" and source in modules:
                names |= dict.fromkeys(public_names(modules[source], modules))
            elif alias.asname == alias.name or (source in modules and is_reexport(module, statement, source, name)):
                names[name] = None
            else:
                private.add(name.partition(".")[0])
    for name, node in own.items():
        is_declaration = isinstance(node, ast.AnnAssign) and node.value is None
        if isinstance(node, Definition) or (not is_declaration and (name not in private or node in module.tree.body)):
            names[name] = node
    return {name: node for name, node in names.items() if not name.startswith("_") or name == "__version__"}


def all_imported_as(module: Module, name: str) -> str:
    imports = (node for node in module.tree.body if isinstance(node, ast.ImportFrom))
    return next(module.source_of(node) for node in imports if any(alias.asname == name for alias in node.names))


def is_reexport(module: Module, statement: ast.stmt, source: str, name: str) -> bool:
    if module.is_package and f"{source}.".startswith(f"{module.name}."):
        return True
    lines = module.text.splitlines()[statement.lineno - 1 : statement.end_lineno]
    is_marked = any("noqa" in line.lower() or "reportUnusedImport" in line for line in lines)
    return (module.is_package or is_marked) and all(getattr(node, "id", "") != name for node in ast.walk(module.tree))


def member_symbols(symbol: str, node: ast.stmt | None) -> Iterator[str]:
    if not isinstance(node, ast.ClassDef):
        return
    for name, member in definitions(node.body).items():
        if not name.startswith("_") or (name.endswith("__") and isinstance(member, Function)):
            yield f"{symbol}.{name}"
            yield from member_symbols(f"{symbol}.{name}", member)
        if name in CONSTRUCTORS and isinstance(member, Function):
            for target in (target for statement in statements(member.body) for target in targets(statement)):
                if ast.unparse(target) == f"self.{last_name(target)}" and not last_name(target).startswith("_"):
                    yield f"{symbol}.{last_name(target)}"


def canonical(text: str | None) -> str | None:
    return None if text is None else ast.unparse(ast.parse(f"[{text}]")).removeprefix("[").removesuffix("]")


def spelled(node: ast.AST | None) -> str | None:
    return None if node is None else ast.unparse(node)


def parameters(args: ast.arguments) -> list[list[str | None]]:
    positional = [*args.posonlyargs, *args.args]
    defaults = dict(zip(reversed(positional), reversed(args.defaults), strict=False))
    keyword_defaults = dict(zip(args.kwonlyargs, args.kw_defaults, strict=True))
    groups = {
        "positional_only": args.posonlyargs,
        "positional_or_keyword": args.args,
        "var_positional": [args.vararg] if args.vararg else [],
        "keyword_only": args.kwonlyargs,
        "var_keyword": [args.kwarg] if args.kwarg else [],
    }
    return [
        [arg.arg, kind, spelled(arg.annotation), spelled(defaults.get(arg) or keyword_defaults.get(arg))]
        for kind, group in groups.items()
        for arg in group
    ]


def raised(function: Function) -> list[str]:
    raises = (node.exc for node in statements(function.body) if isinstance(node, ast.Raise) and node.exc)
    classes = (node.func if isinstance(node, ast.Call) else node for node in raises)
    return list(dict.fromkeys(ast.unparse(node) for node in classes if last_name(node).lstrip("_")[:1].isupper()))


def docstring(node: Definition | ast.Module) -> str | None:
    text = ast.get_docstring(node)
    return text and text.strip("\n").rstrip()


def expected_fields(node: ast.AST, name: str, is_member: bool) -> Entry:
    if isinstance(node, ast.ClassDef):
        return {
            "kind": "class",
            "bases": [ast.unparse(base) for base in node.bases],
            "decorators": [ast.unparse(decorator) for decorator in node.decorator_list],
            "doc": docstring(node),
        }
    if isinstance(node, Function):
        decorators = [ast.unparse(decorator) for decorator in node.decorator_list]
        is_property = is_member and any(text.endswith(("property", ".setter")) for text in decorators)
        has_receiver = is_member and "staticmethod" not in decorators and bool(node.args.posonlyargs + node.args.args)
        return {
            "kind": "property" if is_property else "method" if is_member else "function",
            "async": isinstance(node, ast.AsyncFunctionDef),
            "parameters": parameters(node.args)[int(has_receiver) :],
            "returns": spelled(node.returns),
            "decorators": [text for text in decorators if not text.endswith(".setter")],
            "doc": docstring(node),
            "raises": raised(node),
            "signature": ast.unparse(node.args),
        }
    if is_member and ast.unparse(getattr(node, "value", None) or node).startswith("property("):
        return {"kind": "property"}
    annotation = {"returns": ast.unparse(node.annotation)} if isinstance(node, ast.AnnAssign) else {}
    return {"kind": "constant" if name.isupper() else "attribute", **annotation}


def reported_fields(entry: Entry) -> Entry:
    declared: Any = ast.parse(f"{entry['signature']}: ...").body[0] if "def " in entry["signature"] else None
    return entry | {
        "parameters": [
            [each["name"], each["kind"], canonical(each["annotation"]), canonical(each["default"])]
            for each in entry["parameters"]
        ],
        "returns": canonical(entry["returns"]),
        "bases": [canonical(base) for base in entry["bases"]],
        "decorators": [canonical(text) for text in entry["decorators"] if not text.endswith((".setter", ".deleter"))],
        "signature": declared and ast.unparse(declared.args),
    }


def dependencies(module: Module, modules: dict[str, Module]) -> set[str]:
    found = set()
    for node in ast.walk(module.tree):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            source = module.source_of(node)
            found |= {inner if (inner := f"{source}.{alias.name}") in modules else source for alias in node.names}
    return found - {module.name}


def compare_modules(report: Entry, modules: dict[str, Module]) -> Iterator[str]:
    imports = {name: dependencies(module, modules) for name, module in modules.items()}
    reported = {summary["module"]: summary for summary in report["modules"]}
    for name in sorted(reported.keys() | {name for name, module in modules.items() if module.is_public}):
        expected = name in modules and {
            "module": name,
            "path": modules[name].path,
            "lines": len(modules[name].text.splitlines()),
            "dependencies": sorted(imports[name]),
            "imported_by": sorted(importer for importer in modules if name in imports[importer]),
        }
        if expected != reported.get(name):
            yield f"{name}: expected {expected}, found {reported.get(name)}"


def compare_symbols(entries: dict[str, Entry], modules: dict[str, Module]) -> Iterator[str]:
    by_path = {module.path: module for module in modules.values()}
    expected = set()
    for module in (module for module in modules.values() if module.is_public):
        expected |= {module.name, *(f"{module.name}.{name}" for name in public_names(module, modules))}
    for symbol in expected & entries.keys():
        entry = entries[symbol]
        expected |= set(member_symbols(symbol, node_of(entry, by_path))) if entry["kind"] == "class" else set()
    for symbol in sorted(expected - entries.keys()):
        # An assignment to `self.name` goes through a base's property, if it has one.
        name = "." + symbol.rpartition(".")[2]
        if not any(other.endswith(name) and entry["kind"] == "property" for other, entry in entries.items()):
            yield f"{symbol} is not listed"
    for symbol in sorted(entries.keys() - expected):
        entry, owner = entries[symbol], entries.get(symbol.rpartition(".")[0], {})
        if owner.get("kind") != "class" or not (is_generated(entry, owner) or is_borrowed(entry, owner, by_path)):
            yield f"{symbol} is not public"


def is_generated(entry: Entry, owner: Entry) -> bool:
    return entry["symbol"].endswith(CONSTRUCTORS) and (entry["path"], entry["line"]) == (owner["path"], owner["line"])


def is_borrowed(entry: Entry, owner: Entry, by_path: dict[str, Module]) -> bool:
    """Whether a member is an alias of a method, or comes from outside its class: from a base that is not listed."""
    node, name = node_of(owner, by_path), entry["symbol"].rpartition(".")[2]
    assert isinstance(node, ast.ClassDef)
    is_inside = entry["path"] == owner["path"] and node.lineno <= entry["line"] <= (node.end_lineno or 0)
    is_alias = name.endswith("__") and name in definitions(node.body)
    return is_alias or (bool(node.bases) and not is_inside and (not name.startswith("_") or name.endswith("__")))


def node_of(entry: Entry, by_path: dict[str, Module]) -> Any:
    name = (entry["defined_as"] or entry["symbol"]).rpartition(".")[2]
    return by_path[entry["path"]].by_line.get((entry["line"], name))


def compare_fields(entries: dict[str, Entry], modules: dict[str, Module]) -> Iterator[str]:
    by_path = {module.path: module for module in modules.values()}
    for symbol, entry in entries.items():
        parent, _, name = symbol.rpartition(".")
        owner, node = entries.get(parent, {}), node_of(entry, by_path)
        is_member = owner.get("kind") == "class"
        if symbol in modules:
            expected = {"kind": "module", "line": 1, "doc": docstring(modules[symbol].tree)}
        elif entry["kind"] == "module":
            expected = {"path": modules[entry["defined_as"]].path}
        elif is_member and is_generated(entry, owner):
            continue
        elif node is not None:
            expected = expected_fields(node, name, is_member)
        else:
            # Only what comes from outside the project has no definition here. It is placed at its import.
            is_foreign = (entry["defined_as"] or symbol).partition(".")[0] not in modules
            if not (is_foreign and (entry["line"], name) in by_path[entry["path"]].by_line):
                yield f"{symbol} is not defined at {entry['path']}:{entry['line']}"
            continue
        found = reported_fields(entry)
        for field in (field for field in expected if expected[field] != found[field]):
            yield f"{symbol}: expected {field} {expected[field]!r}, found {found[field]!r}"


def main() -> None:
    modules, report = read_modules(Path(sys.argv[1])), json.load(sys.stdin.buffer)
    entries = {entry["symbol"]: entry for entry in report["entries"]}
    differences = [
        *compare_modules(report, modules),
        *compare_symbols(entries, modules),
        *compare_fields(entries, modules),
    ]
    json.dump({"compared": len(entries), "differences": differences}, sys.stdout, indent=1)


if __name__ == "__main__":
    main()
