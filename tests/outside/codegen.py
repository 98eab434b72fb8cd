#!/usr/bin/python3
"""Judges llc and our own compiler on a fixed sample of LLVM's code generation tests.

Every verdict must be the one in codegen.verdicts. That file counts the matches, and names each
function that does not match. After reading the differences, rewrite it with --update.
"""
import difflib
import json
import subprocess
import sys
from pathlib import Path

SHARED = Path("../shared")
PINNED = Path(__file__).with_suffix(".verdicts")
LARGEST_FILE = 60_000
ONE_FILE_IN = 6
SAMPLES = [("codegen", "own"), ("codegen", "llc-22"), ("codegen-typed", "llc-15")]


def judge(folder: str, compiler: str) -> list[str]:
    root = SHARED / "lit" / folder
    files = [file for file in sorted(root.rglob("*.ll"))[::ONE_FILE_IN]
             if file.stat().st_size <= LARGEST_FILE]
    rows = json.loads(subprocess.check_output(
        [SHARED / "tools/tally", "--json", "--against", compiler, *files]))
    others = [f"{row['verdict']} {Path(row['file']).relative_to(root)} @{row['function']}"
              for row in rows if row["verdict"] != "match"]
    heading = f"# {folder} against {compiler}: {len(rows) - len(others)} of {len(rows)} match"
    print(heading)
    return [heading, *others]


def main() -> int:
    lines = [line for folder, compiler in SAMPLES for line in judge(folder, compiler)]
    if sys.argv[1:] == ["--update"]:
        PINNED.write_text("\n".join(lines) + "\n")
    changes = list(difflib.unified_diff(PINNED.read_text().splitlines(), lines, str(PINNED),
                                        "this run", lineterm="", n=0))
    print("\n".join(changes) or "every verdict is as pinned")
    return 1 if changes else 0


if __name__ == "__main__":
    sys.exit(main())
