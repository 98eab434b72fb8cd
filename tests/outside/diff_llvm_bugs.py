#!/usr/bin/python3
"""The examples of LLVM's faults are wrong under llc 22, and right under our compiler."""
import json
import re
import subprocess
import sys
from pathlib import Path

EXAMPLES = [("llvm_bugs.ll", "gfx900", "llc-22"), ("llvm_bugs_gfx6.ll", "gfx600", "llc-22"),
            ("llvm_bugs_gfx950.ll", "gfx950", "llc-22"),
            ("llvm_bugs_gfx1100.ll", "gfx1100", "llc-22"), ("llvm_crashes.ll", "gfx700", "llc-22"),
            ("llvm_bugs_gfx1200.ll", "gfx1200", "llc-22"),
            ("llvm_bugs_gisel.ll", "gfx900", "llc-22 -global-isel")]


def verdicts(file: Path, mcpu: str, against: str) -> dict[str, str]:
    lines = subprocess.run(["build/gcnsim", "diff", file, "--against", against, "--mcpu", mcpu,
                            "--json"], capture_output=True, text=True, check=False).stdout
    return {row["function"]: row["verdict"] for row in map(json.loads, lines.splitlines())}


def examples_in(file: Path) -> list[str]:
    """A function that another calls is only part of that example."""
    text = file.read_text()
    called = re.findall(r"\bcall [^@]*@(\w+)\(", text)
    return [name for name in re.findall(r"(?m)^define [^@]*@(\w+)", text) if name not in called]


def main() -> int:
    count, faults = 0, []
    for file_name, mcpu, llc in EXAMPLES:
        file = Path("docs/examples", file_name)
        names = examples_in(file)
        count += len(names)
        failure = "error" if "crashes" in file_name else "mismatch"
        for against, wanted in ((llc, failure), ("own", "match")):
            found = verdicts(file, mcpu, against)
            faults += [f"{name} against {against}: {found.get(name)}, not {wanted}"
                       for name in names if found.get(name) != wanted]
    print("\n".join([*faults, f"{count} examples, {len(faults)} wrong verdicts"]))
    return 1 if faults or not count else 0


if __name__ == "__main__":
    sys.exit(main())
