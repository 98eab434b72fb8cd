#!/usr/bin/python3
"""Measure what --check costs: time against a plain run on one thread, and memory against steps.

Uses the kernels and the packages of speed.py.
"""
import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from speed import ROOT, Workload, time_gcnsim

# Touches the same bytes however many rounds it runs.
ROUNDS_KERNEL = """
kernel void rounds(global uint *data, uint count) {
  local uint tile[256];
  uint i = get_local_id(0);
  global uint *mine = data + get_group_id(0) * 256;
  for (uint round = 0; round < count; round++) {
    tile[i] = mine[i ^ 64] + round;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    mine[i] = tile[255 - i];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}
"""


def compare_times(args: argparse.Namespace, folder: Path) -> float:
    print(f"{'kernel':12}{'plain ms':>10}{'checked ms':>12}{'ratio':>7}{'extra MiB':>11}")
    ratios = []
    for source in args.sources:
        work = Workload(source, folder, args.gcnsim, args.mcpu)
        launch = [word for pair in work.launch for word in pair] + ["--threads", "1"]
        plain = time_gcnsim(args, work, *launch)
        checked = time_gcnsim(args, work, *launch, "--check")
        ratios.append(checked.seconds / plain.seconds)
        print(f"{work.name:12}{plain.seconds * 1e3:10.1f}{checked.seconds * 1e3:12.1f}"
              f"{ratios[-1]:7.1f}{(checked.peak_bytes - plain.peak_bytes) / 2**20:11.1f}", flush=True)
    print(f"geometric mean {statistics.geometric_mean(ratios):.1f}, worst {max(ratios):.1f}")
    return max(ratios)


def compare_memory(args: argparse.Namespace, folder: Path) -> None:
    source = folder / "rounds.cl"
    source.write_text(ROUNDS_KERNEL)
    work = Workload(source, folder, args.gcnsim, args.mcpu)
    for items, rounds in ((16384, 10), (16384, 1000), (4194304, 1)):
        launch = ["--grid", str(items), "--group", "256", "--buf", f"0=u32:{items}:1",
                  "--arg", f"1={rounds}", "--threads", "1", "--dump", f"0={folder}/out.bin"]
        plain, checked = (time_gcnsim(args, work, *launch, *more) for more in ([], ["--check"]))
        print(f"{4 * items // 1024:6} KiB touched, {checked.instructions:8} instructions: "
              f"{max(checked.peak_bytes - plain.peak_bytes, 0) // 1024:6} KiB more memory")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, help="default: bench/kernels/*.cl",
                        default=sorted(ROOT.glob("bench/kernels/*.cl")))
    parser.add_argument("--gcnsim", default=str(ROOT / "build/gcnsim"))
    parser.add_argument("--mcpu", default="gfx900")
    parser.add_argument("--repeats", type=int, default=1, help="the fastest run counts")
    parser.add_argument("--limit", type=float, help="fail if any ratio is above this")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        worst = compare_times(args, Path(folder))
        compare_memory(args, Path(folder))
    return int(args.limit is not None and worst > args.limit)


if __name__ == "__main__":
    sys.exit(main())
