"""Turns Python's values into the bytes of a kernel's arguments."""

import numbers
import struct
import warnings
from dataclasses import dataclass
from typing import Any

from ._library import library, optional_text
from .arrays import Array
from .results import Error

KINDS = {1: "value", 2: "buffer", 3: "lds"}
FLOAT_FORMATS = {16: "<e", 32: "<f", 64: "<d"}
ADDRESS_BYTES = 8


@dataclass(frozen=True)
class Local:
    """The argument for a pointer to LDS (OpenCL's `local`): a block of this many bytes."""

    size: int


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str  # "value", "buffer" or "lds"
    type: str | None  # "f32", "u8", ...: of the value or of what it points at, if known
    size: int


def read_parameters(launch: int) -> list[Parameter]:
    return [Parameter(optional_text(library.gcnsim_param_name(launch, i)) or f"argument {i}",
                      KINDS[library.gcnsim_param_kind(launch, i)],
                      optional_text(library.gcnsim_param_type(launch, i)),
                      library.gcnsim_param_size(launch, i))
            for i in range(library.gcnsim_param_count(launch))]


def implied_parameter(position: int, value: Any) -> Parameter:
    """For code without metadata, where a value must show its own type."""
    name = f"argument {position}"
    if isinstance(value, Local):
        return Parameter(name, "lds", None, 4)
    if value is None:
        return Parameter(name, "buffer", None, ADDRESS_BYTES)
    try:
        view = memoryview(value)
    except (TypeError, ValueError):
        raise Error(f"the kernel does not describe its arguments, so {name} needs a type, as in "
                    f"numpy.int32(1) or numpy.float32(1)") from None
    if view.ndim:
        return Parameter(name, "buffer", None, ADDRESS_BYTES)
    return Parameter(name, "value", None, view.nbytes)


def type_bits(name: str) -> int:
    return int(name.lstrip("biuf"))


def number_bytes(name: str, type_name: str, value: Any) -> bytes:
    bits = type_bits(type_name)
    is_float = type_name.startswith("f")
    if not isinstance(value, numbers.Real if is_float else numbers.Integral):
        raise Error(f"{name} takes {type_name}, not the {type(value).__name__} {value!r}")
    try:
        if is_float:
            return struct.pack(FLOAT_FORMATS[bits], value)
        # IR's integers have no sign, so either reading may fit.
        whole = int(value)
        return whole.to_bytes(bits // 8, "little", signed=whole < 0)
    except (OverflowError, struct.error):
        raise Error(f"{value!r} does not fit {name}, which takes {type_name}") from None


def own_type(parameter: Parameter, value: Any) -> str:
    """Where only a parameter's size is known, the kind of number decides."""
    bits = parameter.size * 8
    if isinstance(value, numbers.Integral):
        return f"i{bits}"
    if bits not in FLOAT_FORMATS:
        raise Error(f"{parameter.name} takes {parameter.size} bytes, which no float has")
    return f"f{bits}"


def value_bytes(parameter: Parameter, value: Any) -> bytes:
    if isinstance(value, numbers.Real) and not parameter.type:
        return number_bytes(parameter.name, own_type(parameter, value), value)
    if isinstance(value, (numbers.Number, list, tuple)) and parameter.type:
        elements = value if isinstance(value, (list, tuple)) else [value]
        raw = b"".join(number_bytes(parameter.name, parameter.type, each) for each in elements)
        # A vector of three is laid out as one of four.
        padded = raw + bytes(len(raw) // 3) if len(elements) == 3 else raw
        if parameter.size not in (len(raw), len(padded)):
            count = parameter.size * 8 // type_bits(parameter.type)
            raise Error(f"{parameter.name} takes {count} of {parameter.type}, not {len(elements)}")
        return padded[:parameter.size]
    try:
        raw = memoryview(value).tobytes()
    except (TypeError, ValueError):
        raise Error(f"{parameter.name} takes a number or {parameter.size} bytes, not "
                    f"{type(value).__name__}") from None
    if len(raw) != parameter.size:
        raise Error(f"{parameter.name} takes {parameter.size} bytes, not {len(raw)}")
    return raw


def warn_of_width(parameter: Parameter, array: Array) -> None:
    """NumPy's default types have 64 bits, and kernels mostly use 32. Bytes may stand for any."""
    bits = array.view.itemsize * 8
    is_plain = len(array.view.format.lstrip("<=@")) == 1
    if parameter.type and is_plain and bits not in (8, type_bits(parameter.type)):
        warnings.warn(f"{parameter.name} points at {parameter.type}, but its array's elements "
                      f"have {bits} bits", stacklevel=6)


def pointer_bytes(parameter: Parameter, value: Any, arrays: list[Array]) -> bytes:
    """Adds the array to `arrays`."""
    if value is None:
        return bytes(parameter.size)
    if isinstance(value, numbers.Number):
        raise Error(f"{parameter.name} takes an array, not the number {value!r}")
    array = Array(parameter.name, value)
    if parameter.size < ADDRESS_BYTES:
        raise Error(f"{parameter.name} is a 32-bit pointer, which cannot reach an array")
    warn_of_width(parameter, array)
    arrays.append(array)
    return array.address.to_bytes(parameter.size, "little")


def encode(parameter: Parameter, value: Any, arrays: list[Array]) -> bytes | Local:
    if (parameter.kind == "lds") != isinstance(value, Local):
        raise Error(f"{parameter.name} points to LDS: give it gcnsim.Local(BYTES)"
                    if parameter.kind == "lds" else f"{parameter.name} does not point to LDS")
    if isinstance(value, Local):
        return value
    if parameter.kind == "buffer":
        return pointer_bytes(parameter, value, arrays)
    return value_bytes(parameter, value)
