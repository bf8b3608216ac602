"""Runs one command with its output in a file, and prints its exit code, wall time and peak memory as JSON."""

import json
import os
import subprocess
import sys
import time


def main(output: str, command: list[str]) -> None:
    with open(output, "wb") as file:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps({"code": os.waitstatus_to_exitcode(status), "seconds": seconds, "bytes": peak}))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
