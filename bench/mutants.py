#!/usr/bin/python3
"""Mutate llc's output one instruction at a time, and count the mutants that `gcnsim diff` catches.

A mutant that survives is listed: it either behaves as the original does, or shows a gap in the
generated inputs. With --confirm, each survivor is run again on that many trials with another seed,
and the exit status is 1 if that catches one which the default run missed.
"""
import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

# Stand-ins for a compiler. gcnsim appends `INPUT -o OUTPUT` to each.
KEEP_OUTPUT = 'keep=$0; "$@" || exit; for output; do :; done; cp "$output" "$keep"'
GIVE_FILE = 'for output; do :; done; cp "$0" "$output"'

STRICTNESS = {"lt": "le", "le": "lt", "gt": "ge", "ge": "gt"}
COMPARE = re.compile(r"^([sv]_cmp[xk]?_n?)(lt|le|gt|ge)(_.*)")
SIGNED = re.compile(r"^([sv]_(?:cmp[xk]?_(?:lt|le|gt|ge)|min3?|max3?|med3|bfe|mul_hi)_)([iu])(\d.*)")
OTHER_SIGNS = [("ashr_i", "lshr_b"), ("ashrrev_i", "lshrrev_b"), ("sbyte", "ubyte"),
               ("sshort", "ushort"), ("i32_i24", "u32_u24"), ("f32_i32", "f32_u32"),
               ("read_i8", "read_u8"), ("read_i16", "read_u16")]
ORDERED = re.compile(r"^[sv]_(cmpx?_n?(lt|le|gt|ge)_|sub|lsh[lr](rev)?_b(16|32)|ashr(rev)?_i(16|32)"
                     r"|andn2|orn2|cndmask|cselect)")
TWO_RESULTS = re.compile(r"^(vcc|s\[\d+:\d+\])$")


@dataclass
class Instruction:
    mnemonic: str
    operands: list[str]

    def __str__(self) -> str:
        return f"{self.mnemonic} {', '.join(self.operands)}".strip()


def strictness(old: Instruction) -> Instruction | None:
    found = COMPARE.match(old.mnemonic)
    return Instruction(found[1] + STRICTNESS[found[2]] + found[3], old.operands) if found else None


def signedness(old: Instruction) -> Instruction | None:
    if found := SIGNED.match(old.mnemonic):
        return Instruction(found[1] + ("u" if found[2] == "i" else "i") + found[3], old.operands)
    for pair in OTHER_SIGNS:
        for this, other in (pair, pair[::-1]):
            if this in old.mnemonic:
                return Instruction(old.mnemonic.replace(this, other), old.operands)
    return None


def swap(old: Instruction) -> Instruction | None:
    if not ORDERED.match(old.mnemonic) or re.search("sdwa|dpp", old.mnemonic):
        return None
    operands = list(old.operands)
    first = 0 if old.mnemonic.startswith("s_cmp") else 1
    if old.mnemonic.startswith("v_sub") and TWO_RESULTS.match(operands[1]):
        first = 2
    if operands[first] == operands[first + 1]:
        return None
    operands[first], operands[first + 1] = operands[first + 1], operands[first]
    # Only the long encoding takes a scalar or a constant as its second source.
    keeps_form = operands[first + 1].startswith("v")
    return Instruction(old.mnemonic if keeps_form else old.mnemonic.replace("_e32", "_e64"), operands)


def no_wait(old: Instruction) -> Instruction | None:
    return Instruction("s_nop", ["0"]) if old.mnemonic == "s_waitcnt" else None


MUTATIONS: dict[str, Callable[[Instruction], Instruction | None]] = {
    "< for <=": strictness, "signed for unsigned": signedness, "operands swapped": swap,
    "wait removed": no_wait}


@dataclass
class Mutant:
    file: Path
    function: str
    kind: str
    change: str
    text: str


def mutants_of(file: Path, function: str, assembly: str) -> Iterator[Mutant]:
    lines = assembly.splitlines()
    inside = False
    for number, line in enumerate(lines):
        inside = line.startswith(f"{function}:") or (inside and not line.startswith(".Lfunc_end"))
        words = line.partition(";")[0].split(None, 1)
        if not inside or not words or not re.match(r"\s+[a-z]", line):
            continue
        old = Instruction(words[0], [word.strip() for word in "".join(words[1:]).split(",")])
        # Kernels set this up whether or not they reach scratch through a flat address.
        if old.operands[0].startswith("flat_scratch"):
            continue
        for kind, mutate in MUTATIONS.items():
            if new := mutate(old):
                text = "\n".join([*lines[:number], f"\t{new}", *lines[number + 1:], ""])
                yield Mutant(file, function, kind, f"line {number + 1}: {old}  ->  {new}", text)


def diff(args: argparse.Namespace, file: Path, against: list[str], *more: str) -> list[dict[str, str]]:
    command = [args.gcnsim, "diff", str(file), "--against", shlex.join(against), "--mcpu", args.mcpu,
               "--json", "--threads", "1", *more]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return [json.loads(line) for line in done.stdout.splitlines()]


def compile_and_mutate(args: argparse.Namespace, file: Path, function: str) -> list[Mutant]:
    with tempfile.NamedTemporaryFile("r") as kept:
        diff(args, file, ["sh", "-c", KEEP_OUTPUT, kept.name, *shlex.split(args.llc)],
             "--kernel", function, "--trials", "1")
        return list(mutants_of(file, function, kept.read()))


def verdict(args: argparse.Namespace, mutant: Mutant, *more: str) -> str:
    with tempfile.NamedTemporaryFile("w") as given:
        given.write(mutant.text)
        given.flush()
        return diff(args, mutant.file, ["sh", "-c", GIVE_FILE, given.name],
                    "--kernel", mutant.function, *more)[0]["verdict"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help=".ll files")
    parser.add_argument("--gcnsim", default="build/gcnsim")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--mcpu", default="gfx900")
    parser.add_argument("--confirm", type=int, metavar="TRIALS")
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    with ThreadPoolExecutor(args.jobs) as pool:
        sound = [(file, row["function"]) for file in args.files
                 for row in diff(args, file, shlex.split(args.llc)) if row["verdict"] == "match"]
        mutants = [mutant for found in pool.map(lambda job: compile_and_mutate(args, *job), sound)
                   for mutant in found]
        verdicts = list(pool.map(lambda mutant: verdict(args, mutant), mutants))
    # A mutant that does not assemble is no test.
    valid = Counter(m.kind for m, v in zip(mutants, verdicts) if v in ("match", "mismatch"))
    caught = Counter(m.kind for m, v in zip(mutants, verdicts) if v == "mismatch")
    missed = 0
    for mutant in (m for m, v in zip(mutants, verdicts) if v == "match"):
        differs = bool(args.confirm) and verdict(
            args, mutant, "--trials", str(args.confirm), "--seed", "2") == "mismatch"
        missed += differs
        print(f"{'MISSED' if differs else 'survived'}: {mutant.file.name} @{mutant.function} {mutant.change}")
    for kind in MUTATIONS:
        print(f"{kind:22}{caught[kind]:6} of {valid[kind]}")
    if not valid:
        print("no mutant could be run", file=sys.stderr)
        return 1
    print(f"{len(sound)} functions: {caught.total()} of {valid.total()} mutants caught "
          f"({caught.total() / valid.total():.1%})")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
