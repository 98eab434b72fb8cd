#!/usr/bin/python3
"""Known miscompiles of released llc versions: caught, and laid to the right pass."""
import csv
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

FOLDERS = [Path("../shared/miscompiles"), Path("../shared/miscompiles-newer")]
PASSES = {"sdwa-ashr16-zext": "si-peephole-sdwa", "dpp-subrev": "gcn-dpp-combine",
          "sdiv64-narrow-min": "amdgpu-codegenprepare", "urem24-overshoot": "amdgpu-codegenprepare",
          "wmma-sunk": "machine-sink"}  # The others are in selection.


def judge(file: str, command: str, *options: str) -> dict[str, Any]:
    done = subprocess.run(["build/gcnsim", "diff", file, "--against", command, "--json", *options],
                          capture_output=True, text=True, check=False)
    row: dict[str, Any] = json.loads(done.stdout)
    return row


def faults(row: dict[str, str]) -> list[str]:
    words = row["input"].split(",")
    known = ["--buf", f"in=u32:{64 * len(words)}:" + ",".join(f"0x{word}" for word in words)]
    runs = [("bad", [*known, "--bisect"], "mismatch"),
            *(("bad", ["--seed", seed], "mismatch") for seed in "123")]
    if row["good"] != "-":
        runs += [("good", known, "match"), ("good", [], "match")]
    found = []
    for command, options, wanted in runs:
        result = judge(row["file"], row[command], *options)
        named = result.get("mismatch", {}).get("pass")
        if result["verdict"] != wanted or (
                "--bisect" in options and named != PASSES.get(row["name"], "isel")):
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
