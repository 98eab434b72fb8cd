"""The caller's arrays, as the ranges of host memory that a kernel may reach."""

import ctypes
from dataclasses import dataclass
from typing import Any

from .results import Error


@dataclass
class HostRange:
    name: str
    start: int
    end: int


class Array:
    """Holds an array's memory in place. A read-only array is copied, since kernels can write."""

    def __init__(self, name: str, value: Any) -> None:
        try:
            self.view = memoryview(value)
        except (TypeError, ValueError) as cause:
            raise Error(f"{name} takes an array, not {type(value).__name__}: {cause}") from None
        if not self.view.c_contiguous:
            raise Error(f"{name} is not contiguous in row order; numpy.ascontiguousarray makes a "
                        "copy that is")
        codes = "".join(self.view.format.split(":")[::2])  # without the names of fields
        if ">" in codes or "!" in codes:
            raise Error(f"{name} is big-endian, and a GPU is not")
        if "O" in codes:
            raise Error(f"{name} holds Python objects, not numbers")
        self.name = name
        self.copy = bytearray(self.view) if self.view.readonly else None
        self.memory = (ctypes.c_char * self.view.nbytes).from_buffer(
            self.view if self.copy is None else self.copy)
        self.address = ctypes.addressof(self.memory) if self.view.nbytes else 0

    def check_unwritten(self) -> None:
        if self.copy is not None and self.copy != self.view.tobytes():
            raise Error(f"the kernel wrote to {self.name}, which is read-only")


def host_ranges(arrays: list[Array]) -> list[HostRange]:
    """Arrays that share bytes become one range, so that they alias on the device too."""
    ranges: list[HostRange] = []
    for array in sorted(arrays, key=lambda array: array.address):
        end = array.address + array.view.nbytes
        if ranges and array.address < ranges[-1].end:
            ranges[-1].name += f"/{array.name}"
            ranges[-1].end = max(ranges[-1].end, end)
        elif array.view.nbytes:
            ranges.append(HostRange(array.name, array.address, end))
    return ranges
