#!/usr/bin/python3
"""Commands take OpenCL C, HIP and bitcode, and call the functions in them."""
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CL, HIP = "functions.cl --kernel", "functions.hip --kernel"

# A command, its exit status, and a pattern that its output must match.
CASES = [
    (f"run {CL} halve --arg x=4000000000 --mcpu gfx700", 0, "returned 2000000000"),
    (f"interp {CL} negate --arg v=1,-2,3", 0, "returned {-1, 2, -3}"),
    (f"run {CL} is_on --arg s=1 --arg inverted=false,true", 0, r"\[0..1\] 1, 0"),
    (f"run {CL} rotate_shorts --arg s=1,2,-3 --mcpu gfx1200", 0, "{a = 2, b = -3, c = 1}"),
    (f"run {CL} count_up --arg by=2 --arg n=1,2.5,3,4,5 --check", 0,
     "{head.tag = 1, head.weight = 2.5, tail = 3, 8, count = 7}"),
    (f"run {CL} fill --arg first=3 --check", 0, "{values = 3, 4, .* 22, last = -1}"),
    (f"interp {CL} ends --arg l=1,{'0,' * 18}2,-1 --arg by=5", 0, "returned 14"),
    (f"run {CL} largest --buf x=f32:2:1,2 --buf scratch=i32:1:7 --buf steps=i32:1", 0,
     r"\(x \+ 4\)\nsteps: .*\n  \[0\] 7"),
    (f"run {CL} divide --arg a=7 --arg b=2 --buf remainder=i32:1 --mcpu gfx600", 0, "returned 3"),
    (f"run {CL} count --arg by=3 -O0", 0, r"calls: 1 element .*\n  \[0\] 3"),
    (f"run {HIP} twice", 2, r"choose one: math::twice\(int\), math::twice\(double\)"),
    (f"run {HIP} cross --arg a=1,0,0 --arg b=0,1,0", 0, "returned {0, 0, 1}"),
    (f"run {HIP} peek --arg c=5", 0, "returned 5"),
    (f"run {HIP} weigh --arg x=4 --variable weights=f32:2:1,3", 0, "returned .*0.75"),
    (f"run {HIP} last --arg 'span=&d,3' --buf d=f32:3:iota", 0, "returned 2\ncopy: "),
    (f"run {HIP} 'sum<2>' --arg 'in=&d,5' --buf d=f32:5:iota --arg bias=0.5 --lanes 1 "
     "--expect out=f32:1:6.5", 0, "match: out"),
    ("as functions.hip -o f.o && gcnsim run f.o --kernel 'twice(double)' "
     "--arg x=1.25 --returns f64", 0, "returned 2.5"),
    ("run -I 'a b' -D N=3 --lanes 1 -- -k.cl", 0, r"\[0\] 10"),
    ("run ./-k.cl -I 'a b'", 2, "-k.cl:2:40: error: use of undeclared identifier 'N'"),
    ("run functions.cl --clang no-such-clang", 2, "install the package clang-22"),
    ("run saxpy.bc --lanes 1 --buf x=f32:1:3 --arg a=2 -v", 0, r"(?s)llvm-dis.*\[0\] 6"),
    ("diff saxpy.bc --against saxpy.bc --trials 4", 0, "1 match"),
    (f"diff {CL} heavier --trials 4", 0, "1 match"),
]


def prepare(folder: Path) -> None:
    shutil.copytree("tests/outside/source", folder, dirs_exist_ok=True)
    (folder / "a b").mkdir()
    (folder / "a b/seven.h").write_text("#define SEVEN 7\n")
    (folder / "-k.cl").write_bytes(b"\xef\xbb\xbf#include <seven.h>\r\n"
                                   b"kernel void k(global int *p) { *p = 0 +N + SEVEN; }\r\n")
    subprocess.run(["llvm-as-22", "docs/examples/saxpy.ll", "-o", folder / "saxpy.bc"], check=True)


def main() -> int:
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        prepare(Path(folder))
        environment = os.environ | {"PATH": f"{Path('build').resolve()}:{os.environ['PATH']}",
                                    "XDG_CACHE_HOME": folder}
        for command, status, pattern in CASES:
            done = subprocess.run(f"gcnsim {command}", shell=True, cwd=folder, env=environment,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
            if done.returncode != status or not re.search(pattern, done.stdout):
                print(f"gcnsim {command}\nexit {done.returncode}; no {pattern}:\n{done.stdout}")
                failures += 1
    print(f"{len(CASES) - failures} of {len(CASES)} commands on source code do as they should")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
