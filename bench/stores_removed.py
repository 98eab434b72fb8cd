#!/usr/bin/python3
"""Take every store and atomic out of llc's output, and check that each match becomes a mismatch.

A shader's results are read from registers, so its first result register is inverted as well. The
exit status is 1 if a function still matches.
"""
import argparse
import json
import shlex
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

EDITS = r"""
/^\s*ds_(read|swizzle|b?permute|nop|gws)/b
s/^\s+(ds_|exp\s|[a-z_]+_(store|atomic)_).*/\ts_nop 0/
s/^\s*; return to shader part epilog/\tv_not_b32 v0, v0\n\ts_not_b32 s0, s0/
"""
# Stands in for a compiler. gcnsim appends `INPUT -o OUTPUT`.
EDIT_OUTPUT = '"$@" || exit; for output; do :; done; sed -E -i "$0" "$output"'


def diff(args: argparse.Namespace, file: Path, against: list[str]) -> Iterator[dict[str, Any]]:
    command = [args.gcnsim, "diff", str(file), "--against", shlex.join(against),
               "--mcpu", args.mcpu, "--json", "--threads", "1"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return map(json.loads, done.stdout.splitlines())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verdicts", type=Path,
                        help="what `gcnsim diff --json` said of the same llc")
    parser.add_argument("--gcnsim", default="build/gcnsim")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--mcpu", default="gfx900")
    args = parser.parse_args()
    matched: dict[str, set[str]] = {}
    for row in map(json.loads, args.verdicts.read_text().splitlines()):
        if row["verdict"] == "match":
            matched.setdefault(row["file"], set()).add(row["function"])
    if not matched:
        parser.error(f"nothing matches in {args.verdicts}")
    counts: Counter[str] = Counter()
    for file, functions in matched.items():
        against = ["sh", "-c", EDIT_OUTPUT, EDITS, *shlex.split(args.llc)]
        rows = {row["function"]: row for row in diff(args, Path(file), against)}
        for function in sorted(functions):
            row = rows[function]
            if row["verdict"] == "mismatch":
                counts[f"mismatch ({row['mismatch']['kind']})"] += 1
            else:
                counts[row["verdict"]] += 1
                print(f"{row['verdict']}: {file} @{function} {row.get('reason', '')}", flush=True)
    for outcome, count in counts.most_common():
        print(f"{outcome:26}{count:6} of {counts.total()}")
    return 1 if counts["match"] else 0


if __name__ == "__main__":
    sys.exit(main())
