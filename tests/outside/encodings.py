#!/usr/bin/python3
"""Compare single instructions with llvm-mc, through ../shared/tools/encodings.

By default on every twelfth instruction of LLVM's assembler tests, on all of those for the
data-centre chips, on a sample of those for RDNA, and on a few random bytes.
"""
import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

SHARED = Path("../shared")


def agrees(paths: list[Path], every: int, *options: str) -> bool:
    lines = [line for path in paths for line in path.read_text(errors="replace").splitlines()
             if line.strip() and not line.lstrip().startswith(("//", ";"))]
    with tempfile.NamedTemporaryFile("w", suffix=".s") as sample:
        sample.write("\n".join(lines[::every]) + "\n")
        sample.flush()
        command = [str(SHARED / "tools/encodings"), sample.name, *options]
        return subprocess.run(command, check=False).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=12, help="1 takes all of them")
    parser.add_argument("--random", default="3000")
    args = parser.parse_args()
    older = agrees(sorted((SHARED / "lit/mc").glob("*.s")), args.every, "--random", args.random)
    newer = agrees([SHARED / "lit/mc-newer/cdna.s"], 1, "--random", args.random,
                   "--mcpu", "gfx908,gfx90a,gfx942,gfx950")
    rdna = agrees(sorted((SHARED / "lit/mc-newer").glob("gfx*.s")), args.every,
                  "--random", args.random, "--need", "0.995", "--mcpu", "gfx1030,gfx1100,gfx1200")
    return 0 if older and newer and rdna else 1


if __name__ == "__main__":
    sys.exit(main())
