#!/usr/bin/env python3
"""Plants each fault that structure.py looks for in a small tree, beside trees that must pass."""

import tempfile
import unittest
from pathlib import Path

import structure


def faults(rule: str, files: dict[str, str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return "\n".join(structure.RULES[rule](Path(folder)))


def including(*edges: str) -> dict[str, str]:
    """A tree from edges such as "cli/a.c -> core/b.h"."""
    files: dict[str, str] = {}
    for edge in edges:
        user, used = edge.split(" -> ")
        files[user] = files.get(user, "") + f'#include "{used}"\n'
        files.setdefault(used, "")
    return files


class Cli(unittest.TestCase):
    def test_may_use_the_library_and_itself(self) -> None:
        edges = [f"cli/a.c -> {folder}/b.h" for folder in ("api", "core", "isa", "cli")]
        self.assertEqual(faults("cli", including(*edges, "api/b.h -> sim/c.h")), "")

    def test_may_not_reach_past_it(self) -> None:
        for folder in ("sim", "frontend"):
            found = faults("cli", including(f"cli/deep/a.h -> {folder}/b.h"))
            self.assertIn("cli/deep/a.h:1:", found)
            self.assertIn(f"may not include {folder}/", found)

    def test_no_spelling_hides_an_include(self) -> None:
        for line in ('#include "../sim/b.h"', "#  include <sim/b.h>"):
            self.assertIn("may not include sim/", faults("cli", {"cli/a.c": line, "sim/b.h": ""}))


class Generations(unittest.TestCase):
    TESTS = (
        "if (target->major >= 8)",
        "if (target->family == other)",
        "if (own != &family_gfx9)",
        'if (string_equal(target->family->name, "gfx9"))',
        "if (target_has(target, FEATURE_GFX9_INSTS))",
        "return GFX9 == chip;",
        "bool old = chip < GFX8;",
        "case GFX7:",
        "if (a->generation != b->generation)",
        "if (7 < target->generation)",
    )
    OTHERS = (
        "/* generation == GFX9\n   generation < GFX8 */",
        "if (bytes > target->family->lds_bytes)",
        "Target target = {.family = &family_gfx9};",
        "mask = 1 << GFX8 | bits >> GFX7;",
    )

    def test_the_eleventh_is_refused(self) -> None:
        for line in self.TESTS:
            self.assertEqual(faults("generations", {"sim/a.c": f"{line}\n" * 10}), "")
            tree = {"sim/a.c": f"{line}\n" * 10, "isa/b.def": f"/*\n*/\n{line}"}
            self.assertIn("isa/b.def:3:", faults("generations", tree))

    def test_other_mentions_do_not_count(self) -> None:
        for line in self.OTHERS:
            self.assertEqual(faults("generations", {"sim/a.c": f"{line}\n" * 11}), "")

    def test_the_table_of_targets_is_free(self) -> None:
        self.assertEqual(faults("generations", {"isa/target.c": f"{self.TESTS[0]}\n" * 11}), "")


class Circles(unittest.TestCase):
    def expect_circle(self, *edges: str) -> None:
        found = faults("circles", including(*edges))
        for edge in edges:
            self.assertIn(f"{edge.split()[0]}:1:", found)

    def test_one_way_passes(self) -> None:
        tree = including(
            "sim/a.c -> sim/x/a.h",
            "sim/a.c -> sim/y/a.h",
            "sim/x/a.h -> sim/y/a.h",
            "sim/y/a.h -> sim/y/b.h",
            "sim/y/b.h -> core/a.h",
        )
        self.assertEqual(faults("circles", tree), "")

    def test_between_top_folders(self) -> None:
        self.expect_circle("sim/x/a.c -> isa/a.h", "isa/y/b.c -> core/a.h", "core/b.c -> sim/b.h")

    def test_between_folders_inside_one(self) -> None:
        self.expect_circle("sim/x/a.c -> sim/y/a.h", "sim/y/deep/b.c -> sim/x/b.h")

    def test_between_a_folder_and_its_subfolder(self) -> None:
        self.expect_circle("sim/x/a.c -> sim/x/y/a.h", "sim/x/y/b.c -> sim/x/b.h")

    def test_each_of_several_is_named(self) -> None:
        self.expect_circle(
            "sim/a.c -> isa/a.h", "isa/b.c -> sim/b.h", "api/a.c -> cli/a.h", "cli/b.c -> api/b.h"
        )


if __name__ == "__main__":
    unittest.main()
