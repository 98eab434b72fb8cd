#!/usr/bin/python3
"""Runs the outside workloads in each form and on each generation, against PoCL's results."""
import subprocess
import sys
from pathlib import Path

SHARED = Path("../shared")
ALL = sorted(path.stem for path in (SHARED / "workloads").glob("*.cl"))
# The slower ways of running take only workloads with few instructions.
RUNS = [
    ([], ALL),
    (["--form", "ll", "--mcpu", "gfx803"], ALL),
    (["--mcpu", "gfx600", "--form", "s"], ["histogram", "reduce", "stencil"]),
    (["--mcpu", "gfx700", "--code-object", "4"], ["histogram", "spmv"]),
    (["--mcpu", "gfx906", "--opt", "0"], ["histogram"]),
    (["--mcpu", "gfx1030", "--wave64"], ["histogram"]),
    (["--mcpu", "gfx1200", "--options=--check"], ["histogram"]),
    (["--command", "interp", "--form", "ll"], ["histogram", "saxpy"]),
    (["--options=--check"], ["histogram", "reduce"]),
    (["--options=--timing"], ["histogram", "saxpy"]),
]


def main() -> int:
    failures = 0
    for options, names in RUNS:
        sources = [SHARED / "workloads" / f"{name}.cl" for name in names]
        done = subprocess.run([SHARED / "tools/race", "--repeats", "1", *options, *sources],
                              stdout=subprocess.PIPE, text=True)
        print(" ".join(["race", *options]) + ":", done.stdout.splitlines()[-1].partition(";")[0])
        failures += done.returncode != 0
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
