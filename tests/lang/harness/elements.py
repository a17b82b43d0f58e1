"""Element types, laid out by C's rules and independently of the compiler."""

from __future__ import annotations

import ctypes
import math
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

# The struct module's code and the header's type for each scalar.
SCALARS = {
    "bool": ("B", "bool"),
    "char": ("b", "int8_t"),
    "uchar": ("B", "uint8_t"),
    "short": ("h", "int16_t"),
    "ushort": ("H", "uint16_t"),
    "int": ("i", "int32_t"),
    "uint": ("I", "uint32_t"),
    "long": ("q", "int64_t"),
    "ulong": ("Q", "uint64_t"),
    "float": ("f", "float"),
    "double": ("d", "double"),
}


@dataclass(frozen=True)
class Element:
    """A scalar, which has a code, or a vector, array or struct, which has parts."""

    c_type: str
    constant: str
    code: str = ""
    parts: tuple[Element, ...] = ()

    @cached_property
    def alignment(self) -> int:
        return struct.calcsize(self.code) or max(part.alignment for part in self.parts)

    @cached_property
    def codes(self) -> str:
        """The code of each scalar, with an x for each byte of padding."""
        codes = self.code
        for part in self.parts:
            codes = pad(codes, part.alignment) + part.codes
        return pad(codes, self.alignment)

    @cached_property
    def layout(self) -> struct.Struct:
        return struct.Struct("=" + self.codes)

    def convert(self, value: Any) -> Any:
        """The value as the type holds it: integers wrap, reals round, one scalar fills a vector."""
        if self.parts:
            values = value if isinstance(value, (tuple, list)) else [value] * len(self.parts)
            if len(values) != len(self.parts):
                raise ValueError(f"{value} does not fit {self.c_type}")
            return tuple(part.convert(item) for part, item in zip(self.parts, values))
        if self.code in "fd":
            return ctypes.c_float(value).value if self.code == "f" else float(value)
        span = 256**self.alignment
        lowest = -span // 2 if self.code.islower() else 0
        return (value - lowest) % span + lowest

    def pack(self, value: Any) -> bytes:
        return self.layout.pack(*scalars(self.convert(value)))

    def agree(self, got: bytes, wanted: bytes, tolerance: Tolerance | None) -> bool:
        """Padding and the payloads of NaNs do not count."""
        codes = self.codes.replace("x", "")
        fields = zip(codes, self.layout.unpack(got), self.layout.unpack(wanted))
        return all(same_scalar(code, a, b, tolerance) for code, a, b in fields)


@dataclass(frozen=True)
class Tolerance:
    ulps: float
    absolute: float


def pad(codes: str, alignment: int) -> str:
    return codes + "x" * (-struct.calcsize("=" + codes) % alignment)


def scalars(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple):
        for item in value:
            yield from scalars(item)
    else:
        yield value


def same_scalar(code: str, got: float, wanted: float, tolerance: Tolerance | None) -> bool:
    if code not in "fd" or math.isinf(wanted):
        return got == wanted
    if math.isnan(wanted):
        return math.isnan(got)
    if tolerance is None:
        return got == wanted and math.copysign(1, got) == math.copysign(1, wanted)
    ulp = math.ulp(wanted) if code == "d" else max(math.ulp(wanted) * 2**29, 2**-149)
    return abs(got - wanted) <= tolerance.ulps * ulp + tolerance.absolute


def built_in_elements() -> dict[str, Element]:
    elements = {}
    for name, (code, c_type) in SCALARS.items():
        scalar = elements[name] = Element(c_type, f"SK_{name.upper()}", code)
        for width in (2, 3, 4):
            vector = f"{name}{width}"
            elements[vector] = Element(
                f"sk_{vector}", f"SK_{vector.upper()}", "", (scalar,) * width
            )
    return elements
