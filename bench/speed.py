#!/usr/bin/python3
"""Time gcnsim beside PoCL, which compiles the same OpenCL kernels for the same cores.

A kernel's file starts with its launch, as gcnsim options in // comments, and its result is its
first argument. Every run is checked against PoCL's result. Needs clang-22, lld-22,
rocm-device-libs, time, pocl-opencl-icd, python3-numpy and python3-pyopencl.
"""
import argparse
import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyopencl as cl

ROOT = Path(__file__).resolve().parents[1]
SCALING_KERNEL = ROOT / "bench/kernels/spin.cl"


@dataclass
class Run:
    seconds: float  # in the kernel
    wall: float
    instructions: int
    peak_bytes: int


def numpy_type(name: str) -> np.dtype:
    return np.dtype(f"{name[0]}{int(name[1:]) // 8}")


class Workload:
    """A kernel compiled for gcnsim, with its inputs and PoCL's result saved in `folder`."""

    def __init__(self, source: Path, folder: Path, gcnsim: str, mcpu: str) -> None:
        self.source, self.name, self.folder = source, source.stem, folder
        words = " ".join(line[2:] for line in source.read_text().splitlines()
                         if line.startswith("// --")).split()
        self.launch = list(zip(words[::2], words[1::2]))
        self.program = folder / f"{self.name}.hsaco"
        self.options: list[str] = []
        subprocess.run([gcnsim, "as", str(source), "--mcpu", mcpu, "-o", str(self.program)],
                       check=True)

    def save(self, role: str, values: np.ndarray) -> str:
        path = self.folder / f"{self.name}.{role}.npy"
        np.save(path, values)
        return f"@{path}"

    def time_pocl(self, repeats: int) -> float:
        """Also sets the options that make gcnsim repeat the launch and check its result."""
        context = cl.Context(cl.get_platforms()[0].get_devices())
        queue = cl.CommandQueue(context)
        program = cl.Program(context, self.source.read_text()).build(cache_dir=False)
        kernel = cl.Kernel(program, self.name)
        random = np.random.default_rng(1)
        buffers: dict[str, tuple[np.ndarray, cl.Buffer]] = {}
        for option, value in self.launch:
            key, _, data = value.partition("=")
            fields = data.split(":")
            if option == "--buf":
                host = np.zeros(int(fields[1]), numpy_type(fields[0]))
                if fields[2:] == ["random"]:
                    host[:] = (random.random(host.size) if host.dtype.kind == "f"
                               else np.frombuffer(random.bytes(host.nbytes), host.dtype))
                    value = f"{key}={self.save(key, host)}"
                buffers[key] = host, cl.Buffer(context, cl.mem_flags.READ_WRITE, host.nbytes)
                kernel.set_arg(int(key), buffers[key][1])
            elif option == "--arg":
                kernel.set_arg(int(key), numpy_type(fields[0]).type(fields[1]))
            elif option == "--lds":
                kernel.set_arg(int(key), cl.LocalMemory(int(data)))
            self.options += [option, value]

        grid, group = ([int(n) for n in dict(self.launch)[option].split(",")]
                       for option in ("--grid", "--group"))
        times = []
        for _ in range(repeats + 1):  # the first run compiles
            for host, device in buffers.values():
                cl.enqueue_copy(queue, device, host)
            start = time.perf_counter()
            cl.enqueue_nd_range_kernel(queue, kernel, grid, group).wait()
            times.append(time.perf_counter() - start)
        cl.enqueue_copy(queue, *buffers["0"])
        self.options += ["--expect", f"0={self.save('expected', buffers['0'][0])}"]
        return min(times)


def run_once(command: list[str]) -> Run:
    # Through GNU time, since a child of this process would start from its peak memory.
    start = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], capture_output=True, text=True)
    wall = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout[:2000]}{done.stderr}")
    report = json.loads(done.stdout)
    return Run(report["seconds"], wall, report["instructions"], int(done.stderr.split()[-1]) * 1024)


def time_gcnsim(args: argparse.Namespace, work: Workload, *options: str) -> Run:
    command = [args.gcnsim, "run", str(work.program), "--kernel", work.name, "--json", *options]
    runs = [run_once(command) for _ in range(args.repeats)]
    best = min(runs, key=lambda run: run.seconds)
    best.wall = min(run.wall for run in runs)
    return best


def describe_host() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    facts = {line.partition(":")[0].strip(): line.partition(":")[2].strip() for line in lines}
    vectors = [name for name in ("avx2", "avx512f") if name in facts.get("flags", "").split()]
    cores = f"{len(os.sched_getaffinity(0))} cores"
    return ", ".join([facts.get("model name", platform.machine()), cores, *vectors[-1:]])


def compare_with_pocl(args: argparse.Namespace, folder: Path) -> float:
    print(f"{args.mcpu} on {describe_host()}")
    print(f"{'kernel':12}{'PoCL ms':>9}{'gcnsim ms':>11}{'ratio':>7}{'M instr/s':>11}"
          f"{'outside ms':>12}")
    ratios = []
    for source in args.sources:
        work = Workload(source, folder, args.gcnsim, args.mcpu)
        native = work.time_pocl(args.repeats)
        run = time_gcnsim(args, work, *work.options, *(["--check"] if args.check else []))
        ratios.append(run.seconds / native)
        print(f"{work.name:12}{native * 1e3:9.1f}{run.seconds * 1e3:11.1f}{ratios[-1]:7.2f}"
              f"{run.instructions / run.seconds / 1e6:11.0f}"
              f"{(run.wall - run.seconds) * 1e3:12.0f}", flush=True)
    mean = statistics.geometric_mean(ratios)
    worst, slowest = max(zip(ratios, args.sources))
    print(f"geometric mean {mean:.2f}, worst {worst:.2f} ({slowest.stem})")
    return mean


def report_scaling(args: argparse.Namespace, folder: Path) -> None:
    work = Workload(SCALING_KERNEL, folder, args.gcnsim, args.mcpu)
    launch = [word for pair in work.launch for word in pair]
    grid = int(dict(work.launch)["--grid"])

    def run(items: int, threads: int) -> Run:
        return time_gcnsim(args, work, *launch, "--grid", str(items), "--threads", str(threads))

    one, small, large = run(10 * grid, 1), run(grid, 2), run(10 * grid, 2)
    print(f"two threads: {one.seconds / large.seconds:.2f} times one")
    print(f"ten times the grid: {large.seconds / small.seconds:.1f} times the time, "
          f"{(large.peak_bytes - small.peak_bytes) // 1024} KiB more memory")
    print(f"one workgroup, from start to exit: {run(256, 2).wall * 1e3:.1f} ms")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", nargs="*", type=Path, help="default: bench/kernels/*.cl",
                        default=sorted(ROOT.glob("bench/kernels/*.cl")))
    parser.add_argument("--gcnsim", default=str(ROOT / "build/gcnsim"))
    parser.add_argument("--mcpu", default="gfx900")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest run counts")
    parser.add_argument("--check", action="store_true", help="run gcnsim with its checkers")
    parser.add_argument("--scaling", action="store_true",
                        help="instead, measure threads, grid size and start-up")
    parser.add_argument("--limit", type=float, help="fail if the mean ratio is above this")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if args.scaling:
            report_scaling(args, Path(folder))
            return 0
        mean = compare_with_pocl(args, Path(folder))
    return int(args.limit is not None and mean > args.limit)


if __name__ == "__main__":
    sys.exit(main())
