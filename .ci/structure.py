#!/usr/bin/env python3
"""Checks the shape of the source: what includes what, and who compares generations.

Usage: .ci/structure.py [RULE...]   (all of them by default)
"""

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path, PurePosixPath

PRODUCT_FOLDERS = ("core", "isa", "sim", "frontend", "api", "cli")
CLI_MAY_INCLUDE = ("cli", "api", "core", "isa")
GENERATIONS_HOME = PurePosixPath("isa/target.c")
MOST_GENERATION_TESTS = 10

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
COMMENT = re.compile(r'"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'|(/\*.*?\*/|//[^\n]*)', re.DOTALL)
GENERATION = r"\b(?:GFX\d+|generation|major|family(?:_gfx\d+)?|encoding_gfx\d+)\b"
COMPARISON = r"(?:[=!<>]=|(?<![-<>])[<>](?![<>]))"
GENERATION_TEST = re.compile(
    rf"{GENERATION}\)*\s*{COMPARISON}"
    rf"|{COMPARISON}\s*&?(?:\w+(?:->|\.))*{GENERATION}(?!->)"
    rf"|\bcase\s+{GENERATION}"
    r"|\b(?:string_equal|starts_with|strcmp)\(.*family->name"
    r"|\btarget_has\(.*FEATURE_GFX\d"
)


@dataclass(frozen=True)
class Line:
    file: PurePosixPath
    number: int
    text: str

    def __str__(self) -> str:
        return f"{self.file}:{self.number}: {self.text.strip()}"


def without_comments(source: str) -> str:
    """Keeps the line numbers."""
    return COMMENT.sub(lambda found: "\n" * found[1].count("\n") if found[1] else found[0], source)


def source_lines(root: Path) -> Iterator[Line]:
    for folder in PRODUCT_FOLDERS:
        for path in sorted((root / folder).rglob("*")):
            if path.suffix in (".c", ".h", ".def"):
                file = PurePosixPath(path.relative_to(root))
                for number, text in enumerate(without_comments(path.read_text()).split("\n"), 1):
                    yield Line(file, number, text)


def includes(root: Path) -> Iterator[tuple[Line, PurePosixPath]]:
    """Each include of one of the project's own files, with that file's path from the root."""
    for line in source_lines(root):
        if found := INCLUDE.match(line.text):
            for path in (root / line.file.parent / found[1], root / found[1]):
                if path.is_file():
                    yield line, PurePosixPath(path.resolve().relative_to(root.resolve()))
                    break


def check_cli(root: Path) -> list[str]:
    return [
        f"{line}: cli/ may not include {included.parts[0]}/"
        for line, included in includes(root)
        if line.file.parts[0] == "cli" and included.parts[0] not in CLI_MAY_INCLUDE
    ]


def check_generations(root: Path) -> list[str]:
    tests = [
        str(line)
        for line in source_lines(root)
        if line.file != GENERATIONS_HOME and GENERATION_TEST.search(line.text)
    ]
    if len(tests) <= MOST_GENERATION_TESTS:
        return []
    summary = (
        f"{len(tests)} lines outside {GENERATIONS_HOME} compare a generation, and at most "
        f"{MOST_GENERATION_TESTS} may; ask the target for a feature instead"
    )
    return ["\n  ".join([summary, *tests])]


def diverging_folders(user: PurePosixPath, used: PurePosixPath) -> tuple[str, str]:
    """The folders in which two files' paths part. A folder's own files count as one more."""
    ours, theirs = user.parent.parts, used.parent.parts
    depth = 1
    while depth < max(len(ours), len(theirs)) and ours[:depth] == theirs[:depth]:
        depth += 1
    return own_or_whole(ours, depth), own_or_whole(theirs, depth)


def own_or_whole(folder: tuple[str, ...], depth: int) -> str:
    return "/".join(folder[:depth]) + ("/*" if len(folder) < depth else "/")


def check_circles(root: Path) -> list[str]:
    uses: dict[str, dict[str, Line]] = {}
    for line, included in includes(root):
        user, used = diverging_folders(line.file, included)
        if user != used:
            uses.setdefault(user, {}).setdefault(used, line)
    faults: list[str] = []
    while True:
        try:
            TopologicalSorter(uses).prepare()
            return faults
        except CycleError as error:
            circle = error.args[1][::-1]
            # Taking its edges out lets the next round find another circle.
            steps = [str(uses[user].pop(used)) for user, used in zip(circle, circle[1:])]
            faults.append("\n  ".join([f"a circle of includes: {' -> '.join(circle)}", *steps]))


RULES: dict[str, Callable[[Path], list[str]]] = {
    "cli": check_cli,
    "generations": check_generations,
    "circles": check_circles,
}


def main(names: list[str]) -> int:
    if not set(names) <= RULES.keys():
        print(f"usage: .ci/structure.py [{' | '.join(RULES)}]...", file=sys.stderr)
        return 2
    root = Path(__file__).resolve().parent.parent
    faults = [fault for name in names or RULES for fault in RULES[name](root)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
