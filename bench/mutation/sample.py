"""The functions of a set of files, in a seeded order for each kind of mutation."""
import random
import re
from dataclasses import dataclass
from pathlib import Path

DEFINITION = re.compile(r"^define [^@]*@([\w.$-]+)\(.*?^}", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Function:
    file: Path
    name: str
    ir: str


def functions_in(paths: list[Path]) -> list[Function]:
    files = [file for path in paths
             for file in (sorted(path.rglob("*.ll")) if path.is_dir() else [path])]
    return [Function(file, found[1], found[0]) for file in files
            for found in DEFINITION.finditer(re.sub(";.*", "", file.read_text()))]


def candidates(functions: list[Function], hint: str, draw: random.Random) -> list[Function]:
    """Those whose IR matches the hint. The files take turns, so no large one fills a sample."""
    by_file: dict[Path, list[Function]] = {}
    for function in draw.sample(functions, len(functions)):
        if re.search(hint, function.ir, re.DOTALL):
            by_file.setdefault(function.file, []).append(function)
    turns = [(turn, function) for own in by_file.values() for turn, function in enumerate(own)]
    return [function for _, function in sorted(turns, key=lambda pair: pair[0])]
