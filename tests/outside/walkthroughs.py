#!/usr/bin/python3
"""Runs the commands of the manual's walk-throughs, and checks what the pages say they print.

Each page runs in one shell, in a copy of docs/examples. A line that the page shows must occur in
the output of its command, in order, with `...` for any text. A page of Python is left to the
package's tests.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

PROMPT = "$ "
SEPARATOR = "-- the command has ended --"


@dataclass
class Step:
    command: str
    shown: list[str] = field(default_factory=list)


def read_steps(page: Path) -> list[Step]:
    steps: list[Step] = []
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE):
        for line in block.replace("\\\n", "").splitlines():
            if line.startswith(PROMPT):
                steps.append(Step(line.removeprefix(PROMPT)))
            elif line.strip():
                steps[-1].shown.append(line.strip())
    return steps


def run(steps: list[Step]) -> list[str]:
    # The status is kept across the separator, for a page that goes on with `echo $?`.
    script = "".join(f'{step.command}\nstatus=$?; echo "{SEPARATOR}"; (exit $status)\n'
                     for step in steps)
    path = f"{Path('build').resolve()}:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree("docs/examples", Path(scratch, "examples"))
        done = subprocess.run(["bash", "-c", script], cwd=folder, env=os.environ | {"PATH": path},
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True)
    return done.stdout.split(SEPARATOR + "\n")[:-1]


def first_missing(shown: list[str], output: str) -> str | None:
    lines = iter(output.splitlines())
    for wanted in shown:
        pattern = ".*".join(r"\s+".join(map(re.escape, part.split()))
                            for part in wanted.split("..."))
        if wanted != "..." and not any(re.search(pattern, line) for line in lines):
            return wanted
    return None


def problems(page: Path) -> Iterator[str]:
    steps = read_steps(page)
    outputs = run(steps)
    if not steps or len(outputs) != len(steps):
        yield f"{page}: {len(outputs)} of {len(steps)} commands ran"
    for step, output in zip(steps, outputs):
        if missing := first_missing(step.shown, output):
            yield f"{page}: `{step.command}` does not print {missing!r}, but:\n{output}"
        elif not step.shown and re.search("error:|not found", output):
            yield f"{page}: `{step.command}` fails:\n{output}"


def main() -> None:
    pages = list(map(Path, sys.argv[1:])) or [
        page for page in sorted(Path("docs/walkthroughs").glob("*.md"))
        if "```python" not in page.read_text()]
    found = [problem for page in pages for problem in problems(page)]
    if found or not pages:
        sys.exit("\n".join(found) or "there is no walk-through")
    print(f"{len(pages)} walk-throughs print what they say")


if __name__ == "__main__":
    main()
