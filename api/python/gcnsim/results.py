"""What a launch gives back, and what it raises."""

import html
import json
import os
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ._library import library, optional_text, text


class Error(Exception):
    """Bad input: a program, an argument or an option."""


class Record(SimpleNamespace):
    """A JSON object, whose fields are attributes. `record["pass"]` reaches those of any name."""

    def __getitem__(self, field: str) -> Any:
        return vars(self)[field]


def parse_record(line: str | bytes) -> Any:
    return json.loads(line, object_hook=lambda fields: Record(**fields))


@dataclass(frozen=True)
class Finding:
    kind: str  # "race", "address", ...
    severity: str  # "error" or "warning"
    line: int | None
    text: str  # all of it, as the command prints it

    def __str__(self) -> str:
        return self.text.rstrip("\n")


@dataclass(frozen=True, repr=False)
class Profile:
    """The page of `--profile`. A notebook shows it."""

    page: str

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.page, encoding="utf-8")

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and script apart from the notebook's.
        return (f'<iframe srcdoc="{html.escape(self.page)}" sandbox="allow-scripts" '
                'title="gcnsim profile" style="width: 100%; height: 48em; border: 0"></iframe>')


@dataclass(frozen=True)
class Run:
    waves: int
    instructions: int
    printed: str  # by the kernel's printf
    findings: list[Finding]
    cycles: int | None = None  # this and the rest come with timing
    gpu_seconds: float | None = None
    timing: Record | None = None  # the field of that name in `run --json`
    profile: Profile | None = None


class Fault(Exception):
    """A kernel stopped before its end. `run` has what it had done and found by then."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.run = run
        self.kind = run.findings[0].kind
        self.line = run.findings[0].line

    def __str__(self) -> str:
        return str(self.run.findings[0])


def read_run(launch: int) -> Run:
    findings = [Finding(text(library.gcnsim_finding_kind(launch, index)),
                        text(library.gcnsim_finding_severity(launch, index)),
                        library.gcnsim_finding_line(launch, index) or None,
                        text(library.gcnsim_finding_text(launch, index)))
                for index in range(library.gcnsim_finding_count(launch))]
    timing = library.gcnsim_timing_json(launch)
    page = optional_text(library.gcnsim_profile_page(launch))
    return Run(waves=library.gcnsim_waves(launch),
               instructions=library.gcnsim_instructions(launch),
               printed=text(library.gcnsim_printed(launch)),
               findings=findings,
               cycles=library.gcnsim_cycles(launch) if timing else None,
               gpu_seconds=library.gcnsim_gpu_seconds(launch) if timing else None,
               timing=parse_record(timing) if timing else None,
               profile=Profile(page) if page else None)
