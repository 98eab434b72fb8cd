#!/usr/bin/python3
"""The outside cases of verdicts, hardware rules, loading, robustness and pastes all hold."""
import subprocess
import sys
from pathlib import Path

SHARED = Path("../shared")
KINDS = ["verdicts", "hardware", "loading", "robustness", "pastes"]

if __name__ == "__main__":
    folders = [SHARED / "cases" / kind for kind in KINDS]
    sys.exit(subprocess.run([SHARED / "tools/cases", *folders], check=False).returncode)
