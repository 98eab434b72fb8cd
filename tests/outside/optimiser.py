#!/usr/bin/python3
"""Judges InstCombine on a fixed sample of its own tests, and then the same with a planted fault.

Every verdict must be the one in optimiser.verdicts, which counts the matches and names each
function that does not match. After reading the differences, rewrite it with --update.
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

TESTS = Path("../shared/lit/instcombine")
PINNED = Path(__file__).with_suffix(".verdicts")
OPT = "opt-22 -passes=instcombine"
# LLVM's known faults, and then one file for each kind of IR that needs care.
SAMPLE = ["fdiv", "fmul-sqrt", "shuffle_select", "store", "freeze-phi", "apint-rem2", "memchr-3",
          "masked_intrinsics-inseltpoison", "canonicalize-gep-mul", "vscale_sext_and_zext",
          "nonnull-select", "sprintf-2"]


def judge(names: list[str], command: str) -> list[dict[str, Any]]:
    done = subprocess.run(["build/gcnsim", "diff", *(TESTS / f"{name}.ll" for name in names),
                           "--against", command, "--trials", "24", "--json"],
                          stdout=subprocess.PIPE, text=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def planted_faults_caught() -> int:
    """With `nsw` on every `sub` that the pass leaves."""
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "careless"
        script.write_text(f'#!/bin/sh\n{OPT} -S "$@" || exit\n'
                          'for last; do :; done\nsed -i "s/= sub i/= sub nsw i/" "$last"\n')
        script.chmod(0o755)
        return sum(row["verdict"] == "mismatch" for row in judge(["add_or_sub"], str(script)))


def main() -> int:
    rows = judge(SAMPLE, OPT)
    lines = [f"{row['verdict']} {Path(row['file']).name} @{row['function']}"
             for row in rows if row["verdict"] != "match"]
    lines += [f"# {len(rows) - len(lines)} of {len(rows)} match",
              f"# {planted_faults_caught()} planted faults are caught"]
    if sys.argv[1:] == ["--update"]:
        PINNED.write_text("\n".join(lines) + "\n")
    pinned = PINNED.read_text().splitlines()
    changes = [f"now {line}" for line in lines if line not in pinned]
    changes += [f"was {line}" for line in pinned if line not in lines]
    print("\n".join(changes or lines[-2:]))
    return 1 if changes else 0


if __name__ == "__main__":
    sys.exit(main())
