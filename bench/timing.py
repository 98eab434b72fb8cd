#!/usr/bin/python3
"""Set the timing model beside published measurements of real boards.

Grids are smaller than the originals', so rates are compared, not times. A row is marked `fitted`
if a parameter of the model was derived from it. Needs clang-22 and lld-22.
"""
import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

HERE = Path(__file__).resolve().parent
GROUP = 256
MEAN_ERROR_ALLOWED = 0.10

# Boards that are not built in, as a user would describe them. Units and clocks are those of the
# clpeak logs; memory rates, and the clocks of the last two, are the product specifications'.
DERIVED = {
    "r9-290x": "base = r9-390\ncompute_units = 44\nclock_mhz = 1040\ndram_gbps = 320",
    "w8100": "base = r9-390\nclock_mhz = 824\nf64_rate = 2\ndram_gbps = 320",
    "r9-380x": "base = r9-nano\ncompute_units = 32\nclock_mhz = 1040\nl2_kib = 512\ndram_gbps = 182",
    "rx570": "base = r9-nano\ncompute_units = 32\nclock_mhz = 1268\ndram_gbps = 224",
    "pro-vii": "base = mi50\nclock_mhz = 1700",
    "s9150": "base = r9-390\ncompute_units = 44\nclock_mhz = 900\nf64_rate = 2\ndram_gbps = 320",
    "fury-x": "base = r9-nano\nclock_mhz = 1050",
}

# clpeak (krrishnarraj/clpeak, results/old): f32 and f64 GFLOPS, int32 GIOPS, and the best GB/s.
CLPEAK = {
    "hd7970": (3817.28, 907.47, 810.54, 247.07),
    "r9-390": (5079.23, 638.55, 1701.12, 335.50),
    "r9-nano": (7590.98, 508.07, 1427.61, 453.39),
    "mi50": (12710.35, 5978.52, 4238.15, 765.79),
    "r9-290x": (5690.91, 723.28, 1918.14, 270.56),
    "w8100": (4149.75, 2080.65, 1389.48, 276.61),
    "r9-380x": (4178.26, 263.50, 842.52, 168.71),
    "rx570": (5133.96, 323.55, 1032.21, 193.05),
    "pro-vii": (12727.97, 6206.76, 4186.51, 783.04),
}

# BabelStream (UoB-HPC/BabelStream, results): doubles, and ms for copy and for triad.
STREAM = {
    "hd7970": (52428800, 3.97, 5.74),
    "r9-nano": (33554432, 1.30, 1.93),
    "r9-290x": (52428800, 3.26, 4.63),
    "s9150": (33554432, 2.07, 3.01),
    "fury-x": (33554432, 1.25, 1.82),
}

# perftest (sebbbi/perftest): ms for loads of 1 to 4 dwords, linear and scattered, on the R9 390X,
# R9 Fury, Vega Frontier Edition and Radeon VII. The clocks are unknown, so only ratios count.
PERFTEST = {
    "r9-390": ((11.546, 44.153), (49.628, 49.651), (44.142, 88.176), (44.212, 49.346)),
    "r9-nano": ((9.100, 35.038), (39.413, 39.411), (35.047, 70.033), (35.072, 39.149)),
    "vega64": ((6.682, 22.153), (21.541, 22.435), (22.019, 43.438), (20.912, 23.508)),
    "mi50": ((5.542, 18.869), (19.266, 19.005), (19.190, 37.705), (19.455, 21.360)),
}

FITTED = {("r9-390", "i32"), ("mi50", "i32"), ("r9-nano", "read"), ("mi50", "read"),
          ("r9-nano", "triad")}


@dataclass
class Row:
    board: str
    what: str
    unit: str
    published: float
    model: float
    fitted: bool

    @property
    def error(self) -> float:
        return self.model / self.published - 1


class Bench:
    def __init__(self, gcnsim: str, folder: Path) -> None:
        self.gcnsim, self.folder = gcnsim, folder
        (folder / "empty.s").write_text("s_endpgm\n")
        for name, text in DERIVED.items():
            (folder / name).write_text(text)

    def run(self, program: Path, device: str, *options: str) -> dict[str, Any]:
        command = [self.gcnsim, "run", str(program), "--json", "--device", device, *options]
        done = subprocess.run(command, cwd=self.folder, stdout=subprocess.PIPE, check=True)
        return json.loads(done.stdout)

    def describe(self, board: str) -> dict[str, Any]:
        return self.run(self.folder / "empty.s", board)["timing"]["device"]

    def seconds(self, board: str, kernel: str, items: int, *options: str) -> float:
        mcpu = self.describe(board)["mcpu"]
        program = self.folder / f"{mcpu}.o"
        if not program.exists():
            subprocess.run(["clang-22", "-O2", "-cl-std=CL1.2", "-cl-mad-enable", "-nogpulib",
                            "-cl-denorms-are-zero", "--target=amdgcn-amd-amdhsa", f"-mcpu={mcpu}",
                            "-c", str(HERE / "timing/kernels.cl"), "-o", str(program)], check=True)
        return self.run(program, board, "--kernel", kernel, "--grid", str(items),
                        "--group", str(GROUP), *options)["gpu_seconds"]

    def arithmetic(self) -> Iterator[Row]:
        for board, figures in CLPEAK.items():
            items = 4 * GROUP * self.describe(board)["compute_units"]
            for kind, published in zip(("f32", "f64", "i32"), figures):
                seconds = self.seconds(board, kind, items, "--buf", f"0={kind}:{items}",
                                       "--arg", f"1={kind}:0")
                yield Row(board, f"{kind} multiply-add", "Gop/s", published,
                          items * 4096 / seconds / 1e9, (board, kind) in FITTED)

    def bandwidth(self) -> Iterator[Row]:
        items = 1 << 19
        for board, figures in CLPEAK.items():
            seconds = self.seconds(board, "read", items, "--buf", f"0=f32:{items}",
                                   "--buf", f"1=f32:{16 * items}")
            yield Row(board, "read", "GB/s", figures[3], 64 * items / seconds / 1e9,
                      (board, "read") in FITTED)
        items = 1 << 21
        for board, (doubles, *times) in STREAM.items():
            for kernel, arrays, ms in zip(("copy", "triad"), (2, 3), times):
                buffers = [word for i in range(arrays) for word in ("--buf", f"{i}=f64:{items}")]
                seconds = self.seconds(board, kernel, items, *buffers)
                yield Row(board, kernel, "GB/s", 8 * arrays * doubles / ms / 1e6,
                          8 * arrays * items / seconds / 1e9, (board, kernel) in FITTED)

    def l1_cycles(self, board: str, dwords: int, scattered: int) -> float:
        program = self.folder / "l1.s"
        name = "buffer_load_dword" + (f"x{dwords}" if dwords > 1 else "")
        program.write_text(f".set DWORDS, {dwords}\n.set SCATTERED, {scattered}\n.macro load at:vararg\n"
                           f"{name} v[4:{3 + dwords}], v0, s[4:7], 0 offen offset:\\at\n.endm\n"
                           + (HERE / "timing/l1_loads.s").read_text())
        (self.folder / "one-unit").write_text(f"base = {board}\ncompute_units = 1")
        return self.run(program, "one-unit", "--mcpu", self.describe(board)["mcpu"], "--grid",
                        str(20 * GROUP), "--group", str(GROUP), "--buf", "0=u32:16384")["cycles"]

    def l1(self) -> Iterator[Row]:
        for board, times in PERFTEST.items():
            reference = self.l1_cycles(board, 1, 1)
            for dwords, pair in enumerate(times, 1):
                for scattered, pattern in enumerate(("linear", "scattered")):
                    if (dwords, scattered) != (1, 1):
                        yield Row(board, f"L1 x{dwords} {pattern}", "ratio",
                                  pair[scattered] / times[0][1],
                                  self.l1_cycles(board, dwords, scattered) / reference, True)


def summarise(name: str, rows: list[Row]) -> float:
    errors = [abs(row.error) for row in rows]
    mean = statistics.mean(errors)
    print(f"{name}: {len(rows)} rows, mean error {mean:.1%}, worst {max(errors):.1%}")
    return mean


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gcnsim", type=Path, default=HERE.parent / "build/gcnsim")
    gcnsim = str(parser.parse_args().gcnsim.resolve())
    groups: dict[str, list[Row]] = {}
    print(f"{'board':9}{'test':20}{'published':>10}{'model':>10}{'':7}{'error':>7}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(gcnsim, Path(folder))
        for measure in (bench.arithmetic, bench.bandwidth, bench.l1):
            for row in measure():
                groups.setdefault(measure.__name__, []).append(row)
                print(f"{row.board:9}{row.what:20}{row.published:10.5g}{row.model:10.5g} {row.unit:6}"
                      f"{row.error:+7.1%}{'  fitted' if row.fitted else ''}", flush=True)
    for name, rows in groups.items():
        summarise(name, rows)
    everything = [row for rows in groups.values() for row in rows]
    summarise("not fitted", [row for row in everything if not row.fitted])
    return 0 if summarise("all", everything) <= MEAN_ERROR_ALLOWED else 1


if __name__ == "__main__":
    sys.exit(main())
