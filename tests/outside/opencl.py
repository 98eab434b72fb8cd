#!/usr/bin/python3
"""OpenCL C runs through the real loader, clang and device library, and so do samples of two suites.

Needs clang-22, rocm-device-libs, python3-pyopencl, and the suites of ../shared/tools/conform.
"""
import os
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl  # type: ignore

GCNSIM = ["build/gcnsim", "exec"]
INT_MIN = -2**31
OVERRUN = """kernel void k(global int *out)
{
    for (int i = 0; i < get_global_size(0); i++)
        out[get_global_id(0) + 1] += i;
}"""


class Device:
    def __init__(self) -> None:
        self.context = cl.Context(cl.get_platforms()[0].get_devices())
        self.queue = cl.CommandQueue(self.context)

    def build(self, source: str, options: str = "") -> Any:
        return cl.Program(self.context, source).build([options])

    def run(self, program: Any, count: int, items: int = 1, group: int = 0,
            initial: int = 0) -> list[int]:
        """Runs `k` on a buffer of `count` ints, and returns them."""
        values = np.full(count, initial, np.int32)
        buffer = cl.Buffer(self.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
        cl.Kernel(program, "k")(self.queue, (items,), (group,) if group else None, buffer)
        cl.enqueue_copy(self.queue, values, buffer)
        return [int(value) for value in values]


class Language(unittest.TestCase):
    """Run under `gcnsim exec --check`."""

    def setUp(self) -> None:
        self.device = Device()

    def check(self, body: str, wanted: list[int], options: str = "", before: str = "",
              **launch: int) -> None:
        source = f"{before}\nkernel void k(global int *out) {{ {body} }}"
        self.assertEqual(self.device.run(self.device.build(source, options), len(wanted), **launch),
                         wanted)

    def test_logs_name_the_line_or_the_symbol(self) -> None:
        with self.assertRaisesRegex(cl.Error, r"\.cl:2:19: error: use of undeclared identifier"):
            self.device.build("\nkernel void k() { nothing; }")
        with self.assertRaisesRegex(cl.Error, "error: undefined symbol: absent"):
            self.device.build("void absent(void); kernel void k() { absent(); }")

    def test_a_changed_header_is_seen(self) -> None:
        with tempfile.TemporaryDirectory(prefix="two words") as folder:
            for value in 1, 2:
                Path(folder, "value.h").write_text(f"#define VALUE {value}")
                self.check("*out = VALUE;", [value], f'-I "{folder}"', '#include "value.h"')

    def test_objects_and_libraries_link_and_survive_as_binaries(self) -> None:
        context = self.device.context

        def reloaded(program: Any) -> Any:
            return cl.Program(context, context.devices, program.binaries)

        header = cl.Program(context, "int twice(int);")
        user = cl.Program(context, '#include "../a/b.h"\n'
                                   "kernel void k(global int *out) { *out = twice(21); }")
        user.compile(headers=[("../a/b.h", header)])
        helper = cl.Program(context, "int twice(int x) { return 2 * x; }").compile("-cl-std=CL3.0")
        library = cl.link_program(context, [helper], "-create-library")
        linked = cl.link_program(context, [reloaded(user), reloaded(library)])
        self.assertEqual(self.device.run(reloaded(linked).build(), 1), [42])
        with self.assertRaisesRegex(cl.Error, "LINK_PROGRAM_FAILURE"):
            cl.link_program(context, [helper, library])

    def test_generic_pointers_reach_the_library(self) -> None:
        self.check("int seen = 0; atomic_compare_exchange_strong_explicit((atomic_int *)out, &seen,"
                   " 7, memory_order_relaxed, memory_order_relaxed);"
                   "vstore2((int2)(8, 9), 0, (int *)out + 1);", [7, 8, 9], "-cl-std=CL3.0")

    def test_a_sub_group_is_a_wave(self) -> None:
        self.check("out[get_global_id(0)] = sub_group_reduce_add(1);", [64] * 64 + [6] * 6,
                   items=70, group=70)

    def test_the_last_workgroup_may_be_partial(self) -> None:
        self.check("out[get_global_id(0)] = get_local_size(0);", [4] * 4 + [1], "-cl-std=CL3.0",
                   items=5, group=4)

    def test_unoptimised_code_finds_its_inline_functions(self) -> None:
        self.check("*out = three();", [3], "-cl-opt-disable", "inline int three() { return 3; }")

    def test_denormals_are_kept_unless_the_program_says(self) -> None:
        for options, wanted in ("", 8), ("-cl-denorms-are-zero", 0):
            self.check("*out = as_int(as_float(*out) * 2);", [wanted], options, initial=4)

    def test_the_librarys_mistakes_are_corrected(self) -> None:
        self.check("int x = *out; out[0] = abs(x) > INT_MAX; out[1] = abs_diff(x, 5);",
                   [1, INT_MIN + 5], initial=INT_MIN)
        self.check("vstorea_half3((float3)(0), 0, (global half *)out);", [0, -1 << 16], initial=-1)
        self.check("out[1] = convert_half_rtp(*out + 40000L); *out = 100 * sin((half)*out);",
                   [84, 40032], initial=1,
                   before="#pragma OPENCL EXTENSION cl_khr_fp16 : enable")


class Programs(unittest.TestCase):
    def execute(self, *words: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([*GCNSIM, *words], text=True, capture_output=True, check=False)

    def test_the_language(self) -> None:
        done = self.execute("--check", "--", __file__, "Language")
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_printf_on_each_family(self) -> None:
        source = r"""kernel void k(global int *out) {
            if (!get_global_id(0))
                printf("%s %v2hhd %5.2v3hlf %#lx %c\n", "a", (char2)(-1, abs(*out)),
                       (float3)(0.5f), 1L << 40, 'z');
        }"""
        for mcpu in "gfx600", "gfx701", "gfx803", "gfx906", "gfx1200":
            done = self.execute("--mcpu", mcpu, "--", __file__, "run", source)
            self.assertEqual(done.stdout, "a -1,0  0.50, 0.50, 0.50 0x10000000000 z\n", done.stderr)

    def test_a_sub_group_has_the_chosen_wave_size(self) -> None:
        source = r"""kernel void k(global int *out) {
            uint sizes = get_max_sub_group_size() + __builtin_amdgcn_wavefrontsize();
            printf("%d ", sub_group_reduce_add(sizes));
        }"""
        for mcpu, lanes in ("gfx1030", 64), ("gfx1100", 32):
            done = self.execute("--mcpu", mcpu, "--wave", str(lanes), "--", __file__, "run", source)
            self.assertEqual(done.stdout, f"{4 * (4 + lanes)} " * 4, done.stderr)

    def test_an_overrun_names_a_line_of_a_real_file(self) -> None:
        done = self.execute("--check", "--", __file__, "run", OVERRUN)
        self.assertEqual(done.returncode, 3)
        self.assertRegex(done.stderr, r"\.cl:4:\d+: error: .* buffer out \(16 bytes")
        self.assertIn("EXEC_STATUS_ERROR", done.stderr)
        named = next(line for line in done.stderr.splitlines() if ".cl:4:" in line).split(":")[0]
        self.assertEqual(Path(named).read_text(), OVERRUN)

    def test_samples_of_the_suites(self) -> None:
        for suite, every in ("piglit", "37"), ("pyopencl", "73"):
            subprocess.run(["../shared/tools/conform", "--suite", suite, "--every", every],
                           check=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if sys.argv[1:2] == ["run"]:
        device = Device()
        device.run(device.build(sys.argv[2]), 4, items=4)
    else:
        with tempfile.TemporaryDirectory() as cache:
            os.environ.update(XDG_CACHE_HOME=cache, PYOPENCL_NO_CACHE="1")
            unittest.main(defaultTest="Programs", warnings="ignore")
