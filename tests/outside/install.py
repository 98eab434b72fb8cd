#!/usr/bin/python3
"""Installs from the release archive, deletes the sources, and uses what was installed."""
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def run(command: str, folder: Path, **variables: str) -> str:
    done = subprocess.run(["bash", "-ec", command], cwd=folder, env=os.environ | variables,
                          capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command}: exit {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


def expect(part: str, output: str) -> None:
    if part not in output:
        sys.exit(f"no {part!r} in:\n{output}")


def files_under(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if not path.is_dir()]


def use(prefix: Path, work: Path) -> None:
    examples = prefix / "share/gcnsim/examples"
    expect(" 0 failed", run(f"{prefix}/bin/gcnsim test {examples}", work))
    expect("y[255] = 638.5", run(
        f"cc {examples}/embed.c $(pkg-config --cflags --libs gcnsim) -o embed\n"
        f"./embed {examples}/saxpy.ll", work, PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig"))
    expect("saxpy: match", run(
        f"cc {examples}/judge.c $(pkg-config --cflags --libs gcnsim) -o judge\n"
        f"./judge {examples}/saxpy.ll", work, PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig"))
    expect("y[255] = 638.5", run(f"{examples}/embed.py", work, LD_LIBRARY_PATH=f"{prefix}/lib"))
    expect("just past the end of buffer out", run(
        f"cc {examples}/overrun.c -lOpenCL -o overrun\n"
        f"{prefix}/bin/gcnsim exec -- ./overrun 2>&1 || (($? == 3))", work))
    expect(r"\-\-lanes", (prefix / "share/man/man1/gcnsim.1").read_text())
    expect("--lanes", run(
        f". {prefix}/share/bash-completion/completions/gcnsim\n"
        "COMP_WORDS=(gcnsim run --la) COMP_CWORD=2\n"
        f"_gcnsim {prefix}/bin/gcnsim --la run; echo $COMPREPLY", work))
    exported = run(f"nm -D --defined-only -j {prefix}/lib/libgcnsim.so", work).split()
    header = (prefix / "include/gcnsim.h").read_text()
    if strays := [name for name in exported if f"{name}(" not in header]:
        sys.exit(f"exported, but not in gcnsim.h: {strays}")
    if "readline" in run(f"ldd {prefix}/lib/libgcnsim.so", work):
        sys.exit("the library links readline")


def main() -> None:
    project = Path.cwd()
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        prefix, staging = work / "prefix", work / "staging"
        run(f"make -s dist; tar -xf gcnsim-*.tar.gz -C {work}; rm gcnsim-*.tar.gz", project)
        [tree] = work.glob("gcnsim-*")
        run(f"make -s -j$(nproc) CFLAGS=-O0 WERROR= install PREFIX={prefix}\n"
            f"make -s install DESTDIR={staging} PREFIX=/usr", tree)
        if len(files_under(staging)) != len(files_under(prefix)):
            sys.exit("DESTDIR and PREFIX installed different files")
        run(f"make -s uninstall DESTDIR={staging} PREFIX=/usr", tree)
        if left := files_under(staging):
            sys.exit(f"uninstall left {left}")
        run(f"{sys.executable} -m venv --system-site-packages {work}/venv\n"
            f"{work}/venv/bin/pip install --no-index .", tree)
        shutil.rmtree(tree)
        use(prefix, work)
        run(f"venv/bin/python {project}/tests/python/test_package.py", work)
    print("the installed command, library, drivers, manual page, completion and package work")


if __name__ == "__main__":
    main()
