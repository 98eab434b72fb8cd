#!/usr/bin/python3
"""Mutate llc's output one place at a time, and count the mutants that `gcnsim diff` catches.

A mutant that survives is listed, unless its code shows why: it either behaves as the original does,
or shows a gap in gcnsim. With --confirm, each listed survivor is run again on that many trials with
another seed, and the exit status is 1 if that catches one which the default run missed.
"""
import argparse
import json
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

from mutation import descriptors, ordering
from mutation.listing import Edit, Listing
from mutation.sample import Function, candidates, functions_in
from mutation.waits import wait_equivalence

# Stand-ins for a compiler. gcnsim appends `INPUT -o OUTPUT` to each.
KEEP_OUTPUT = 'keep=$0; "$@" || exit; for output; do :; done; cp "$output" "$keep"'
GIVE_FILE = 'for output; do :; done; cp "$0" "$output"'

STRICTNESS = {"lt": "le", "le": "lt", "gt": "ge", "ge": "gt"}
COMPARE = re.compile(r"^([sv]_cmp[xk]?_n?)(lt|le|gt|ge)(_.*)")
SIGNED = re.compile(r"^([sv]_(?:cmp[xk]?_(?:lt|le|gt|ge)|min3?|max3?|med3|bfe|mul_hi)_)([iu])(\d.*)")
OTHER_SIGNS = [("ashr_i", "lshr_b"), ("ashrrev_i", "lshrrev_b"), ("sbyte", "ubyte"),
               ("sshort", "ushort"), ("i32_i24", "u32_u24"), ("f32_i32", "f32_u32"),
               ("read_i8", "read_u8"), ("read_i16", "read_u16"), ("load_i8", "load_u8"),
               ("load_i16", "load_u16")]
ORDERED = re.compile(r"^[sv]_(cmpx?_n?(lt|le|gt|ge)_|sub|lsh[lr](rev)?_b(16|32)|ashr(rev)?_i(16|32)"
                     r"|andn2|orn2|and_not1|or_not1|cndmask|cselect)")
TWO_RESULTS = re.compile(r"^(vcc|s\[\d+:\d+\])$")
WAIT = re.compile(r"s_waitcnt(_vscnt)?$|s_wait_\w+cnt$")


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
    if not ORDERED.match(old.mnemonic) or re.search("sdwa|dpp|exec", old.mnemonic):
        return None
    operands = list(old.operands)
    first = 0 if old.mnemonic.startswith("s_cmp") or len(operands) == 2 else 1
    if old.mnemonic.startswith("v_sub") and ("_co_" in old.mnemonic
                                             or TWO_RESULTS.match(operands[1])):
        first = 2
    if operands[first] == operands[first + 1]:
        return None
    operands[first], operands[first + 1] = operands[first + 1], operands[first]
    # Only the long encoding takes a scalar or a constant as its second source.
    keeps_form = operands[first + 1].startswith("v")
    return Instruction(old.mnemonic if keeps_form else old.mnemonic.replace("_e32", "_e64"), operands)


def no_wait(old: Instruction) -> Instruction | None:
    return Instruction("s_nop", ["0"]) if WAIT.match(old.mnemonic) else None


Mutation = Callable[[Listing], Iterator[Edit]]


def each_instruction(mutate: Callable[[Instruction], Instruction | None]) -> Mutation:
    def edits(listing: Listing) -> Iterator[Edit]:
        for statement in listing.body:
            old = Instruction(statement.mnemonic, [w.strip() for w in statement.operands.split(",")])
            # Kernels set this up whether or not they reach scratch through a flat address.
            if not old.operands[0].startswith("flat_scratch") and (new := mutate(old)):
                number = statement.number
                yield Edit(f"line {number + 1}: {old}  ->  {new}", {number: f"\t{new}"},
                           wait_equivalence(listing, number) if mutate is no_wait else None)
    return edits


# Each kind has a pattern for the IR that may give it something to change.
MUTATIONS: dict[str, tuple[Mutation, str]] = {
    "< for <=": (each_instruction(strictness), r"cmp [a-z ]*[lg][te] "),
    "signed for unsigned": (each_instruction(signedness), r"icmp [su]|ashr|lshr|ext |itofp|min|max"),
    "operands swapped": (each_instruction(swap), r"cmp |sub |shl |shr |select "),
    "wait removed": (each_instruction(no_wait), ""),
    "barrier deleted": (ordering.barriers_deleted, r"s\.barrier|@synchronize"),
    "invalidation deleted": (ordering.invalidations_deleted, r"acquire|acq_rel|seq_cst|wbinvl1"),
    "load over store": (ordering.loads_over_stores, r"(store|atomicrmw) .*load "),
    "store over store": (ordering.stores_over_stores, r"store .*(store|atomicrmw) "),
    "VGPRs shrunk": (descriptors.vgprs_shrunk, ""),
    "SGPRs shrunk": (descriptors.sgprs_shrunk, ""),
    "LDS shrunk": (descriptors.lds_shrunk, r"addrspace\(3\) @|alloca "),
    "stack shrunk": (descriptors.stack_shrunk, r"amdgpu_kernel.*alloca ")}


@dataclass
class Mutant:
    file: Path
    function: str
    kind: str
    change: str
    text: str
    equivalence: str | None


def diff(args: argparse.Namespace, file: Path, against: list[str], *more: str) -> list[dict[str, str]]:
    command = [args.gcnsim, "diff", str(file), "--against", shlex.join(against), "--mcpu", args.mcpu,
               "--json", "--threads", "1", *more]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return [json.loads(line) for line in done.stdout.splitlines()]


def draw_mutants(args: argparse.Namespace) -> list[Mutant]:
    @cache
    def compiled(function: Function) -> Listing:
        with tempfile.NamedTemporaryFile("r") as kept:
            diff(args, function.file, ["sh", "-c", KEEP_OUTPUT, kept.name, *shlex.split(args.llc)],
                 "--kernel", function.name, "--trials", "1")
            return Listing(function.name, function.ir, kept.read().splitlines())

    @cache
    def matches(function: Function) -> bool:
        text = "\n".join([*compiled(function).lines, ""])
        return verdict(args, Mutant(function.file, function.name, "", "", text, None)) == "match"

    functions = functions_in(args.files)
    mutants = []
    for kind in args.kind or MUTATIONS:
        mutate, hint = MUTATIONS[kind]
        draw = random.Random(f"{args.seed} {kind}")
        mutable = (function for function in candidates(functions, hint if args.sample else "", draw)
                   if any(mutate(compiled(function))) and matches(function))
        for function in islice(mutable, args.sample):
            edits = list(mutate(compiled(function)))
            mutants += [Mutant(function.file, function.name, kind, edit.change,
                               edit.apply(compiled(function)), edit.equivalence)
                        for edit in draw.sample(edits, len(edits))[:args.cap]]
    return mutants


def verdict(args: argparse.Namespace, mutant: Mutant, *more: str) -> str:
    with tempfile.NamedTemporaryFile("w") as given:
        given.write(mutant.text)
        given.flush()
        return diff(args, mutant.file, ["sh", "-c", GIVE_FILE, given.name],
                    "--kernel", mutant.function, *more)[0]["verdict"]


def list_survivors(args: argparse.Namespace, survivors: list[Mutant]) -> int:
    """Returns how many of them --confirm catches."""
    missed = 0
    for index, mutant in enumerate(m for m in survivors if not m.equivalence):
        differs = bool(args.confirm) and verdict(
            args, mutant, "--trials", str(args.confirm), "--seed", "2") == "mismatch"
        missed += differs
        print(f"{'MISSED' if differs else 'survived'}: {mutant.kind}: "
              f"{mutant.file} @{mutant.function} {mutant.change}")
        if args.keep:
            (args.keep / f"{index}.{mutant.function}.s").write_text(mutant.text)
    return missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help=".ll files, or folders of them")
    parser.add_argument("--gcnsim", default="build/gcnsim")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--mcpu", default="gfx900")
    parser.add_argument("--kind", action="append", choices=MUTATIONS, help="default: all")
    parser.add_argument("--sample", type=int, metavar="N", help="functions for each kind")
    parser.add_argument("--cap", type=int, metavar="N", help="mutants for each function and kind")
    parser.add_argument("--seed", type=int, default=1, help="of the sample")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write the listed survivors here")
    parser.add_argument("--confirm", type=int, metavar="TRIALS")
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    if args.keep:
        args.keep.mkdir(parents=True, exist_ok=True)
    mutants = draw_mutants(args)
    with ThreadPoolExecutor(args.jobs) as pool:
        verdicts = list(pool.map(lambda mutant: verdict(args, mutant), mutants))
    # A mutant that does not assemble is no test.
    valid = Counter(m.kind for m, v in zip(mutants, verdicts) if v != "error")
    caught = Counter(m.kind for m, v in zip(mutants, verdicts) if v == "mismatch")
    survivors = [m for m, v in zip(mutants, verdicts) if v == "match"]
    missed = list_survivors(args, survivors)
    for mutant, result in zip(mutants, verdicts):
        if result not in ("match", "mismatch", "error") or (result == "mismatch" and mutant.equivalence):
            print(f"{result}: {mutant.kind}: {mutant.file} @{mutant.function} {mutant.change}"
                  + (f", though {mutant.equivalence}" if mutant.equivalence else ""))
    for kind in args.kind or MUTATIONS:
        print(f"{kind:22}{caught[kind]:6} of {valid[kind]}")
        reasons = Counter(m.equivalence or "listed above" for m in survivors if m.kind == kind)
        for reason, count in reasons.most_common():
            print(f"{count:28} survived: {reason}")
    if not valid:
        print("no mutant could be run", file=sys.stderr)
        return 1
    print(f"{len({(m.file, m.function) for m in mutants})} functions: {caught.total()} of "
          f"{valid.total()} mutants caught ({caught.total() / valid.total():.1%})")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
