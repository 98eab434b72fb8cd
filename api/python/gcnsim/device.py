"""Devices, the programs loaded on them, and their kernels."""

import ctypes
import numbers
import os
import shlex
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count, takewhile
from typing import Any

from ._handle import Handle
from ._library import FAULT, INTERPRET, WAVE_FLAGS, library, text
from .arguments import Local, encode, implied_parameter, read_parameters
from .arrays import Array, host_ranges
from .results import Error, Fault, Run, read_run

Extent = int | Sequence[int]
FilePath = str | os.PathLike[str]


def c_string(value: object) -> bytes:
    raw = os.fsencode(value if isinstance(value, (bytes, os.PathLike)) else str(value))
    if b"\0" in raw:
        raise Error(f"{value!r} holds a NUL")
    return raw


def unsigned(what: str, value: object, bits: int) -> int:
    """ctypes would wrap a number that does not fit."""
    if not isinstance(value, numbers.Integral) or not 0 <= int(value) < 1 << bits:
        raise Error(f"{what} takes whole numbers from 0 to {(1 << bits) - 1}, not {value!r}")
    return int(value)


def axes(what: str, extent: Extent | None, bits: int) -> list[int]:
    if extent is None:
        return []
    sizes = list(extent) if isinstance(extent, Iterable) else [extent]
    if not 1 <= len(sizes) <= 3:
        raise Error(f"{what} has 1 to 3 dimensions, not {len(sizes)}")
    return [unsigned(what, size, bits) for size in sizes]


class Device:
    """A chip, with an address space that its modules share.

    Without `mcpu`, each program runs on the chip that it names, or else on gfx900.
    """

    def __init__(self, mcpu: str | None = None) -> None:
        self.mcpu = mcpu
        self._handle = Handle()
        if mcpu is not None:
            # An empty program finds a misspelt chip here, rather than at the first load.
            self.load_source("s_endpgm", "device.s")

    def load(self, path: FilePath, *, interpret: bool = False, wave: int | None = None,
             options: str | Iterable[str] = ()) -> "Module":
        """Loads any program that `gcnsim run` takes.

        `interpret` runs IR on the interpreter. `wave` is for code that states no wave size.
        `options` are the command's for source code and assembly, such as "-D TILE=16 -Og".
        """
        return self._load(path, None, interpret, wave, options)

    def load_source(self, source: str | bytes, name: str, *, interpret: bool = False,
                    wave: int | None = None, options: str | Iterable[str] = ()) -> "Module":
        """The same from memory. The ending of `name`, such as ".cl" or ".s", says what it is."""
        raw = source.encode() if isinstance(source, str) else bytes(source)
        return self._load(name, raw, interpret, wave, options)

    def _load(self, name: FilePath, raw: bytes | None, interpret: bool, wave: int | None,
              options: str | Iterable[str]) -> "Module":
        if wave not in WAVE_FLAGS:
            raise Error(f"a wave has 32 or 64 lanes, not {wave!r}")
        flags = WAVE_FLAGS[wave] | (INTERPRET if interpret else 0)
        mcpu = None if self.mcpu is None else c_string(self.mcpu)
        words = list(map(c_string, shlex.split(options) if isinstance(options, str) else options))
        program = (c_string(name), raw, len(raw or b""), mcpu, flags,
                   (ctypes.c_char_p * (len(words) + 1))(*words))
        handle = self._handle
        with handle.held() as device:
            return handle.interruptibly(lambda: Module(
                handle, handle.made(library.gcnsim_module_load_with(device, *program))))

    def close(self) -> None:
        """Frees its modules and ends its threads now, rather than when it is collected."""
        self._handle.close()

    def __enter__(self) -> "Device":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"gcnsim.Device({self.mcpu!r})"


class UnknownKernel(Error, KeyError):
    __str__ = Error.__str__  # KeyError would quote the message


class Module(Mapping[str, "Kernel"]):
    """A loaded program: its kernels by name. Its variables last from one launch to the next."""

    def __init__(self, handle: Handle, pointer: int) -> None:
        self._handle, self._pointer = handle, pointer
        weakref.finalize(self, handle.dead_modules.append, pointer)
        names = (library.gcnsim_module_kernel_name(pointer, index) for index in count())
        self._names = [text(name) for name in takewhile(lambda name: name is not None, names)]

    @contextmanager
    def _launch(self, kernel: str) -> Iterator[int]:
        with self._handle.held():
            launch = library.gcnsim_module_launch_create(self._pointer, c_string(kernel))
            if launch is None:
                raise UnknownKernel(*self._handle.error().args)
            try:
                yield launch
            finally:
                library.gcnsim_launch_free(launch)

    def __getitem__(self, name: str) -> "Kernel":
        return Kernel(self, name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"<gcnsim.Module of {', '.join(self)}>"


class Kernel:
    """Call it to run it."""

    def __init__(self, module: Module, name: str) -> None:
        self._module, self._handle = module, module._handle
        self.name = name
        with module._launch(name) as launch:
            self.parameters = read_parameters(launch)
            self.wave: int = library.gcnsim_launch_wave_size(launch)

    def __call__(self, *arguments: Any, grid: Extent | None = None, group: Extent | None = None,
                 offset: Extent | None = None, check: bool | str | Iterable[str] = False,
                 timing: bool = False, board: FilePath | None = None, profile: bool = False,
                 dynamic_lds: int | None = None, max_steps: int | None = None,
                 threads: int | None = None, reachable: Iterable[Any] = ()) -> Run:
        """Runs to the end, with arrays changed in place.

        `grid` and `group` count work-items. `check` turns on every checker, or those named.
        `board` and `profile` imply `timing`. `reachable` lists arrays that the kernel finds through
        pointers in other data. Raises Fault if the kernel faults, and Error on bad input.
        """
        if isinstance(check, Iterable) and not isinstance(check, str):
            check = ",".join(check)
        options = {"check": "all" if check is True else check or None,
                   "timing": "on" if timing else None, "device": board,
                   "profile": "on" if profile else None, "dynamic-lds": dynamic_lds,
                   "max-steps": max_steps, "threads": threads}
        arrays = [Array(f"reachable[{i}]", array) for i, array in enumerate(reachable)]
        encoded = self._encode(arguments, arrays)
        with self._module._launch(self.name) as launch, ExitStack() as buffers:
            self._set_shape(launch, axes("grid", grid, 32), axes("group", group, 32),
                            axes("offset", offset, 64))
            self._set_arguments(launch, encoded)
            for name, value in options.items():
                if value is not None:
                    self._handle.require(
                        library.gcnsim_set_option(launch, name.encode(), c_string(value)))
            for span in host_ranges(arrays):
                buffers.callback(library.gcnsim_buffer_free, self._handle.made(
                    library.gcnsim_buffer_adopt(self._handle.pointer, c_string(span.name),
                                                span.start, span.end - span.start)))
            status = self._handle.interruptibly(lambda: int(library.gcnsim_run(launch)))
            self._handle.require(status)
            run = read_run(launch)
        if status == FAULT:
            raise Fault(run)
        for array in arrays:
            array.check_unwritten()
        return run

    def _encode(self, arguments: Sequence[Any], arrays: list[Array]) -> list[bytes | Local]:
        parameters = self.parameters or [implied_parameter(*each) for each in enumerate(arguments)]
        if len(arguments) != len(parameters):
            raise Error(f"{self.name} takes {len(parameters)} arguments "
                        f"({', '.join(each.name for each in parameters)}), not {len(arguments)}")
        encoded = []
        for parameter, value in zip(parameters, arguments):
            encoded.append(encode(parameter, value, arrays))
        return encoded

    def _set_shape(self, launch: int, grid: list[int], group: list[int], offset: list[int]) -> None:
        dimensions = max(len(grid), len(group))
        if dimensions:
            sizes = [(ctypes.c_uint32 * 3)(*(each + [1, 1])[:3]) if each else None
                     for each in (grid or group, group)]
            self._handle.require(library.gcnsim_set_grid(launch, dimensions, *sizes))
        if offset:
            self._handle.require(library.gcnsim_set_global_offset(
                launch, len(offset), (ctypes.c_uint64 * 3)(*offset)))

    def _set_arguments(self, launch: int, encoded: list[bytes | Local]) -> None:
        for position, value in enumerate(encoded):
            self._handle.require(
                library.gcnsim_set_lds(launch, position, unsigned("Local", value.size, 32))
                if isinstance(value, Local)
                else library.gcnsim_set_value(launch, position, value, len(value)))

    def __repr__(self) -> str:
        return f"<gcnsim.Kernel {self.name}({', '.join(each.name for each in self.parameters)})>"
