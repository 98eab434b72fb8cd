#!/usr/bin/python3
"""The functions of docs/llvm-bugs.md are wrong under llc 22, and right under our compiler."""
import json
import re
import subprocess
import sys
from pathlib import Path

EXAMPLES = [("llvm_bugs.ll", "gfx900", "llc-22"), ("llvm_bugs_gfx6.ll", "gfx600", "llc-22"),
            ("llvm_bugs_gisel.ll", "gfx900", "llc-22 -global-isel")]


def verdicts(own: bool) -> dict[str, str]:
    lines = [line for file, mcpu, llc in EXAMPLES for line in subprocess.run(
        ["build/gcnsim", "diff", f"docs/examples/{file}", "--against", "own" if own else llc,
         "--mcpu", mcpu, "--json"], capture_output=True, text=True, check=False).stdout.splitlines()]
    return {row["function"]: row["verdict"] for row in map(json.loads, lines)}


def main() -> int:
    listed = re.findall(r"(?m)^\| `(\w+)` \|", Path("docs/llvm-bugs.md").read_text())
    found = {"llc-22": verdicts(own=False), "own": verdicts(own=True)}
    faults = [f"{name} against {against}: {found[against].get(name)}, not {wanted}"
              for name in listed for against, wanted in (("llc-22", "mismatch"), ("own", "match"))
              if found[against].get(name) != wanted]
    print("\n".join([*faults, f"{len(listed)} faults listed, {len(faults)} wrong verdicts"]))
    return 1 if faults or not listed else 0


if __name__ == "__main__":
    sys.exit(main())
