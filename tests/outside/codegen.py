#!/usr/bin/python3
"""Judges llc and our own compiler on a fixed sample of LLVM's code generation tests."""
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

SHARED = Path("../shared")
LARGEST_FILE = 60_000
# Folder, compiler, one file in how many, least share that matches, most that mismatches.
SAMPLES = [
    ("codegen", "own", 6, 0.70, 0),
    ("codegen", "llc-22", 6, 0.70, 0.02),
    ("codegen-typed", "llc-15", 6, 0.60, 0.02),
]


def main() -> int:
    failures = 0
    for folder, compiler, stride, least_matching, most_mismatching in SAMPLES:
        files = [file for file in sorted((SHARED / "lit" / folder).rglob("*.ll"))[::stride]
                 if file.stat().st_size <= LARGEST_FILE]
        rows = json.loads(subprocess.check_output(
            [SHARED / "tools/tally", "--json", "--against", compiler, *files]))
        verdicts = Counter(row["verdict"] for row in rows)
        print(f"{folder} against {compiler}: {dict(verdicts.most_common())}")
        if (verdicts["lost"] or verdicts["match"] < least_matching * len(rows)
                or verdicts["mismatch"] > most_mismatching * len(rows)):
            failures += 1
            for row in rows:
                if row["verdict"] in ("mismatch", "lost"):
                    print(f"  {row['file']} @{row['function']}: {row['reason']}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
