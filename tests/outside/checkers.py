#!/usr/bin/python3
"""Compile kernels with clang, check that they are clean, then take out each wait and nop in turn.

The kernels need every one that they run, so each removal must give a finding of that kind alone.
"""
import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

BITCODE = Path("/usr/lib/x86_64-linux-gnu/amdgcn/bitcode")
LAUNCH = ["--grid", "256", "--group", "128", "--buf", "0=u32:4096", "--buf", "1=u32:4096:random"]
KERNELS = {
    "gather": """
        uint i = get_global_id(0), sum = 0;
        for (uint k = 0; k < in[0] % 2 + 3; k++) sum += in[(in[i + 256 * k] + sum) % 4096] * in[k];
        out[i] = sum;
        out[i + 256] = in[i] + in[i + 300] * in[i + 700];""",
    "exchange": """
        local uint tile[128];
        uint i = get_local_id(0), value = in[get_global_id(0)];
        for (uint step = 1; step < 8; step *= 2) {
            tile[i] = value;
            barrier(CLK_LOCAL_MEM_FENCE);
            value += tile[(i + 64 + step) % 128] * tile[127 - i];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        out[atomic_inc(out + 1000) % 2 + 2 * get_global_id(0)] = value;""",
    "table": """
        uint i = get_global_id(0), table[100];
        for (uint k = 0; k < 100; k++) table[k] = in[i + k];
        table[in[i] % 100] = i;
        out[i] = table[in[i + 1] % 100] + table[7];""",
    "divide": """
        uint i = get_global_id(0);
        double quotient = (double)in[i] / (in[i + 1] | 1);
        vstore4((uint4)(as_uint2(quotient), in[i + 2], i), i, out);
        out[1024 + i] = __builtin_amdgcn_readlane(i * 3, __builtin_amdgcn_readfirstlane(in[i] % 64));
        out[2048 + i] = in[__builtin_amdgcn_readfirstlane(in[i] % 64) + get_local_id(0)];""",
}
FOUND_BY = {"s_waitcnt": "waitcnt", "s_nop": "hazard"}


def compile_kernel(body: str, mcpu: str) -> list[str]:
    source = f"kernel void k(global uint *out, global const uint *in) {{{body}\n}}"
    return subprocess.run(
        ["clang-22", "-x", "cl", "-cl-std=CL1.2", "-O2", "-S", "--target=amdgcn-amd-amdhsa",
         f"-mcpu={mcpu}", "-mcode-object-version=5", f"--rocm-device-lib-path={BITCODE}",
         "-o", "-", "-"], input=source, text=True, check=True, capture_output=True
    ).stdout.splitlines()


def run(gcnsim: str, lines: list[str], path: Path, *options: str) -> set[str]:
    """Returns the kinds of finding."""
    path.write_text("\n".join(lines) + "\n")
    done = subprocess.run([gcnsim, "run", str(path), "--kernel", "k", *LAUNCH, "--check", "--json",
                           *options], capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(f"exit {done.returncode}: {done.stdout}{done.stderr}")
    return {finding["kind"] for finding in json.loads(done.stdout)["findings"]}


def try_removals(gcnsim: str, name: str, lines: list[str], folder: Path) -> Counter[str]:
    path, trace = folder / "k.s", folder / "trace"
    if kinds := run(gcnsim, lines, path, f"--trace={trace}"):
        sys.exit(f"{name}: false alarm: {kinds}")
    tally: Counter[str] = Counter()
    executed = set(re.findall(r"line (\d+) +(s_waitcnt|s_nop)", trace.read_text()))
    for line, mnemonic in sorted(executed):
        number = int(line)
        kinds = run(gcnsim, [*lines[:number - 1], "", *lines[number:]], path)
        found = kinds == {FOUND_BY[mnemonic]}
        tally[mnemonic if found else "missed"] += 1
        if not found:
            print(f"{name}, without line {number}, gave {kinds or 'nothing'}:",
                  *lines[number - 4:number + 3], sep="\n")
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gcnsim", default="build/gcnsim")
    args = parser.parse_args()
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for mcpu in ("gfx600", "gfx803", "gfx900:xnack-"):
            for name, body in KERNELS.items():
                tally += try_removals(args.gcnsim, f"{name} on {mcpu}", compile_kernel(body, mcpu),
                                      Path(folder))
    print(f"found {tally['s_waitcnt']} missing waits and {tally['s_nop']} missing nops; "
          f"missed {tally['missed']}")
    return int(tally["missed"] > 0 or not all(tally[mnemonic] for mnemonic in FOUND_BY))


if __name__ == "__main__":
    sys.exit(main())
