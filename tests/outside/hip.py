#!/usr/bin/python3
"""Runs HIP programs under AMD's runtime: the outside cases, and the scenes of hip/scenes.hip."""
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SHARED = Path("../shared")
SOURCE = Path(__file__).parent / "hip/scenes.hip"
SOUND = "registered pitched variables heap printing waits_for_host waits_for_kernel grid_sync"
IN_KERNEL = r"scenes\.hip:\d+:\d+: error: "
# The options of exec, the scenes, the exit status, and what the output must hold.
RUNS = [
    ("", f"{SOUND} largest_grid_sync", 0, r"(?s)(lane \d+\n){384}.*right: largest_grid_sync"),
    ("--check", SOUND, 0, r"right: grid_sync"),
    ("--timing", "grid_sync elapsed", 0, r"took \d{1,2}\.\d us"),
    ("--check", "no_grid_sync", 1, IN_KERNEL + r".* \[race\]"),
    ("--check", "unwritten", 1, IN_KERNEL + r".* never written: offset 0xfc of buffer"),
    ("", "overrun", 3, IN_KERNEL + r".* just past the end of buffer \S+ \(396 bytes"),
    ("", "use_after_free", 3, IN_KERNEL + r".* which has been freed"),
    ("", "host_pointer", 3, IN_KERNEL + r".* is outside every buffer"),
]


def count_failed_runs(program: Path) -> int:
    failures = 0
    for options, scenes, status, shown in RUNS:
        done = subprocess.run(["build/gcnsim", "exec", *options.split(), "--", program,
                               *scenes.split()], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              text=True, timeout=300)
        if done.returncode != status or not re.search(shown, done.stdout):
            print(f"{options} {scenes}: exit {done.returncode}\n{done.stdout[-2000:]}")
            failures += 1
    print(f"scenes: {len(RUNS) - failures} runs passed, {failures} failed", flush=True)
    return failures


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch) / "scenes"
        subprocess.run(["hipcc", "-O2", "-std=c++14", "-gline-tables-only", "--offload-arch=gfx900",
                        SOURCE, "-o", program], check=True)
        failures = count_failed_runs(program)
    cases = subprocess.run([SHARED / "tools/cases", SHARED / "cases/hip"])
    return 1 if failures or cases.returncode else 0


if __name__ == "__main__":
    sys.exit(main())
