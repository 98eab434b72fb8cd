#!/usr/bin/python3
"""Check `gcnsim as` and `gcnsim dis` on what llc makes of LLVM's own tests.

For each file, release of llc and OS: the object that gcnsim assembles from llc's text must equal
the one that llvm-mc or llc writes, and so must the one assembled from gcnsim's disassembly of that. For HSA
the two are compared once ld.lld has linked them, and the linked code must survive `dis` and `as` too.
"""
import argparse
import random
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

COMPILERS = [
    "llc-22 -mtriple=amdgcn-amd-amdhsa",
    "llc-22 -mtriple=amdgcn-amd-amdhsa -O0",
    "llc-22 -mtriple=amdgcn",
    "llc-22 -mtriple=amdgcn--amdpal",
    "llc-22 -mtriple=amdgcn-mesa-mesa3d",
    "llc-19 -mtriple=amdgcn-amd-amdhsa",
    "llc-19 -mtriple=amdgcn--amdpal",
    "llc-15 -opaque-pointers -mtriple=amdgcn-amd-amdhsa",
    "llc-15 -opaque-pointers -mtriple=amdgcn-amd-amdhsa --amdhsa-code-object-version=3",
    "llc-15 -opaque-pointers -mtriple=amdgcn",
]
CHIPS = ["gfx700", "gfx802", "gfx803", "gfx900", "gfx906"]
NEWER_CHIPS = [f"{chip} -mattr=+wavefrontsize{lanes}" for chip in ("gfx1010", "gfx1030", "gfx1100", "gfx1200")
               for lanes in (32, 64)]
SHT_NOBITS, SHF_ALLOC = 8, 2
LOADER_TABLES = (".dyn", ".hash", ".gnu.hash", ".rel", ".eh_frame")


def contents(path: Path) -> dict[str, bytes | int]:
    """The sections that a program or its runtime sees, with the size alone for zeroed ones."""
    image = path.read_bytes()
    (table,) = struct.unpack_from("<Q", image, 40)
    count, names = struct.unpack_from("<HH", image, 60)
    headers = [struct.unpack_from("<IIQQQQ", image, table + 64 * i) for i in range(count)]
    found: dict[str, bytes | int] = {"abi": image[7:8] + image[48:49]}
    for name_at, kind, flags, _, offset, size in headers:
        start = headers[names][4] + name_at
        name = image[start:image.index(0, start)].decode()
        wanted = flags & SHF_ALLOC or name in (".note", ".AMDGPU.config")
        if wanted and size and not name.startswith(LOADER_TABLES):
            found[name] = size if kind == SHT_NOBITS else image[offset:offset + size]
    return found


def run(*command: str | Path) -> str:
    """Returns the messages of a command that fails, else nothing."""
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    return (done.stderr[:400] or "failed") if done.returncode else ""


def differences(what: str, wanted: Path, got: Path, ignored: str = "") -> str:
    a, b = contents(wanted), contents(got)
    names = sorted(name for name in a | b if name != ignored and a.get(name) != b.get(name))
    return f"{what}: {', '.join(names)} differ" if names else ""


def check(gcnsim: str, compiler: list[str], source: Path, folder: Path) -> str | None:
    """Returns what went wrong, or None if LLVM cannot compile the file."""
    text, theirs, ours, listing = (folder / n for n in ("llc.s", "llc.o", "as.o", "dis.s"))
    linked, relinked = folder / "llc.so", folder / "as.so"
    target = [word.replace("-mtriple", "-triple") for word in compiler if word.startswith("-m")]
    assembler = [compiler[0].replace("llc", "llvm-mc"), *target, *(w for w in compiler if "version" in w)]
    if run(*compiler, source, "-o", text):
        return None
    # llc's own object can differ from what its text says, but llvm-mc cannot read all of that text.
    # From gfx10, llvm-mc also sets a reserved bit in amd_kernel_code_t.
    spoils_header = any("mesa3d" in word for word in compiler) and any("-mcpu=gfx1" in word for word in compiler)
    assembled = not spoils_header and not run(*assembler, text, "-filetype=obj", "-o", theirs)
    if not assembled and run(*compiler, source, "-filetype=obj", "-o", theirs):
        return None

    def reassemble(original: Path) -> str:
        return run(gcnsim, "dis", original, "-o", listing) or run(gcnsim, "as", listing, "-o", ours)

    def relink(what: str) -> str:
        return run("ld.lld-22", "-shared", ours, "-o", relinked) or differences(what, linked, relinked)

    links = "amdhsa" in " ".join(compiler) and not run("ld.lld-22", "-shared", theirs, "-o", linked)
    # LLVM leaves common symbols to the linker, and gcnsim gives them their room at once.
    ignored = ".bss" if b"\t.comm\t" in text.read_bytes() else ""
    problem = run(gcnsim, "as", text, "-o", ours)
    problem = problem or (relink("as") if links else differences("as", theirs, ours, ignored))
    problem = problem or reassemble(theirs) or differences("dis", theirs, ours, ignored)
    if links and not problem:
        problem = reassemble(linked)
        if not problem and contents(linked).get(".text") != contents(ours).get(".text"):
            problem = "dis of the linked file: .text differs"
    return problem


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("../shared/lit/codegen"))
    parser.add_argument("--gcnsim", default="build/gcnsim")
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--newer", type=int, default=8, metavar="COUNT", help="more files, for gfx10 and later")
    args = parser.parse_args()
    rng = random.Random(args.seed)
    sources = [p for p in sorted(args.folder.rglob("*.ll")) if p.stat().st_size < 100_000]
    compared = failed = 0
    with tempfile.TemporaryDirectory() as folder:
        for index in range(args.count + args.newer):
            chips = CHIPS if index < args.count else NEWER_CHIPS
            if COMPILERS[index % len(COMPILERS)].startswith("llc-15"):
                chips = [chip for chip in chips if not chip.startswith("gfx12")]
            compiler = f"{COMPILERS[index % len(COMPILERS)]} -mcpu={rng.choice(chips)}".split()
            source = rng.choice(sources)
            problem = check(args.gcnsim, compiler, source, Path(folder))
            compared += problem is not None
            if problem:
                failed += 1
                print(*compiler, source, f"\n  {problem}")
    print(f"{compared - failed} of {compared} code objects agree with LLVM's")
    return 0 if compared and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
