"""Tests of the installed package. tests/outside/install.py runs them in a new environment."""

import array
import html
import json
import os
import pickle
import re
import signal
import struct
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from pathlib import Path

import gcnsim
import numpy as np

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "docs/examples"
OBJECTS = HERE.parent / "api/objects.ll"
SAXPY = EXAMPLES / "saxpy.ll"


def interrupt_when(condition):
    def watch():
        while not condition():
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=watch, daemon=True).start()


class WithDevice(unittest.TestCase):
    def setUp(self):
        self.device = gcnsim.Device("gfx900")
        self.addCleanup(self.device.close)
        self.saxpy = self.device.load(SAXPY)["saxpy"]
        self.objects = self.device.load(OBJECTS)
        self.kernels = self.device.load(HERE / "kernels.ll")
        self.x, self.y = np.arange(100, dtype=np.float32), np.ones(100, np.float32)

    def refused(self, words):
        return self.assertRaisesRegex(gcnsim.Error, re.escape(words))


class Launches(WithDevice):
    def test_arrays_change_in_place(self):
        run = self.saxpy(self.y, self.x, 2.0, 100, grid=128, group=64, check=True)
        np.testing.assert_array_equal(self.y, 2 * self.x + 1)
        self.assertEqual((run.findings, run.waves, run.cycles), ([], 2, None))

    def test_the_wave_size_is_chosen_at_the_load(self):
        with gcnsim.Device("gfx1030") as device:
            for wave, waves in (None, 2), (32, 2), (64, 1):
                saxpy = device.load(SAXPY, wave=wave)["saxpy"]
                run = saxpy(self.y, self.x, 2.0, 64)
                self.assertEqual((saxpy.wave, run.waves), (64 // waves, waves))
        with self.refused("gfx900"):
            self.device.load(SAXPY, wave=32)

    def test_the_interpreter_and_a_second_module_share_an_array(self):
        reference = self.device.load(OBJECTS, interpret=True)
        data = array.array("i", range(64))
        self.objects["add"](data, 5)
        reference["add"](data, -2)
        self.assertEqual(list(data), list(range(3, 67)))

    def test_each_module_keeps_its_own_variables(self):
        out = np.zeros(1, np.uint32)
        counts = []
        for module in self.objects, self.objects, self.device.load(OBJECTS):
            module["count"](out, grid=1)
            counts.append(out[0])
        self.assertEqual(counts, [1, 2, 1])

    def test_views_that_overlap_alias(self):
        expected = self.x.copy()
        expected[:64] += 2 * expected[36:]
        self.saxpy(self.x[:64], self.x[36:], 2, 64)
        np.testing.assert_array_equal(self.x, expected)

    def test_an_overrun_is_a_fault_that_names_the_array(self):
        with self.assertRaisesRegex(gcnsim.Fault, "buffer y") as caught:
            self.saxpy(self.y[:70], self.x, 2.0, 100, grid=128)
        self.assertEqual(pickle.loads(pickle.dumps(caught.exception)).kind, "address")
        np.testing.assert_array_equal(self.y[70:], 1)

    def test_a_checker_reports_only_when_named(self):
        out = np.zeros(1, np.uint32)
        self.assertEqual(self.kernels["clash"](out, grid=128, check=["uninit"]).findings, [])
        [finding] = self.kernels["clash"](out, grid=128, check="race").findings
        self.assertEqual((finding.kind, finding.severity), ("race", "error"))

    def test_pointers_in_data_reach_only_the_arrays_listed(self):
        target = np.zeros(1, np.int32)
        table = np.array([target.ctypes.data], np.uint64)
        self.assertRaises(gcnsim.Fault, self.kernels["follow"], table, grid=1)
        self.kernels["follow"](table, grid=1, reachable=[target])
        self.assertEqual(target[0], 7)

    def test_the_offset_has_each_dimension(self):
        out = np.zeros(3, np.uint64)
        self.objects["offsets"](out, grid=(1, 1, 1), offset=(1, 2, 1 << 40))
        self.assertEqual(list(out), [1, 2, 1 << 40])

    def test_ctrl_c_stops_a_kernel_and_spares_the_next(self):
        flag = np.zeros(1, np.int32)
        interrupt_when(lambda: flag[0])
        self.assertRaises(KeyboardInterrupt, self.objects["spin"], flag, max_steps=1 << 62)
        self.assertEqual(self.saxpy(self.y, self.x, 2.0, 64).waves, 1)

    def test_threads_take_turns(self):
        data = np.zeros(64, np.int32)
        threads = [threading.Thread(target=self.objects["add"], args=(data, 1)) for _ in range(8)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        np.testing.assert_array_equal(data, 8)

    def test_dropped_modules_make_room_for_more(self):
        for _ in range(2100):
            module = self.device.load_source("s_endpgm", "empty.s")
        self.assertEqual(len(module), 1)

    def test_source_code_is_loaded_with_options(self):
        source = "kernel void k(global uint *p, uint n) { p[get_global_id(0)] = N + n; }"
        kernel = self.device.load_source(source, "k.cl", options="-D N=3")["k"]
        out = np.zeros(4, np.uint32)
        kernel(out, 4_000_000_000, grid=4)
        self.assertEqual(list(out), [4_000_000_003] * 4)

    def test_a_closed_device_refuses(self):
        self.device.close()
        with self.refused("closed"):
            self.saxpy(self.y, self.x, 2.0, 64)


class Arguments(WithDevice):
    def test_values_take_the_kernels_types(self):
        out = bytearray(36)
        self.kernels["echo"](out, 1.5, 0xc000, np.float32(0.25), (1, -2, 3),
                             struct.pack("<if", 9, 2.0), grid=1)
        self.assertEqual(struct.unpack("<eH4xd3iif", out), (1.5, 0xc000, 0.25, 1, -2, 3, 9, 2.0))

    def test_lds_and_narrow_integers(self):
        out = np.zeros(1, np.uint64)
        self.objects["mixed"](255, out, gcnsim.Local(8), 1 << 40, grid=1)
        self.assertEqual(out[0], (1 << 40) + 255)

    def test_a_bare_listing_takes_what_it_is_given(self):
        [squares] = self.device.load(EXAMPLES / "squares.s").values()
        out = np.zeros(64, np.uint32)
        squares(out)
        np.testing.assert_array_equal(out, np.arange(64) ** 2)
        with self.refused("argument 1 needs a type"):
            squares(out, 3)

    def test_a_read_only_array_is_read_but_never_written(self):
        self.x.flags.writeable = False
        self.saxpy(self.y, self.x, 1, 64)
        self.assertEqual(self.y[63], 64)
        with self.refused("wrote to y, which is read-only"):
            self.saxpy(self.x, self.y, 1, 64)
        self.assertEqual(self.x[63], 63)

    def test_doubles_for_floats_are_warned_of(self):
        with self.assertWarnsRegex(UserWarning, "x points at f32") as caught:
            self.saxpy(self.y, np.zeros(64), 1, 64)
        self.assertEqual(caught.filename, __file__)

    def test_bad_input_is_named(self):
        x, y = self.x, self.y
        for words, arguments, options in [
            ("takes 4 arguments (y, x, a, n), not 2", (y, x), {}),
            ("n takes i32, not the float 1.5", (y, x, 2, 1.5), {}),
            ("does not fit n", (y, x, 2, 1 << 32), {}),
            ("does not fit a", (y, x, 1e60, 1), {}),
            ("x is not contiguous", (y, x[::2], 2, 1), {}),
            ("x holds Python objects", (y, x.astype(object), 2, 1), {}),
            ("x is big-endian", (y, x.astype(">f4"), 2, 1), {}),
            ("x takes an array, not list", (y, [1.0], 2, 1), {}),
            ("x takes an array, not the number", (y, np.float32(1), 2, 1), {}),
            ("grid takes whole numbers", (y, x, 2, 1), {"grid": -1}),
            ("1 to 3 dimensions", (y, x, 2, 1), {"group": (1, 1, 1, 1)}),
            ("at least 1", (y, x, 2, 1), {"grid": 0}),
            ("racy", (y, x, 2, 1), {"check": "racy"}),
        ]:
            with self.subTest(words), self.refused(words):
                self.saxpy(*arguments, **options)
        with self.refused("did you mean 'gfx900'"):
            gcnsim.Device("gf900")
        with self.refused("k.s:1:1: error"):
            self.device.load_source("v_nonsense", "k.s")
        with self.refused("saxpi"):
            self.objects["saxpi"]
        self.assertNotIn("saxpi", self.objects)


class Timing(WithDevice):
    def test_cycles_are_those_of_the_command(self):
        [squares] = self.device.load(EXAMPLES / "squares.s").values()
        run = squares(np.zeros(64, np.uint32), board="mi50")
        command = json.loads(subprocess.check_output(
            [Path(sys.executable).with_name("gcnsim"), "run", EXAMPLES / "squares.s", "--buf",
             "0=u32:64", "--device", "mi50", "--json"]))
        self.assertEqual(run.timing.occupancy.vgprs, command["timing"]["occupancy"]["vgprs"])
        # An array starts anywhere in a cache line, and a buffer of the command at its start.
        self.assertAlmostEqual(run.cycles, command["cycles"], delta=command["cycles"] / 10)
        self.assertIsNone(run.profile)

    def test_a_notebook_gets_the_whole_page_as_text(self):
        profile = self.saxpy(self.y, self.x, 2.0, 64, profile=True).profile
        self.assertIn('"kernel":"saxpy"', profile.page)
        page = re.fullmatch(r'<iframe srcdoc="([^"<]*)" [^<]*></iframe>', profile._repr_html_())
        self.assertEqual(html.unescape(page[1]), profile.page)


class Judging(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def test_rows_have_the_fields_of_json(self):
        [row] = gcnsim.diff(SAXPY, mcpu="gfx803", trials=8, verbose=True, kernel=None)
        self.assertEqual((row.function, row.verdict, row.mcpu, row.mismatch),
                         ("saxpy", "match", "gfx803", None))

    def test_a_mismatch_is_a_row(self):
        wrong = self.folder / "-wrong 'one'.ll"
        wrong.write_text(SAXPY.read_text().replace("icmp ult", "icmp ugt"))
        [row] = gcnsim.diff(wrong, against=SAXPY)
        self.assertEqual(row.verdict, "mismatch")
        self.assertEqual(row.mismatch.kind, row.mismatch["kind"])

    def test_bad_input_raises(self):
        self.assertRaisesRegex(gcnsim.Error, "absent.ll", gcnsim.diff, self.folder / "absent.ll")
        self.assertRaisesRegex(gcnsim.Error, "--trails", gcnsim.diff, SAXPY, trails=3)

    def test_fuzz(self):
        self.assertEqual([row.verdict for row in gcnsim.fuzz(count=1, trials=1)], ["match"])

    def test_ctrl_c_stops_the_compiler_too(self):
        compiler, pid = self.folder / "slow", self.folder / "pid"
        compiler.write_text(f"#!/bin/sh\necho $$ > {pid}.new\nmv {pid}.new {pid}\nexec sleep 600\n")
        compiler.chmod(0o755)
        interrupt_when(pid.exists)
        self.assertRaises(KeyboardInterrupt, gcnsim.diff, SAXPY, against=compiler, time_limit=600)
        self.assertRaises(ProcessLookupError, os.kill, int(pid.read_text()), 0)


class Manual(unittest.TestCase):
    def output_of(self, name):
        page = (EXAMPLES.parent / name).read_text()
        script = "\n".join(re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE))
        return subprocess.check_output([sys.executable, "-Werror", "-c", script], cwd=EXAMPLES,
                                       text=True)

    def test_its_examples_run(self):
        self.assertIn("saxpy match", self.output_of("python.md"))

    def test_its_walk_through_runs(self):
        self.assertRegex(self.output_of("walkthroughs/notebook.md"),
                         r"transpose.cl:19:16: error: this store at LDS address .* races")


if __name__ == "__main__":
    unittest.main()
