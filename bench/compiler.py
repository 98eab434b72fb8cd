#!/usr/bin/python3
"""Compare our compiler with llc on OpenCL kernels: instructions executed, registers, compile time.

Both get the IR that clang makes. A kernel's file starts with its launch, as gcnsim options in //
comments; a few workgroups of it are run, and our result must agree with llc's. Needs clang-22,
llvm-22 and rocm-device-libs.
"""
import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BITCODE = Path("/usr/lib/x86_64-linux-gnu/amdgcn/bitcode")
GROUPS_PER_AXIS = 4


@dataclass
class Result:
    instructions: int
    sgprs: int
    vgprs: int
    seconds: float


def cpu_seconds(command: list[str]) -> float:
    process = subprocess.Popen(command)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return usage.ru_utime + usage.ru_stime


def make_ir(source: Path, output: Path, mcpu: str) -> None:
    controls = [word for control in ("daz_opt_off", "correctly_rounded_sqrt_off")
                for word in ("-Xclang", "-mlink-builtin-bitcode",
                             "-Xclang", str(BITCODE / f"oclc_{control}.bc"))]
    subprocess.run(["clang-22", "-O2", "-w", "-cl-std=CL1.2", "--target=amdgcn-amd-amdhsa",
                    f"-mcpu={mcpu}", "-mcode-object-version=5", "-S", "-emit-llvm",
                    f"--rocm-device-lib-path={BITCODE}", *controls, str(source), "-o", str(output)],
                   check=True)


def short_launch(source: Path) -> list[str]:
    words = " ".join(line[2:] for line in source.read_text().splitlines()
                     if line.startswith("// --")).split()
    grid, group = (words.index(option) + 1 for option in ("--grid", "--group"))
    words[grid] = ",".join(str(min(int(items), GROUPS_PER_AXIS * int(size)))
                           for items, size in zip(words[grid].split(","), words[group].split(",")))
    return words


def measure(args: argparse.Namespace, compiler: list[str], source: Path, ir: Path,
            result_options: list[str]) -> Result:
    assembly = ir.with_suffix(".s")
    seconds = min(cpu_seconds([*compiler, f"-mcpu={args.mcpu}", str(ir), "-o", str(assembly)])
                  for _ in range(args.repeats))
    done = subprocess.run([args.gcnsim, "run", str(assembly), "--kernel", source.stem, "--json",
                           *short_launch(source), *result_options], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{source.stem}, from {compiler[0]}:\n{done.stdout[:2000]}{done.stderr}")
    sgprs, vgprs = (int(re.findall(rf"\.{bank}_count: *(\d+)", assembly.read_text())[0])
                    for bank in ("sgpr", "vgpr"))
    return Result(json.loads(done.stdout)["instructions"], sgprs, vgprs, seconds)


def chain_of_branches(instructions: int) -> str:
    lines = ["declare i32 @llvm.amdgcn.workitem.id.x()",
             "define amdgpu_kernel void @chain(ptr addrspace(1) %out) {", "j0:",
             "%v0 = call i32 @llvm.amdgcn.workitem.id.x()"]
    for i in range(1, instructions // 6):
        lines += [f"%c{i} = icmp ult i32 %v{i - 1}, {i * 7919}",
                  f"br i1 %c{i}, label %t{i}, label %j{i}", f"t{i}:",
                  f"%w{i} = mul i32 %v{i - 1}, {2 * i + 1}", f"store i32 %w{i}, ptr addrspace(1) %out",
                  f"br label %j{i}", f"j{i}:",
                  f"%v{i} = phi i32 [%v{i - 1}, %j{i - 1}], [%w{i}, %t{i}]"]
    return "\n".join([*lines, "ret void", "}", ""])


def report_growth(args: argparse.Namespace, folder: Path) -> None:
    for size in (12_500, 25_000, 50_000, 100_000):
        ir = folder / "chain.ll"
        ir.write_text(chain_of_branches(size))
        seconds = cpu_seconds([args.gcnsim, "compile", str(ir), "-o", str(folder / "chain.s")])
        print(f"{size:7} instructions: {seconds:.2f} s, {1e6 * seconds / size:.1f} us each")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path,
                        default=sorted((ROOT / "bench/kernels").glob("*.cl")))
    parser.add_argument("--gcnsim", default=str(ROOT / "build/gcnsim"))
    parser.add_argument("--mcpu", default="gfx900")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--growth", action="store_true", help="time ever larger functions instead")
    args = parser.parse_args()
    ratios, speedups = [], []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if args.growth:
            report_growth(args, folder)
            return
        print(f"{'kernel':12} {'instructions':>12} {'SGPRs':>9} {'VGPRs':>9} {'compile ms':>13}"
              "   (ours/llc)")
        for source in args.sources:
            ir, expected = folder / f"{source.stem}.ll", folder / "expected.npy"
            make_ir(source, ir, args.mcpu)
            llc = measure(args, ["llc-22", "-O2"], source, ir, ["--dump", f"0={expected}"])
            own = measure(args, [args.gcnsim, "compile"], source, ir, ["--expect", f"0=@{expected}"])
            ratios.append(own.instructions / llc.instructions)
            speedups.append(llc.seconds / own.seconds)
            print(f"{source.stem:12} {ratios[-1]:12.2f} {own.sgprs:5}/{llc.sgprs:<3} "
                  f"{own.vgprs:5}/{llc.vgprs:<3} {1e3 * own.seconds:7.1f}/{1e3 * llc.seconds:<5.1f}")
    print(f"geometric mean: {statistics.geometric_mean(ratios):.2f} times llc's instructions, "
          f"compiled {statistics.geometric_mean(speedups):.1f} times as fast")


if __name__ == "__main__":
    main()
