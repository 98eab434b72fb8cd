#!/usr/bin/python3
"""Known miscompiles of released llc versions: caught with the known input and without it."""
import csv
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

FOLDERS = [Path("../shared/miscompiles"), Path("../shared/miscompiles-newer")]


def judge(file: str, command: str, *options: str) -> dict[str, Any]:
    done = subprocess.run(["build/gcnsim", "diff", file, "--against", command, "--json", *options],
                          capture_output=True, text=True, check=False)
    row: dict[str, Any] = json.loads(done.stdout)
    return row


def faults(row: dict[str, str]) -> list[str]:
    words = row["input"].split(",")
    known = ["--buf", f"in=u32:{64 * len(words)}:" + ",".join(f"0x{word}" for word in words)]
    runs = [("bad", known, "mismatch"), *(("bad", ["--seed", seed], "mismatch") for seed in "123")]
    if row["good"] != "-":
        runs += [("good", known, "match"), ("good", [], "match")]
    found = []
    for command, options, wanted in runs:
        result = judge(row["file"], row[command], *options)
        if result["verdict"] != wanted:
            found.append(f"{row['name']}, {command} command, {' '.join(options)}: {result}")
    return found


def rows_of(folder: Path) -> list[dict[str, str]]:
    with (folder / "index.tsv").open() as index:
        return [{**row, "file": str(folder / f"{row['name']}.ll")}
                for row in csv.DictReader(index, delimiter="\t")]


def main() -> int:
    rows = [row for folder in FOLDERS for row in rows_of(folder)]
    found = [fault for row in rows for fault in faults(row)]
    print("\n".join([*found, f"{len(rows)} miscompiles, {len(found)} wrong verdicts"]))
    return 1 if found or not rows else 0


if __name__ == "__main__":
    sys.exit(main())
