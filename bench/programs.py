#!/usr/bin/python3
"""Time a whole OpenCL program under `gcnsim exec` and on PoCL, with its start and its launches.

Needs clang-22, rocm-device-libs, ocl-icd-opencl-dev and pocl-opencl-icd; and hipcc for --hip.
"""
import argparse
import math
import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCES = ROOT / "bench/programs"
POCL = ["env", "OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd"]


@dataclass
class Run:
    cpu: float  # of all its processes
    wall: float
    printed: float


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: list[str], cache: Path, repeats: int) -> Run:
    runs = []
    for _ in range(repeats):
        cpu, wall = children_cpu(), time.perf_counter()
        printed = subprocess.check_output(command, env=os.environ | {"XDG_CACHE_HOME": str(cache)})
        runs.append(Run(children_cpu() - cpu, time.perf_counter() - wall, float(printed)))
    return Run(min(r.cpu for r in runs), min(r.wall for r in runs), min(r.printed for r in runs))


def show(label: str, ours: float, peer: float | None = None) -> None:
    print(f"{label:44}{ours:9.3f}" + (f"{peer:9.3f}{ours / peer:7.2f}" if peer else ""), flush=True)


def compare_opencl(gcnsim: list[str], folder: Path, repeats: int) -> None:
    program = folder / "poisson"
    subprocess.run(["cc", "-O2", SOURCES / "poisson.c", "-lOpenCL", "-o", program], check=True)

    def both(mode: str, count: int) -> list[Run]:
        return [run([*driver, str(program), str(SOURCES / "poisson.cl"), mode], folder, count)
                for driver in (gcnsim, POCL)]

    show("OpenCL: first start, with its build, CPU s", *(r.cpu for r in both("start", 1)))
    show("OpenCL: later starts, CPU s", *(r.cpu for r in both("start", repeats)))
    show("OpenCL: an empty launch, CPU us", *(r.printed for r in both("launches", repeats)))
    ours, peer = both("solve", repeats + 1)  # PoCL compiles each kernel at its first launch
    if not math.isclose(ours.printed, peer.printed, rel_tol=1e-3):
        sys.exit(f"the solutions differ: {ours.printed} and {peer.printed}")
    show("OpenCL: the whole solver, CPU s", ours.cpu, peer.cpu)
    show("OpenCL: the whole solver, s by the clock", ours.wall, peer.wall)


def measure_hip(gcnsim: list[str], folder: Path, repeats: int) -> None:
    program = str(folder / "empty")
    subprocess.run(["hipcc", "-O2", "--offload-arch=gfx900", SOURCES / "empty.hip", "-o", program],
                   check=True)
    show("HIP: start, CPU s", run([*gcnsim, program], folder, repeats).cpu)
    show("HIP: an empty launch, CPU us", run([*gcnsim, program, "many"], folder, repeats).printed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--gcnsim", default=str(ROOT / "build/gcnsim"))
    parser.add_argument("--repeats", type=int, default=3, help="the fastest run counts")
    parser.add_argument("--hip", action="store_true", help="measure a HIP program too")
    args = parser.parse_args()
    gcnsim = [args.gcnsim, "exec", "--"]
    print(f"{'':44}{'gcnsim':>9}{'PoCL':>9}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as folder:
        compare_opencl(gcnsim, Path(folder), args.repeats)
        if args.hip:
            measure_hip(gcnsim, Path(folder), args.repeats)


if __name__ == "__main__":
    main()
