#!/usr/bin/python3
"""Runs saxpy.ll on NumPy arrays, through libgcnsim and ctypes.

If the library is not on the loader's path, set LD_LIBRARY_PATH to its folder.
"""
import ctypes
import sys
from ctypes import c_char_p, c_int, c_size_t, c_uint, c_uint32, c_uint64, c_void_p
from pathlib import Path

import numpy as np

lib = ctypes.CDLL("libgcnsim.so.0")
for name, result, *parameters in [
    ("open", c_void_p),
    ("close", None, c_void_p),
    ("error", c_char_p, c_void_p),
    ("load_file", c_int, c_void_p, c_char_p, c_char_p),
    ("buffer_create", c_void_p, c_void_p, c_char_p, c_uint64),
    ("buffer_data", c_void_p, c_void_p),
    ("launch_create", c_void_p, c_void_p, c_char_p),
    ("launch_free", None, c_void_p),
    ("set_grid", c_int, c_void_p, c_uint, c_void_p, c_void_p),
    ("set_buffer", c_int, c_void_p, c_uint, c_void_p),
    ("set_value", c_int, c_void_p, c_uint, c_void_p, c_size_t),
    ("run", c_int, c_void_p),
    ("finding_text", c_char_p, c_void_p, c_size_t),
]:
    function = getattr(lib, f"gcnsim_{name}")
    function.restype, function.argtypes = result, parameters


def run(path: Path, grid: int, group: int, *arguments: np.ndarray | np.generic) -> None:
    """Runs the file's kernel. Arrays are buffers, and change in place; scalars go by value."""
    device, launch = lib.gcnsim_open(), None

    def require(succeeded: object) -> None:
        if not succeeded:
            finding = lib.gcnsim_finding_text(launch, 0) if launch else None
            raise RuntimeError((finding or lib.gcnsim_error(device)).decode())

    try:
        require(lib.gcnsim_load_file(device, bytes(path), None) == 0)
        require(launch := lib.gcnsim_launch_create(device, None))
        require(lib.gcnsim_set_grid(launch, 1, (c_uint32 * 1)(grid), (c_uint32 * 1)(group)) == 0)
        views = []
        for position, value in enumerate(arguments):
            if not isinstance(value, np.ndarray):
                require(lib.gcnsim_set_value(launch, position, value.tobytes(), value.nbytes) == 0)
                continue
            require(buffer := lib.gcnsim_buffer_create(device, None, value.nbytes))
            require(lib.gcnsim_set_buffer(launch, position, buffer) == 0)
            memory = (ctypes.c_byte * value.nbytes).from_address(lib.gcnsim_buffer_data(buffer))
            view = np.frombuffer(memory, value.dtype).reshape(value.shape)
            view[...] = value
            views.append((value, view))
        require(lib.gcnsim_run(launch) == 0)
        for value, view in views:
            value[...] = view
    finally:
        lib.gcnsim_launch_free(launch)
        lib.gcnsim_close(device)


def main() -> int:
    x, y = np.arange(256, dtype=np.float32), np.ones(256, np.float32)
    run(Path(__file__).with_name("saxpy.ll"), 256, 64, y, x, np.float32(2.5), np.uint32(256))
    print(f"y[255] = {y[255]}")
    return 0 if np.array_equal(y, 2.5 * x + 1) else 1


if __name__ == "__main__":
    sys.exit(main())
