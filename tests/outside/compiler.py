#!/usr/bin/python3
"""Our compiler's output passes the seed tests' CHECK lines, and llvm-mc assembles it."""
import re
import subprocess
import sys
from pathlib import Path

SEEDS = Path("../shared/lit/seeds")
SAMPLE = sorted(Path("../shared/lit/codegen").rglob("*.ll"))[::12]
CHECKS = [("icmp.i16.ll", "tahiti", "GCN,SI"), ("icmp.i16.ll", "tonga", "GCN,VI"),
          ("cast-constant-i64-to-build-vector.ll", "gfx900", "GCN")]
CHIPS = ["gfx600", "gfx701", "gfx803", "gfx900", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950",
         "gfx1010", "gfx1030:64", "gfx1030", "gfx1100", "gfx1150:64", "gfx1200", "gfx1201:64"]


def run(command: list[str], given: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=given, capture_output=True, text=True, check=False)


def compile_file(file: Path, mcpu: str, *options: str) -> subprocess.CompletedProcess[str]:
    return run(["build/gcnsim", "compile", str(file), "--mcpu", mcpu, "--lines", *options])


def check_lines() -> list[str]:
    faults = []
    for name, mcpu, prefixes in CHECKS:
        done = run(["FileCheck-22", f"--check-prefixes={prefixes}", str(SEEDS / name)],
                   compile_file(SEEDS / name, mcpu).stdout)
        faults += [f"{name} on {mcpu}: {done.stderr[:500]}"] if done.returncode else []
    return faults


def check_length() -> list[str]:
    file = SEEDS / "llvm.amdgcn.ubfe.ll"
    ours = len(re.findall(r"(?m)^\t[a-z]", compile_file(file, "tahiti").stdout))
    shown = len(re.findall(r"GFX6-NEXT: +[a-z]", file.read_text()))
    print(f"{file.name}: {ours} instructions, where its CHECK lines show {shown}")
    return [] if 0 < ours <= shown else [f"{file.name} takes too many instructions"]


def check_assembly(files: list[Path]) -> list[str]:
    faults, assembled = [], 0
    for index, file in enumerate(files):
        mcpu, _, lanes = CHIPS[index % len(CHIPS)].partition(":")
        ours = compile_file(file, mcpu, *([f"--wave={lanes}"] if lanes else []))
        if ours.returncode not in (0, 2) or "internal error" in ours.stderr:
            faults.append(f"{file} on {mcpu}: exit {ours.returncode}: {ours.stderr[:300]}")
        if ours.returncode:
            continue
        done = run(["llvm-mc-22", "-triple=amdgcn-amd-amdhsa", f"-mcpu={mcpu}", "-filetype=obj",
                    "-o", "/dev/null", *([f"-mattr=+wavefrontsize{lanes}"] if lanes else [])],
                   ours.stdout)
        faults += [f"{file} on {mcpu}: {done.stderr[:300]}"] if done.returncode or done.stderr else []
        assembled += 1
    print(f"llvm-mc was given {assembled} of {len(files)} files")
    return faults if 2 * assembled > len(files) else [*faults, "too few files compile"]


def main() -> int:
    files = [Path(name) for name in sys.argv[1:]] or [*sorted(SEEDS.glob("*.ll")), *SAMPLE]
    faults = check_lines() + check_length() + check_assembly(files)
    print("\n".join([*faults, f"{len(faults)} faults"]))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
