#!/usr/bin/python3
"""The debugger shows only values that the variables of these kernels really have.

The interpreter steps through unoptimised IR, which gives every value that each variable takes in
each lane. Then machine code and optimised IR are stepped an instruction at a time, and whatever
they show for a lane must be among that lane's values. Arguments: [KERNEL.cl OPTION...].
"""
import math
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

KERNELS = Path("tests/outside/debugger")
LANES = 8
INPUTS = ["--buf", "out=i32:32", "--buf", "in=i32:8:-70000,5,300,-3,41,70000,2,129", "--arg", "n=3"]
# For each build, the least share of the reference's variables that it must show.
BUILDS = {
    "shapes.cl": {"--mcpu gfx900": 0.95, "--mcpu gfx1100 -O2": 0.25, "--interp -O2": 0.7},
    "classes.hip": {"--mcpu gfx1100": 0.95, "--mcpu gfx900 -O2": 0.7},
}
PIECE = re.compile(r"\[(\d+)(?:\.\.(\d+))?\] ")

Key = tuple[str, str, int]  # a function, a variable or a part of one, and a lane


def number(text: str) -> float | str:
    try:
        return int(text.split()[0], 0)
    except ValueError:
        try:
            return float(text)
        except ValueError:
            return text


def unfold(text: str) -> Iterator[tuple[int, float | str]]:
    for piece in text.split("  "):
        label = PIECE.match(piece)
        if not label:
            continue
        first, last = int(label[1]), int(label[2] or label[1])
        values = [number(word) for word in re.split(r", | \.\. ", piece[label.end():])]
        start, second = values[0], values[min(1, len(values) - 1)]
        for index in range(last - first + 1):
            if " .. " in piece and not isinstance(start, str) and not isinstance(second, str):
                yield first + index, start + index * (second - start)
            else:
                yield first + index, values[min(index, len(values) - 1)]


def split_items(text: str) -> Iterator[str]:
    depth = start = 0
    for at, character in enumerate(text):
        depth += (character == "{") - (character == "}")
        if character == "," and not depth:
            yield text[start:at].strip()
            start = at + 1
    yield text[start:].strip()


def leaves(path: str, text: str) -> Iterator[tuple[str, float | str]]:
    """The numbers in a value that is the same in all lanes."""
    if text.startswith("{["):
        yield from ((f"{path}[{index}]", value) for index, value in unfold(text[1:-1]))
    elif text.startswith("{"):
        for index, item in enumerate(split_items(text[1:-1])):
            named = re.match(r"(\w+) = (.*)", item)
            if named:
                yield from leaves(f"{path}.{named[1]}", named[2])
            else:
                yield from leaves(path + ("" if " = " in item else f"[{index}]"), item)
    else:
        yield path, number(text)


def read_stop(text: str) -> Iterator[tuple[Key, float | str]]:
    # Functions of the library, whose names start with `_`, have no variables.
    function = re.search(r"^#\d+ +in ([^_\s]\S*)", text, re.MULTILINE)
    mask = re.search(r"^\$exec = (\w+)", text, re.MULTILINE)
    if not function or not mask:
        return
    active = [lane for lane in range(LANES) if int(mask[1], 0) >> lane & 1]
    path: list[str] = []
    for line in re.sub(r"\n +(?=\[[\d.]+\] [^=])", "  ", text[mask.end():]).splitlines():
        part = re.match(r" *(?:(\w+|\[\d+\]) = )?(.*)", line)
        assert part
        name = part[1] if part[1] and part[1][0] == "[" else f".{part[1]}" if part[1] else ""
        if part[2] == "{":
            path.append(name)
        elif part[2] == "}":
            path.pop()
        elif name and part[2].startswith("["):
            for lane, value in unfold(part[2]):
                yield (function[1], "".join(path) + name, lane), value
        elif name:
            for leaf, value in leaves("".join(path) + name, part[2]):
                yield from (((function[1], leaf, lane), value) for lane in active)


def is_comparable(value: float | str) -> bool:
    """Private and local addresses differ from one build to the next."""
    return not isinstance(value, str) or not re.match(r'<|scratch\+|lds\+|"|\.\.\.', value)


def observe(command: list[str]) -> dict[Key, set[float | str]]:
    ended = subprocess.run([*command, "--batch", "-ex", "run"], capture_output=True, text=True)
    steps = re.search(r"ended after (\d+)", ended.stdout)
    assert steps, ended.stdout + ended.stderr
    stop = "echo @@\nframe\nprint/x $exec\ninfo args\ninfo locals\necho @@\nstep\n"
    done = subprocess.run(command, input=stop * (min(int(steps[1]), 5000) - 1),
                          capture_output=True, text=True)
    assert done.returncode == 0, (done.returncode, done.stderr[:1000])
    seen: dict[Key, set[float | str]] = defaultdict(set)
    for text in set(re.sub(r"=> .*|, pc \w+", "", done.stdout).split("@@\n")[1::2]):
        if "\npc   = " not in text:  # where there is no source, `info locals` lists registers
            for key, value in read_stop(text):
                if is_comparable(value):
                    seen[key].add(value)
    return seen


def is_among(value: float | str, allowed: set[float | str]) -> bool:
    return value in allowed or (
        isinstance(value, float)
        and any(not isinstance(other, str) and math.isclose(value, other, rel_tol=1e-4)
                for other in allowed))


def check(kernel: str, options: list[str], builds: dict[str, float]) -> int:
    command = ["build/gcnsim", "debug", kernel, "--grid", str(LANES), *options]
    reference = observe([*command, "--interp"])
    pointers = set(re.findall(r"\*\s*(\w+)\s*[=;,)]", Path(kernel).read_text())) | {"this"}
    failures = 0
    for build, least in builds.items():
        seen = observe([*command, *build.split()])
        wrong = [(key, value) for key, values in seen.items() for value in values
                 if key[1][1:] not in pointers and not is_among(value, reference.get(key, set()))]
        names = {key[:2] for key in reference}
        share = len(names & {key[:2] for key in seen}) / len(names)
        print(f"{kernel} {build}: {sum(map(len, seen.values()))} values, {len(wrong)} wrong; "
              f"{share:.0%} of the variables shown")
        for key, value in list({key[:2]: (key, value) for key, value in wrong}.values())[:8]:
            print(f"    {key}: {value}, but it takes {list(reference.get(key, []))[:8]}")
        failures += bool(wrong) or share < least
    return failures


def main() -> int:
    if len(sys.argv) > 1:
        return check(sys.argv[1], sys.argv[2:], {"--interp -O2": 0.0} | {
            f"--mcpu {chip} -O{level}": 0 for chip in ("gfx900", "gfx1100") for level in "02"})
    return sum(check(str(KERNELS / name), INPUTS, builds) for name, builds in BUILDS.items()) != 0


if __name__ == "__main__":
    sys.exit(main())
