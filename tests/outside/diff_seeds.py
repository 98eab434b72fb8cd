#!/usr/bin/python3
"""LLVM's seed tests: all sound with our frontend, and six wrong wave reductions with llc."""
import json
import re
import subprocess
import sys
from pathlib import Path

SEEDS = Path("../shared/lit/seeds")
FUNCTIONS = 261
WRONGLY_FOLDED = {f"test_constant_fold_wave_reduce_{operation}_{width}_const"
                  for operation in ("add", "sub", "xor") for width in ("i32", "i64")}


def judge(files: list[Path], against: str, mcpu: str) -> list[dict[str, str]]:
    done = subprocess.run(["build/gcnsim", "diff", *map(str, files), "--against", against, "--mcpu",
                           mcpu, "--json"], capture_output=True, text=True, check=False)
    return [json.loads(line) for line in done.stdout.splitlines()]


def is_sound(row: dict[str, str]) -> bool:
    may_be_vacuous = re.search("_(poison|gv)$", row["function"]) is not None
    return row["verdict"] == "match" or (row["verdict"] == "vacuous" and may_be_vacuous)


def main() -> int:
    faults = []
    for mcpu in ("tahiti", "tonga", "gfx900"):
        rows = judge(sorted(SEEDS.glob("*.ll")), "own", mcpu)
        faults += [str(row) for row in rows if not is_sound(row)]
        if len(rows) != FUNCTIONS:
            faults.append(f"{mcpu}: {len(rows)} verdicts for {FUNCTIONS} functions")
    rows = judge([SEEDS / "wave.reduce.ll"], "llc-22", "gfx900")
    mismatches = {row["function"] for row in rows if row["verdict"] == "mismatch"}
    faults += [f"llc-22: wrong verdict on {name}" for name in sorted(mismatches ^ WRONGLY_FOLDED)]
    print("\n".join([*faults, f"{len(faults)} wrong verdicts"]))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
