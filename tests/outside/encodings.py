#!/usr/bin/python3
"""Compare single instructions with llvm-mc, through ../shared/tools/encodings.

By default on every twelfth instruction of LLVM's assembler tests, and on a few random bytes.
"""
import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

SHARED = Path("../shared")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=12, help="1 takes all of them")
    parser.add_argument("--random", default="3000")
    args = parser.parse_args()
    lines = [line for path in sorted((SHARED / "lit/mc").glob("*.s"))
             for line in path.read_text(errors="replace").splitlines()
             if line.strip() and not line.lstrip().startswith(("//", ";"))]
    with tempfile.NamedTemporaryFile("w", suffix=".s") as sample:
        sample.write("\n".join(lines[::args.every]) + "\n")
        sample.flush()
        command = [str(SHARED / "tools/encodings"), sample.name, "--random", args.random]
        return subprocess.run(command, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
