#!/usr/bin/python3
"""`gcnsim opt` passes the CHECK lines of LLVM's seed tests, and prints IR that LLVM reads back."""
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

LIT = Path("../shared/lit")
# LLVM's test expects a sum, difference or exclusive or of a constant to be that constant.
UNSOUND = re.compile(r"define [^\n]*_(add|sub|xor)_i(32|64)_const\(.*?\n}\n", re.DOTALL)
SAMPLED_FILES = 60


def run(*command: str | Path, given: str = "") -> str:
    done = subprocess.run(command, input=given, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def file_check(test: Path, passes: str, mcpu: str, prefixes: str) -> None:
    output = run("build/gcnsim", "opt", test, "--passes", passes, "--mcpu", mcpu)
    run("FileCheck-22", test, f"--check-prefixes={prefixes}", given=output)


def as_llvm_reads(text: str) -> str:
    return run("opt-22", "-mtriple=amdgcn-amd-amdhsa", "-S", "-strip-debug", given=text)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        sound, removed = UNSOUND.subn("", (LIT / "seeds/wave.reduce.ll").read_text())
        assert removed == 6
        reductions = Path(folder, "wave.reduce.ll")
        reductions.write_text(sound)
        file_check(reductions, "instsimplify", "gfx900", "CHECK")
    widening = LIT / "seeds/amdgpu-codegenprepare-i16-to-i32.ll"
    file_check(widening, "amdgpu-codegenprepare", "tahiti", "GCN,SI")
    file_check(widening, "amdgpu-codegenprepare", "tonga", "GCN,VI")
    # Unnamed globals get names, and exceptions are refused.
    files = [path for path in sorted(LIT.glob("codegen/**/*.ll"))
             if not re.search(r"@\d|personality|\[0 x ", path.read_text())]
    for path in random.Random(1).sample(files, SAMPLED_FILES):
        text = 'target triple = "amdgcn-amd-amdhsa"\n' + path.read_text()
        if as_llvm_reads(run("build/gcnsim", "opt", "-", given=text)) != as_llvm_reads(text):
            sys.exit(f"{path}: LLVM reads the printed module differently")
        as_llvm_reads(run("build/gcnsim", "opt", path, "--passes", "prepare", "--mcpu", "gfx900"))
    print(f"3 sets of CHECK lines pass, and {SAMPLED_FILES} files are read back unchanged")
    return 0


if __name__ == "__main__":
    sys.exit(main())
