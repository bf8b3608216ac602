"""Judges the mutants of a Stryker report the plain way: edit a copy, and run all of pytest in a new process.

Usage: mutants.py PROJECT REPORT [--sample N] [-- PYTEST ARGUMENTS]. Prints the mutants on which the two disagree.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

# pytest's exit codes: passed, failed, and an error in collection or in a conftest.
PLAIN = {0: "Survived", 1: "Killed", 2: "CompileError", 4: "CompileError"}


def mutated(source: str, mutant: dict[str, Any]) -> str:
    lines = source.split("\n")
    start, end = (
        sum(len(line) + 1 for line in lines[: position["line"] - 1]) + position["column"] - 1
        for position in (mutant["location"]["start"], mutant["location"]["end"])
    )
    return source[:start] + str(mutant["replacement"]) + source[end:]


def run(copy: Path, arguments: list[str], seconds: float) -> str:
    env = {**os.environ, "PYTHONPATH": str(copy / "src"), "PYTHONDONTWRITEBYTECODE": "1", "PYTHONHASHSEED": "0"}
    command = [sys.executable, "-m", "pytest", "-xq", "--tb=no", *arguments]
    try:
        done = subprocess.run(command, cwd=copy, env=env, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        return "Timeout"
    # Under -x, an error in collection can also give exit code 1. Its line names a file, and no test.
    if re.search(rb"^ERROR [^:\s]+( - |$)", done.stdout, re.MULTILINE):
        return "CompileError"
    return PLAIN.get(done.returncode, "RuntimeError")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("project", type=Path)
    parser.add_argument("report", type=Path)
    parser.add_argument("arguments", nargs="*")
    parser.add_argument("--sample", type=int)
    parser.add_argument("--seconds", type=float, default=30)
    options = parser.parse_intermixed_args()
    files = json.loads(options.report.read_text(encoding="utf-8"))["files"]
    mutants = [(path, mutant) for path, file in files.items() for mutant in file["mutants"]]
    for path, mutant in mutants:
        compile(mutated(files[path]["source"], mutant), f"{path}, mutant {mutant['id']}", "exec")
    mutants = [(path, mutant) for path, mutant in mutants if mutant["status"] != "Ignored"]
    if options.sample is not None:
        mutants = random.Random(0).sample(mutants, min(options.sample, len(mutants)))
    disagreements = []
    for path, mutant in mutants:
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, "copy")
            shutil.copytree(options.project, copy, ignore=shutil.ignore_patterns(".git", "__pycache__"))
            (copy / path).write_text(mutated(files[path]["source"], mutant), encoding="utf-8")
            plain = run(copy, options.arguments, options.seconds)
        if plain != mutant["status"].replace("NoCoverage", "Survived"):
            disagreements.append({"path": path, "plain": plain, **mutant})
    print(json.dumps({"compared": len(mutants), "disagreements": disagreements}))


if __name__ == "__main__":
    main()
