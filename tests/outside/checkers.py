#!/usr/bin/python3
"""Compile kernels with clang, check that they are clean, then take out each wait and nop in turn.

On RDNA the invalidations and the work-rounds go too.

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

# Debian's device library predates gfx11.
PRELUDE = """
#define get_local_id(axis) __builtin_amdgcn_workitem_id_x()
#define get_group_id(axis) __builtin_amdgcn_workgroup_id_x()
#define get_global_id(axis) (get_group_id(0) * 128 + get_local_id(0))
#define atomic_inc(p) __scoped_atomic_fetch_add(p, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
#define barrier(space) (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup", space), \\
    __builtin_amdgcn_s_barrier(), __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup", space))
"""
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
            barrier("local");
            value += tile[(i + 64 + step) % 128] * tile[127 - i];
            barrier("local");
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
        ((global uint4 *)out)[i] = (uint4)(as_uint2(quotient), in[i + 2], i);
        out[1024 + i] = __builtin_amdgcn_readlane(i * 3, __builtin_amdgcn_readfirstlane(in[i] % 64));
        out[2048 + i] = in[__builtin_amdgcn_readfirstlane(in[i] % 64) + get_local_id(0)];""",
}
RDNA_KERNELS = {
    **{name: KERNELS[name] for name in ("gather", "exchange", "divide")},
    # These communicate through global memory, and so need their invalidations.
    "neighbours": """
        uint i = get_global_id(0);
        out[i] = in[i];
        barrier("global");
        out[256 + i] = out[i ^ 64];""",
    "handover": """
        uint i = get_local_id(0);
        global uint *flag = out + 1000 + i / 64;
        if (i % 64) return;
        if (get_group_id(0) == 0) {
            out[i] = i;
            __scoped_atomic_store_n(flag, 1, __ATOMIC_RELEASE, __MEMORY_SCOPE_DEVICE);
        } else {
            while (!__scoped_atomic_load_n(flag, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_DEVICE)) {}
            out[256 + i] = out[i];
        }""",
}
GCN = ["-mcpu=gfx600", "-mcpu=gfx803", "-mcpu=gfx900:xnack-"]
RDNA = ["-mcpu=gfx1010:xnack-", "-mcpu=gfx1100 -mwavefrontsize64", "-mcpu=gfx1200"]
# The first pattern that an instruction matches gives the checkers that may notice its loss.
FOUND_BY = {
    "s_nop|s_waitcnt_depctr|s_wait_alu|s_mov_b32 null": {"hazard"},
    "s_waitcnt_vscnt": {"race", "hazard"},
    "s_wait_storecnt |buffer_gl._inv|global_inv": {"race"},
    r"s_waitcnt lgkmcnt\(0\)": {"waitcnt", "hazard"},  # it also ends an erratum of gfx10.1
    "s_wait": {"waitcnt"},
}


def compile_kernel(body: str, chip: str) -> list[str]:
    source = f"{PRELUDE}kernel void k(global uint *out, global const uint *in) {{{body}\n}}"
    return subprocess.run(
        ["clang-22", "-x", "cl", "-cl-std=CL1.2", "-O2", "-S", "--target=amdgcn-amd-amdhsa",
         *chip.split(), "-mcode-object-version=5", "-nogpulib",
         # Its branch brings waits that only the other path needs.
         "-mllvm", "-amdgpu-atomic-optimizer-strategy=None",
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
    executed = set(re.findall(rf"line (\d+) +(?:{'|'.join(FOUND_BY)})", trace.read_text()))
    for line in sorted(executed):
        number = int(line)
        kinds = run(gcnsim, [*lines[:number - 1], "", *lines[number:]], path)
        expected = next(checkers for pattern, checkers in FOUND_BY.items()
                        if re.match(pattern, lines[number - 1].strip()))
        found = bool(kinds) and kinds <= expected
        tally[min(kinds) if found else "missed"] += 1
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
        for chip in GCN + RDNA:
            for name, body in (RDNA_KERNELS if chip in RDNA else KERNELS).items():
                tally += try_removals(args.gcnsim, f"{name}, {chip}", compile_kernel(body, chip),
                                      Path(folder))
    print(f"found {tally['waitcnt']} missing waits, {tally['hazard']} hazards and "
          f"{tally['race']} races; missed {tally['missed']}")
    return int(tally["missed"] > 0 or not all(tally[kind] for kind in ("waitcnt", "hazard", "race")))


if __name__ == "__main__":
    sys.exit(main())
