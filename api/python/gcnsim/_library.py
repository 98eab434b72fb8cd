"""The functions of gcnsim.h that the package calls."""

from ctypes import CDLL, c_char_p, c_double, c_int, c_size_t, c_uint, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

BUILT = Path(__file__).with_name("built")
COMMAND = BUILT / "gcnsim"

OK, FINDING, ERROR, FAULT = range(4)
INTERPRET = 1
WAVE_FLAGS = {None: 0, 32: 2, 64: 4}

# The result, and then the parameters.
PROTOTYPES: dict[str, list[Any]] = {
    "version": [c_char_p],
    "open": [c_void_p],
    "close": [None, c_void_p],
    "error": [c_char_p, c_void_p],
    "cancel": [None, c_void_p],
    "withdraw_cancel": [None, c_void_p],
    "module_load_with": [c_void_p, c_void_p, c_char_p, c_char_p, c_size_t, c_char_p, c_uint,
                         c_void_p],
    "module_free": [None, c_void_p],
    "module_kernel_name": [c_char_p, c_void_p, c_size_t],
    "buffer_adopt": [c_void_p, c_void_p, c_char_p, c_void_p, c_uint64],
    "buffer_free": [None, c_void_p],
    "module_launch_create": [c_void_p, c_void_p, c_char_p],
    "launch_free": [None, c_void_p],
    "launch_wave_size": [c_uint, c_void_p],
    "param_count": [c_uint, c_void_p],
    "param_name": [c_char_p, c_void_p, c_uint],
    "param_kind": [c_int, c_void_p, c_uint],
    "param_type": [c_char_p, c_void_p, c_uint],
    "param_size": [c_uint32, c_void_p, c_uint],
    "set_grid": [c_int, c_void_p, c_uint, c_void_p, c_void_p],
    "set_global_offset": [c_int, c_void_p, c_uint, c_void_p],
    "set_value": [c_int, c_void_p, c_uint, c_char_p, c_size_t],
    "set_lds": [c_int, c_void_p, c_uint, c_uint32],
    "set_option": [c_int, c_void_p, c_char_p, c_char_p],
    "run": [c_int, c_void_p],
    "waves": [c_uint64, c_void_p],
    "instructions": [c_uint64, c_void_p],
    "printed": [c_char_p, c_void_p],
    "cycles": [c_uint64, c_void_p],
    "gpu_seconds": [c_double, c_void_p],
    "timing_json": [c_char_p, c_void_p],
    "profile_page": [c_char_p, c_void_p],
    "finding_count": [c_size_t, c_void_p],
    "finding_kind": [c_char_p, c_void_p, c_size_t],
    "finding_severity": [c_char_p, c_void_p, c_size_t],
    "finding_line": [c_uint32, c_void_p, c_size_t],
    "finding_text": [c_char_p, c_void_p, c_size_t],
}


def load() -> CDLL:
    loaded = CDLL(str(BUILT / "libgcnsim.so"))
    for name, (result, *parameters) in PROTOTYPES.items():
        function = getattr(loaded, f"gcnsim_{name}")
        function.restype, function.argtypes = result, parameters
    return loaded


def text(raw: bytes) -> str:
    return raw.decode(errors="replace")


def optional_text(raw: bytes | None) -> str | None:
    return None if raw is None else text(raw)


library = load()
