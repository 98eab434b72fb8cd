"""`diff` and `fuzz`. They run as the command, which a signal stops along with its compilers."""

import os
import subprocess
import warnings
from collections.abc import Iterator

from ._library import COMMAND, ERROR, FINDING, OK, text
from .results import Error, Record, parse_record


class Verdict(Record):
    """The fields of a line of `diff --json`. Those that a line leaves out are None."""

    file: str
    function: str
    mcpu: str
    verdict: str
    bytes_compared: int
    bytes_dropped: int
    trials: int
    blocks: int
    blocks_run: int
    blocks_not_run: list[Record] | None = None
    wave_size: int | None = None
    reason: str | None = None
    mismatch: Record | None = None
    crash: Record | None = None
    case: str | None = None
    report: str | None = None
    fingerprint: str | None = None
    known: bool | None = None
    was: str | None = None


def option_words(options: dict[str, object]) -> Iterator[str]:
    for name, given in options.items():
        option = "--" + name.replace("_", "-")
        for value in given if isinstance(given, list) else [given]:
            if value is True:
                yield option
            elif isinstance(value, tuple):
                yield f"{option}={','.join(map(str, value))}"
            elif value is not None and value is not False:
                yield f"{option}={os.fsdecode(value) if isinstance(value, os.PathLike) else value}"


def judge(command: str, options: dict[str, object], files: list[str]) -> list[Verdict]:
    words = [str(COMMAND), command, "--json", *option_words(options), "--", *files]
    with subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as process:
        try:
            output, errors = process.communicate()
        except BaseException:
            process.terminate()
            process.communicate()
            raise
    messages = text(errors).rstrip("\n")
    if process.returncode not in (OK, FINDING, ERROR):
        raise Error(f"gcnsim {command} ended with status {process.returncode}\n{messages}")
    if process.returncode == ERROR and not output:
        raise Error(messages)
    if messages:
        warnings.warn(messages, stacklevel=3)
    return [Verdict(**vars(parse_record(line))) for line in output.splitlines()]


def diff(path: str | os.PathLike[str], **options: object) -> list[Verdict]:
    """Judges a compiler on each function of a file, or of the files under a folder.

    Keywords are the command's options: against="llc -O2", mcpu="gfx803", time_limit=5. True stands
    for a flag, a tuple for values with commas between, and a list repeats its option.
    """
    return judge("diff", options, [os.fsdecode(path)])


def fuzz(**options: object) -> list[Verdict]:
    """Judges a compiler on random kernels, with keywords as for `diff`: count=100, seed=7."""
    return judge("fuzz", options, [])
